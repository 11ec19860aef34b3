"""What the slot rules of several subjects share: the order that a task is about, and the items that a message names."""

import re
from collections.abc import Mapping
from typing import Any

from kefu_tools.contract.results import Caller
from kefu_tools.orders.access import own_order_or_parcel
from kefu_tools.orders.references import named_items
from kefu_tools.shop.records import Order
from kefu_tools.store.store import Store

_TO_KEEP = re.compile(
    r"(?:\b(?:except|apart from|but not|keep(?:ing)?)\b|除了|保留)(?:(?!\b(?:and|but)\b|都|其[他余])[^,.;，。；])*"
    r"|[^,.;，。；\s]{1,12}(?:留着|不退)",
    re.IGNORECASE,
)


def order_in(store: Store, caller: Caller, slots: Mapping[str, Any]) -> Order | None:
    """None if the number is not one of the customer's, which the tool will say."""
    return own_order_or_parcel(store, caller, slots.get("order_id", ""))


def find_item_ids(order: Order, text: str) -> list[str] | None:
    """The items that the text names, if the order has others too. After "except", it names those that are to stay."""
    kept = {item.id for words in _TO_KEEP.findall(text) for item, _ in named_items(order.items, words)}
    named = [item.id for item, _ in named_items(order.items, _TO_KEEP.sub(" ", text))]
    if kept:
        named = [id for id in named or [item.id for item in order.items] if id not in kept]
    return named if 0 < len(named) < len(order.items) else None
