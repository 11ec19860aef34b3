"""What was paid for each line of an order, and for each unit of a line."""

from decimal import Decimal
from fractions import Fraction

from kefu_tools.shop.records import Order

ZERO = Decimal(0)
_WHOLE_UNIT_CURRENCIES = ("JPY", "KRW", "VND", "CLP", "ISK")


def smallest_coin(currency: str) -> Decimal:
    return Decimal(1) if currency in _WHOLE_UNIT_CURRENCIES else Decimal("0.01")


def item_shares(order: Order) -> dict[str, Decimal]:
    """Each line's price with its own discount and tax, and with the order's shared out in proportion.

    They add up to the total less shipping.
    """
    coin = smallest_coin(order.currency)
    coins = int(max(order.total - order.shipping, ZERO) / coin)
    weights = [Fraction(max(item.unit_price * item.quantity - item.discount, ZERO) + item.tax) for item in order.items]
    if not any(weights):
        weights = [Fraction(item.quantity) for item in order.items]
    whole = sum(weights)
    exact = [coins * weight / whole for weight in weights]
    counts = [int(share) for share in exact]
    for index in sorted(range(len(exact)), key=lambda i: counts[i] - exact[i])[: coins - sum(counts)]:
        counts[index] += 1
    shares = dict.fromkeys((item.id for item in order.items), ZERO)
    for item, count in zip(order.items, counts, strict=True):
        shares[item.id] += count * coin
    return shares


def first_units(share: Decimal, units: int, quantity: int, currency: str) -> Decimal:
    """What the first `units` of a line cost. It rounds down, so the last unit takes the odd coins."""
    coin = smallest_coin(currency)
    return int(share / coin) * min(units, quantity) // quantity * coin
