"""Finding an order at Shopify, and reading it as kefu's `Order`.

Duties and fees count as shipping. Money that is only authorised counts as unpaid. An edited order is read as it now
stands. An item's category is its product's type, and a gift card's is `digital`.
"""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from kefu_tools.connectors.shopify import lines, queries
from kefu_tools.connectors.shopify.api import AdminApi, Node, money, number_of, quoted
from kefu_tools.connectors.shopify.shipments import parcels, shipments, status_of
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.shop.records import Item, Order, OrderStatus, customer_key, guest_of, lookup_key
from kefu_tools.shop.shares import ZERO

_LONGEST_NAME = 100
_MOST_NAMES = 100


def find_order(api: AdminApi, name: str) -> Node | None:
    """The order with exactly this name. Shopify's search also returns names that only resemble it."""
    key = lookup_key(name)
    if len(name) > _LONGEST_NAME or not any(map(str.isalnum, key)):
        return None
    spellings = dict.fromkeys((key, f"#{key}", name.strip()))
    search = " OR ".join(f"name:{quoted(spelling)}" for spelling in spellings)
    similar = islice(api.nodes(queries.ORDER_NAMES, _MOST_NAMES, search=search), _MOST_NAMES)
    ids = [order["id"] for order in similar if lookup_key(order["name"]) == key]
    if len(ids) > 1:
        raise UnavailableError(f"Shopify has {len(ids)} orders named {key}, and kefu cannot tell which is meant.")
    order = api.query(queries.ORDER, id=ids[0])["order"] if ids else None
    return _complete(api, order) if order else None


def search_orders(api: AdminApi, search: str, page_size: int) -> Iterator[Node]:
    """Newest first."""
    for order in api.nodes(queries.ORDERS, page_size, search=search):
        yield _complete(api, order)


def _complete(api: AdminApi, order: Node) -> Node:
    api.read_to_end(order, "lineItems", queries.MORE_LINES)
    api.read_to_end(order, "shippingLines", queries.MORE_SHIPPING_LINES)
    for shipment in order["fulfillments"]:
        api.read_to_end(shipment, "fulfillmentLineItems", queries.MORE_SENT_LINES)
    for refund in order["refunds"]:
        api.read_to_end(refund, "refundLineItems", queries.MORE_REFUNDED_LINES)
        api.read_to_end(refund, "transactions", queries.MORE_TRANSACTIONS)
    return order


class _Amounts(NamedTuple):
    """`overpaid` is what was paid for goods that an edit then took off. It is the shop's to return, not kefu's."""

    cost: Decimal
    paid: Decimal
    overpaid: Decimal
    shipping: Decimal


def _amounts(order: Node, items: Sequence[Item]) -> _Amounts:
    carriage = (money(line["discountedPriceSet"]) + lines.tax_on_top(order, line) for line in order["shippingLines"])
    shipping = sum(carriage, money(order["originalTotalDutiesSet"]) + money(order["originalTotalAdditionalFeesSet"]))
    cost, received = money(order["totalPriceSet"]), money(order["totalReceivedSet"])
    if lines.removed_units(order):  # Shopify's total still has them.
        cost = sum((item.unit_price * item.quantity - item.discount + item.tax for item in items), shipping)
    if received and not order["cancelledAt"]:
        cost = min(cost, received + max(money(order["totalOutstandingSet"]), ZERO))
    return _Amounts(cost, min(received, cost), max(received - cost, ZERO), shipping)


def _status(order: Node, amounts: _Amounts, refunded: Decimal) -> OrderStatus:
    if order["cancelledAt"]:
        return "cancelled"
    if 0 < amounts.cost <= refunded:
        return "refunded"
    if not (sent := shipments(order)):
        return "unpaid" if amounts.cost and not amounts.paid else "paid"
    more_to_come = any(
        line["requiresShipping"] and line["currentQuantity"] and line["unfulfilledQuantity"]
        for line in order["lineItems"]
    )
    return "shipped" if more_to_come or any(status_of(one) != "signed" for one in sent) else "delivered"


def _address(fields: Node) -> str:
    region = " ".join(filter(None, (fields.get("provinceCode") or fields.get("province"), fields.get("zip"))))
    parts = (fields.get("address1"), fields.get("address2"), fields.get("city"), region, fields.get("country"))
    return ", ".join(filter(None, parts))


def _payment_method(order: Node) -> str:
    """A gateway that has no name of its own is given as a code, such as `gift_card`."""
    names = (name.replace("_", " ").title() if name.islower() else name for name in order["paymentGatewayNames"])
    return ", ".join(dict.fromkeys(names))


def as_order(order: Node, zone: tzinfo) -> Order:
    """It belongs to Shopify's number for its customer and to its e-mail address. With neither, it is a guest's."""
    items, refunds, sent = lines.items(order), lines.refunds_paid(order), shipments(order)
    amounts = _amounts(order, items)
    # A refund that is not kefu's, and is for no line, first settles what was overpaid.
    for_no_line = sum((one.amount - sum(one.amounts.values()) for one in refunds if not one.id), ZERO)
    refunded = sum((one.amount for one in refunds), ZERO) - min(for_no_line, amounts.overpaid)
    status = _status(order, amounts, refunded)
    # An order that is unpaid and has not left has its price as its total.
    total = amounts.cost if status in ("unpaid", "cancelled") and not amounts.paid else amounts.paid
    email, address = customer_key(order["email"] or ""), order["shippingAddress"] or {}
    account = number_of(order["customer"]) if order["customer"] else ""
    deliveries = [one["deliveredAt"] for one in sent]
    return Order(
        id=order["name"],
        customer_id=account or email or guest_of(order["name"]),
        customer_alias=email if account else "",
        email=email,
        phone=address.get("phone") or order["phone"] or "",
        address=_address(address),
        status=status,
        currency=order["presentmentCurrencyCode"],
        total=total,
        owed=amounts.cost - total,
        shipping=min(amounts.shipping, total or amounts.cost),
        tax=sum((item.tax for item in items), ZERO),
        refunded=refunded,
        marked_refunds=tuple(one for one in refunds if one.id),
        payment_method=_payment_method(order),
        items=items,
        parcels=parcels(order, zone),
        placed_at=order["processedAt"],
        shipped_at=max((one["createdAt"] for one in sent), default=None),
        signed_at=max(deliveries) if status == "delivered" and all(deliveries) else None,
    )
