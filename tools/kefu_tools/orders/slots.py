"""What the slot rules of several subjects share: the order that a task is about, and the items that a message names."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from kefu_tools.contract.intents import Slot
from kefu_tools.contract.results import Caller
from kefu_tools.language import say
from kefu_tools.mentions.answers import says_all
from kefu_tools.orders.access import own_order_or_parcel
from kefu_tools.orders.references import named_items
from kefu_tools.orders.views import item_name
from kefu_tools.shop.records import Order
from kefu_tools.store.store import Store

_NAMED_THEM_ALL = "_named_them_all"
_TO_KEEP = re.compile(
    r"(?:\b(?:except|apart from|but not|keep(?:ing)?)\b|除了|保留)(?:(?!\b(?:and|but)\b|都|其[他余])[^,.;，。；])*"
    r"|[^,.;，。；\s]{1,12}(?:留着|不退)",
    re.IGNORECASE,
)


def order_in(store: Store, caller: Caller, slots: Mapping[str, Any]) -> Order | None:
    """None if the number is not one of the customer's, which the tool will say."""
    return own_order_or_parcel(store, caller, slots.get("order_id", ""))


def item_slots(caller: Caller, order: Order, known: Mapping[str, Any]) -> Iterator[Slot]:
    """Which of the order's items a write is for. With none named, it is for all of them.

    Whoever names them all may only be saying which order it is, as in "the fan and the scales: the fan is broken".
    So they are asked, unless they say "both" or "all".
    """

    def names_them_all(text: str, was_asked: bool) -> bool | None:
        count = len({item.id for item, _ in named_items(order.items, text)})
        return (count == len(order.items) > 1 and not says_all(text)) or None

    def find(text: str, was_asked: bool) -> list[str] | None:
        return find_item_ids(order, text) or (everything if was_asked and says_all(text) else None)

    everything = [item.id for item in order.items]
    yield Slot(_NAMED_THEM_ALL, find=names_them_all)
    if not known.get(_NAMED_THEM_ALL):
        yield Slot("item_ids", find=find)
        return
    options = {item_name(item, caller): [item.id] for item in order.items}
    options[say(caller.language, "dialogue.all_items")] = everything
    yield Slot("item_ids", say(caller.language, "dialogue.which_item"), find, options)


def find_item_ids(order: Order, text: str) -> list[str] | None:
    """The items that the text names, if the order has others too. After "except", it names those that are to stay."""
    kept = {item.id for words in _TO_KEEP.findall(text) for item, _ in named_items(order.items, words)}
    named = [item.id for item, _ in named_items(order.items, _TO_KEEP.sub(" ", text))]
    if kept:
        named = [id for id in named or [item.id for item in order.items] if id not in kept]
    return named if 0 < len(named) < len(order.items) else None
