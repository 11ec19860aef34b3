"""Putting an order's own figures down to its goods: which lines a refund was for, and how much of the cost is tax."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from kefu_tools.importers.order_amounts import CENT, NOTHING
from kefu_tools.importers.order_items import worth
from kefu_tools.importers.order_lines import CLOSED, Goods
from kefu_tools.shop.records import Item
from kefu_tools.shop.shares import split

_REFUNDED = ("refunded", "partly_refunded")


def with_stated_refund(goods: list[Goods], refunded: Decimal) -> list[Goods]:
    """If only one line shows a refund, the order's figure is that line's."""
    marked = [g for g in goods if g.after_sales in _REFUNDED or g.stage in CLOSED]
    if any(g.refunded for g in goods):
        return goods
    if len(marked) != 1:
        # A state that every row repeats is the order's, and the figure says how much of it went back.
        repeated = all(g.after_sales in _REFUNDED for g in goods)
        return [g._replace(after_sales="none") for g in goods] if repeated else goods
    return [g._replace(refunded=refunded) if g is marked[0] else g for g in goods]


def with_closed_lines_priced(goods: list[Goods], refunded: Decimal, paid: Decimal | None, currency: str) -> list[Goods]:
    """Share the order's refund among its closed lines, whose list prices may not add up to it."""
    closed = [g for g in goods if g.stage in CLOSED and worth([g])]
    the_rest = worth([g for g in goods if g not in closed])
    if not (refunded and closed and the_rest) or any(g.refunded for g in goods):
        return goods
    parts = iter(split(refunded, [worth([g]) or NOTHING for g in closed], currency))
    priced = []
    for g in goods:
        if g in closed:
            g = g._replace(refunded=next(parts))
            if paid == the_rest + refunded:  # Then what went back is all that the closed lines cost.
                g = g._replace(amount=g.refunded)
        priced.append(g)
    return priced


def tax_on_goods(said: dict[str, Any], items: Sequence[Item], cost: Decimal, currency: str) -> Decimal | None:
    """What the goods cost above their discounted prices. None if the file shows neither the discount nor the tax."""
    stated, discount, net = said.get("tax"), said.get("discount"), said.get("net_subtotal")
    if stated is None and not discount and net is None:
        return None
    listed = sum((item.unit_price * item.quantity for item in items), NOTHING).quantize(CENT)
    own_discounts = sum((item.discount for item in items), NOTHING)
    if net is None and discount is not None:
        net = listed - max(discount, own_discounts)
    if net is not None and items:
        above: Decimal = max(cost - net, NOTHING)
        return above if stated is None else min(above, stated)
    # Outside North America, a stated tax is usually part of the prices.
    is_on_top = currency in ("USD", "CAD") or cost > listed - own_discounts
    return stated if stated and is_on_top else NOTHING
