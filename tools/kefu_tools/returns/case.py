"""An order's case in words, for staff."""

from typing import get_args

from kefu_tools.contract.results import Caller
from kefu_tools.exchanges.views import exchanges_of
from kefu_tools.language import Language, say, show_date, show_money
from kefu_tools.orders.access import as_of_today
from kefu_tools.orders.views import detail_lines, item_names, local_day, order_view
from kefu_tools.shop.account import Account
from kefu_tools.shop.policy import has_shipped, items_of, judge_window, last_day, signed_at
from kefu_tools.shop.records import Refund, ReturnKind
from kefu_tools.store.store import Store


def _window(store: Store, account: Account, kind: ReturnKind, caller: Caller) -> str:
    """By the dates and the goods alone. What has gone back already has its own lines."""
    order, language = account.order, caller.language
    shipped = tuple(item for item in order.items if has_shipped(order, item))
    refused, day = judge_window(order, shipped, kind, store.settings, caller.now), last_day(order, kind, store.settings)
    values = {"date": day and show_date(day, language), "items": item_names(refused.items if refused else (), caller)}
    verdict = say(language, f"returns.case.verdicts.{refused.cause if refused else 'open'}", **values)
    return say(language, f"returns.case.{kind}", verdict=verdict)


def refund_lines(account: Account, refund: Refund, caller: Caller) -> list[str]:
    language, items = caller.language, items_of(account, account.units_of(refund))
    text = say(
        language,
        "returns.case.refund",
        id=refund.id,
        date=show_date(local_day(refund.created_at, caller), language),
        amount=show_money(refund.amount, refund.currency),
        items=item_names(items, caller) if items else say(language, "returns.case.no_items"),
        status=say(language, f"returns.status.{refund.status}"),
    )
    if refund.tracking_number:
        return [text, say(language, "returns.sent_back", id=refund.order_id, number=refund.tracking_number)]
    if refund.status == "awaiting_return" and refund.return_by:
        return [text, say(language, "returns.case.return_by", date=show_date(refund.return_by, language))]
    return [text]


def case_lines(store: Store, order_id: str, language: Language) -> list[str]:
    """Its goods and dates, the policy's windows, what has gone back, and what is left."""
    if (found := store.find_account(order_id)) is None:
        return []
    account, _ = as_of_today(store, found)
    order, caller = account.current, Caller(account.order.customer_id, "", language, store.now())
    lines = [order_view(order, caller).text, *(line.text for line in detail_lines(order, caller))]
    for parcel in order.parcels:
        status = say(language, f"orders.parcel_status.{parcel.status}")
        lines.append(say(language, "orders.parcel", parcel=f"{parcel.carrier} {parcel.number}".strip(), status=status))
    if signed := signed_at(order):
        lines.append(say(language, "returns.case.signed", date=show_date(local_day(signed, caller), language)))
    if has_shipped(order):
        lines += [_window(store, account, kind, caller) for kind in get_args(ReturnKind)]
    lines += [line for refund in account.refunds for line in refund_lines(account, refund, caller)]
    lines += [view.text for view in exchanges_of(store, caller, account)]
    if outside := account.shop_figures.amount:
        lines.append(say(language, "orders.refunded_by_shop", id=order.id, amount=show_money(outside, order.currency)))
    left, most, paid = (
        show_money(one, order.currency) for one in (account.sure_balance, account.balance, account.paid)
    )
    lines.append(say(language, "returns.case.left", amount=left, paid=paid))
    return lines if left == most else [*lines, say(language, "returns.case.unclear", amount=most)]
