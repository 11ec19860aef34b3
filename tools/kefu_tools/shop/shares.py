"""What was paid for each line of an order, and for each unit of a line."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from kefu_tools.shop.records import Item, Order

ZERO = Decimal(0)
_CENT = Decimal("0.01")
_WHOLE_UNIT_CURRENCIES = ("JPY", "KRW", "VND", "CLP", "ISK")


def smallest_coin(currency: str) -> Decimal:
    return Decimal(1) if currency in _WHOLE_UNIT_CURRENCIES else Decimal("0.01")


def split(amount: Decimal, weights: Sequence[Decimal], currency: str) -> list[Decimal]:
    """The amount in whole coins, in proportion to the weights. The parts add up to it."""
    coin = smallest_coin(currency)
    coins, whole = int(amount / coin), Fraction(sum(weights))
    exact = [coins * Fraction(weight) / whole for weight in weights]
    counts = [int(share) for share in exact]
    for index in sorted(range(len(exact)), key=lambda i: counts[i] - exact[i])[: coins - sum(counts)]:
        counts[index] += 1
    return [count * coin for count in counts]


def _list_price(item: Item) -> Decimal:
    """Of the whole line, after its own discount."""
    return max(item.unit_price * item.quantity - item.discount, ZERO)


def _shared_out(order: Order, amount: Decimal) -> dict[str, Decimal]:
    weights = [_list_price(item) + item.tax for item in order.items]
    if not any(weights):
        weights = [Decimal(item.quantity) for item in order.items]
    shares = dict.fromkeys((item.id for item in order.items), ZERO)
    for item, share in zip(order.items, split(max(amount, ZERO), weights, order.currency), strict=True):
        shares[item.id] += share
    return shares


def item_shares(order: Order) -> dict[str, Decimal]:
    """Each line's price with its own discount and tax, and with the order's shared out in proportion.

    They add up to the total less shipping.
    """
    return _shared_out(order, order.total - order.shipping)


class LinePrice(NamedTuple):
    """A whole line, whether or not it is paid yet. `price` is after `discount` and before `tax`."""

    price: Decimal
    discount: Decimal
    tax: Decimal


def line_prices(order: Order) -> dict[str, LinePrice]:
    """How each line's cost is made up. The order's own discount and tax are shared out in proportion."""
    costs = _shared_out(order, order.total + order.owed - order.shipping)
    orders_tax = _shared_out(order, order.tax - sum(item.tax for item in order.items))
    prices = {}
    for item in order.items:
        tax = item.tax + orders_tax[item.id]
        price = min(max(costs[item.id] - tax, ZERO), _list_price(item)).quantize(_CENT)
        listed = (item.unit_price * item.quantity).quantize(_CENT)
        prices[item.id] = LinePrice(price, listed - price, tax)
    return prices


def first_units(share: Decimal, units: int, quantity: int, currency: str) -> Decimal:
    """What the first `units` of a line cost. It rounds down, so the last unit takes the odd coins."""
    coin = smallest_coin(currency)
    return int(share / coin) * min(units, quantity) // quantity * coin
