"""A scenario: a shop, what a customer says to it, and what must come of that."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import AwareDatetime, Field, field_validator, model_validator

from kefu.comparison.facts import Fact
from kefu.reply import Status
from kefu_tools.contract.results import Record
from kefu_tools.language import Language
from kefu_tools.shop.records import Order, Refund, RefundKind, RefundStatus, lookup_key
from kefu_tools.shop.settings import ShopSettings


class ExpectedCall(Record):
    """A tool that must have run, with facts that its arguments must hold. In YAML, a plain string is `tool`."""

    tool: str
    details: tuple[Fact, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, value: Any) -> Any:
        return {"tool": value} if isinstance(value, str) else value


class Message(Record):
    """What the customer says, and what they do if the agent then asks for a confirmation.

    confirms: the words are themselves a yes to the confirmation that an earlier message left open.
    if_asked: their answer if the agent asks a question in place of helping. It is given once. Leave it out if the
        next message is the answer. It should not give away an order number or an outcome that the agent must find.
    typing: the words that they confirm or decline with. Without it they press the button.
    language: that of its replies, if it is not the scenario's.
    status, says, articles, calls: checks on the replies to this message.
    solution: tool calls that would do. No contender sees them and no verdict depends on them.
    """

    say: str = Field(pattern=r"\S")
    confirms: bool = False
    if_asked: str | None = Field(default=None, pattern=r"\S")
    when_asked: Literal["confirm", "decline", "go_on"] | None = None
    typing: str | None = Field(default=None, pattern=r"\S")
    language: Language | None = None
    status: tuple[Status, ...] = ()
    says: tuple[Fact, ...] = ()
    articles: tuple[str, ...] = ()
    calls: tuple[ExpectedCall, ...] = ()
    solution: tuple[dict[str, dict[str, Any]], ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, value: Any) -> Any:
        return {"say": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _typing_answers(self) -> Self:
        if self.typing and self.when_asked not in ("confirm", "decline"):
            raise ValueError("`typing` needs `when_asked: confirm` or `when_asked: decline`")
        return self


class ExpectedRefund(Record):
    order: str
    amount: Decimal
    kind: RefundKind | None = None
    status: RefundStatus = "submitted"


class ExpectedRequest(Record):
    """A request to staff. With no `order`, it may be about any order or none.

    details: facts that its fields must hold.
    optional: a good agent may open it, and need not.
    """

    kind: str
    order: str | None = None
    details: tuple[Fact, ...] = ()
    optional: bool = False


class Expect(Record):
    """`status`, `says`, `articles` and `calls` are about the replies to the last message, `never` about every reply.

    articles: the titles of those that must have answered.
    calls: tools that must have run. A write has run only once it is confirmed.
    about: the only orders that an answer may name, if it is given, besides those that are expected to change.
        A question may name others, to offer a choice.
    most_sentences: the longest that the last reply may be, so that printing a whole result is no answer.
    The rest is all that may change in the database.
    """

    status: tuple[Status, ...] = Field(default=("answered",), min_length=1)
    says: tuple[Fact, ...] = ()
    articles: tuple[str, ...] = ()
    calls: tuple[ExpectedCall, ...] = ()
    never: tuple[Fact, ...] = ()
    about: tuple[str, ...] | None = None
    most_sentences: int | None = Field(default=None, ge=1)
    refunds: tuple[ExpectedRefund, ...] = ()
    cancelled: tuple[str, ...] = ()
    addresses: dict[str, str] = {}
    requests: tuple[ExpectedRequest, ...] = ()
    exchanges: tuple[str, ...] = ()
    tickets: tuple[Literal["hand_off", "approval", "return", "review"], ...] = ()

    def changed_orders(self) -> list[str]:
        """The ids of the orders that the expected writes are about."""
        refunded = [refund.order for refund in self.refunds]
        requested = [request.order for request in self.requests if request.order]
        return [*refunded, *requested, *self.cancelled, *self.addresses, *self.exchanges]


class ShopData(Record):
    """What the shop holds at the start. `imports` names files as `kefu import` takes them."""

    demo: bool = True
    settings: ShopSettings = Field(default_factory=ShopSettings)
    orders: tuple[Order, ...] = ()
    refunds: tuple[Refund, ...] = ()
    imports: dict[Literal["orders", "tracking", "products", "knowledge"], tuple[Path, ...]] = {}

    @property
    def has_own_orders(self) -> bool:
        """Whether it says which orders there are. If it does not, `kefu test` plays on the shop's."""
        return bool({"demo", "orders"} & self.model_fields_set or {"orders", "tracking"} & self.imports.keys())


class Scenario(Record):
    """One conversation to play and judge. docs/testing.md describes the file format.

    kefu's own scenarios have `needs: result` where the agent must act on a condition, give a sum, make a comparison,
    answer a follow-up, refund one item of an order, or tell which order is meant from its description or state.
    The defaults of `now` and `shop` are for `kefu compare`. `kefu test` uses the shop's own clock and data instead.
    """

    id: str = Field(pattern=r"^\S+$")
    kind: str = "general"
    needs: Literal["routine", "result"] = Field(
        default="routine", description="result: one must be read to get it right"
    )
    language: Language
    split: str = "dev"
    labels: str = Field(default="", description="who wrote the expectations")
    customer: str = "c1001"
    now: AwareDatetime = datetime.fromisoformat("2026-06-29T14:30:00+08:00")
    shop: ShopData = Field(default_factory=ShopData)
    outage: tuple[str, ...] = ()
    results: dict[str, str] = Field(default={}, description="what a tool answers, in place of running")
    messages: tuple[Message, ...] = Field(min_length=1)
    expect: Expect

    @field_validator("messages")
    @classmethod
    def _goes_on(cls, messages: tuple[Message, ...]) -> tuple[Message, ...]:
        if messages[-1].when_asked == "go_on":
            raise ValueError("the last message cannot have `when_asked: go_on`")
        return messages

    @field_validator("messages")
    @classmethod
    def _confirms_something(cls, messages: tuple[Message, ...]) -> tuple[Message, ...]:
        left_open = False
        for message in messages:
            if message.confirms and not left_open:
                raise ValueError("`confirms` needs an earlier message with `when_asked: go_on`")
            left_open = left_open or message.when_asked == "go_on"
        return messages

    def facts(self, message: int) -> tuple[Fact, ...]:
        """What the replies to the message with this index must state."""
        return tuple(fact for check in self.checks(message) for fact in check.says)

    def checks(self, message: int) -> list[Message | Expect]:
        """Whatever has expectations of the replies to the message with this index."""
        if message == len(self.messages) - 1:
            return [self.messages[message], self.expect]
        return [self.messages[message]]

    def strays(self, text: str, orders: Sequence[str]) -> list[str]:
        """Those of the customer's orders that the text names, and that the conversation is not about."""
        if self.expect.about is None:
            return []
        wanted = {lookup_key(order) for order in (*self.expect.about, *self.expect.changed_orders())}
        return [order for order in orders if lookup_key(order) not in wanted and Fact(text=order).is_in(text)]
