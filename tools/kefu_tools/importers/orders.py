"""Import a shop's orders."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Unpack

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.layouts import order_layouts
from kefu_tools.importers.order_lines import Line, LineReader
from kefu_tools.importers.order_merge import OrderMerge
from kefu_tools.importers.parcels import parcels_by_key
from kefu_tools.importers.report import ImportReport
from kefu_tools.importers.rows import Row
from kefu_tools.importers.staging import Options, Staging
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
    """Add or update every order in these files, or raise `DataError` and change nothing."""
    staging = Staging(store.database, "orders", options)
    stored, demo = StoredOrders(store.database), demo_orders_left(store)
    layouts = {layout.columns: layout for layout in order_layouts()}
    reader = cache(lambda columns: LineReader(layouts[columns], store.settings, options))
    reader(order_layouts()[0].columns)  # A wrong option is refused before any file is read.

    def read(row: Row) -> Line:
        line = reader(row.header.columns)(row)
        if "currency" in line.fields or line.fields.get("total", 0) is not None:
            currency = line.fields.get("currency") or line.fields.get("usual_currency")
            staging.note_currency(currency or f"{store.settings.currency} (the shop's)")
        return line

    def save(batch: dict[str, list[Line]]) -> None:
        before = stored.by_key(batch)
        changed: list[Order] = []
        dropped: list[Parcel] = []
        for key, lines in batch.items():
            with staging.attempt(key):
                old = before.get(key)
                if (new := OrderMerge(lines, old, store.settings, staging.warn).order()) is None:
                    continue
                if key in demo and new.customer_id != demo[key].customer_id:
                    # It would inherit the demo's parcels and refunds.
                    cause = f"the demo shop has an order {new.id} too. Import into a new home"
                    raise DataError(f"{lines[0].place}: {cause}.")
                if staging.count(old, new):
                    changed.append(new)
                    kept = parcels_by_key(new)
                    dropped += [parcel for number, parcel in parcels_by_key(old).items() if number not in kept]
        if changed:
            stored.remove_parcels(dropped)
            stored.save(changed)

    report = staging.run(paths, list(layouts), lambda row: row.id("order_id"), read, save)
    report.warnings += [] if report.dry_run else after_import(store)
    return report
