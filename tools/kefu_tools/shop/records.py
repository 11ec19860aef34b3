"""Orders, parcels, refunds and tickets."""

import unicodedata
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, Field

from kefu_tools.contract.results import Record

Money = Annotated[Decimal, Field(ge=0)]
OrderStatus = Literal["unpaid", "paid", "shipped", "delivered", "cancelled", "refunded"]
ParcelStatus = Literal["unknown", "in_transit", "out_for_delivery", "signed", "problem", "returned"]
RefundKind = Literal["no_reason", "quality", "cancellation"]
RefundStatus = Literal["awaiting_approval", "submitted", "approved", "paid", "rejected", "failed"]


def lookup_key(number: str) -> str:
    """The form that order and tracking numbers are compared in: `#1001`, `1001` and `１００１` are one order."""
    return "".join(unicodedata.normalize("NFKC", number).split()).lstrip("#").upper()


class Item(Record):
    """One line of an order. `unit_price` is before order-level discounts; `category` is what the policy reads."""

    id: str
    name: str
    unit_price: Money
    quantity: int = Field(default=1, ge=1)
    category: str = ""
    name_en: str = ""


class Scan(Record):
    at: AwareDatetime
    text: str


class Parcel(Record):
    """`scans` run from oldest to newest. `location` is where it was last seen, or signed for."""

    number: str
    order_id: str
    carrier: str = ""
    status: ParcelStatus = "unknown"
    location: str = ""
    signed_at: AwareDatetime | None = None
    due_on: date | None = None
    scans: tuple[Scan, ...] = ()


class Order(Record):
    """`total` is all that was paid, `shipping` included. `refunded` is what went back outside kefu's ledger.

    `signed_at` is the courier's signature, for systems that keep it on the order and not on a parcel.
    """

    id: str
    customer_id: str
    status: OrderStatus
    total: Money
    currency: str
    items: tuple[Item, ...] = ()
    shipping: Money = Decimal(0)
    refunded: Money = Decimal(0)
    placed_at: AwareDatetime | None = None
    signed_at: AwareDatetime | None = None
    address: str = ""
    phone: str = ""
    parcels: tuple[Parcel, ...] = ()


class Refund(Record):
    id: str
    order_id: str
    customer_id: str
    kind: RefundKind
    reason: str
    item_ids: tuple[str, ...]
    amount: Money
    currency: str
    status: RefundStatus
    created_at: AwareDatetime
    updated_at: AwareDatetime

    @property
    def stands(self) -> bool:
        """Whether it counts against what was paid."""
        return self.status not in ("rejected", "failed")


class AuditEntry(Record):
    """`actor` is `customer:ID`, `staff:NAME`, `model`, `tool:NAME`, `kefu` or `shop`."""

    at: AwareDatetime
    actor: str
    event: str
    thread: str | None = None
    customer_id: str | None = None
    detail: dict[str, Any] = {}
