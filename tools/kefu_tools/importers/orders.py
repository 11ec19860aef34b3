"""Import a shop's orders."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.order_columns import ORDER_COLUMNS, SHOPIFY
from kefu_tools.importers.order_lines import Line, LineReader
from kefu_tools.importers.order_merge import OrderMerge
from kefu_tools.importers.parcels import parcels_by_key
from kefu_tools.importers.report import ImportReport
from kefu_tools.importers.staging import Options, Staging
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

    def save(batch: dict[str, list[Line]]) -> None:
        before = stored.by_key(batch)
        changed: list[Order] = []
        dropped: list[Parcel] = []
        for key, lines in batch.items():
            old = before.get(key)
            new = OrderMerge(lines, old, store.settings, staging.warn).order()
            if key in demo and new.customer_id != demo[key].customer_id:
                # It would inherit the demo's parcels and refunds.
                raise DataError(f"{lines[0].place}: the demo shop has an order {new.id} too. Import into a new home.")
            if staging.count(old, new):
                changed.append(new)
                dropped += [
                    parcel for number, parcel in parcels_by_key(old).items() if number not in parcels_by_key(new)
                ]
        if changed:
            stored.remove_parcels(dropped)
            stored.save(changed)

    return staging.run(paths, [ORDER_COLUMNS, SHOPIFY], LineReader(store.settings, options.get("statuses")), save)
