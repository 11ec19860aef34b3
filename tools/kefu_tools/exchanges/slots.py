"""What the router must find out before it asks for an exchange: which item, and for which variant."""

import re
from collections.abc import Mapping
from typing import Any

from kefu_tools.contract.intents import Slot
from kefu_tools.contract.results import Caller
from kefu_tools.language import say
from kefu_tools.mentions.answers import find_option
from kefu_tools.orders.access import products_of
from kefu_tools.orders.slots import find_item_ids, order_in
from kefu_tools.orders.views import item_name
from kefu_tools.returns.slots import REASONS, reason_slot
from kefu_tools.shop.policy import last_day
from kefu_tools.shop.records import Item, lookup_key
from kefu_tools.store.store import Store

_MOST_VARIANTS = 20
_THE_SAME = re.compile(r"\bsame\b|同款|一样|原来", re.IGNORECASE)


def exchange_slots(store: Store, caller: Caller, known: Mapping[str, Any]) -> list[Slot]:
    order = order_in(store, caller, known)
    if order is None or not order.items:
        return [Slot("item_ids", default=["-"]), Slot("new_skus", default=["-"])]

    def find_one_item(text: str, was_asked: bool) -> list[str] | None:
        named = find_item_ids(order, text)
        return named if named and len(named) == 1 else None

    options = {item_name(item, caller): [item.id] for item in order.items}
    only = [order.items[0].id] if len(order.items) == 1 else None
    slots = [Slot("item_ids", say(caller.language, "dialogue.which_item"), find_one_item, options, only)]
    chosen = [item for item in order.items if [item.id] == known.get("item_ids")]
    if chosen:
        is_faulty = known.get("kind") == "quality"
        # The reason is asked for only where it matters. Otherwise, with no fault reported, it is the tool's default.
        last = last_day(order, "no_reason", store.settings)
        reason = reason_slot(caller) if last and last < caller.now.date() else Slot("kind", implied_by=REASONS)
        slots += [reason, _variant_slot(store, caller, chosen[0], is_faulty=is_faulty)]
    return slots


def _variant_slot(store: Store, caller: Caller, item: Item, *, is_faulty: bool) -> Slot:
    """The other variants in stock are offered, and for faulty goods the same one too."""
    own_code = item.sku or item.id
    others: dict[str, list[str]] = {}
    in_stock: dict[str, list[str]] = {}
    for product in products_of(store, item):
        for variant in product.variants:
            code = product.code_of(variant)
            if lookup_key(code) != lookup_key(own_code):
                others[variant.label or code] = [code]
                if not variant.sold_out and len(in_stock) < _MOST_VARIANTS:
                    in_stock[variant.label or code] = [code]
    if not in_stock:
        return Slot("new_skus", default=[own_code])
    if is_faulty:
        in_stock[say(caller.language, "dialogue.same_again")] = [own_code]
    question = say(caller.language, "people.questions.which_variant")

    def find(text: str, was_asked: bool) -> list[str] | None:
        wants_the_same = is_faulty and _THE_SAME.search(text)
        return find_option(text, others) or ([own_code] if wants_the_same else None)

    return Slot("new_skus", question, find, in_stock)
