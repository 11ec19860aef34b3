"""One row of a product table, and the variant that it describes."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from decimal import Decimal

from kefu_tools.importers import values
from kefu_tools.importers.etsy_listings import listing_skus, listing_variants
from kefu_tools.importers.flags import NO, YES, word, yes_or_no
from kefu_tools.importers.product_layouts import ETSY, OPTIONS, SHOPIFY, WOOCOMMERCE
from kefu_tools.importers.product_specs import column_specs, is_private, one_line, spec_name
from kefu_tools.importers.tables import Row
from kefu_tools.mentions.numerals import plain
from kefu_tools.products.records import Variant
from kefu_tools.shop.settings import ShopSettings

_UNTRACKED = {"untracked", "not tracked", "unlimited", "不限"}
_ON_BACKORDER = {"backorder", "onbackorder", "on backorder"}
_AVAILABLE = YES | _UNTRACKED | _ON_BACKORDER | {"in stock", "instock", "available", "有货", "现货", "有", "充足"}
_SOLD_OUT = NO | {"out of stock", "outofstock", "sold out", "缺货", "无货", "售罄", "已售罄"}
_MAX_NAME = 500


@dataclass(slots=True)
class Inherited:
    """What a product's first row says for all its variants."""

    option_names: dict[int, str] = field(default_factory=dict)
    specs: dict[str, str] = field(default_factory=dict)
    stock: int | bool | None = None


def _stock(cell: str) -> int | bool:
    if not word(cell).isdigit() and word(cell) in _AVAILABLE | _SOLD_OUT:
        return word(cell) in _AVAILABLE
    if (
        re.fullmatch(r"[1-9]\d{0,2}(?:[. '\u202f]\d{3})+", cell)
        and not isinstance(cell, values.Number)
        and cell[-4:] != ".000"
    ):
        return int(re.sub(r"\D", "", cell))  # Stock is whole, so 1.200 is grouped.
    return 0 if re.fullmatch(r"-\d+", word(cell)) else values.parse_count(cell)  # Oversold stock is negative.


def _sells_on(cell: str) -> bool:
    return word(cell) != "deny" and (word(cell) in ("continue", "notify") or yes_or_no(cell))


def _stock_of(row: Row, inherited: Inherited) -> int | bool | None:
    """True for goods that are not counted, or that can be ordered when there are none."""
    if word(row.text("stock")) == "parent":
        return inherited.stock
    tracked = word(row.text("tracked"))
    if tracked in NO or (row.header.columns is SHOPIFY and row.has("tracked") and not tracked):
        return bool(row.parse("available", _stock) in (None, True))
    count, available = row.parse("stock", _stock), row.parse("available", _stock)
    if not count and (row.parse("backorders", _sells_on) or word(row.text("available")) in _ON_BACKORDER):
        return True
    return count if count is not None or available is None else bool(available)


def _link(cell: str) -> str:
    if not re.fullmatch(r"https?://\S+", link := re.sub("^(?i:http(s)?:)", lambda found: found[0].lower(), cell)):
        raise ValueError("is not a link that starts with https:// or http://")
    return link


def _url(row: Row) -> str | None:
    """The link's cell may hold only a label such as `View`. With no such cell, the name may be the link."""
    if link := row.link("url"):
        return row.holding("url", link.replace(" ", "%20")).parse("url", _link)
    if url := row.parse("url", _link):
        return url
    with suppress(ValueError):
        return _link(row.link("name").replace(" ", "%20"))
    return None


def _price_currencies(row: Row) -> tuple[str, ...]:
    """A spreadsheet keeps a price's sign in the cell's format."""
    if (shown := row.shown("price")) != row.text("price"):
        with suppress(ValueError):
            return values.split_money(shown)[1] or row.currencies("price")
    return row.currencies("price")


def _currency(row: Row, default: str) -> str:
    stated = row.parse("currency", values.currencies)
    if stated == ():
        raise row.error("is not a currency", "currency")
    signed = _price_currencies(row)
    codes = [code for code in stated if not signed or code in signed] if stated else signed
    if stated and not codes:
        raise row.error(f"is not in {row.text('currency')}", "price")
    return codes[0] if codes and default not in codes else default


def _text(row: Row, name: str) -> str:
    cell = row.shown(name)
    if row.header.columns is WOOCOMMERCE:
        cell = cell.replace("\\n", " ").replace("\\,", ",")
    return one_line(cell.replace("\n", ", ") if name == "keywords" else cell)


def _attributes(row: Row) -> dict[str, str]:
    """WooCommerce's, less those that the product's page hides."""
    shown = (entry for entry in row.entries() if word(entry.text("attribute_shown")) not in NO)
    found = {spec_name(_text(entry, "attribute")): _text(entry, "attribute_values") for entry in shown}
    return {name: value for name, value in found.items() if name and value}


def _merged(*layers: dict[str, str]) -> dict[str, str]:
    """The last value of each name, whatever its case, in the place of the first."""
    return dict({name.casefold(): (name, value) for layer in layers for name, value in layer.items()}.values())


def is_variation(row: Row) -> bool:
    return "variation" in row.text("kind").lower() or bool(row.text("parent"))


class RowReader:
    """`now` is the time of a row that gives none."""

    def __init__(self, shop: ShopSettings, now: datetime) -> None:
        self._shop = shop
        self._now = now
        self._left_out: dict[str, None] = {}
        self._unlinked = 0
        self._with_one_price = 0
        self._sale_changes: list[datetime] = []

    def product_fields(self, row: Row) -> dict[str, str]:
        """Those that the row fills. A product with no id goes by its name."""
        fields = {name: _text(row, name) for name in ("name", "name_en", "category", "keywords", "description")}
        if len(fields["name"]) > _MAX_NAME:
            raise row.error(f"is longer than {_MAX_NAME} characters", "name")
        if row.header.columns is ETSY:
            tags = fields["keywords"].replace("_", " ")
            fields["keywords"] = ",".join(filter(None, [tags, *listing_skus(row)]))
        return {name: value for name, value in fields.items() if value} | {"id": row.id("id") or fields["name"]}

    def variants(self, row: Row, inherited: Inherited) -> list[Variant]:
        """A row is one variant or none, except on Etsy, where it is a whole listing."""
        if row.header.columns is not ETSY:
            variant = self._variant(row, inherited)
            return [variant] if variant else []
        if materials := _text(row, "materials"):
            inherited.specs = {"Materials": materials}
        listing = self._variant(row.holding("sku", "") if row.has("sku") else row, inherited)
        variants = listing_variants(row, listing) if listing else []
        self._with_one_price += len(variants) > 1
        return variants

    def _variant(self, row: Row, inherited: Inherited) -> Variant | None:
        """None for a row that only adds a picture, or stands for the variations under it."""
        inherited.option_names |= {n: name for n in OPTIONS if (name := spec_name(row.text(f"option{n}_name")))}
        chosen = {inherited.option_names.get(n, f"option {n}"): row.shown(f"option{n}_value") for n in OPTIONS}
        options = {name: value for name, value in chosen.items() if value not in ("", "Default Title")}
        specs, stock = column_specs(row, self._left_out), _stock_of(row, inherited)
        if is_variation(row):
            options = _attributes(row)
        elif row.header.columns is WOOCOMMERCE:
            specs |= {name: value for name, value in _attributes(row).items() if not is_private(name, value)}
        label = _text(row, "variant").removeprefix("Default Title") or "/".join(options.values())
        price = self._price(row)
        if row.header.columns is WOOCOMMERCE and price is None:
            if not is_variation(row):
                inherited.specs, inherited.stock = specs, stock
            return None
        if price is None:
            if row.text("name") or row.id("sku") or label:
                raise row.error("gives no price", "price")
            return None
        if row.header.columns is SHOPIFY and not inherited.specs:
            inherited.specs = specs
        weight = {"weight": f"{plain(grams)} g"} if (grams := row.money("grams")) else {}
        url = _url(row)
        self._unlinked += url is None
        return Variant(
            sku=row.id("sku"),
            label=label,
            price=price,
            currency=_currency(row, self._shop.currency),
            stock=stock,
            specs=_merged(options, weight, inherited.specs, specs, options),
            url=url,
            at=row.moment("updated_at", self._shop.time_zone) or self._now,
        )

    def warnings(self) -> list[str]:
        found = [f"Columns kept from customers: {', '.join(self._left_out)}."] if self._left_out else []
        if self._unlinked:
            found.append(f"Rows with no link, which replies will show without one: {self._unlinked:,}.")
        if self._with_one_price:
            found.append(
                f"Listings whose variations all take the one price that Etsy exports: {self._with_one_price:,}."
            )
        if self._sale_changes:
            found.append(f"A sale starts or ends on {min(self._sale_changes):%Y-%m-%d}. Import again then.")
        return found

    def _price(self, row: Row) -> Decimal | None:
        """The sale price while it holds."""
        price, sale = row.money("price"), row.money("sale_price")
        if price is None or not sale or sale >= price:
            return price
        starts, ends = (row.moment(name, self._shop.time_zone) for name in ("sale_starts", "sale_ends"))
        if ends and ends.time() == time():
            ends += timedelta(days=1, seconds=-1)
        self._sale_changes += [moment for moment in (starts, ends) if moment and moment > self._now]
        return sale if (starts or self._now) <= self._now <= (ends or self._now) else price
