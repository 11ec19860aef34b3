"""A test that users run on their own `Shop`. It only reads."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

from kefu_tools.contract.errors import KefuError, SettingsError
from kefu_tools.shop.protocol import FindsParcels, ListsProducts, Shop
from kefu_tools.shop.records import Order, Parcel, lookup_key

# Numbers come from customers, by way of a model, so they can be anything.
_UNKNOWN = ("kefu-no-such-record", "000000000000000000000", "没有这个", "a b/c?d#e", "..", "%", "it's")
_LIMIT = 20
_PRODUCTS_CHECKED = 3


class ConformanceError(KefuError):
    """A `Shop` breaks the protocol, in each of the ways that `problems` lists."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__("; ".join(problems) + ".")
        self.problems = list(problems)


def _contents(order: Order) -> Iterator[str]:
    if not order.customer_id:
        yield "has no customer_id"
    if not re.fullmatch("[A-Z]{3}", order.currency):
        yield "has a currency that is not a code such as CNY"
    if order.total and max(order.shipping, order.refunded) > order.total:
        yield "has shipping or refunds above its total, which must be all that was paid"
    if len({item.id for item in order.items}) < len(order.items):
        yield "has items that share an id, so one could not be refunded without the other"
    for item in order.items:
        if item.refunded_units > item.quantity or item.discount > item.unit_price * item.quantity:
            yield f"has an item {item.id} with more refunded units than it has, or a discount above its price"
    if sum(refund.amount for refund in order.marked_refunds) > order.refunded:
        yield "has marked_refunds that its refunded amount does not include"
    for parcel in order.parcels:
        if lookup_key(parcel.order_id) != lookup_key(order.id):
            yield f"has a parcel {parcel.number} whose order_id is another order's"
        if parcel.signed_at and parcel.status not in ("signed", "returned"):
            yield f"has a parcel {parcel.number} with a signing time and the status {parcel.status}"
        if list(parcel.scans) != sorted(parcel.scans, key=lambda scan: scan.at):
            yield f"has a parcel {parcel.number} whose scans do not run from oldest to newest"


def _lookups(shop: Shop, order: Order) -> Iterator[str]:
    key = lookup_key(order.id)
    if shop.order(key) != order:
        yield f"order({key!r}) must find order {order.id}: compare numbers with lookup_key"
    if (part := shop.order(key[:-1] or "x")) and lookup_key(part.id) == key:
        yield f"order({key[:-1]!r}) found order {order.id}: match whole numbers only"
    if not isinstance(shop, FindsParcels):
        return
    for sent in order.parcels:
        parcel = shop.parcel(sent.number)
        if not isinstance(parcel, Parcel) or lookup_key(parcel.number) != lookup_key(sent.number):
            yield f"parcel({sent.number!r}) must return that Parcel, which order {order.id} lists"
        elif shop.order(parcel.order_id) is None:
            yield f"parcel({sent.number!r}) names an order that cannot be found"


def _listing(shop: Shop, order: Order) -> Iterator[str]:
    call = f"orders({order.customer_id!r})"
    listed = shop.orders(order.customer_id, _LIMIT)
    if not isinstance(listed, Sequence) or not all(isinstance(entry, Order) for entry in listed):
        yield f"{call} must return a list of Order"
        return
    if any(not entry.belongs_to(order.customer_id) for entry in listed):
        yield f"{call} returned another customer's order"
    if len(listed) < _LIMIT and order not in listed:
        yield f"{call} must hold order {order.id} just as order() returns it"
    if (times := [entry.placed_at for entry in listed if entry.placed_at]) != sorted(times, reverse=True):
        yield f"{call} must put the newest first"
    if list(shop.orders(order.customer_id, 1)) != list(listed[:1]):
        yield f"{call} with a limit of 1 must return the newest order only"


def _known(shop: Shop, order_id: str) -> Iterator[str]:
    order = shop.order(order_id)
    if not isinstance(order, Order) or lookup_key(order.id) != lookup_key(order_id):
        yield f"order({order_id!r}) must return that Order"
        return
    yield from (f"order {order.id} {problem}" for problem in _contents(order))
    yield from _lookups(shop, order)
    yield from _listing(shop, order)


def _finders(shop: Shop) -> list[Callable[[str], object]]:
    """The shop's methods that look up one record."""
    finders: list[Callable[[str], object]] = [shop.order]
    if isinstance(shop, FindsParcels):
        finders.append(shop.parcel)
    if isinstance(shop, ListsProducts):
        finders.append(shop.product)
    return finders


def _unknown(shop: Shop, name: str) -> Iterator[str]:
    for method in _finders(shop):
        if method(name) is not None:
            yield f"{method.__name__}({name!r}) must return None"
    if list(shop.orders(name, _LIMIT)):
        yield f"orders({name!r}) must return an empty list"


def _products(shop: ListsProducts) -> Iterator[str]:
    for listed in islice(shop.products(), _PRODUCTS_CHECKED):
        found = shop.product(listed.id)
        if found is None or [one.sku for one in found.variants] != [one.sku for one in listed.variants]:
            yield f"product({listed.id!r}) must return that Product, with the variants that products() lists"


def _threads(shop: Shop, order_ids: Sequence[str]) -> Iterator[str]:
    expected = [shop.order(order_id) for order_id in order_ids] * 4
    with ThreadPoolExecutor(4) as pool:
        if list(pool.map(shop.order, [*order_ids] * 4)) != expected:
            yield "order() gave other answers when called from several threads"


def _outage(shop: Shop, name: str) -> Iterator[str]:
    for method in (*_finders(shop), shop.orders):
        try:
            method(name)
        except Exception:
            continue
        yield f"{method.__name__}() must raise when the system is down, or customers are told that nothing exists"


def check_shop(shop: Shop, order_ids: Sequence[str], *, unreachable: Shop | None = None) -> None:
    """Raise `ConformanceError` unless `shop` keeps to the protocol.

    `order_ids` are orders that exist and will not change meanwhile: best of two customers, and one with a parcel.
    `unreachable` is the same class, set up so that it cannot reach its system.
    """
    if isinstance(order_ids, str) or not order_ids:
        raise SettingsError("check_shop needs a list of the ids of some orders that exist.")
    if not isinstance(shop, Shop):
        raise ConformanceError(["a Shop needs the methods order and orders"])
    checks: dict[str, Callable[[], Iterator[str]]] = {
        **{f"reading order {order_id}": partial(_known, shop, order_id) for order_id in order_ids},
        **{f"looking for {name!r}": partial(_unknown, shop, name) for name in _UNKNOWN},
        "reading from several threads": partial(_threads, shop, order_ids),
    }
    if isinstance(shop, ListsProducts):
        checks["reading products"] = partial(_products, shop)
    problems = list(_outage(unreachable, order_ids[0])) if unreachable else []
    for doing, check in checks.items():
        try:
            problems.extend(check())
        except Exception as error:
            problems.append(f"{doing} raised {type(error).__name__}: {' '.join(str(error).split())[:200]}")
    if problems:
        raise ConformanceError(list(dict.fromkeys(problems)))
