"""Import tracking: one row for each parcel, or one for each scan."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, tzinfo
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, Unpack, cast

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.layouts import Vocabulary, teach, tracking_layout
from kefu_tools.importers.parcels import (
    BAD_LINK,
    check_signing,
    joined,
    parcels_by_key,
    read_links,
    tracking_numbers,
    with_parcels,
)
from kefu_tools.importers.report import ImportReport
from kefu_tools.importers.rows import Row
from kefu_tools.importers.staging import Options, Staging, reconciled
from kefu_tools.shop.records import Order, Parcel, ParcelStatus, Scan, lookup_key
from kefu_tools.store.orders import StoredOrders
from kefu_tools.store.store import Store

_SIGNED = re.compile(r"已(?:被|由.{1,20})?(?:签收|妥投)|^delivered\b|^signed for\b", re.IGNORECASE)
_SENT_BACK = re.compile(r"退回|退件|退签|拒收|拒签|\bsender\b|\breturned\b", re.IGNORECASE)
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Sighting(NamedTuple):
    """What one row says of a parcel."""

    place: str
    number: str
    order_id: str
    carrier: str
    status: ParcelStatus | None
    location: str
    signed_at: datetime | None
    due_on: date | None
    at: datetime | None
    text: str
    url: str


def _numbers(row: Row) -> tuple[str, ...]:
    return row.parse("tracking_number", tracking_numbers) or ()


def _read(staging: Staging, statuses: Vocabulary, zone: tzinfo, row: Row) -> Sighting:
    if len(numbers := _numbers(row)) != 1:
        raise row.error("must hold one tracking number", "tracking_number")
    status, signed_at = row.parse("status", statuses.parse), row.moment("signed_at", zone)
    at, due, text = row.moment("scan_at", zone), row.moment("due_on", zone), row.text("scan_text")
    if text and not (at or signed_at) and row.has("scan_at"):
        raise row.error("is empty, and a scan needs its time", "scan_at")
    links, has_bad_link = read_links(row)
    if has_bad_link:
        staging.warn(row.place, BAD_LINK)
    return Sighting(
        place=row.place,
        number=numbers[0],
        order_id=row.id("order_id"),
        carrier=row.parse("carrier", str) or "",
        status=cast("ParcelStatus | None", status),
        location=row.parse("location", str) or "",
        signed_at=signed_at,
        due_on=due.astimezone(zone).date() if due else None,
        at=at,
        text=text or (row.text("status") if at else ""),
        url=next(iter(links), ""),
    )


def _status(sightings: Sequence[Sighting]) -> ParcelStatus:
    """`sightings` run from newest to oldest."""
    stated = [seen for seen in sightings if seen.status]
    if rival := next((s for s in stated if s.at == stated[0].at and s.status != stated[0].status), None):
        cause = f"parcel {rival.number} is {rival.status}, but {stated[0].status} at {stated[0].place}"
        raise DataError(f"{rival.place}: {cause}, and no time shows which is later.")
    status = stated[0].status if stated else None
    if any(seen.signed_at for seen in sightings) and status != "returned":
        return "signed"
    if status:
        return status
    if any(_SENT_BACK.search(seen.text) for seen in sightings):
        return "problem"  # Whoever signs after that may be the sender.
    if any(_SIGNED.search(seen.text) for seen in sightings):
        return "signed"
    return "in_transit" if any(seen.at or seen.due_on or seen.location for seen in sightings) else "unknown"


def _signed_at(sightings: Sequence[Sighting]) -> datetime | None:
    stated = [seen for seen in sightings if seen.signed_at]
    if rival := next((seen for seen in stated if seen.signed_at != stated[0].signed_at), None):
        raise DataError(f"{rival.place}: parcel {rival.number} has another signing time at {stated[0].place}.")
    if stated:
        return stated[0].signed_at
    if worded := [seen.at for seen in sightings if seen.at and _SIGNED.search(seen.text)]:
        return worded[-1]
    # Some exports put the parcel's present status on every scan. Then only the last scan can be the signature.
    signed = list(takewhile(lambda seen: seen.status == "signed", sightings))
    return signed[0 if len(signed) == len(sightings) else -1].at if signed else None


def _parcel(sightings: Sequence[Sighting], order: Order) -> Parcel:
    newest = sorted(sightings, key=lambda seen: seen.at or seen.signed_at or _LONG_AGO, reverse=True)
    status = _status(newest)
    signed_at = _signed_at(newest) if status == "signed" else None
    check_signing(newest[0].place, signed_at, order)
    scans = (
        Scan(at=at, text=seen.text) for seen in reversed(newest) if seen.text and (at := seen.at or seen.signed_at)
    )
    return Parcel(
        number=newest[0].number,
        order_id=order.id,
        carrier=next((seen.carrier for seen in newest if seen.carrier), ""),
        status=status,
        location=newest[0].location,
        signed_at=signed_at,
        due_on=None if status in ("signed", "returned") else next((s.due_on for s in newest if s.due_on), None),
        scans=tuple(dict.fromkeys(scans)),
        url=next((seen.url for seen in newest if seen.url), ""),
    )


def _track(
    staging: Staging, key: str, sightings: Sequence[Sighting], carried: Sequence[str], orders: dict[str, Order]
) -> dict[str, Order]:
    """The orders that this parcel's news changes, by key."""
    named = {lookup_key(seen.order_id): seen for seen in reversed(sightings) if seen.order_id}
    if seen := next((seen for owner, seen in named.items() if owner not in orders), None):
        raise DataError(f"{seen.place}: there is no order {seen.order_id}. Import the orders first.")
    if not (owners := sorted({*carried, *named})):
        cause = f"no order has the tracking number {sightings[0].number}. Add a column of order numbers"
        raise DataError(f"{sightings[0].place}: {cause}.")
    before = [parcels_by_key(orders[owner]).get(key) for owner in owners]
    after = [joined(old, _parcel(sightings, orders[owner])) for old, owner in zip(before, owners, strict=True)]
    if after[0].status == "signed" and after[0].signed_at is None:
        staging.warn(sightings[0].place, "the parcel is signed for at no stated time, so a return goes to a person")
    if not staging.count(before if any(before) else None, after):
        return {}
    return {
        owner: with_parcels(orders[owner], parcels_by_key(orders[owner]) | {key: parcel})
        for owner, parcel in zip(owners, after, strict=True)
    }


def _save(store: Store, staging: Staging, to_reconcile: set[str], batch: dict[str, list[Sighting]]) -> None:
    stored = StoredOrders(store.database)
    aliases = stored.stored_as({lookup_key(seen.order_id) for rows in batch.values() for seen in rows})
    for rows in batch.values() if aliases else ():
        rows[:] = [seen._replace(order_id=aliases.get(lookup_key(seen.order_id), seen.order_id)) for seen in rows]
    named = {lookup_key(seen.order_id) for rows in batch.values() for seen in rows if seen.order_id}
    carried = stored.carried_by(batch)
    orders = stored.by_key({*named, *(key for keys in carried.values() for key in keys)})
    changed: dict[str, Order] = {}
    for key, sightings in batch.items():
        with staging.attempt(key):
            news = _track(staging, key, sightings, carried[key], orders)
            orders |= news
            changed |= news
    if changed:
        stored.save(changed[key] for key in sorted(changed))
    to_reconcile.update(store.ledger.orders_with_entries(list(orders)))


def import_tracking(store: Store, paths: Sequence[Path], **options: Unpack[Options]) -> ImportReport:
    """Add or update the parcels of orders that are already imported, or raise `DataError` and change nothing."""
    staging, layout = Staging(store.database, "parcels", options), tracking_layout()
    teach(options.get("statuses") or {}, statuses := Vocabulary(layout.words["status"]))
    read = partial(_read, staging, statuses, store.settings.time_zone)
    to_reconcile: set[str] = set()
    save = partial(_save, store, staging, to_reconcile)
    report = staging.run(paths, [layout.columns], lambda row: ",".join(_numbers(row)), read, save)
    if not report.dry_run:
        report.warnings += reconciled(store, to_reconcile)
    return report
