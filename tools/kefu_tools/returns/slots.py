"""What the router must find out before it asks for a refund or a cancellation."""

from collections.abc import Mapping
from typing import Any

from kefu_tools.contract.intents import Slot
from kefu_tools.contract.results import Caller
from kefu_tools.language import say
from kefu_tools.mentions.answers import find_count
from kefu_tools.orders.slots import item_slots, order_in
from kefu_tools.orders.views import item_name
from kefu_tools.shop.policy import delivery_day
from kefu_tools.shop.records import Item
from kefu_tools.store.store import Store

_MOST_COUNTS_OFFERED = 5
# The kinds of return, and whose examples teach the classifier to tell them apart.
REASONS = {
    "quality": ("damaged", "faulty"),
    "no_reason": ("dislike", "unwanted"),
    None: ("unexplained", "details", "return_how", "refund_progress", "never_mind"),
}


def refund_slots(store: Store, caller: Caller, known: Mapping[str, Any]) -> list[Slot]:
    """Why the goods are coming back, which of them, and how many. With no goods named, the whole order is meant."""
    order = order_in(store, caller, known)
    has_refund = order is not None and any(refund.stands for refund in store.refunds(order.id))
    has_arrived = order is not None and (order.status == "delivered" or delivery_day(order, store.settings))
    if order is None or not has_arrived or (has_refund and sum(i.quantity for i in order.items) == 1):
        return [Slot("kind", default="no_reason")]
    slots = [reason_slot(caller), *item_slots(caller, order, known)]
    items = [item for item in order.items if item.id in known.get("item_ids", ())] or list(order.items)
    if len(items) == 1 and items[0].quantity > 1:
        left = store.account(order.id).left[items[0].id]
        slots += [_quantity_slot(caller, items[0].model_copy(update={"quantity": left}))] if left > 1 else []
    return slots


def reason_slot(caller: Caller) -> Slot:
    """Whether the goods are faulty or only unwanted. It is asked unless the customer's words imply it."""
    labels = say.entry(caller.language, "people.choices.whats_wrong")
    options = dict(zip(labels, ("quality", "no_reason"), strict=True))
    return Slot("kind", say(caller.language, "people.questions.whats_wrong"), options=options, implied_by=REASONS)


def cancellation_slots(store: Store, caller: Caller, known: Mapping[str, Any]) -> list[Slot]:
    order = order_in(store, caller, known)
    if order is None:
        return []
    return list(item_slots(caller, order, known))


def _quantity_slot(caller: Caller, item: Item) -> Slot:
    def find(text: str, was_asked: bool) -> dict[str, int] | None:
        count = find_count(text, item.quantity, was_asked)
        return {item.id: count} if count else None

    question = say(caller.language, "dialogue.how_many", name=item_name(item, caller), count=item.quantity)
    counts = range(1, item.quantity + 1) if item.quantity <= _MOST_COUNTS_OFFERED else ()
    return Slot("quantities", question, find, options={str(count): {item.id: count} for count in counts})
