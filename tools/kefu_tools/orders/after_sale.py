"""What is on record about an order since its sale: refunds, exchanges and requests."""

from collections.abc import Callable, Mapping, Sequence

from kefu_tools.contract.results import Caller, Line, Result
from kefu_tools.language import say, show_money
from kefu_tools.orders.views import (
    combine,
    present,
    told,
)
from kefu_tools.returns.views import refund_view
from kefu_tools.shop.account import Account
from kefu_tools.store.store import Store

# What another subject has on record about an order, such as its exchanges.
Entries = Callable[[Store, Caller, Account], Sequence[Result]]


def _shop_refund_view(account: Account, caller: Caller) -> Result:
    order = account.order
    if not order.refunded:
        return Result()
    amount = show_money(order.refunded, order.currency, caller.language)
    line = Line(
        text=say(caller.language, "orders.refunded_by_shop", id=order.id, amount=amount),
        gist=f"the shop shows {amount} refunded",
    )
    return told(caller, [line], data={"refunded_by_the_shop": str(order.refunded), "currency": order.currency})


def _owed_view(account: Account, caller: Caller) -> Result:
    """Money of a cancelled order that is not on its way back."""
    if not (account.cancelled and (due := account.balance - account.kept) > 0):
        return Result()
    amount = show_money(due, account.order.currency, caller.language)
    line = Line(
        text=say(caller.language, "orders.still_due", amount=amount), gist=f"{amount} not refunded", always=True
    )
    return told(caller, [line], data={"not_yet_refunded": str(due)})


def after_sale_view(store: Store, caller: Caller, account: Account, others: Mapping[str, Entries]) -> Result:
    """Its data has a list for each kind of entry that the order has."""
    found = {"refunds": [refund_view(refund, caller, store.settings) for refund in account.refunds]}
    found |= {name: list(read(store, caller, account)) for name, read in others.items()}
    shop, owed = _shop_refund_view(account, caller), _owed_view(account, caller)
    data = present(**{name: [view.data for view in views] for name, views in found.items()})
    views = [*(view for views in found.values() for view in views), shop, owed]
    return combine(views, caller, data=data | shop.data | owed.data)
