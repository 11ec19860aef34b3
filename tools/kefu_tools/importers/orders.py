"""Import a shop's orders."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Unpack

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.layouts import order_layouts
from kefu_tools.importers.order_fields import agreed_fields
from kefu_tools.importers.order_lines import Line, LineReader
from kefu_tools.importers.order_merge import OrderMerge
from kefu_tools.importers.order_updates import another_order, never_back
from kefu_tools.importers.parcels import parcels_by_key
from kefu_tools.importers.report import ImportReport
from kefu_tools.importers.rows import Row
from kefu_tools.importers.staging import Options, Staging, reconciled
from kefu_tools.knowledge.base import Knowledge
from kefu_tools.knowledge.demo import DEMO_ORIGIN
from kefu_tools.knowledge.settings import KnowledgeSettings
from kefu_tools.returns.review import after_import
from kefu_tools.shop.demo import demo_orders
from kefu_tools.shop.records import Order, Parcel, lookup_key
from kefu_tools.store.orders import StoredOrders
from kefu_tools.store.store import Store


def demo_orders_left(store: Store) -> dict[str, Order]:
    """The demo shop's orders that are in this database, by key."""
    owners = {lookup_key(order.id): order.customer_id for order in demo_orders(store.now())}
    found = StoredOrders(store.database).by_key(owners)
    return {key: order for key, order in found.items() if order.customer_id == owners[key]}


def import_orders(store: Store, paths: Sequence[Path], **options: Unpack[Options]) -> ImportReport:
    """Add or update every order in these files.

    Args:
        store: The shop's store, such as `Home.store`.
        paths: CSV, TSV, XLSX or JSON files, or folders of them.
        **options: `mapping` (field to header), `statuses` (the shop's word to a status), `ignore` (headers),
            `currency`, `encoding`, `dates` ("dmy" or "mdy"), `overwrite`, `dry_run`, `progress`, and
            `skip_bad_rows` (a folder for the unusable rows). See `staging.Options`.

    Returns:
        The counts. Its `notes` say how each file was read, and its `warnings` say what was skipped.

    Raises:
        DataError: A file cannot be used. Nothing has been saved.
    """
    staging = Staging(store.database, "orders", options)
    stored, demo = StoredOrders(store.database), demo_orders_left(store)
    layouts = {layout.columns: layout for layout in order_layouts()}
    reader = cache(lambda columns: LineReader(layouts[columns], store.settings, options, staging.warn))
    reader(order_layouts()[0].columns)  # A wrong option is refused before any file is read.

    def read(row: Row) -> Line:
        line = reader(row.header.columns)(row)
        if "currency" in line.fields or line.fields.get("total", 0) is not None:
            currency = line.fields.get("currency") or line.fields.get("usual_currency")
            staging.note_currency(currency or f"{store.settings.currency} (the shop's)")
        return line

    to_reconcile: set[str] = set()

    def merge(key: str, lines: list[Line], old: Order | None) -> Order | None:
        """The order as it is to be stored, or None if it is passed over."""
        said, place = agreed_fields(lines), lines[0].place
        difference = another_order(old, said) if old else None
        if difference and key in demo:
            # It would inherit the demo's parcels and refunds.
            raise DataError(f"{place}: the demo shop has an order {said['id']} too. Import into a new home.")
        if difference and not options.get("overwrite"):
            cause = f"passed over, as the stored order of that number {difference}. To replace it, pass --overwrite"
            staging.warn(f"{place} (order {said['id']})", cause)
            return None
        if difference:
            old = None  # Nothing of another order is kept, least of all its address.
        elif old and old.status == "paid" and options.get("overwrite"):
            old = old.model_copy(update={"status": "unknown"})  # Unless the file shows that it has yet to ship.
        new = OrderMerge(lines, said, old, store.settings, staging.warn).order()
        if not (old and new) or options.get("overwrite"):
            return new
        if new.cost > old.cost and new.cost in stored.earlier_costs(old):
            cause = "a later export has shown the order smaller, so its goods stay. To go back, pass --overwrite"
            staging.warn(place, cause)
            new = new.model_copy(
                update={name: getattr(old, name) for name in ("items", "total", "owed", "shipping", "tax")}
            )
        elif new.cost < old.cost and old.payment != "unpaid" and not options.get("dry_run"):
            stored.note_shrinking(old)
        kept = never_back(old, new)
        # Tracking knows of a delivery sooner than most exports do.
        lags_tracking = (old.status, new.status) == ("delivered", "shipped")
        if kept.payment != new.payment or (kept.status != new.status and not lags_tracking):
            cause = f"the order stays {kept.status}, as an earlier import had it. To go back, pass --overwrite"
            staging.warn(place, cause)
        return kept

    def save(batch: dict[str, list[Line]]) -> None:
        before, under_platform_id = _stored_orders(stored, batch)
        changed: list[Order] = []
        dropped: list[Parcel] = []
        for key, lines in batch.items():
            with staging.attempt(key):
                old = before.get(key)
                if (new := merge(key, lines, old)) is None:
                    continue
                if key in under_platform_id and not options.get("dry_run"):
                    stored.set_alias(lookup_key(new.id), key)
                if new.refunded > new.total:
                    to_reconcile.add(lookup_key(new.id))
                if staging.count(old, new):
                    changed.append(new)
                    kept = parcels_by_key(new)
                    dropped += [parcel for number, parcel in parcels_by_key(old).items() if number not in kept]
        if changed:
            stored.remove_parcels(dropped)
            stored.save(changed)
        to_reconcile.update(store.ledger.orders_with_entries([lookup_key(order.id) for order in before.values()]))

    report = staging.run(paths, list(layouts), lambda row: row.id("order_id"), read, save)
    if not report.dry_run:
        if demo:  # Its articles would give this shop's customers the demo's policy.
            Knowledge(store.database, KnowledgeSettings(), store.now).replace({DEMO_ORIGIN: []}, embed=False)
        report.warnings += [*reconciled(store, to_reconcile), *after_import(store)]
    return report


def _stored_orders(stored: StoredOrders, batch: dict[str, list[Line]]) -> tuple[dict[str, Order], set[str]]:
    """The stored order for each key, and the keys of those that were found only under their platform's own id."""
    found = stored.by_key(batch)
    aliases = stored.stored_as(batch.keys() - found.keys())
    ids = {key: lookup_key(lines[0].fields.get("platform_id", key)) for key, lines in batch.items() if key not in found}
    others = stored.by_key({other for key, other in (ids | aliases).items() if other != key})
    found |= {key: others[other] for key, other in aliases.items()}
    # One order's id can be another's number, so it takes the same customer and the same time of day too.
    under_id = set()
    for key, other in ids.items():
        said, order = batch[key][0].fields, others.get(other)
        if order and key not in found and not another_order(order, said) and _same_minute(order, said.get("placed_at")):
            found[key] = order
            under_id.add(key)
    return found, under_id


def _same_minute(order: Order, placed_at: datetime | None) -> bool:
    """In whichever time zone either was read."""
    return not (order.placed_at and placed_at) or (order.placed_at - placed_at).total_seconds() % 900 == 0
