"""A shop's name, hours and policy: the `[shop]` table of kefu.toml."""

from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator, model_validator

from kefu_tools.contract.results import Record
from kefu_tools.language import Language

_NO_RETURN = ("custom", "perishable", "digital", "periodical")


def same_category(one: str, other: str) -> bool:
    """Whatever the case and the hyphens: `Final Sale` is `final-sale`."""
    first, second = ("".join(filter(str.isalnum, name.casefold())) for name in (one, other))
    return bool(first) and first == second


class Policy(Record):
    """Return windows count from the day after the courier's signature to 24:00 on their last day.

    goods_first: a return is refunded only once the shop has the goods, which must be sent within `return_days`.
    return_fee, refund_shipping: for no-reason returns. Faulty goods and cancellations cost the customer nothing.
    return_postage: who pays for sending goods back. Unset, the customer is told to ask staff.
    delivery_days: an order with no delivery date counts as delivered so many days after its dispatch.
    pay_up_to: a connected shop pays an order's refunds with no member of staff, up to this amount in all.
    """

    no_reason_days: int = Field(default=7, ge=0, le=3650)
    quality_days: int = Field(default=15, ge=0, le=3650)
    no_return_categories: tuple[str, ...] = _NO_RETURN
    staff_limit: Decimal = Field(default=Decimal(3000), ge=0)
    refund_working_days: tuple[int, int] = (1, 3)
    confirmation_minutes: float = Field(default=15, gt=0, le=10_080)
    goods_first: bool = False
    return_address: str = ""
    return_postage: Literal["shop", "customer", "shop_if_faulty"] | None = None
    return_days: int = Field(default=7, ge=1, le=365)
    return_fee: Decimal = Field(default=Decimal(0), ge=0, decimal_places=2)
    refund_shipping: bool = True
    delivery_days: int | None = Field(default=None, ge=0, le=365)
    pay_up_to: Decimal | None = Field(default=None, ge=0)

    def excludes(self, category: str) -> bool:
        """Whether goods of this category have no no-reason return."""
        return any(same_category(category, excluded) for excluded in self.no_return_categories)

    @property
    def own_categories(self) -> tuple[str, ...]:
        """Those that the shop named itself. The defaults are too common as words to be looked for among its tags."""
        return () if self.no_return_categories == _NO_RETURN else self.no_return_categories


class RequestKind(Record):
    """Something that the shop's staff do on request. `fields` are names, or names with the words to ask for each."""

    name: str = Field(min_length=1, max_length=64)
    description: str = Field(min_length=1, max_length=300)
    fields: tuple[str, ...] | dict[str, str] = ()


class BusinessHours(Record):
    """`days` run from 1 for Monday to 7 for Sunday. Closing at or before the opening time means the next day."""

    opens: time = time(9)
    closes: time = time(21)
    days: tuple[Annotated[int, Field(ge=1, le=7)], ...] = (1, 2, 3, 4, 5, 6, 7)

    @model_validator(mode="after")
    def _some_day(self) -> Self:
        if not self.days:
            raise ValueError("name at least one day")
        return self

    @property
    def are_set(self) -> bool:
        """Whether the shop has given any hours. If not, the defaults must not be told to a customer as a fact."""
        return bool(self.model_fields_set)

    def next_opening(self, local: datetime) -> datetime | None:
        """When staff are next in, or None if they are in at this local time."""
        day = local.date() - timedelta(days=1)
        while True:
            if day.isoweekday() in self.days:
                opens = datetime.combine(day, self.opens, local.tzinfo)
                closes = datetime.combine(day + timedelta(days=self.closes <= self.opens), self.closes, local.tzinfo)
                if local < closes:
                    return opens if local < opens else None
            day += timedelta(days=1)


class ShopSettings(Record):
    """`language` is used when a message shows none, such as a bare order number.

    `instructions` guide the model, and can loosen no rule.
    """

    name: str = "比特严选 (Bit Select)"
    tone: str = "friendly and brief"
    language: Language = "zh"
    currency: str = Field(default="CNY", pattern="^[A-Z]{3}$")
    time_zone: ZoneInfo = Field(default_factory=lambda: ZoneInfo("Asia/Shanghai"))
    hours: BusinessHours = BusinessHours()
    policy: Policy = Policy()
    instructions: str = ""
    requests: tuple[RequestKind, ...] = ()

    @field_validator("requests")
    @classmethod
    def _named_once(cls, kinds: tuple[RequestKind, ...]) -> tuple[RequestKind, ...]:
        names = [kind.name for kind in kinds]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two kinds of request are named {twice}")
        return kinds
