"""A parcel as a result."""

from kefu_tools.contract.results import Caller, Line, Result, Source
from kefu_tools.language import join_sentences, say, show_date, show_time
from kefu_tools.orders.views import day_gist, local, local_day, present, told
from kefu_tools.shop.records import Parcel
from kefu_tools.shop.settings import ShopSettings

SHOWN_SCANS = 5


def _carrier(parcel: Parcel, caller: Caller) -> str:
    return str(say.entry(caller.language, "orders.carriers").get(parcel.carrier, parcel.carrier))


def _lines(parcel: Parcel, caller: Caller, settings: ShopSettings) -> list[Line]:
    language = caller.language
    label = f"{_carrier(parcel, caller)} {parcel.number}".strip()
    if parcel.signed_at:
        when = show_time(parcel.signed_at, settings.time_zone, language)
        key = "orders.signed_at_place" if parcel.location else "orders.signed"
        sentences = [say(language, key, parcel=label, when=when, place=parcel.location)]
        gist = f"parcel {parcel.number} delivered, signed for {day_gist(local_day(parcel.signed_at, caller), caller)}"
        gist += ", and where" if parcel.location else ""
    else:
        status = say(language, f"orders.parcel_status.{parcel.status}")
        sentences = [say(language, "orders.parcel", parcel=label, status=status)]
        gist = f"courier and tracking number {parcel.number}, {parcel.status.replace('_', ' ')}"
        if place := parcel.location or (parcel.scans[-1].text if parcel.scans else ""):
            sentences.append(say(language, "orders.last_seen", place=place))
            gist += ", where it is"
    signed = parcel.signed_at or parcel.status == "signed"
    if signed:
        # In the same line, so that no reply tells someone whose parcel never came only that it was signed for.
        sentences.append(say(language, "orders.if_not_received"))
    elif parcel.url:
        sentences.append(say(language, "orders.tracking_page", url=parcel.url))
    state = Line(text=join_sentences(sentences, language), gist=gist)
    return [state] if signed or parcel.status == "returned" else [state, _due_line(parcel, caller)]


def _due_line(parcel: Parcel, caller: Caller) -> Line:
    if parcel.due_on is None:
        return Line(text=say(caller.language, "orders.due.unknown", number=parcel.number), gist="no due date")
    days = (parcel.due_on - caller.now.date()).days
    key = "overdue" if days < 0 else {0: "today", 1: "tomorrow"}.get(days, "later")
    text = say(
        caller.language, f"orders.due.{key}", number=parcel.number, date=show_date(parcel.due_on, caller.language)
    )
    return Line(text=text, gist=f"{'overdue since' if days < 0 else 'arrives'} {day_gist(parcel.due_on, caller)}")


def parcel_view(parcel: Parcel, caller: Caller, settings: ShopSettings) -> Result:
    data = present(
        number=parcel.number,
        carrier=parcel.carrier,
        status=parcel.status,
        location=parcel.location,
        signed_at=local(parcel.signed_at, caller),
        due_on=parcel.due_on and parcel.due_on.isoformat(),
        url=parcel.url,
    )
    zone = settings.time_zone
    shown = present(
        carrier=_carrier(parcel, caller),
        status_text=say(caller.language, f"orders.parcel_status.{parcel.status}"),
        signed_at=parcel.signed_at and parcel.signed_at.astimezone(zone).isoformat(),
    )
    scans = [{"at": scan.at.astimezone(zone).isoformat(), "text": scan.text} for scan in parcel.scans[-SHOWN_SCANS:]]
    return told(
        caller,
        _lines(parcel, caller, settings),
        data=data,
        card={"type": "tracking", "order_id": parcel.order_id, **data, **shown, "scans": scans},
        sources=(Source(kind="tracking", ref=parcel.number, at=caller.now),),
    )
