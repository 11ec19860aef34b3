"""Orders, parcels and refunds as results: data for the model, a sentence for the customer, a card for the page."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from kefu_tools.contract.results import Action, Caller, Done, Result, Source
from kefu_tools.language import join_sentences, say, show_date, show_list, show_money, show_time
from kefu_tools.shop.records import Item, Order, Parcel, Refund
from kefu_tools.shop.settings import ShopSettings

SHOWN_SCANS = 5
_DONE: dict[str, tuple[Action, ...]] = {
    "awaiting_approval": ("refund_requested",),
    "submitted": ("refund_requested", "refund_submitted"),
    "approved": ("refund_requested", "refund_submitted", "refund_approved"),
    "paid": ("refund_requested", "refund_submitted", "refund_approved", "refund_paid"),
}


def present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", [], ())}


def local(moment: datetime | None, caller: Caller) -> str | None:
    return f"{moment.astimezone(caller.now.tzinfo):%Y-%m-%d %H:%M}" if moment else None


def item_name(item: Item, caller: Caller) -> str:
    return item.name_en if caller.language == "en" and item.name_en else item.name


def item_names(items: Sequence[Item], caller: Caller) -> str:
    names = [item_name(item, caller) + (f" ×{item.quantity}" if item.quantity > 1 else "") for item in items]
    return show_list(names, caller.language) or say(caller.language, "orders.goods")


def order_view(order: Order, caller: Caller) -> Result:
    status = say(caller.language, f"orders.status.{order.status}")
    items = [{"id": item.id, "name": item_name(item, caller), "quantity": item.quantity} for item in order.items]
    data = {"order_id": order.id, "status": order.status, "total": str(order.total), "currency": order.currency}
    names, total = item_names(order.items, caller), show_money(order.total, order.currency)
    return Result(
        data=data | present(items=items, placed_at=local(order.placed_at, caller)),
        text=say(caller.language, "orders.order", id=order.id, items=names, total=total, status=status),
        card={"type": "order", **data, "status_text": status, "items": items},
        subject=f"order {order.id}",
        sources=(Source(kind="order", ref=order.id, at=caller.now),),
        done=(Done(action="order_cancelled", subject=order.id),) if order.status == "cancelled" else (),
    )


def _carrier(parcel: Parcel, caller: Caller) -> str:
    return str(say.entry(caller.language, "orders.carriers").get(parcel.carrier, parcel.carrier))


def _parcel_sentences(parcel: Parcel, caller: Caller, settings: ShopSettings) -> list[str]:
    language = caller.language
    label = f"{_carrier(parcel, caller)} {parcel.number}".strip()
    if parcel.signed_at:
        when = show_time(parcel.signed_at, settings.time_zone, language)
        key = "orders.signed_at_place" if parcel.location else "orders.signed"
        return [say(language, key, parcel=label, when=when, place=parcel.location)]
    status = say(language, f"orders.parcel_status.{parcel.status}")
    sentences = [say(language, "orders.parcel", parcel=label, status=status)]
    if place := parcel.location or (parcel.scans[-1].text if parcel.scans else ""):
        sentences.append(say(language, "orders.last_seen", place=place))
    if parcel.status in ("signed", "returned"):
        return sentences
    if parcel.due_on is None:
        return [*sentences, say(language, "orders.due.unknown")]
    days = (parcel.due_on - caller.now.date()).days
    key = "overdue" if days < 0 else {0: "today", 1: "tomorrow"}.get(days, "later")
    return [*sentences, say(language, f"orders.due.{key}", date=show_date(parcel.due_on, language))]


def parcel_view(parcel: Parcel, caller: Caller, settings: ShopSettings) -> Result:
    data = present(
        number=parcel.number,
        carrier=parcel.carrier,
        status=parcel.status,
        location=parcel.location,
        signed_at=local(parcel.signed_at, caller),
        due_on=parcel.due_on and parcel.due_on.isoformat(),
    )
    zone = settings.time_zone
    shown = present(
        carrier=_carrier(parcel, caller),
        status_text=say(caller.language, f"orders.parcel_status.{parcel.status}"),
        signed_at=parcel.signed_at and parcel.signed_at.astimezone(zone).isoformat(),
    )
    scans = [{"at": scan.at.astimezone(zone).isoformat(), "text": scan.text} for scan in parcel.scans[-SHOWN_SCANS:]]
    return Result(
        data=data,
        text=join_sentences(_parcel_sentences(parcel, caller, settings), caller.language),
        card={"type": "tracking", "order_id": parcel.order_id, **data, **shown, "scans": scans},
        sources=(Source(kind="tracking", ref=parcel.number, at=caller.now),),
    )


def refund_view(refund: Refund, caller: Caller, settings: ShopSettings) -> Result:
    least, most = settings.policy.refund_working_days
    data = {
        "refund_id": refund.id,
        "order_id": refund.order_id,
        "amount": str(refund.amount),
        "currency": refund.currency,
        "status": refund.status,
    }
    on_its_way = refund.status in ("submitted", "approved")
    values = {"id": refund.id, "order": refund.order_id, "amount": show_money(refund.amount, refund.currency)}
    arrival = f"by the original route, {least}-{most} working days after approval" if on_its_way else None
    return Result(
        data=data | present(requested_at=local(refund.created_at, caller), arrives=arrival),
        text=say(caller.language, f"orders.refund.{refund.status}", **values, least=least, most=most),
        card={"type": "refund", **data, "status_text": say(caller.language, f"orders.refund_status.{refund.status}")},
        subject=f"order {refund.order_id}",
        sources=(Source(kind="ledger", ref=refund.id, at=refund.updated_at),),
        done=tuple(Done(action=action, subject=refund.order_id) for action in _DONE.get(refund.status, ())),
    )


def combine(views: Sequence[Result], caller: Caller, **fields: Any) -> Result:
    """Several views as one result, with the first one's card and subject."""
    merged = {
        "text": join_sentences([view.text for view in views], caller.language),
        "lines": tuple(line for view in views for line in view.all_lines),
        "card": next((view.card for view in views if view.card), None),
        "subject": next((view.subject for view in views if view.subject), None),
        "sources": tuple(source for view in views for source in view.sources),
        "done": tuple(done for view in views for done in view.done),
    }
    return Result(**(merged | fields))
