"""Orders that a shop's system shows net: without the units and the money that have gone back."""

from collections import Counter
from collections.abc import Callable, Sequence

from kefu_tools.shop.records import Item, Order, Refund
from kefu_tools.shop.shares import ZERO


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
