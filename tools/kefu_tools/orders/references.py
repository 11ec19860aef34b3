"""The customer's orders as a conversation refers to them: by number, by their goods, or from a short list."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from kefu_tools.contract.intents import Listed, Mentions
from kefu_tools.contract.results import Caller, Result
from kefu_tools.knowledge.terms import terms
from kefu_tools.language import say, show_money
from kefu_tools.mentions import expressions, numbers
from kefu_tools.mentions.ids import ids_in
from kefu_tools.mentions.numerals import plain
from kefu_tools.orders.access import own_order_or_parcel
from kefu_tools.orders.views import distance, due_days, goods_gist, item_names, local_day, order_view, standouts
from kefu_tools.shop.records import Order
from kefu_tools.store.store import Store

_SHORT_NUMBER = re.compile(r"(?<![A-Za-z0-9¥$€£.#-])(?=[A-Za-z-]*\d)[A-Za-z0-9][A-Za-z0-9-]{2,}(?![A-Za-z0-9元块])")
_MOST_LOOKUPS = 12
_LISTED, _SEARCHED = 10, 20
_MOST_ITEMS, _MOST_UNITS = 8, 10
_LONGEST_NAME = 60


def _names(order: Order) -> list[list[str]]:
    names = [name for item in order.items for name in (item.name, item.name_en)]
    return [own for name in names if (own := [term for term in terms(name) if len(term) > 1 and not term.isdigit()])]


def _described(orders: Sequence[Order], text: str) -> list[Order]:
    """Those whose goods, or else whose total, the text names. A word that most have, such as a brand, names none."""
    names = [_names(order) for order in orders]
    counts = Counter(term for own in names for term in {term for name in own for term in name})
    said = {term for term in terms(text) if counts[term] <= max(1, len(orders) // 2)}
    shared = [(order, name, said & set(name)) for order, own in zip(orders, names, strict=True) for name in own]
    # A name ends on what the thing is. One other word of it, such as "power" or 充电, counts only as a last resort.
    clear = [order for order, name, both in shared if name[-1] in both or len(both) > 1]
    faint = [] if "#" in text else [order for order, _, both in shared if both]
    figures = set(numbers(text))
    priced = [order for order in orders if plain(order.total) in figures]
    return list({order.id: order for order in clear or faint or priced}.values())


def _gist(order: Order, caller: Caller, *, has_refund: bool) -> str:
    items = order.items[:_MOST_ITEMS]
    # Ids and units are shown only where there is a choice among them.
    goods = [
        goods_gist([item])[:_LONGEST_NAME]
        + (f" ×{item.quantity}" if item.quantity > 1 else "")
        + (f" (item {item.id})" if len(items) > 1 else "")
        for item in items
    ]
    state = "not shipped" if order.status == "paid" else "on its way" if order.status == "shipped" else order.status
    facts = [" + ".join(goods) or "goods", show_money(order.total, order.currency), state]
    facts += [f"placed {distance(local_day(order.placed_at, caller), caller)}"] if order.placed_at else []
    facts += [f"due {distance(max(due), caller)}"] if (due := due_days(order)) else []
    return f"{order.id}: {', '.join(facts)}" + (", has a refund" if has_refund else "")


def _values(order: Order) -> dict[str, list[Any]]:
    items = order.items[:_MOST_ITEMS]
    several = [item for item in items if item.quantity > 1]
    return {
        "item_ids": [[item.id for item in some] for count in (1, 2) for some in combinations(items, count)],
        "quantities": [{item.id: n} for item in several for n in range(1, min(item.quantity, _MOST_UNITS) + 1)],
    }


class CustomersOrders:
    """A shop's `Records`."""

    lister = "list_orders"

    def __init__(self, store: Store) -> None:
        self._store = store

    def listed(self, caller: Caller, text: str) -> list[Listed]:
        latest = self._latest(caller)
        meant = [*filter(None, self._numbered(caller, text).values()), *_described(latest, text)]
        marks, orders = standouts(latest, are_all=len(latest) < _SEARCHED), [*latest[:_LISTED], *meant]
        return [self._entry(order, caller, marks.get(order.id, "")) for order in {o.id: o for o in orders}.values()]

    def mentions(self, caller: Caller, text: str) -> Mentions:
        found, masked = self._numbered(caller, text), text
        for number in sorted(found, key=len, reverse=True):
            masked = masked.replace(number, "#")
        numbered = tuple(dict.fromkeys(order.id for order in found.values() if order))
        described = (order.id for order in _described(self._latest(caller), masked))
        return Mentions(
            numbered=numbered,
            described=tuple(number for number in described if number not in numbered),
            unknown=tuple(number for number, order in found.items() if order is None),
            masked=masked,
        )

    def subject_of(self, subject: str) -> str | None:
        return subject.removeprefix("order ") if subject.startswith("order ") else None

    def ask_which(self, caller: Caller, candidates: Sequence[Listed]) -> Result:
        orders = [order for entry in candidates if (order := self._store.order(entry.id))]
        views = [order_view(order, caller) for order in orders]
        question = say(caller.language, "people.which_of_these" if views else "people.which_number")
        return Result(
            text="\n".join([question, *(f"- {view.text}" for view in views)]),
            sources=tuple(source for view in views for source in view.sources),
            choices=tuple(entry.label for entry in candidates),
            ends="needs_input",
        )

    def _latest(self, caller: Caller) -> list[Order]:
        return [order for order in self._store.orders(caller.customer, _SEARCHED) if order.belongs_to(caller.customer)]

    def _numbered(self, caller: Caller, text: str) -> dict[str, Order | None]:
        """Each number in the text that is, or looks like, that of an order or a parcel."""
        sums = " ".join(expressions(text))
        likely = [number for number in ids_in(text) if number not in sums]
        written = sorted({*likely, *_SHORT_NUMBER.findall(text)}, key=text.find)[:_MOST_LOOKUPS]
        found = {number: own_order_or_parcel(self._store, caller, number) for number in written}
        return {number: order for number, order in found.items() if order or number in likely}

    def _entry(self, order: Order, caller: Caller, marks: str) -> Listed:
        has_refund = any(refund.stands for refund in self._store.refunds(order.id))
        goods = item_names(order.items, caller)[:_LONGEST_NAME]
        return Listed(
            id=order.id,
            gist=_gist(order, caller, has_refund=has_refund) + marks,
            label=say(caller.language, "people.order_choice", id=order.id, items=goods),
            states=("refund",) if has_refund else (order.status,),
            figures=(plain(order.total),),
            values=_values(order),
        )
