"""Reading orders, parcels and refunds. Each result is complete, so that one call answers the question."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from kefu_tools.contract.declare import Advanced, OrderId, Page, ShopTool, shop_tool
from kefu_tools.contract.results import Caller, Line, Result
from kefu_tools.contract.shortening import page_of
from kefu_tools.language import say
from kefu_tools.orders.access import as_of_today, not_found, own_account, own_order_or_parcel, with_live_tracking
from kefu_tools.orders.after_sale import Entries, after_sale_view
from kefu_tools.orders.listing import orders_view, refunds_view
from kefu_tools.orders.parcels import SHOWN_SCANS, parcel_view
from kefu_tools.orders.views import (
    about,
    combine,
    detail_lines,
    first_item_names,
    goods_gist,
    item_names,
    local,
    on_topic,
    order_view,
    present,
    told,
)
from kefu_tools.orders.windows import policy_view
from kefu_tools.shop.records import Order, lookup_key
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.store.store import Store

_ITEMS_ON_A_PAGE = 40
AnyOrder = Annotated[OrderId | None, Field(description="leave out for all of their orders")]
Matching = Annotated[
    str,
    Field(max_length=100, description="words of an item's name, a status such as shipped, or a month as 2026-05"),
    Advanced,
]


def _address_view(order: Order, caller: Caller) -> Result:
    if not order.address:
        return Result()
    key = "orders.sent_to" if order.shipment == "shipped" else "orders.address"
    line = Line(text=say(caller.language, key, address=order.address), gist="its address", topic="address")
    return told(caller, [line], data={"address": order.address})


def _parcel_views(order: Order, caller: Caller, settings: ShopSettings, *, fresh: bool) -> list[Result]:
    views = [parcel_view(parcel, caller, settings) for parcel in order.parcels]
    caveat = Line(text=say(caller.language, "orders.carrier_down"), gist="tracking may be old", always=True)
    return views if fresh else [told(caller, [caveat]), *views]


def _tracking(order: Order, views: Sequence[Result], caller: Caller, *, fresh: bool) -> dict[str, Any]:
    signed = any(parcel.signed_at or parcel.status == "signed" for parcel in order.parcels)
    return present(
        parcels=[view.data for view in views if view.data],
        shipped_at=local(order.shipped_at, caller),
        signed_at=local(order.signed_at, caller),
        if_not_received="staff must look into it" if signed else None,
        warning=None if fresh else "The carrier cannot be reached. This is the last tracking on record.",
    )


def order_tools(store: Store, others: Mapping[str, Entries]) -> list[ShopTool]:
    settings = store.settings

    @shop_tool()
    def query_order(caller: Caller, order_id: OrderId, page: Page = 1) -> Result:
        """An order's items, status, tracking, and which returns the policy allows today."""
        if not (account := own_account(store, caller, order_id, or_parcel=True)):
            return not_found(caller, order_id)
        account, fresh = as_of_today(store, account)
        order = account.current
        view, policy = order_view(order, caller), policy_view(account, caller, settings)
        parcels = _parcel_views(order, caller, settings, fresh=fresh)
        after_sale, address = after_sale_view(store, caller, account, others), _address_view(order, caller)

        items, paging = page_of(view.data.get("items", []), page, _ITEMS_ON_A_PAGE)
        data = view.data | ({"items": items} if order.items else {}) | paging
        data |= present(payment_method=order.payment_method) | address.data
        data |= _tracking(order, parcels, caller, fresh=fresh) | after_sale.data | policy.data
        details = [
            told(caller, detail_lines(order, caller)),
            *on_topic("parcel", *parcels),
            *on_topic("refund", after_sale),
            *on_topic("returns", policy),
            address,
        ]
        return combine([view, *details], caller, data=data)

    @shop_tool()
    def list_orders(caller: Caller, matching: Matching = "", page: Page = 1) -> Result:
        """The customer's latest orders, for when they give no order number."""
        return orders_view(store, caller, others, matching, page)

    @shop_tool()
    def query_logistics(caller: Caller, number: OrderId) -> Result:
        """Where a parcel is and when it arrives, by tracking number or order id."""
        if not (order := own_order_or_parcel(store, caller, number)):
            return not_found(caller, number)
        if named := tuple(parcel for parcel in order.parcels if lookup_key(parcel.number) == lookup_key(number)):
            order = order.model_copy(update={"parcels": named})
        order, fresh = with_live_tracking(store, order)
        view, parcels = order_view(order, caller), _parcel_views(order, caller, settings, fresh=fresh)
        data = {"order_id": order.id, "order_status": order.status, "items": first_item_names(order.items, caller)}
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
    def query_refund(caller: Caller, order_id: AnyOrder = None) -> Result:
        """The progress of a refund or an exchange that was already requested."""
        if order_id is None:
            return refunds_view(store, caller, others)
        known = store.ledger.find(order_id)
        if not (account := own_account(store, caller, known.order_id if known else order_id, or_parcel=True)):
            return not_found(caller, order_id)
        order, views = account.current, [after_sale_view(store, caller, account, others)]
        data = {"order_id": order.id, "refunds": []} | views[0].data
        if not (account.refunds or account.exchanges or order.refunded):
            key = "orders.marked_refunded" if order.status == "refunded" else "orders.no_refund"
            data |= {"order_status": order.status}
            views.insert(0, about(order, caller, say(caller.language, key, id=order.id)))
        return combine(views, caller, data=data)

    return [query_order, list_orders, query_logistics, query_refund]
