"""A customer's orders, and their refunds, as lists that say enough to answer from."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, get_args

from kefu_tools.contract.results import Caller, Line, Result
from kefu_tools.contract.shortening import page_of
from kefu_tools.language import say, show_list, show_money
from kefu_tools.orders.access import as_of_today
from kefu_tools.orders.after_sale import Entries, after_sale_view
from kefu_tools.orders.parcels import parcel_view
from kefu_tools.orders.references import latest_orders
from kefu_tools.orders.views import (
    combine,
    distance,
    first_item_names,
    local,
    local_day,
    order_view,
    present,
    standouts,
    told,
)
from kefu_tools.orders.windows import policy_view
from kefu_tools.shop.account import Account
from kefu_tools.shop.policy import judge_change
from kefu_tools.shop.records import Order, OrderStatus, lookup_key
from kefu_tools.store.store import Store

_PAGE = 10
# A search, or a question about refunds, looks at so many of the latest orders.
_SEARCHED = 100


def _accounts(store: Store, orders: Sequence[Order]) -> list[Account]:
    """Orders that were just read, and so reconciled, each with its entries in the ledger."""
    in_ledger = store.ledger.orders_with_entries([lookup_key(order.id) for order in orders])
    return [store.account(order.id) if lookup_key(order.id) in in_ledger else Account(order) for order in orders]


def _matches(order: Order, words: str, caller: Caller) -> bool:
    """Whether every word is in the order's status, its date or one of its items."""
    goods = (f"{item.name} {item.name_en} {item.variant} {item.sku}" for item in order.items)
    text = " ".join([order.id, order.status, local(order.placed_at, caller) or "", *goods]).casefold()
    wanted = words.casefold().split()
    return all(word == order.status if word in get_args(OrderStatus) else word in text for word in wanted)


def _listed_data(store: Store, caller: Caller, account: Account, others: Mapping[str, Entries]) -> dict[str, Any]:
    """The order with its parcels, what has gone back, and what the policy allows. No carrier is asked."""
    order = account.current
    if order.status == "delivered" and all(parcel.signed_at for parcel in order.parcels):
        account, _ = as_of_today(store, account)
        verdicts = policy_view(account, caller, store.settings).data
    else:
        verdicts = dict.fromkeys(("can_cancel", "can_change_address"), judge_change(account) is None)
    parcels = [parcel_view(parcel, caller, store.settings).data for parcel in order.parcels]
    delivery = present(address=order.address, payment_method=order.payment_method, parcels=parcels)
    after_sale = after_sale_view(store, caller, account, others).data
    return order_view(order, caller).data | delivery | after_sale | verdicts


def _listed_line(order: Order, view: Result, caller: Caller, marks: Mapping[str, str]) -> Line:
    age = f", placed {distance(local_day(order.placed_at, caller), caller)}" if order.placed_at else ""
    return Line(text=view.text, gist=view.lines[0].gist.removeprefix("order ") + age + marks.get(order.id, ""))


def _spent_view(orders: Sequence[Order], caller: Caller) -> Result:
    kept = [order for order in orders if order.payment != "unpaid" and order.status not in ("cancelled", "refunded")]
    totals: dict[str, Decimal] = {}
    for order in kept:
        totals[order.currency] = totals.get(order.currency, Decimal(0)) + order.total
    if len(orders) < 2 or not totals:
        return Result()
    amounts = [show_money(total, currency, caller.language) for currency, total in totals.items()]
    key = "orders.spent" if len(kept) == len(orders) else "orders.spent_on_some"
    text = say(caller.language, key, count=len(orders), total=show_list(amounts, caller.language))
    line = Line(text=text, gist=f"{len(orders)} orders, total spent {' + '.join(amounts)}")
    return told(caller, [line], data={"total_spent": {currency: str(total) for currency, total in totals.items()}})


def orders_view(store: Store, caller: Caller, others: Mapping[str, Entries], matching: str, page: int) -> Result:
    """One page of the orders, newest first."""
    latest = latest_orders(store, caller, _SEARCHED if matching else page * _PAGE + 1)
    found = [order for order in latest if _matches(order, matching, caller)]
    orders, paging = page_of(found, page, _PAGE)
    reach = {"searched": f"only the latest {_SEARCHED} orders"} if matching and len(latest) == _SEARCHED else {}
    if not orders:
        none = say(caller.language, "orders.none_matching" if latest else "orders.none", count=len(latest))
        hint = {"message": "No order has those words. Call it with no `matching` to see them."} if latest else {}
        return told(caller, [Line(text=none, gist="no orders", always=True)], data={"orders": []} | hint | reach)

    views = [order_view(order, caller) for order in orders]
    are_the_latest = page == 1 and not matching
    spent = _spent_view(orders, caller) if are_the_latest else Result()
    marks = standouts(orders, are_all=not paging) if are_the_latest else {}
    lines = [_listed_line(order, view, caller, marks) for view, order in zip(views, orders, strict=True)]
    listed = [_listed_data(store, caller, account, others) for account in _accounts(store, orders)]
    data = {"orders": listed} | paging | reach | spent.data
    text = [say(caller.language, "orders.list"), *(f"- {view.text}" for view in views), spent.text]
    text += [say(caller.language, "orders.older") if paging else "", say(caller.language, "orders.which")]
    result = combine(views, caller, data=data, lines=[*lines, *spent.lines], card=None, subject=None)
    return result.model_copy(update={"text": "\n".join(filter(None, text))})


def refunds_view(store: Store, caller: Caller, others: Mapping[str, Entries]) -> Result:
    """The refunds and exchanges of all the latest orders."""
    latest = latest_orders(store, caller, _SEARCHED)
    reach = {"searched": f"only the latest {_SEARCHED} orders"} if len(latest) == _SEARCHED else {}
    accounts = [account for account in _accounts(store, latest) if account.entries or account.order.refunded]
    if not accounts:
        none = Line(text=say(caller.language, "orders.no_refunds"), gist="no refunds", always=True)
        return told(caller, [none], data={"orders": []} | reach)
    views = [after_sale_view(store, caller, account, others) for account in accounts]
    listed = [
        {"order_id": account.order.id, "items": first_item_names(account.order.items, caller)} | view.data
        for account, view in zip(accounts, views, strict=True)
    ]
    of_several = {"card": None, "subject": None} if len(views) > 1 else {}
    return combine(views, caller, data={"orders": listed} | reach, **of_several)
