"""What a new export may not do to a stored order, unless it is told to overwrite it."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

from kefu_tools.shop.account import has_shipped
from kefu_tools.shop.phones import same_phone
from kefu_tools.shop.records import Order, customer_key
from kefu_tools.shop.shares import ZERO

_PROGRESS = ("unknown", "unpaid", "paid", "shipped", "delivered", "cancelled", "refunded")


def _is_same_customer(stored: Order, said: dict[str, Any]) -> bool:
    """`said` has the fields that the file fills. A guest may since have got an account, under the same contact."""
    owner, email = customer_key(stored.customer_id), said.get("email", "")
    phones = [said[name] for name in ("phone", "buyer_phone") if name in said]
    if owner in (customer_key(said.get("customer_id", "")), email) or any(same_phone(owner, one) for one in phones):
        return True
    if "customer_id" in said:
        return owner in ("0", "guest")
    if email and stored.email:
        return bool(email == stored.email)
    is_known_by_phone = same_phone(owner, owner)
    return not (is_known_by_phone and any(same_phone(one, one) for one in phones))


def another_order(stored: Order, said: dict[str, Any]) -> str | None:
    """What shows that the file's order only shares the stored one's number, as on a second sales channel."""
    if not _is_same_customer(stored, said):
        return "belongs to another customer"
    if (said.get("currency") or said.get("usual_currency") or stored.currency) != stored.currency:
        return "is in another currency"
    placed_at = said.get("placed_at")
    # Exports differ in their time zone, and some give the time of payment.
    if placed_at and stored.placed_at and abs(placed_at - stored.placed_at) > timedelta(days=2):
        return "was placed on another day"
    return None


def never_back(stored: Order, new: Order) -> Order:
    """The new record, with the stored one's payment and shipping wherever those had got further."""
    change: dict[str, Any] = {}
    if _PROGRESS.index(new.status) < _PROGRESS.index(stored.status):
        change["status"] = stored.status
    is_older = stored.shipment == "shipped" and new.status in ("unpaid", "paid") and not new.parcels
    if is_older:
        change["address"] = stored.address or new.address

    had = {item.id: item for item in stored.items}
    items = []
    for item in new.items:
        old = had.get(item.id)
        if old and is_older:
            item = item.model_copy(update={"shipped": old.shipped, "disputed": item.disputed or old.disputed})
        elif old and item.shipped is False and old.shipped:
            item = item.model_copy(update={"shipped": True})
        elif old and item.shipped is False and stored.status == "delivered" and has_shipped(stored, old):
            item = item.model_copy(update={"shipped": None})
        items.append(item)
    change["items"] = tuple(items)

    if _paid(new) < _paid(stored) and new.payment in ("unpaid", "partly_paid") and stored.status != "cancelled":
        change |= {"total": min(stored.total, new.cost), "owed": max(new.cost - stored.total, ZERO)}
    elif new.status == "unpaid" and "status" in change:
        change |= {"total": stored.total, "owed": stored.owed}  # Cash on delivery, before it had shipped.
    return new.model_copy(update=change)


def _paid(order: Order) -> Decimal:
    return ZERO if order.payment in ("unpaid", "unknown") else order.total
