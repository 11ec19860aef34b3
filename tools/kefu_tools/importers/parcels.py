"""What a file says about a parcel, and how that joins what is already known."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import values
from kefu_tools.importers.layouts import Layout
from kefu_tools.importers.rows import Row
from kefu_tools.shop.records import Order, Parcel, lookup_key

_NUMBER_LABEL = re.compile(r"(?:no\.?|运单号|物流单号|单号) ?[:：] ?", re.IGNORECASE)
BAD_LINK = "a tracking link was left out, as it is not an http or https address"


class Label(NamedTuple):
    """What an order's row says of one of its parcels."""

    number: str
    carrier: str
    url: str


def tracking_numbers(cell: str) -> tuple[str, ...]:
    """Such as `No:YT7700000001`, or several in one cell."""
    if cell.isascii() and cell.isalnum():
        return (cell,)
    if "://" in cell:
        raise ValueError("is a link, not a tracking number: pass --map tracking_url=HEADER and --map tracking_number=…")
    # The whole cell comes first, as 7,73E+14 is one lost number and not two short ones.
    whole = values.parse_id(cell) if len(cell) < 30 and "\n" not in cell else cell
    parts = re.split(r"[,;|/，；、\n]|(?<=\w{10}) (?=\w{10})", _NUMBER_LABEL.sub("", whole))
    return tuple(number for part in parts if (number := values.parse_id(part.strip())))


def read_links(row: Row) -> tuple[list[str], bool]:
    """The row's tracking pages, and whether it has another link that is no web address."""
    cell = row.link("tracking_url") or row.parse("tracking_url", str) or row.link("tracking_number")
    links = re.split(r"[\s,;|，；]+(?=https?://)", cell.strip()) if cell else []
    pages = list(filter(values.is_web_link, links))
    return pages, len(pages) < len(links)


def read_parcels(row: Row, layout: Layout, links: list[str]) -> tuple[Label, ...]:
    """A link goes with the number that it holds, or else with the one in its position."""
    numbers = _numbers_and_carriers(row, layout)
    in_order = links if len(links) == len(numbers) else [""] * len(numbers)
    return tuple(
        Label(number, carrier, next((link for link in links if number in link), same_position))
        for (number, carrier), same_position in zip(numbers, in_order, strict=True)
    )


def _numbers_and_carriers(row: Row, layout: Layout) -> tuple[tuple[str, str], ...]:
    """Each tracking number in an order's row, with its carrier."""
    carrier = row.parse("carrier", str) or ""
    if pattern := layout.pattern(row.column("tracking_number")):
        found = row.parse("tracking_number", re.compile(pattern).findall)
        if found == []:
            raise row.error("has no tracking number that can be read", "tracking_number")
        return tuple((number, named.strip() or carrier) for number, named in found or ())
    return tuple((number, carrier) for number in row.parse("tracking_number", tracking_numbers) or ())


def check_signing(place: str, signed_at: datetime | None, order: Order) -> None:
    # A date with no time reads as midnight, so the day of the order passes.
    if signed_at and order.placed_at and signed_at <= order.placed_at - timedelta(days=1):
        raise DataError(f"{place}: order {order.id} is signed for before it was placed.")


def _last_news(parcel: Parcel) -> datetime | None:
    return max(filter(None, (parcel.signed_at, *(scan.at for scan in parcel.scans))), default=None)


def _is_stale(new: Parcel, old: Parcel) -> bool:
    ours, theirs = _last_news(old), _last_news(new)
    if new.status == "unknown":
        return True
    if old.status == "signed":
        return new.signed_at is None and new.status != "returned"
    return ours is not None and theirs is not None and theirs < ours


def joined(old: Parcel | None, new: Parcel) -> Parcel:
    """Scans add up. An older file never takes a parcel back to an earlier state, nor unsigns it."""
    if old is None:
        return new
    latest, other = (old, new) if _is_stale(new, old) else (new, old)
    changes = {
        "carrier": new.carrier or old.carrier,
        "url": new.url or old.url,
        "location": latest.location or (other.location if other.status == latest.status else ""),
        "due_on": None if latest.status in ("signed", "returned") else latest.due_on or other.due_on,
        "scans": tuple(sorted(dict.fromkeys(old.scans + new.scans), key=lambda scan: scan.at)),
        "order_id": new.order_id,
    }
    return latest.model_copy(update=changes)


def with_parcels(order: Order, parcels: dict[str, Parcel]) -> Order:
    """The order with these parcels, by key, and with the status that they show it to have reached."""
    status = order.status
    if parcels and status in ("unknown", "paid", "shipped"):
        in_part = any(item.shipped is False or (item.shipped and item.disputed) for item in order.items)
        status = "shipped" if in_part or any(parcel.status != "signed" for parcel in parcels.values()) else "delivered"
    return order.model_copy(update={"status": status, "parcels": tuple(parcels[key] for key in sorted(parcels))})


def parcels_by_key(order: Order | None) -> dict[str, Parcel]:
    return {lookup_key(parcel.number): parcel for parcel in order.parcels} if order else {}
