"""What the policy answers."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, get_args

from kefu_tools.shop.records import Item
from kefu_tools.shop.shares import ZERO

ForAPerson = Literal[
    "late_quality_claim",
    "signing_unknown",
    "shipping_unknown",
    "payment_unknown",
    "was_rejected",
    "lines_changed",
    "disputed",
    "exchanged",
    "partly_refunded",
    "shipped_after_cancelling",
    "too_late_to_withdraw",
]
Cause = Literal[
    ForAPerson,
    "unpaid",
    "unpaid_in_part",
    "cancelled",
    "already_refunded",
    "unknown_item",
    "too_many",
    "in_exchange",
    "not_shipped",
    "not_delivered",
    "already_shipped",
    "excluded",
    "window_closed",
    "nothing_paid",
    "fee_too_high",
]
StaffCause = Literal["over_limit", "other_currency", "unclear_balance"]


@dataclass(frozen=True)
class Allowed:
    """Each of `items` has the quantity that goes back. `amount` includes `shipping`, and has `fee` taken off."""

    items: tuple[Item, ...]
    amount: Decimal
    needs_staff: bool
    staff_cause: StaffCause | None = None
    fee: Decimal = ZERO
    shipping: Decimal = ZERO
    awaits_goods: bool = False

    @property
    def units(self) -> dict[str, int]:
        return {item.id: item.quantity for item in self.items}


@dataclass(frozen=True)
class Refused:
    """`items` are those that it is about, where that is not the whole order."""

    cause: Cause
    last_day: date | None = None
    items: tuple[Item, ...] = ()

    @property
    def needs_a_person(self) -> bool:
        return self.cause in get_args(ForAPerson)
