"""The policy, as pure functions of an order's account, a request, the settings and the time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from kefu_tools.shop.account import Account, Units
from kefu_tools.shop.account import has_shipped as has_shipped
from kefu_tools.shop.records import Item, Order, Refund, RefundKind, lookup_key
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.shop.shares import ZERO
from kefu_tools.shop.verdicts import Allowed, Refused, StaffCause


def signed_at(order: Order) -> datetime | None:
    """When the last parcel was signed for."""
    times = [parcel.signed_at for parcel in order.parcels if parcel.signed_at]
    return max(times) if times and len(times) == len(order.parcels) else order.signed_at


def delivery_day(order: Order, settings: ShopSettings) -> date | None:
    """The day of the signature or, where tracking has nothing against it, `delivery_days` after dispatch."""
    if signed := signed_at(order):
        return signed.astimezone(settings.time_zone).date()
    days = settings.policy.delivery_days
    may_have_arrived = all(parcel.status in ("unknown", "signed") for parcel in order.parcels)
    if days is None or order.shipped_at is None or not may_have_arrived:
        return None
    return order.shipped_at.astimezone(settings.time_zone).date() + timedelta(days=days)


def last_day(order: Order, kind: RefundKind, settings: ShopSettings) -> date | None:
    """The last day of the window, in the shop's time zone."""
    if (delivered := delivery_day(order, settings)) is None:
        return None
    days = settings.policy.no_reason_days if kind == "no_reason" else settings.policy.quality_days
    return delivered + timedelta(days=days)


def return_deadline(settings: ShopSettings, now: datetime) -> date:
    return now.astimezone(settings.time_zone).date() + timedelta(days=settings.policy.return_days)


def is_paid_without_staff(refund: Refund, refunds: Sequence[Refund], settings: ShopSettings) -> bool:
    """Whether a connected shop may pay a submitted refund now. The order's other `refunds` count towards the limit."""
    if refund.refund_to:
        return False
    if refund.approved_at:
        return True
    limit = settings.policy.pay_up_to
    in_all = sum(one.amount for one in refunds if one.stands)
    return limit is not None and refund.currency == settings.currency and in_all <= limit


def items_of(account: Account, units: Units) -> tuple[Item, ...]:
    return tuple(
        item.model_copy(update={"quantity": units[item.id]}) for item in account.order.items if item.id in units
    )


def named_units(account: Account, wanted: Sequence[tuple[str, int | None]]) -> Units | Refused:
    """The units that a request names, by line id or SKU. With no count, it takes all that is left of a line."""
    units: Counter[str] = Counter()
    for name, count in wanted:
        key = lookup_key(name)
        lines = [item for item in account.order.items if key in (lookup_key(item.id), lookup_key(item.sku or item.id))]
        if not lines:
            return Refused("unknown_item")
        first, *others = sorted(lines, key=lambda item: (item.id != name, lookup_key(item.id) != key))
        if not account.left[first.id]:
            return Refused("already_refunded", items=(first,))
        # Another line with the same SKU is reached only by asking for more than the named one has.
        for item in (first, *others):
            taken = min(account.left[item.id] - units[item.id], item.quantity if count is None else count)
            units[item.id] += taken
            if count is None and taken:
                break
            count = None if count is None else count - taken
        if count:
            return Refused("too_many", items=items_of(account, {first.id: account.left[first.id]}))
    return +units


def _asked_for(item_ids: Sequence[str] | None, quantities: Units | None) -> list[tuple[str, int | None]]:
    counted = quantities or {}
    return [*counted.items(), *((name, None) for name in item_ids or () if name not in counted)]


def judge_order(account: Account) -> Refused | None:
    """What rules out a return or an exchange of any part of the order."""
    order = account.order
    if account.cancelled or order.status == "cancelled":
        return Refused("cancelled")
    if order.status == "refunded":
        return Refused("already_refunded")
    if order.shipment == "unknown":
        return Refused("shipping_unknown")
    if order.payment == "unpaid":
        # The courier may have collected the money since the record was made.
        return Refused("payment_unknown" if has_shipped(order) else "unpaid")
    return None


def _judge_before_shipping(account: Account) -> Refused | None:
    """What rules out a cancellation or a new address, neither of which needs the order to be paid for."""
    refused = judge_order(account)
    return None if refused and refused.cause in ("unpaid", "payment_unknown") else refused


def judge_units(account: Account, units: Units) -> Refused | None:
    """What else may already be going on with these units."""
    if account.was_edited:
        return Refused("lines_changed")
    for item in items_of(account, units):
        free = account.left[item.id] - account.held[item.id]
        if item.disputed:
            return Refused("disputed", items=(item,))
        if item.quantity > free:
            return Refused("in_exchange", items=(item,))
        if item.quantity > free - account.replaced[item.id]:
            return Refused("exchanged", items=(item,))
    return None


def judge_window(
    order: Order, items: tuple[Item, ...], kind: RefundKind, settings: ShopSettings, now: datetime
) -> Refused | None:
    """Whether these goods may come back today."""
    if (waiting := tuple(item for item in items if not has_shipped(order, item))) or not has_shipped(order):
        return Refused("not_shipped", items=waiting)
    if (deadline := last_day(order, kind, settings)) is None:
        moving = any(parcel.status in ("in_transit", "out_for_delivery") for parcel in order.parcels)
        return Refused("not_delivered" if moving and order.status != "delivered" else "signing_unknown", items=items)
    if kind == "no_reason" and (barred := tuple(item for item in items if settings.policy.excludes(item.category))):
        return Refused("excluded", items=barred)
    if now.astimezone(settings.time_zone).date() > deadline:
        return Refused("window_closed" if kind == "no_reason" else "late_quality_claim", deadline, items)
    return None


def awaits_goods(account: Account, kind: RefundKind, units: Units, settings: ShopSettings) -> bool:
    """A return's refund fails only after it was submitted, so the goods of a failed one are back already."""
    if not settings.policy.goods_first or kind not in ("no_reason", "quality"):
        return False
    failed = [refund for refund in account.refunds if refund.status == "failed" and not refund.cancels_goods]
    if not account.order.items:
        return not failed
    if not units:
        return any(refund.status in ("awaiting_approval", "awaiting_return") for refund in account.refunds)
    back: Counter[str] = Counter()
    for refund in account.refunds:
        if refund in failed:
            back |= Counter(account.units_of(refund))
        elif refund.stands:
            back -= Counter(account.units_of(refund))
    return not Counter(units) <= back


def _priced(account: Account, kind: RefundKind, units: Units, settings: ShopSettings) -> Allowed:
    order, policy = account.order, settings.policy
    due = max(account.balance - account.kept, ZERO)
    goods, shipping = min(account.worth(units), due), ZERO
    if account.are_the_last(units):
        # Shipping goes back with the last of the goods.
        shipping = min(order.shipping, due - goods)
        goods = due - shipping
        if not policy.refund_shipping and "no_reason" in (kind, *(refund.kind for refund in account.standing)):
            shipping = ZERO
    # The fee and the limit are in the shop's currency, so no other can be set against them.
    own_currency = order.currency == settings.currency
    fee = min(policy.return_fee, goods + shipping) if kind == "no_reason" and own_currency and goods else ZERO
    amount = goods + shipping - fee
    # The order's earlier refunds count, or a large order could pass the limit one item at a time.
    earlier = sum(refund.amount for refund in account.standing)
    causes: dict[StaffCause, bool] = {
        "unclear_balance": account.is_unclear(units, amount) or order.status == "cancelled",
        "other_currency": not own_currency,
        "over_limit": amount + earlier > policy.staff_limit,
    }
    cause = next((name for name, holds in causes.items() if holds and amount), None)
    waits = awaits_goods(account, kind, units, settings)
    return Allowed(items_of(account, units), amount, cause is not None, cause, fee, shipping, waits)


def _was_rejected(account: Account, *kinds: RefundKind) -> bool:
    return any(refund.status in ("rejected", "voided") and refund.kind in kinds for refund in account.refunds)


def _shipping_alone(account: Account, kind: RefundKind, settings: ShopSettings) -> Allowed | Refused:
    """Lines that were confirmed together each showed only their own price, which leaves the shipping."""
    allowed = _priced(account, kind, {}, settings)
    ours = account.standing and all(refund.kind != "granted" for refund in account.standing)
    if not (ours and 0 < allowed.amount == allowed.shipping):
        return Refused("already_refunded")
    return Refused("was_rejected") if _was_rejected(account, "no_reason", "quality") else allowed


def judge_refund(
    account: Account,
    kind: RefundKind,
    settings: ShopSettings,
    now: datetime,
    item_ids: Sequence[str] | None = None,
    quantities: Units | None = None,
) -> Allowed | Refused:
    """Decide on a return of the named units, or of all that have shipped and are left, and set its amount."""
    order = account.order
    if closed := judge_order(account):
        return closed
    left = +Counter(account.left)
    if asked := _asked_for(item_ids, quantities):
        if isinstance(units := named_units(account, asked), Refused):
            return units
    else:
        free = left - account.held
        units = {name: count for name, count in free.items() if has_shipped(order, account.lines[name])} or left
    if not account.balance:
        return Refused("already_refunded" if order.total else "nothing_paid")
    if order.items and not asked and account.are_the_last({}):
        return _shipping_alone(account, kind, settings)
    items = items_of(account, units)
    if refused := judge_units(account, units) or judge_window(order, items, kind, settings, now):
        return refused
    if _was_rejected(account, "no_reason", "quality"):
        return Refused("was_rejected", items=items)
    if units and not any(account.shares[name] for name in units):
        return Refused("nothing_paid", items=items)
    allowed = _priced(account, kind, units, settings)
    return allowed if allowed.amount else Refused("fee_too_high" if allowed.fee else "already_refunded", items=items)


def judge_change(account: Account) -> Refused | None:
    """An order can be redirected until any of it ships."""
    if closed := _judge_before_shipping(account):
        return closed
    return Refused("already_shipped") if has_shipped(account.order) else None


def _judge_cancelled(account: Account, settings: ShopSettings) -> Allowed | Refused:
    """Money is still due if the refund failed, or the order turned out to have been paid for."""
    allowed = _priced(account, "cancellation", +Counter(account.left), settings)
    if not allowed.amount:
        return Refused("cancelled")
    if has_shipped(account.order):
        return Refused("shipped_after_cancelling")
    if account.was_edited:
        return Refused("lines_changed")
    return Refused("was_rejected") if _was_rejected(account, "cancellation") else allowed


def judge_cancellation(
    account: Account, settings: ShopSettings, item_ids: Sequence[str] | None = None
) -> Allowed | Refused:
    """Decide on cancelling the named lines, or all that have not shipped. That ends any exchange of them."""
    order = account.order
    if account.cancelled:
        return _judge_cancelled(account, settings)
    if closed := _judge_before_shipping(account):
        return closed
    left = +Counter(account.left)
    if item_ids:
        if isinstance(units := named_units(account, _asked_for(item_ids, None)), Refused):
            return units
    else:
        units = {name: count for name, count in left.items() if not has_shipped(order, account.lines[name])}
        account = replace(
            account, exchanges=[one for one in account.exchanges if one.after_delivery or not one.is_open]
        )
    items = items_of(account, units)
    if (gone := tuple(item for item in items if has_shipped(order, item))) or (not units and has_shipped(order)):
        return Refused("already_shipped", items=gone)
    whole = account.are_the_last(units) and not has_shipped(order)
    if order.payment == "unpaid":
        return Allowed(items, ZERO, False) if whole else Refused("unpaid_in_part")
    if any(refund.status == "awaiting_approval" for refund in account.refunds) and account.are_the_last({}):
        return Refused("already_refunded")
    if refused := judge_units(account, units):
        return refused
    if _was_rejected(account, "cancellation"):
        return Refused("was_rejected")
    allowed = _priced(account, "cancellation", units, settings)
    return allowed if allowed.amount or whole else Refused("nothing_paid", items=items)
