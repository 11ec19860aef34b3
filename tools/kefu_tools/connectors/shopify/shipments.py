"""An order's fulfilments, as parcels and as the units that have left."""

from collections import Counter
from datetime import datetime, tzinfo

from kefu_tools.connectors.shopify.api import Node
from kefu_tools.importers.values import is_web_link
from kefu_tools.shop.records import Parcel, ParcelStatus, Scan, lookup_key

_PARCEL_STATUSES: dict[str, ParcelStatus] = {
    "CARRIER_PICKED_UP": "in_transit",
    "IN_TRANSIT": "in_transit",
    "DELAYED": "in_transit",
    "OUT_FOR_DELIVERY": "out_for_delivery",
    "READY_FOR_PICKUP": "out_for_delivery",
    "DELIVERED": "signed",
    "PICKED_UP": "signed",
    "ATTEMPTED_DELIVERY": "problem",
    "NOT_DELIVERED": "problem",
    "FAILURE": "problem",
}


def shipments(order: Node) -> list[Node]:
    """The fulfilments that stand."""
    return [one for one in order["fulfillments"] if one["status"] not in ("CANCELLED", "ERROR", "FAILURE")]


def sent_units(order: Node) -> Counter[str]:
    """By Shopify's id for the line."""
    units: Counter[str] = Counter()
    for shipment in shipments(order):
        for line in shipment["fulfillmentLineItems"]:
            units[line["lineItem"]["id"]] += line["quantity"] or 0
    return units


def is_being_packed(order: Node) -> bool:
    """Whether a warehouse already has the order, so that a change at Shopify may not stop the goods."""
    return order["displayFulfillmentStatus"] in ("IN_PROGRESS", "PENDING_FULFILLMENT")


def status_of(shipment: Node) -> ParcelStatus:
    if shipment["deliveredAt"]:
        return "signed"
    return _PARCEL_STATUSES.get(shipment["displayStatus"], "unknown")


def parcels(order: Node, zone: tzinfo) -> tuple[Parcel, ...]:
    """One for each tracking number. `zone` is the store's, in which a delivery is due on a certain day."""
    found = {
        lookup_key(tracking["number"]): _parcel(order, shipment, tracking, zone)
        for shipment in shipments(order)
        for tracking in shipment["trackingInfo"]
        if tracking["number"]
    }
    return tuple(found.values())


def _parcel(order: Node, shipment: Node, tracking: Node, zone: tzinfo) -> Parcel:
    status, due = status_of(shipment), shipment["estimatedDeliveryAt"]
    newest_first = shipment["events"]["nodes"]
    scans = (
        Scan(at=event["happenedAt"], text=event["message"] or event["status"].replace("_", " ").capitalize())
        for event in reversed(newest_first)
    )
    return Parcel(
        number=tracking["number"],
        order_id=order["name"],
        carrier=tracking["company"] or "",
        url=tracking["url"] if is_web_link(tracking["url"] or "") else "",
        status=status,
        location=(newest_first[0]["city"] or "") if newest_first else "",
        signed_at=shipment["deliveredAt"],
        due_on=datetime.fromisoformat(due).astimezone(zone).date() if due and status != "signed" else None,
        scans=tuple(scans),
    )
