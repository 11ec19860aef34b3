"""Keeping a refund from counting twice, where a shop's record of the order already reflects it."""

from collections import Counter
from collections.abc import Callable, Sequence

from kefu_tools.shop.records import Item, Order, Refund
from kefu_tools.shop.shares import ZERO


def without_marked(order: Order, refunds: Sequence[Refund]) -> Order:
    """The order with only the shop's own refunds in its figures, and only the ledger's in `marked_refunds`.

    One that carries kefu's id is the shop's own too, if the ledger has no such refund for that amount.
    """
    if not order.marked_refunds:
        return order
    amounts = {refund.id: refund.amount for refund in refunds if refund.stands}
    ours = list({one.id: one for one in order.marked_refunds if amounts.get(one.id) == one.amount}.values())
    items = []
    for item in order.items:
        refunded = item.refunded - sum(one.amounts.get(item.id, ZERO) for one in ours)
        units = item.refunded_units - sum(one.units.get(item.id, 0) for one in ours)
        items.append(item.model_copy(update={"refunded": max(refunded, ZERO), "refunded_units": max(units, 0)}))
    refunded = max(order.refunded - sum(one.amount for one in ours), ZERO)
    return order.model_copy(update={"items": tuple(items), "refunded": refunded, "marked_refunds": tuple(ours)})


def as_sold(order: Order, refunds: Sequence[Refund], shop_knows: Callable[[Refund], bool]) -> Order:
    """The order with all that it had at kefu's last refund, and with what it has lost since as the shop's refunds.

    Otherwise a refund would come off twice: once in the shop's record, and once in the ledger. An order that has also
    gained goods was edited, and is returned as it is. `shop_knows` says whether the shop has heard of a cancellation.
    """
    sales = [refund.sale for refund in refunds if refund.sale and refund.currency == order.currency]
    if not sales:
        return order
    sale = sales[-1]
    sold = Counter({item.id: item.quantity for item in sale.items})
    listed = Counter({item.id: item.quantity for item in order.items})
    lost_units = sold - listed
    lost_money = sale.total + sale.owed - order.total - order.owed
    if listed - sold or lost_money < 0 or not (lost_units or lost_money):
        return order

    # A shop that takes cancelled goods off the order has not thereby paid for them.
    cancellations = [
        refund
        for refund in refunds
        if refund.cancels_goods and (refund.stands or refund.status == "failed") and shop_knows(refund)
    ]
    cancelled = sum((Counter(refund.quantities) for refund in cancellations), Counter[str]())
    cancelled_money = sum((one.amount for one in cancellations if lost_units.keys() & one.item_ids), ZERO)
    now = {item.id: item for item in order.items}
    items = tuple(_line_as_sold(item, now.get(item.id), cancelled[item.id]) for item in sale.items)
    amounts = {"total": order.total + lost_money, "shipping": sale.shipping, "tax": sale.tax}
    refunded = max(order.refunded, lost_money - cancelled_money)
    return order.model_copy(update={"items": items, "refunded": refunded, **amounts})


def _line_as_sold(sold: Item, now: Item | None, cancelled: int) -> Item:
    lost = sold.quantity - (now.quantity if now else 0)
    line = now or sold
    change = sold.model_dump(include={"quantity", "unit_price", "discount", "tax"})
    change["refunded_units"] = max(line.refunded_units, lost - cancelled)
    if cancelled and now is None:
        change["shipped"] = False
    return line.model_copy(update=change)
