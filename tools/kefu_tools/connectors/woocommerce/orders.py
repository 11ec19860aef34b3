"""WooCommerce's orders as kefu's records."""

from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal

from kefu_tools.connectors.woocommerce.api import Json, plain
from kefu_tools.connectors.woocommerce.refunds import by_line, marked_refunds, money
from kefu_tools.shop.records import Item, Order, OrderStatus, Parcel, guest_of
from kefu_tools.shop.shares import ZERO

NOT_PLACED = ("trash", "checkout-draft", "auto-draft")
_BEFORE_SHIPPING = ("pending", "failed", "on-hold", "processing")
# `completed` is WooCommerce's own word for dispatched. Tracking plug-ins add the others.
_STATUSES: dict[str, OrderStatus] = {
    "completed": "shipped",
    "shipped": "shipped",
    "delivered": "delivered",
    "cancelled": "cancelled",
    "refunded": "refunded",
}
_ADDRESS = ("address_1", "address_2", "city", "state", "postcode", "country")


def meta(record: Json, key: str) -> object:
    return next((entry["value"] for entry in record.get("meta_data", ()) if entry["key"] == key), None)


def to_order(order: Json, refunds: Sequence[Json] = ()) -> Order:
    """Fees are counted with the shipping, so they go back with the last of the goods and are in no item's price."""
    number, billing = str(order["number"]), order["billing"]
    status, price = _status(order), money(order["total"])
    items = tuple(_item(order, line, refunds) for line in order["line_items"] if int(line["quantity"]) > 0)
    fees = (money(fee["total"]) + money(fee["total_tax"]) for fee in order["fee_lines"])
    shipping = money(order["shipping_total"]) + money(order["shipping_tax"]) + sum(fee for fee in fees if fee > 0)
    is_collected_on_delivery = status == "shipped" and not _is_paid(order)
    email = billing.get("email") or ""
    account = str(order["customer_id"] or "")
    return Order(
        id=number,
        customer_id=account or email or guest_of(number),
        customer_alias=email if account else "",
        status=status,
        total=ZERO if is_collected_on_delivery else price,
        owed=price if is_collected_on_delivery else ZERO,
        currency=order["currency"],
        items=items,
        shipping=min(shipping, price),
        tax=sum((item.tax for item in items), ZERO),
        refunded=sum((money(refund["amount"]) for refund in refunds), ZERO),
        marked_refunds=marked_refunds(refunds),
        placed_at=_time(order["date_created_gmt"]),
        shipped_at=_shipped_at(order),
        address=_address(order),
        phone=order["shipping"].get("phone") or billing.get("phone") or "",
        email=email,
        payment_method=plain(order["payment_method_title"]),
        parcels=_parcels(order),
    )


def _is_paid(order: Json) -> bool:
    return bool(order["date_paid_gmt"]) or not money(order["total"])


def _status(order: Json) -> OrderStatus:
    """A status that a plug-in has added says nothing that kefu can rely on."""
    if order["status"] not in _BEFORE_SHIPPING:
        return _STATUSES.get(order["status"], "unknown")
    if order["date_completed_gmt"] or _tracking(order):
        return "shipped"
    return "paid" if _is_paid(order) else "unpaid"


def _item(order: Json, line: Json, refunds: Sequence[Json]) -> Item:
    """Where the shop's prices include tax, so do these, as the customer saw them."""
    listed, paid, tax = money(line["subtotal"]), money(line["total"]), money(line["total_tax"])
    if order["prices_include_tax"]:
        listed, paid, tax = listed + money(line["subtotal_tax"]), paid + tax, ZERO
    listed, quantity = max(listed, paid, ZERO), int(line["quantity"])
    unit_price = listed / quantity
    returned = by_line(refunds, line["id"])
    return Item(
        id=str(line["id"]),
        sku=line.get("sku") or str(line["variation_id"] or line["product_id"] or ""),
        name=plain(line.get("parent_name") or line["name"]),
        variant=_variant(line),
        quantity=quantity,
        unit_price=unit_price if unit_price == round(unit_price, 6) else round(unit_price, 6) + Decimal("1e-6"),
        discount=listed - max(paid, ZERO),
        tax=max(tax, ZERO),
        refunded=sum((-money(part["total"]) - money(part["total_tax"]) for part in returned), ZERO),
        refunded_units=min(sum(-int(part["quantity"]) for part in returned), quantity),
    )


def _variant(line: Json) -> str:
    """A variation's options are the line's visible meta data."""
    if not line["variation_id"]:
        return ""
    shown = [entry for entry in line["meta_data"] if not entry["key"].startswith("_")]
    return " / ".join(plain(entry["display_value"]) for entry in shown if isinstance(entry.get("display_value"), str))


def destination(order: Json) -> Json:
    """An order with no shipping address goes to its billing address."""
    address: Json = order["shipping"] if order["shipping"].get("address_1") else order["billing"]
    return address


def _address(order: Json) -> str:
    address = destination(order)
    if address.get("country") == "CN":
        return " ".join(filter(None, (address.get(field) for field in ("city", "address_1", "address_2"))))
    return ", ".join(filter(None, (address.get(field) for field in _ADDRESS)))


def _time(moment: str | None) -> datetime | None:
    return datetime.fromisoformat(moment).replace(tzinfo=UTC) if moment else None


def _tracking(order: Json) -> list[Json]:
    """WooCommerce has no tracking of its own. Its Shipment Tracking extension, and others, use this key."""
    entries = meta(order, "_wc_shipment_tracking_items")
    listed = list(entries.values()) if isinstance(entries, dict) else entries if isinstance(entries, list) else []
    return [entry for entry in listed if isinstance(entry, dict) and entry.get("tracking_number")]


def _shipped_at(order: Json) -> datetime | None:
    """When the last parcel left, or else when the order was marked completed."""
    stamps = [str(entry.get("date_shipped", "")) for entry in _tracking(order)]
    times = [datetime.fromtimestamp(int(stamp), UTC) for stamp in stamps if stamp.isdecimal() and len(stamp) == 10]
    return max(times) if times else _time(order["date_completed_gmt"])


def _parcels(order: Json) -> tuple[Parcel, ...]:
    parcels = []
    for entry in _tracking(order):
        link = str(entry.get("custom_tracking_link") or "")
        parcels.append(
            Parcel(
                number=str(entry["tracking_number"]),
                order_id=str(order["number"]),
                carrier=plain(entry.get("custom_tracking_provider") or entry.get("tracking_provider")),
                url=link if link.startswith(("https://", "http://")) else "",
            )
        )
    return tuple(parcels)
