"""The customer's orders as a conversation refers to them: by number, by their goods, or from a short list."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations
from typing import Any

from kefu_tools.contract.references import ListedOrder
from kefu_tools.contract.results import Caller, Result
from kefu_tools.language import say, show_list, show_money
from kefu_tools.mentions import expressions
from kefu_tools.mentions.goods import NamedGoods, find_goods, name_keys
from kefu_tools.mentions.ids import ids_in
from kefu_tools.mentions.numerals import plain
from kefu_tools.orders.access import own_order_or_parcel
from kefu_tools.orders.views import distance, due_days, goods_gist, item_names, local_day, order_view, standouts
from kefu_tools.shop.policy import delivery_day
from kefu_tools.shop.records import Item, Order
from kefu_tools.store.store import Store

_SHORT_NUMBER = re.compile(r"(?<![A-Za-z0-9¥$€£.#-])(?=[A-Za-z-]*\d)[A-Za-z0-9][A-Za-z0-9-]{2,}(?![A-Za-z0-9元块])")
# A word for an order shows what a short number is. A new shop's first orders have only one or two digits.
_LABELLED_NUMBER = re.compile(
    r"(?:\border\s*(?:number|no\.?)?|订单号?|单号|#)[\s:#]*(\d{1,4})(?![\dA-Za-z个件天元块]|\.\d|-[\dA-Za-z])",
    re.IGNORECASE,
)
_FEWEST_DIGITS_OF_AN_UNKNOWN_ORDER = 3  # "My order 2 days ago" names none.
_MOST_LOOKUPS = 12
_LISTED, _SEARCHED = 10, 20
_MOST_ITEMS, _MOST_UNITS = 8, 10
_LONGEST_NAME = 60


def latest_orders(store: Store, caller: Caller, count: int = _SEARCHED) -> list[Order]:
    return [order for order in store.orders(caller.customer, count) if order.belongs_to(caller.customer)]


def numbered_orders(store: Store, caller: Caller, text: str, latest: Sequence[Order]) -> dict[str, Order | None]:
    """Each number in the text that is that of the customer's order or parcel, or that looks like one."""
    sums = " ".join(expressions(text))
    likely = [number for number in ids_in(text) if number not in sums]
    labelled = _LABELLED_NUMBER.findall(text)
    likely += [number for number in labelled if _is_as_long_as_one_of(number, latest)]
    possible = {*likely, *labelled, *_SHORT_NUMBER.findall(text)}
    written = sorted(possible, key=text.find)[:_MOST_LOOKUPS]
    found = {number: own_order_or_parcel(store, caller, number) for number in written}
    return {number: order for number, order in found.items() if order or number in likely}


def _is_as_long_as_one_of(number: str, orders: Sequence[Order]) -> bool:
    """Whether a short number has as many digits as the id of one of these orders, as 1004 has beside #1001."""
    if len(number) < _FEWEST_DIGITS_OF_AN_UNKNOWN_ORDER:
        return False
    return any(sum(map(str.isdigit, order.id)) == len(number) for order in orders)


def named_items(items: Sequence[Item], text: str) -> list[tuple[Item, NamedGoods]]:
    """The items that the text names, and where. Of several that one stretch names, only those that it fits best."""
    brands = _brands(items)
    found = []
    for item in items:
        places = [place for name in (item.name, item.name_en) if (place := find_goods(text, name, brands))]
        if places:
            found.append((item, max(places, key=lambda place: (place.clear, place.end - place.start))))
    if any(place.clear for _, place in found):
        found = [(item, place) for item, place in found if place.clear]
    found = [(item, place) for item, place in found if not any(_is_inside(place, other) for _, other in found)]
    # Of two lines of one product, "the blue tee" names only the blue one.
    by_variant = {item.id: item.name for item, _ in found if _names_own_option(text, item, items)}
    return [(item, place) for item, place in found if item.id in by_variant or item.name not in by_variant.values()]


def _options(item: Item) -> set[str]:
    return {option.strip().casefold() for option in re.split("[/,;，；]", item.variant) if option.strip()}


def _names_own_option(text: str, item: Item, items: Sequence[Item]) -> bool:
    """Whether the text has an option of the item's variant that no other line of the same product has."""
    shared = {option for other in items if other is not item and other.name == item.name for option in _options(other)}
    own = _options(item) - shared
    return any(re.search(rf"(?<![a-z0-9'’]){re.escape(option)}(?![a-z0-9])", text.casefold()) for option in own)


def listed_orders(store: Store, caller: Caller, also: Sequence[str]) -> list[ListedOrder]:
    latest = latest_orders(store, caller)
    orders = {order.id: order for order in latest[:_LISTED]}
    for order_id in also:
        if order_id not in orders and (order := own_order_or_parcel(store, caller, order_id)):
            orders[order.id] = order
    marks = standouts(latest, are_all=len(latest) < _SEARCHED)
    return [_listed(store, caller, order, marks.get(order.id, "")) for order in orders.values()]


def ask_which(store: Store, caller: Caller, listed: Sequence[ListedOrder]) -> Result:
    views = [order_view(order, caller) for entry in listed if (order := store.order(entry.id))]
    question = "people.which_of_these" if views else "people.which_number"
    if len(views) == 1:
        question = "people.this_order"
    return Result(
        text="\n".join([say(caller.language, question), *(f"- {view.text}" for view in views)]),
        sources=tuple(source for view in views for source in view.sources),
        choices=tuple(entry.label for entry in listed),
        ends="needs_input",
    )


def total_of(store: Store, caller: Caller, order_ids: Sequence[str]) -> Result | None:
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for order_id in order_ids:
        if (order := own_order_or_parcel(store, caller, order_id)) is None:
            return None
        totals[order.currency] += order.total
    amounts = [show_money(total, currency, caller.language) for currency, total in totals.items()]
    return Result(text=say(caller.language, "orders.together", total=show_list(amounts, caller.language)))


def _is_inside(place: NamedGoods, other: NamedGoods) -> bool:
    return other.start <= place.start and place.end <= other.end and other.end - other.start > place.end - place.start


def _brands(items: Sequence[Item]) -> set[str]:
    """The opening words that several different goods share."""
    names = {name for item in items for name in (item.name, item.name_en) if name}
    openings = Counter("".join(name_keys(name)[: 1 if name.isascii() else 2]) for name in names)
    return {opening for opening, count in openings.items() if count > 2}


def _listed(store: Store, caller: Caller, order: Order, marks: str) -> ListedOrder:
    has_refund = any(refund.stands for refund in store.refunds(order.id))
    states: tuple[str, ...] = ("refund",) if has_refund else (order.status,)
    if states == ("shipped",) and delivery_day(order, store.settings):
        states = ("shipped", "delivered")  # Its shop counts from dispatch, and it may be either.
    if not has_refund and any(exchange.is_open for exchange in store.exchanges(order.id)):
        states = (order.status, "refund")
    goods = item_names(order.items, caller)[:_LONGEST_NAME]
    return ListedOrder(
        id=order.id,
        label=say(caller.language, "people.order_choice", id=order.id, items=goods),
        gist=_gist(order, caller, has_refund=has_refund) + marks,
        states=states,
        marks=tuple(marks.split(", the ")[1:]),
        total=plain(order.total),
        values=_argument_values(order),
    )


def _gist(order: Order, caller: Caller, *, has_refund: bool) -> str:
    items, goods = order.items[:_MOST_ITEMS], []
    for item in items:
        name = goods_gist([item])[:_LONGEST_NAME]
        if item.quantity > 1:
            name += f" ×{item.quantity}"
        if len(items) > 1:  # An id is shown only where there is a choice among them.
            name += f" (item {item.id})"
        goods.append(name)
    state = {"paid": "not shipped", "shipped": "on its way"}.get(order.status, order.status)
    facts = [" + ".join(goods) or "goods", show_money(order.total, order.currency), state]
    if order.placed_at:
        facts.append(f"placed {distance(local_day(order.placed_at, caller), caller)}")
    if due := due_days(order):
        facts.append(f"due {distance(max(due), caller)}")
    if has_refund:
        facts.append("has a refund")
    return f"{order.id}: {', '.join(facts)}"


def _argument_values(order: Order) -> dict[str, list[Any]]:
    items = order.items[:_MOST_ITEMS]
    several = [item for item in items if item.quantity > 1]
    return {
        "item_ids": [[item.id for item in some] for count in (1, 2) for some in combinations(items, count)],
        "quantities": [{item.id: n} for item in several for n in range(1, min(item.quantity, _MOST_UNITS) + 1)],
    }
