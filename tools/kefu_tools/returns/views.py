"""A refund as a result."""

from datetime import date, timedelta
from typing import Any

from kefu_tools.contract.results import Caller, Line, Result, Source
from kefu_tools.language import say, show_date, show_money
from kefu_tools.orders.views import day_gist, local, local_day, present, told
from kefu_tools.shop.records import Exchange, Refund, RefundKind, ReturnKind
from kefu_tools.shop.settings import ShopSettings


def working_days_after(day: date, count: int) -> date:
    """Monday to Friday. Public holidays are not known."""
    while count > 0:
        day += timedelta(days=1)
        count -= day.isoweekday() <= 5
    return day


def address_line(caller: Caller, settings: ShopSettings) -> Line:
    text = say(caller.language, "returns.return_address", address=settings.policy.return_address.rstrip(".。 "))
    return Line(text=text, gist="return address")


def _postage_payer(kind: RefundKind | None, settings: ShopSettings) -> str:
    """`shop`, `customer` or `unknown`."""
    rule = settings.policy.return_postage
    if rule == "shop_if_faulty":
        return {"quality": "shop", "no_reason": "customer"}.get(kind or "", "unknown")
    return rule or "unknown"


def return_terms(kind: ReturnKind, caller: Caller, settings: ShopSettings, *, awaits_goods: bool) -> str:
    """The end of a return's summary: what happens to the goods, and who pays for sending them."""
    goods = "go_back" if awaits_goods or settings.policy.return_address else "staff_will_say"
    return say(caller.language, f"returns.terms.{goods}.{_postage_payer(kind, settings)}")


def sending_back(entry: Refund | Exchange, caller: Caller, settings: ShopSettings) -> Result:
    """Where and by when the goods must go, or the number that they went under."""
    language, address = caller.language, settings.policy.return_address
    if entry.tracking_number:
        text = say(language, "returns.sent_back", id=entry.order_id, number=entry.tracking_number)
        line = Line(text=text, gist=f"sent back as {entry.tracking_number}")
        return told(caller, [line], data={"tracking_number": entry.tracking_number})
    lines: list[Line] = []
    waits = entry.status == "awaiting_return"
    if waits and entry.return_by:
        text = say(language, "returns.send_by", date=show_date(entry.return_by, language))
        lines.append(Line(text=text, gist=f"send the goods back by {day_gist(entry.return_by, caller)}"))
    is_return = (
        entry.kind in ("no_reason", "quality") and bool(entry.item_ids)
        if isinstance(entry, Refund)
        else entry.after_delivery
    )
    # With goods first, whatever is submitted is back already.
    is_under_way = entry.status == "submitted" or (entry.status == "approved" and address)
    if not (waits or (is_return and is_under_way and not entry.return_by)):
        return Result()
    where_to_send = ""
    if address:
        lines.append(address_line(caller, settings))
    elif waits:
        where_to_send = "staff will say"
        lines.append(Line(text=say(language, "returns.address_to_come"), gist="staff will give the return address"))
    else:
        where_to_send = "staff will say, if the goods are to come back"
        lines.append(Line(text=say(language, "returns.goods_to_be_settled"), gist="staff will say if goods go back"))
    payer = _postage_payer(entry.kind, settings)
    lines.append(Line(text=say(language, f"returns.postage.{payer}"), gist=f"return postage paid by: {payer}"))
    data = present(
        return_address=address,  # A card shows it as it is, in every language.
        where_to_send=where_to_send,
        return_postage_paid_by="the customer can ask staff" if payer == "unknown" else payer,
        return_by=str(entry.return_by or "") if waits else None,
    )
    return told(caller, lines, data=data)


def _timing(refund: Refund, caller: Caller, settings: ShopSettings) -> Result:
    """When it was approved, and the latest day for the money."""
    if refund.status not in ("submitted", "approved"):
        return Result()
    least, most = settings.policy.refund_working_days
    route = "by the route that staff choose" if refund.refund_to else "by the original route"
    data: dict[str, Any] = {"arrives": f"{route}, {least}-{most} working days after approval"}
    if not refund.approved_at:
        return Result(data=data)
    approved = local_day(refund.approved_at, caller)
    latest = working_days_after(approved, most)
    key = "returns.overdue" if latest < caller.now.date() else "returns.latest"
    days = {"approved": show_date(approved, caller.language), "latest": show_date(latest, caller.language)}
    gist = f"approved {day_gist(approved, caller)}; money due by {day_gist(latest, caller)}"
    line = Line(text=say(caller.language, key, id=refund.id, **days), gist=gist)
    return told(caller, [line], data=data | {"approved_at": local(refund.approved_at, caller), "due_by": str(latest)})


def refund_view(refund: Refund, caller: Caller, settings: ShopSettings) -> Result:
    language, (least, most) = caller.language, settings.policy.refund_working_days
    # Staff's yes is the approval, although the shop has yet to say what it did with the refund.
    stage = "approved" if refund.status == "submitted" and refund.approved_at else refund.status
    amount = show_money(refund.amount, refund.currency, language)
    fee = show_money(refund.fee, refund.currency, language)
    key = "accepted" if stage != refund.status else stage
    route = say(language, "returns.route.chosen_by_staff" if refund.refund_to else "returns.route.original")
    values = {"id": refund.id, "order": refund.order_id, "amount": amount, "least": least, "most": most}
    text = say(language, f"returns.refund.{key}", route=route, **values)
    lines = [Line(text=text, gist=f"refund of {amount}: {stage.replace('_', ' ')}", always=True)]
    if charged := refund.fee and refund.stands and refund.kind == "no_reason":
        lines.append(Line(text=say(language, "returns.fee_taken", id=refund.id, fee=fee), gist=f"{fee} return fee"))
    if refund.refund_to and refund.stands and refund.status != "paid":
        asked = say(language, "returns.route.asked_for", route=refund.refund_to)
        lines.append(Line(text=asked, gist="staff decide where the money goes"))
    timing, sending = _timing(refund, caller, settings), sending_back(refund, caller, settings)
    data = {
        "refund_id": refund.id,
        "order_id": refund.order_id,
        "amount": str(refund.amount),
        "currency": refund.currency,
        "status": refund.status,
    }
    data |= present(fee=str(refund.fee) if charged else None, due_by=timing.data.get("due_by")) | sending.data
    return told(
        caller,
        [*lines, *timing.lines, *sending.lines],
        data=data
        | present(requested_at=local(refund.created_at, caller), asked_to_go_to=refund.refund_to)
        | timing.data,
        card={"type": "refund", **data, "status_text": say(language, f"returns.status.{refund.status}")},
        subject=f"order {refund.order_id}",
        sources=(Source(kind="ledger", ref=refund.id, at=refund.updated_at),),
    )
