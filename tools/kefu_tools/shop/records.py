"""Orders, parcels, refunds and exchanges."""

import unicodedata
from collections import Counter
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, Field

from kefu_tools.contract.results import Record

GUEST = "kefu-guest:"
Money = Annotated[Decimal, Field(ge=0)]
OrderStatus = Literal["unknown", "unpaid", "paid", "shipped", "delivered", "cancelled", "refunded"]
Payment = Literal["unknown", "unpaid", "partly_paid", "paid"]
Shipment = Literal["unknown", "unshipped", "shipped"]
ParcelStatus = Literal["unknown", "in_transit", "out_for_delivery", "signed", "problem", "returned"]
ReturnKind = Literal["no_reason", "quality"]
RefundKind = Literal[ReturnKind, "cancellation", "exchange", "granted"]
RefundStatus = Literal[
    "awaiting_approval",
    "awaiting_return",
    "held",
    "submitted",
    "approved",
    "paid",
    "rejected",
    "failed",
    "withdrawn",
    "replaced",
    "voided",
]
ExchangeStatus = Literal["awaiting_return", "held", "submitted", "completed", "rejected", "withdrawn"]


def lookup_key(number: str) -> str:
    """The form that order and tracking numbers are compared in: `#1001`, `1001` and `１００１` are one order."""
    return "".join(unicodedata.normalize("NFKC", number).split()).lstrip("#").upper()


def customer_key(customer_id: str) -> str:
    """The form that customers' ids are compared in: an e-mail address has no case, and any other id keeps its own."""
    return customer_id.lower() if "@" in customer_id else customer_id


def guest_of(order_id: str) -> str:
    """The customer id of someone who has proved one order without signing in. It opens that order alone."""
    return GUEST + order_id


class Item(Record):
    """One line of an order.

    id: names the line in the ledger, so it must never change. It is also the SKU, unless `sku` is set.
    unit_price: before any discount. `discount` and `tax` are the line's own, for all of its units together.
    variant: its size, colour or the like, as the shop writes it: "Blue / M".
    category: what the policy reads.
    shipped: None where the line goes with the rest of its order.
    refunded, refunded_units: what the shop's own records show as paid back for this line.
    disputed: a claim on it is open outside kefu, such as on the platform that sold it.
    """

    id: str
    name: str
    unit_price: Money
    quantity: int = Field(default=1, ge=1)
    category: str = ""
    name_en: str = ""
    sku: str = ""
    discount: Money = Decimal(0)
    tax: Money = Decimal(0)
    shipped: bool | None = None
    refunded: Money = Decimal(0)
    refunded_units: int = Field(default=0, ge=0)
    disputed: bool = False
    variant: str = ""


class Scan(Record):
    at: AwareDatetime
    text: str


class Parcel(Record):
    """`scans` run from oldest to newest. `location` is where it was last seen, or signed for.

    `url` is the page on which the customer can track it.
    """

    number: str
    order_id: str
    carrier: str = ""
    status: ParcelStatus = "unknown"
    location: str = ""
    signed_at: AwareDatetime | None = None
    due_on: date | None = None
    scans: tuple[Scan, ...] = ()
    url: str = ""


class MarkedRefund(Record):
    """A refund in the shop's own records that carries kefu's `id`, with the units and the amount of each line.

    The order's and the items' `refunded` include it.
    """

    id: str
    amount: Money
    units: dict[str, int] = {}
    amounts: dict[str, Money] = {}


class Order(Record):
    """`total` is all that was paid, `shipping` included, and `owed` is what the customer has yet to pay on top.

    `status` says how far the goods have come, so cash on delivery is `shipped`, with a `total` of 0 and the price
    `owed`. It is `unknown` where the system cannot say whether they have left.
    `tax` is all the tax that came on top of the goods' prices, the lines' own included.
    `refunded` is all that the shop's own records show as paid back, with or without kefu's refunds.
    `signed_at` is the courier's signature, for systems that keep it on the order and not on a parcel.
    `shipped_at` is when it was dispatched, and `payment_method` is named as the customer knows it: "PayPal".
    `customer_alias` is a second id of the same customer, such as the e-mail address of a numbered account.
    `marked_refunds` are kefu's own, where the shop keeps kefu's id with a refund.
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
    owed: Money = Decimal(0)
    email: str = ""
    tax: Money = Decimal(0)
    shipped_at: AwareDatetime | None = None
    payment_method: str = ""
    customer_alias: str = Field(default="", exclude=True)
    marked_refunds: tuple[MarkedRefund, ...] = Field(default=(), exclude=True)

    @property
    def cost(self) -> Decimal:
        return self.total + self.owed

    @property
    def payment(self) -> Payment:
        if self.status == "unpaid" or (self.owed and not self.total):
            return "unpaid"
        if self.owed:
            return "partly_paid"
        return "unknown" if self.status == "unknown" else "paid"

    @property
    def shipment(self) -> Shipment:
        """`shipped` once any part of the order has left."""
        on_its_way = self.parcels or self.signed_at or any(item.shipped for item in self.items)
        if on_its_way or self.status in ("shipped", "delivered"):
            return "shipped"
        return "unknown" if self.status == "unknown" else "unshipped"

    def belongs_to(self, customer_id: str) -> bool:
        if customer_id.startswith(GUEST):
            return customer_id == guest_of(self.id)
        if self.customer_alias and customer_key(self.customer_alias) == customer_key(customer_id):
            return True
        return customer_key(self.customer_id) == customer_key(customer_id)


class Sale(Record):
    """An order's goods and amounts at one time. `unshipped` has the ids of the lines that had not left."""

    items: tuple[Item, ...]
    total: Money
    shipping: Money
    owed: Money = Decimal(0)
    tax: Money = Decimal(0)
    unshipped: tuple[str, ...] = ()


class ShopFigures(Record):
    """What the shop's own records show as paid back on an order: the amount, and the units of each line.

    A refund's copy also has the `sale`, so that a record which is later edited can be compared with it.
    """

    amount: Money = Decimal(0)
    units: dict[str, int] = {}
    sale: Sale | None = None


class Refund(Record):
    """`quantities` are the units of each line. A line that is only in `item_ids` is refunded whole.

    fee: what the shop keeps of those units' price.
    refund_to: where the customer asked for the money to go, if not back the way it came. The shop decides.
    shop_figures: as they stood when it was made, so that a later export which includes it can be told apart.
    """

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
    quantities: dict[str, int] = {}
    fee: Money = Decimal(0)
    approved_at: AwareDatetime | None = None
    return_by: date | None = None
    tracking_number: str = ""
    refund_to: str = ""
    thread: str = Field(default="", exclude=True)
    shop_figures: ShopFigures | None = Field(default=None, exclude=True)

    @property
    def stands(self) -> bool:
        """Whether it counts against what was paid."""
        return self.status not in ("rejected", "failed", "withdrawn", "replaced", "voided")

    @property
    def sale(self) -> Sale | None:
        return self.shop_figures.sale if self.shop_figures else None

    @property
    def cancels_goods(self) -> bool:
        """Whether it is for goods that had not shipped, and so must not ship."""
        if self.kind == "granted" and self.sale and self.item_ids:
            return set(self.item_ids) <= set(self.sale.unshipped)
        return self.kind == "cancellation"


class Swap(Record):
    """One unit of a line, and the variant that takes its place."""

    item_id: str
    new_sku: str
    new_name: str
    paid: Money
    new_price: Money


class Exchange(Record):
    """`difference` is the new price less the old, before tax. Below zero, it is refunded on completion.

    `kind` is None for one that was stored before it was recorded.
    """

    id: str
    order_id: str
    customer_id: str
    reason: str
    swaps: tuple[Swap, ...]
    difference: Decimal
    currency: str
    after_delivery: bool
    status: ExchangeStatus
    ticket_id: str
    created_at: AwareDatetime
    updated_at: AwareDatetime
    return_by: date | None = None
    tracking_number: str = ""
    kind: ReturnKind | None = None

    @property
    def is_open(self) -> bool:
        return self.status in ("awaiting_return", "held", "submitted")

    @property
    def quantities(self) -> dict[str, int]:
        return dict(Counter(swap.item_id for swap in self.swaps))


Entry = Refund | Exchange


class AuditEntry(Record):
    """`actor` is `customer:ID`, `staff:NAME`, `model`, `tool:NAME`, `kefu` or `shop`."""

    at: AwareDatetime
    actor: str
    event: str
    thread: str | None = None
    customer_id: str | None = None
    detail: dict[str, Any] = {}
