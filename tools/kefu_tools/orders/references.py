"""Which of the customer's orders a message refers to: the numbers that a small model is offered."""

import re
from collections import Counter

from kefu_tools.contract.results import Caller
from kefu_tools.knowledge.terms import terms
from kefu_tools.mentions import expressions
from kefu_tools.mentions.ids import ids_in
from kefu_tools.orders.access import own_order_or_parcel
from kefu_tools.shop.records import Order
from kefu_tools.store.store import Store

_SHORT_NUMBER = re.compile(r"(?<![A-Za-z0-9¥$€£.#-])(?=[A-Za-z-]*\d)[A-Za-z0-9][A-Za-z0-9-]{2,}(?![A-Za-z0-9元块])")
_MOST_LOOKUPS = 12


def _shape(number: str) -> str:
    return re.sub(r"\d", "0", re.sub("[A-Za-z]", "A", number))


def numbered(store: Store, caller: Caller, text: str) -> list[str]:
    """One number for each order that the text gives a number for, in the text's own spelling.

    A number that is none of the customer's is kept, so that they are told. Beside a real one it is kept only if it
    has the same shape, since it may as well be a postcode or a phone number.
    """
    sums = " ".join(expressions(text))
    likely = [number for number in ids_in(text) if number not in sums]
    written = sorted({*likely, *_SHORT_NUMBER.findall(text)}, key=text.find)[:_MOST_LOOKUPS]
    owned: dict[str, str] = {}
    unknown = []
    for number in written:
        order = own_order_or_parcel(store, caller, number)
        if order is None:
            unknown += [number] if number in likely else []
        elif order.id not in owned or order.id.casefold() == number.casefold():
            owned[order.id] = number
    shapes = {_shape(number) for number in owned.values()}
    kept = {*owned.values(), *(number for number in unknown if not owned or _shape(number) in shapes)}
    return [number for number in written if number in kept]


def _name_terms(order: Order) -> set[str]:
    names = " ".join(f"{item.name} {item.name_en}" for item in order.items)
    return {term for term in terms(names) if len(term) > 1 and not term.isdigit()}


def described(store: Store, caller: Caller, text: str) -> str | None:
    """The one order whose goods the text names, or the customer's only order."""
    orders = [order for order in store.orders(caller.customer) if order.customer_id == caller.customer]
    if len(orders) == 1:
        return orders[0].id
    said = set(terms(text))
    matches = Counter({order.id: len(said & _name_terms(order)) for order in orders}).most_common(2)
    return matches[0][0] if matches and matches[0][1] > matches[1][1] else None
