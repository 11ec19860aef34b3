"""Products from a table with a row for each variant."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.flags import is_public
from kefu_tools.importers.product_layouts import ETSY, LAYOUTS, WOOCOMMERCE
from kefu_tools.importers.product_rows import Inherited, RowReader, is_variation
from kefu_tools.importers.report import ImportReport, Progress
from kefu_tools.importers.tables import Row, Table, table_files
from kefu_tools.importers.values import DateOrder
from kefu_tools.importers.woo_headers import in_english
from kefu_tools.products.catalog import Catalog
from kefu_tools.products.measures import spec_names
from kefu_tools.products.records import Datasheet, Product, Variant
from kefu_tools.shop.records import lookup_key
from kefu_tools.shop.settings import ShopSettings

MAX_ROWS = 100_000
_BATCH = 500
_WOO_TYPES = {"simple", "variable", "variation", "grouped", "external"}
_WOO_VISIBILITIES = {"visible", "catalog", "search", "hidden"}
_USUAL_OPTIONS = ("memory", "storage", "colour", "size", "capacity", "screen")


def _telling_specs(variants: Sequence[Variant]) -> list[str]:
    """Enough specs to tell the variants apart, the usual options first, whatever the order of the columns."""

    def rank(name: str) -> tuple[int, str]:
        spec = spec_names().get(name.lower(), "")
        return (_USUAL_OPTIONS.index(spec) if spec in _USUAL_OPTIONS else len(_USUAL_OPTIONS)), name.lower()

    chosen: list[str] = []
    told = 1
    for name in sorted({name for variant in variants for name in variant.specs}, key=rank):
        kinds = len({tuple(variant.specs.get(key) for key in [*chosen, name]) for variant in variants})
        if kinds > told:
            chosen, told = [*chosen, name], kinds
    return chosen


def _are_siblings(one: Variant, other: Variant) -> bool:
    """Whether one page lists both, with different options."""
    options = [name for name in one.specs if spec_names().get(name.lower()) in _USUAL_OPTIONS]
    return one.url == other.url and not one.label and any(one.specs[name] != other.specs.get(name) for name in options)


@dataclass(slots=True)
class _Draft:
    """A product whose rows are still being read. Later rows may leave out what the first one said."""

    fields: dict[str, str] = field(default_factory=dict)
    inherited: Inherited = field(default_factory=Inherited)
    variants: dict[object, tuple[Variant, str]] = field(default_factory=dict)
    on_sale: bool = True

    def add(self, variant: Variant, row: Row) -> None:
        # Shops give one SKU to every size and colour, so the options tell variants apart too.
        key: object = (lookup_key(variant.sku), lookup_key(variant.label))
        if not (variant.sku or variant.label):
            key = tuple(variant.specs.items())
        elif key in self.variants and _are_siblings(variant, self.variants[key][0]):
            key = (key, tuple(variant.specs.items()))
        known, place = self.variants.setdefault(key, (variant, row.place))
        if variant == known:
            return
        same_offer = (variant.price, variant.currency, variant.stock) == (known.price, known.currency, known.stock)
        if variant.url in [source.url for source in known.sources] or not (same_offer or variant.at != known.at):
            raise row.error(f"this variant is also at {place}, with other figures. Keep one, or give each its own SKU")
        # Another page about the same variant: the newer one gives the offer, and both keep their specs.
        newer, older = (variant, known) if variant.at > known.at else (known, variant)
        sheets = (*known.other_sources, Datasheet(specs=older.specs, url=older.url, at=older.at))
        self.variants[key] = newer.model_copy(update={"other_sources": sheets}), place

    def product(self) -> Product:
        """A variant with no label or SKU is told from its siblings by the specs in which they differ."""
        variants = [variant for variant, _ in self.variants.values()]
        differing = _telling_specs(variants)
        named = []
        for variant in variants:
            options = [variant.specs[name] for name in differing if name in variant.specs]
            label = variant.label or "/".join(options) or (variant.sku if len(variants) > 1 else "")
            sku = variant.sku or f"{self.fields['id']} {label}".strip()
            named.append(variant.model_copy(update={"label": label, "sku": sku}))
        return Product(**self.fields, variants=tuple(named))


def _check_language(row: Row) -> None:
    """WooCommerce translates its headers but not its cells. Without the headers, its drafts would be on sale."""
    if row.has("published") or row.header.columns is WOOCOMMERCE or row.header.names[0] != "ID":
        return
    is_woocommerce = row.cells[1:] and row.cells[1].partition(",")[0] in _WOO_TYPES
    if is_woocommerce and (row.header.names[1] != "Type" or _WOO_VISIBILITIES.intersection(row.cells)):
        raise row.error("this is a WooCommerce export in a language that is not known. Export it with all its columns")


def _own_id(name: str, drafts: dict[str, _Draft]) -> str:
    """Etsy exports no id, and two listings may share a title."""
    numbered = (f"{name} ({number})" for number in itertools.count(2))
    return next(own for own in itertools.chain([name], numbered) if lookup_key(own) not in drafts)


def _take(row: Row, reader: RowReader, drafts: dict[str, _Draft]) -> _Draft:
    _check_language(row)
    fields = reader.product_fields(row)
    if row.header.columns is ETSY and not row.id("id"):
        fields["id"] = _own_id(fields["id"], drafts)
    draft = drafts.setdefault(lookup_key(fields["id"]), _Draft())
    if "name" not in fields | draft.fields:
        raise row.error("is empty", "name")
    if "name" in draft.fields and fields.get("name", draft.fields["name"]) != draft.fields["name"]:
        raise row.error(f'differs from "{draft.fields["name"]}", which has the same {row.column("id")}', "name")
    draft.fields = fields | draft.fields
    if (on_sale := is_public(row)) is not None:
        draft.on_sale = on_sale
    if draft.on_sale:
        for variant in reader.variants(row, draft.inherited):
            draft.add(variant, row)
    return draft


def _read(tables: Sequence[Table], reader: RowReader, warnings: list[str]) -> dict[str, _Draft]:
    drafts: dict[str, _Draft] = {}
    # WooCommerce's variations name their product by its SKU or id, and may come before it.
    parents: dict[str, _Draft] = {}
    variations: list[Row] = []
    count = 0
    for row in itertools.chain.from_iterable(tables):
        count += 1
        if count > MAX_ROWS:
            raise row.error(f"one import takes at most {MAX_ROWS:,} rows of products. Split it between two products")
        if is_variation(row):
            variations.append(row)
            continue
        draft = _take(row, reader, drafts)
        if row.header.columns is ETSY:
            count += max(len(draft.variants) - 1, 0)  # Each counts as the row that it would be elsewhere.
        if row.header.columns is WOOCOMMERCE:
            parents |= {lookup_key(name): draft for name in (row.id("sku"), f"id:{row.id('id')}") if name}
    orphans = []
    for row in variations:
        if not (parent := parents.get(lookup_key(row.id("parent")))):
            orphans.append(row.place)
        elif parent.on_sale and is_public(row) is not False:
            for variant in reader.variants(row, parent.inherited):
                parent.add(variant, row)
    if orphans:
        warnings.append(f"Variations left out, as their parent is not in the files: {len(orphans):,} ({orphans[0]}).")
    return drafts


def _undated(product: Product) -> dict[str, Any]:
    undated: dict[str, Any] = {"at": True, "other_sources": {"__all__": {"at"}}}
    return product.model_dump(exclude={"variants": {"__all__": undated}})


def _apply(catalog: Catalog, drafts: Sequence[_Draft], report: ImportReport) -> None:
    stored = {lookup_key(product.id): product for product in catalog.get([draft.fields["id"] for draft in drafts])}
    products = [draft.product() for draft in drafts if draft.variants]
    withdrawn = [key for d in drafts if not d.variants and (key := lookup_key(d.fields["id"])) in stored]
    for product in products:
        if (before := stored.get(lookup_key(product.id))) is None:
            report.added += 1
        elif _undated(before) == _undated(product):
            report.unchanged += 1
        else:
            report.updated += 1
    report.removed += len(withdrawn)
    if not report.dry_run:
        catalog.remove(withdrawn)
        catalog.save(products)  # Unchanged ones too: their prices are now known to hold at a later time.


def import_products(
    catalog: Catalog,
    paths: Sequence[Path],
    shop: ShopSettings,
    now: datetime,
    *,
    mapping: Mapping[str, str] | None = None,
    encoding: str | None = None,
    dates: DateOrder | None = None,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> ImportReport:
    """All or nothing. A product in the files replaces the stored one, with all its variants; other products stay."""
    tables = [
        Table(path, LAYOUTS, mapping=mapping, encoding=encoding, dates=dates, progress=progress, translate=in_english)
        for path in table_files(paths)
    ]
    reader = RowReader(shop, now)
    warnings: list[str] = []
    drafts = list(_read(tables, reader, warnings).values())
    for name, header in (mapping or {}).items():
        if not any(name in table.mapped for table in tables):
            raise DataError(f'No file has the column "{header}" that the mapping gives for {name}.')
    warnings += [warning for table in tables for warning in table.warnings] + reader.warnings()
    if off_sale := sum(not draft.variants for draft in drafts):
        warnings.append(f"Products left out as not on sale: {off_sale:,}.")
    report = ImportReport("products", dry_run=dry_run, warnings=warnings, notes=[table.source for table in tables])
    with catalog.database.write("catalog"):
        for start in range(0, len(drafts), _BATCH):
            _apply(catalog, drafts[start : start + _BATCH], report)
            if progress:
                progress("Saving", min(start + _BATCH, len(drafts)), len(drafts))
    return report
