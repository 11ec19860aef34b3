"""Reading orders, parcels and refunds. Each result is complete, so that one call answers the question."""

from collections.abc import Sequence
from typing import Any, Literal

from kefu_tools.contract.declare import OrderId, ShopTool, shop_tool
from kefu_tools.contract.results import Caller, Result
from kefu_tools.language import say, show_date, show_money
from kefu_tools.orders.access import not_found, own_order_or_parcel, with_live_tracking
from kefu_tools.orders.views import (
    SHOWN_SCANS,
    combine,
    item_names,
    local,
    order_view,
    parcel_view,
    present,
    refund_view,
)
from kefu_tools.shop.policy import Allowed, has_shipped, judge_change, judge_refund, last_day
from kefu_tools.shop.records import Order, Refund, lookup_key
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.store.store import Store

_KINDS: tuple[Literal["no_reason", "quality"], ...] = ("no_reason", "quality")
_LISTED = 10


def _policy_view(order: Order, refunds: Sequence[Refund], caller: Caller, settings: ShopSettings) -> Result:
    """What the policy allows today."""
    if judge_change(order) is None:
        data = present(can_cancel=True, can_change_address=True, address=order.address)
        return Result(data=data, text=say(caller.language, "orders.can_change"))
    allowed: dict[str, Any] = {}
    views = []
    for kind in _KINDS:
        verdict, day = judge_refund(order, refunds, kind, None, settings, caller.now), last_day(order, kind, settings)
        state = "allowed" if isinstance(verdict, Allowed) else verdict.cause
        dated = day and state in ("allowed", "window_closed", "late_quality_claim")
        allowed[f"{kind}_refund"] = present(state=state, last_day=dated and str(day)) if dated else {"state": state}
        if wording := say.entry(caller.language, f"orders.policy.{kind}").get(state):
            views.append(Result(text=wording.format(date=day and show_date(day, caller.language))))
    return combine(views, caller, data=allowed)


def _parcel_views(order: Order, caller: Caller, settings: ShopSettings, *, fresh: bool) -> list[Result]:
    views = [parcel_view(parcel, caller, settings) for parcel in order.parcels]
    return views if fresh else [Result(text=say(caller.language, "orders.carrier_down")), *views]


def _tracking(order: Order, views: Sequence[Result], caller: Caller, *, fresh: bool) -> dict[str, Any]:
    return present(
        parcels=[view.data for view in views if view.data],
        signed_at=local(order.signed_at, caller),
        warning=None if fresh else "The carrier cannot be reached. This is the last tracking on record.",
    )


def order_tools(store: Store) -> list[ShopTool]:
    settings = store.settings

    @shop_tool()
    def query_order(caller: Caller, order_id: OrderId) -> Result:
        """An order's items, status, tracking, and which returns the policy allows today."""
        if not (order := own_order_or_parcel(store, caller, order_id)):
            return not_found(caller, order_id)
        order, fresh = with_live_tracking(store, order)
        refunds = store.refunds(order.id)
        view, policy = order_view(order, caller), _policy_view(order, refunds, caller, settings)
        parcels = _parcel_views(order, caller, settings, fresh=fresh)
        refunded = [refund_view(refund, caller, settings) for refund in refunds]
        data = view.data | _tracking(order, parcels, caller, fresh=fresh)
        data |= present(refunds=[refund.data for refund in refunded]) | policy.data
        return combine([view, *parcels, *refunded, policy], caller, data=data)

    @shop_tool()
    def list_orders(caller: Caller) -> Result:
        """The customer's latest orders, for when they give no order number."""
        orders = [order for order in store.orders(caller.customer, _LISTED + 1) if order.belongs_to(caller.customer)]
        if not orders:
            return Result(data={"orders": []}, text=say(caller.language, "orders.none"))
        views = [order_view(order, caller) for order in orders[:_LISTED]]
        listed = [
            view.data | present(parcels=[parcel_view(parcel, caller, settings).data for parcel in order.parcels])
            for view, order in zip(views, orders, strict=False)
        ]
        lines = [say(caller.language, "orders.list"), *(f"- {view.text}" for view in views)]
        lines.append(say(caller.language, "orders.which"))
        data = present(orders=listed, has_older_orders=len(orders) > _LISTED or None)
        return combine(views, caller, data=data, text="\n".join(lines), card=None, subject=None)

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
            missing = say(caller.language, "orders.no_tracking" if has_shipped(order) else "orders.not_shipped")
            return combine([view, Result(text=missing)], caller, data=view.data | data | {"parcels": []})
        card = next(parcel.card for parcel in parcels if parcel.card)
        opening = say(caller.language, "orders.parcels_of", id=order.id, items=data["items"])
        views = [view.model_copy(update={"text": opening}), *parcels]
        latest = sorted((scan for parcel in order.parcels for scan in parcel.scans), key=lambda scan: scan.at)
        scans = [{"at": local(scan.at, caller), "text": scan.text} for scan in latest[-SHOWN_SCANS:]]
        return combine(views, caller, data=data | present(scans=scans), card=card)

    @shop_tool()
    def query_refund(caller: Caller, order_id: OrderId) -> Result:
        """The progress of a refund that was already requested."""
        known = store.ledger.find(order_id)
        if not (order := own_order_or_parcel(store, caller, known.order_id if known else order_id)):
            return not_found(caller, order_id)
        views = [refund_view(refund, caller, settings) for refund in store.refunds(order.id)]
        data: dict[str, Any] = {"order_id": order.id, "refunds": [view.data for view in views]}
        if order.refunded:
            amount = show_money(order.refunded, order.currency)
            data |= {"refunded_by_the_shop": str(order.refunded), "currency": order.currency}
            views.append(Result(text=say(caller.language, "orders.refunded_by_shop", id=order.id, amount=amount)))
        if not views:
            key = "orders.marked_refunded" if order.status == "refunded" else "orders.no_refund"
            text = say(caller.language, key, id=order.id)
            data |= {"order_status": order.status}
            views = [order_view(order, caller).model_copy(update={"text": text, "card": None})]
        return combine(views, caller, data=data)

    return [query_order, list_orders, query_logistics, query_refund]
