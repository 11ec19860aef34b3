"""What the slot rules of several subjects share: the order that a task is about, and the items that a message names."""

from collections.abc import Mapping
from typing import Any

from kefu_tools.contract.results import Caller
from kefu_tools.orders.access import own_order_or_parcel
from kefu_tools.orders.references import named_items
from kefu_tools.shop.records import Order
from kefu_tools.store.store import Store


def order_in(store: Store, caller: Caller, slots: Mapping[str, Any]) -> Order | None:
    """None if the number is not one of the customer's, which the tool will say."""
    return own_order_or_parcel(store, caller, slots.get("order_id", ""))


def find_item_ids(order: Order, text: str) -> list[str] | None:
    """The items that the text names, if the order has others too."""
    named = [item.id for item, _ in named_items(order.items, text)]
    return named if 0 < len(named) < len(order.items) else None
