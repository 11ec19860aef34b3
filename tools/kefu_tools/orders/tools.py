"""Reading orders, parcels and refunds. Each result is complete, so that one call answers the question."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any, get_args

from kefu_tools.contract.declare import OrderId, ShopTool, shop_tool
from kefu_tools.contract.results import Caller, Line, Result
from kefu_tools.language import say, show_date, show_list, show_money
from kefu_tools.orders.access import as_of_today, not_found, own_account, own_order_or_parcel, with_live_tracking
from kefu_tools.orders.parcels import SHOWN_SCANS, parcel_view
from kefu_tools.orders.views import (
    about,
    combine,
    day_gist,
    detail_lines,
    distance,
    goods_gist,
    item_names,
    local,
    local_day,
    on_topic,
    order_view,
    present,
    standouts,
    told,
)
from kefu_tools.returns.views import address_line, refund_view
from kefu_tools.shop.account import Account
from kefu_tools.shop.policy import judge_change, judge_refund, last_day
from kefu_tools.shop.records import Order, ReturnKind, lookup_key
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.shop.verdicts import Allowed
from kefu_tools.store.store import Store

# What another subject has on record about an order, such as its exchanges.
Entries = Callable[[Store, Caller, Account], Sequence[Result]]

_LISTED = 10
_WINDOW_GISTS = {
    ("no_reason", "allowed"): "can be returned until {day}",
    ("no_reason", "window_closed"): "no-reason return closed {day}",
    ("no_reason", "excluded"): "no no-reason return for such goods",
    ("no_reason", "excluded_in_part"): "no no-reason return for {items}",
    ("quality", "allowed"): "if faulty, refund until {day}",
    ("quality", "late_quality_claim"): "refund for faults closed {day}",
}


def _window_view(account: Account, kind: ReturnKind, caller: Caller, settings: ShopSettings) -> Result:
    verdict, day = judge_refund(account, kind, settings, caller.now), last_day(account.order, kind, settings)
    state = "allowed" if isinstance(verdict, Allowed) else verdict.cause
    day = day if state in ("allowed", "window_closed", "late_quality_claim") else None
    barred = verdict.items if state == "excluded" and len(verdict.items) < len(account.order.items) else ()
    data: dict[str, Any] = {
        f"{kind}_refund": present(state=state, last_day=day and str(day), only=[item.id for item in barred])
    }
    key = "excluded_in_part" if barred else state
    if not (wording := say.entry(caller.language, f"orders.policy.{kind}").get(key)):
        return Result(data=data)
    text = wording.format(date=day and show_date(day, caller.language), items=item_names(barred, caller))
    gist = _WINDOW_GISTS[kind, key].format(day=day and day_gist(day, caller), items=goods_gist(barred))
    lines = [Line(text=text, gist=gist)]
    if isinstance(verdict, Allowed) and verdict.fee:
        fee = show_money(verdict.fee, account.order.currency)
        lines.append(Line(text=say(caller.language, "orders.return_fee", fee=fee), gist=f"return fee {fee}"))
        data["return_fee"] = str(verdict.fee)
    return told(caller, lines, data=data)


def policy_view(account: Account, caller: Caller, settings: ShopSettings) -> Result:
    """What the policy allows today."""
    if judge_change(account) is None and not (account.refunds and account.are_the_last({})):
        data = present(can_cancel=True, can_change_address=True, address=account.order.address)
        line = Line(
            text=say(caller.language, "orders.can_change"), gist="has not shipped, so it can be cancelled or redirected"
        )
        return told(caller, [line], data=data)
    views = [_window_view(account, kind, caller, settings) for kind in get_args(ReturnKind)]
    if settings.policy.return_address and any(view.lines for view in views):
        views.append(
            told(caller, [address_line(caller, settings)], data={"return_address": settings.policy.return_address})
        )
    return combine(views, caller, data={name: value for view in views for name, value in view.data.items()})


def _parcel_views(order: Order, caller: Caller, settings: ShopSettings, *, fresh: bool) -> list[Result]:
    views = [parcel_view(parcel, caller, settings) for parcel in order.parcels]
    caveat = Line(text=say(caller.language, "orders.carrier_down"), gist="tracking may be old", always=True)
    return views if fresh else [told(caller, [caveat]), *views]


def _tracking(order: Order, views: Sequence[Result], caller: Caller, *, fresh: bool) -> dict[str, Any]:
    signed = any(parcel.signed_at or parcel.status == "signed" for parcel in order.parcels)
    return present(
        parcels=[view.data for view in views if view.data],
        signed_at=local(order.signed_at, caller),
        if_not_received="staff must look into it" if signed else None,
        warning=None if fresh else "The carrier cannot be reached. This is the last tracking on record.",
    )


def _shop_refund_view(account: Account, caller: Caller) -> Result:
    order = account.order
    if not order.refunded:
        return Result()
    amount = show_money(order.refunded, order.currency)
    line = Line(
        text=say(caller.language, "orders.refunded_by_shop", id=order.id, amount=amount),
        gist=f"the shop shows {amount} refunded",
    )
    return told(caller, [line], data={"refunded_by_the_shop": str(order.refunded), "currency": order.currency})


def _owed_view(account: Account, caller: Caller) -> Result:
    """Money of a cancelled order that is not on its way back."""
    if not (account.cancelled and (due := account.balance - account.kept) > 0):
        return Result()
    amount = show_money(due, account.order.currency)
    line = Line(
        text=say(caller.language, "orders.still_due", amount=amount), gist=f"{amount} not refunded", always=True
    )
    return told(caller, [line], data={"not_yet_refunded": str(due)})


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
    amounts = [show_money(total, currency) for currency, total in totals.items()]
    key = "orders.spent" if len(kept) == len(orders) else "orders.spent_on_some"
    text = say(caller.language, key, count=len(orders), total=show_list(amounts, caller.language))
    line = Line(text=text, gist=f"{len(orders)} orders, total spent {' + '.join(amounts)}")
    return told(caller, [line], data={"total_spent": {currency: str(total) for currency, total in totals.items()}})


def order_tools(store: Store, others: Mapping[str, Entries]) -> list[ShopTool]:
    settings = store.settings

    def entries(caller: Caller, account: Account) -> tuple[list[Result], dict[str, Any]]:
        """All that is on record about an order after its sale: the views, and their data."""
        found = {"refunds": [refund_view(refund, caller, settings) for refund in account.refunds]}
        found |= {name: list(read(store, caller, account)) for name, read in others.items()}
        shop, owed = _shop_refund_view(account, caller), _owed_view(account, caller)
        data = present(**{name: [view.data for view in views] for name, views in found.items()})
        return [*(view for views in found.values() for view in views), shop, owed], data | shop.data | owed.data

    @shop_tool()
    def query_order(caller: Caller, order_id: OrderId) -> Result:
        """An order's items, status, tracking, and which returns the policy allows today."""
        if not (account := own_account(store, caller, order_id, or_parcel=True)):
            return not_found(caller, order_id)
        account, fresh = as_of_today(store, account)
        order = account.current
        view, policy = order_view(order, caller), policy_view(account, caller, settings)
        parcels = _parcel_views(order, caller, settings, fresh=fresh)
        after_sale, on_record = entries(caller, account)
        data = view.data | _tracking(order, parcels, caller, fresh=fresh) | on_record | policy.data
        details = [
            told(caller, detail_lines(order, caller)),
            *on_topic("parcel", *parcels),
            *on_topic("refund", *after_sale),
            *on_topic("returns", policy),
        ]
        if address := policy.data.get("address"):
            text = say(caller.language, "orders.address", address=address)
            details.append(told(caller, [Line(text=text, gist="its address", topic="address")]))
        return combine([view, *details], caller, data=data)

    @shop_tool()
    def list_orders(caller: Caller) -> Result:
        """The customer's latest orders, for when they give no order number."""
        found = [order for order in store.orders(caller.customer, _LISTED + 1) if order.belongs_to(caller.customer)]
        if not (orders := found[:_LISTED]):
            none = Line(text=say(caller.language, "orders.none"), gist="no orders", always=True)
            return told(caller, [none], data={"orders": []})
        views, spent = [order_view(order, caller) for order in orders], _spent_view(orders, caller)
        listed = [
            view.data | present(parcels=[parcel_view(parcel, caller, settings).data for parcel in order.parcels])
            for view, order in zip(views, orders, strict=True)
        ]
        marks = standouts(orders, are_all=len(found) == len(orders))
        lines = [_listed_line(order, view, caller, marks) for view, order in zip(views, orders, strict=True)]
        data = present(orders=listed, has_older_orders=len(found) > _LISTED or None) | spent.data
        text = [say(caller.language, "orders.list"), *(f"- {view.text}" for view in views), spent.text]
        text.append(say(caller.language, "orders.which"))
        result = combine(views, caller, data=data, lines=[*lines, *spent.lines], card=None, subject=None)
        return result.model_copy(update={"text": "\n".join(filter(None, text))})

    @shop_tool()
    def query_logistics(caller: Caller, number: OrderId) -> Result:
        """Where a parcel is and when it arrives, by tracking number or order id."""
        if not (order := own_order_or_parcel(store, caller, number)):
            return not_found(caller, number)
        if named := tuple(parcel for parcel in order.parcels if lookup_key(parcel.number) == lookup_key(number)):
            order = order.model_copy(update={"parcels": named})
        order, fresh = with_live_tracking(store, order)
        view, parcels = order_view(order, caller), _parcel_views(order, caller, settings, fresh=fresh)
        data = {"order_id": order.id, "order_status": order.status, "items": item_names(order.items, caller)}
        data |= _tracking(order, parcels, caller, fresh=fresh)
        if not parcels:
            missing = say(
                caller.language, "orders.not_shipped" if order.shipment == "unshipped" else "orders.no_tracking"
            )
            none = told(caller, [Line(text=missing, gist="no tracking number")])
            return combine([view, none], caller, data=view.data | data | {"parcels": []})
        opening = say(caller.language, "orders.parcels_of", id=order.id, items=data["items"])
        lines = [Line(text=opening, gist=f"order {order.id}: {goods_gist(order.items)}", always=True, heading=True)]
        lines += [line for parcel in parcels for line in parcel.lines]
        if waiting := [item for item in order.items if item.shipped is False]:
            text = say(caller.language, "orders.still_to_ship", items=item_names(waiting, caller))
            lines.append(Line(text=text, gist=f"not shipped: {goods_gist(waiting)}", always=True))
            data["not_shipped"] = item_names(waiting, caller)
        latest = sorted((scan for parcel in order.parcels for scan in parcel.scans), key=lambda scan: scan.at)
        scans = [{"at": local(scan.at, caller), "text": scan.text} for scan in latest[-SHOWN_SCANS:]]
        card = next(parcel.card for parcel in parcels if parcel.card)
        return combine([view, *parcels], caller, data=data | present(scans=scans), lines=lines, card=card)

    @shop_tool()
    def query_refund(caller: Caller, order_id: OrderId) -> Result:
        """The progress of a refund or an exchange that was already requested."""
        known = store.ledger.find(order_id)
        if not (account := own_account(store, caller, known.order_id if known else order_id, or_parcel=True)):
            return not_found(caller, order_id)
        order, (views, on_record) = account.current, entries(caller, account)
        data = {"order_id": order.id, "refunds": []} | on_record
        if not (account.refunds or account.exchanges or order.refunded):
            key = "orders.marked_refunded" if order.status == "refunded" else "orders.no_refund"
            data |= {"order_status": order.status}
            views.insert(0, about(order, caller, say(caller.language, key, id=order.id)))
        return combine(views, caller, data=data)

    return [query_order, list_orders, query_logistics, query_refund]
