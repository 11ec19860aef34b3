"""What the graph records of a turn: how it ended, what it waits for, what was done, and what it used."""

from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from langchain_core.messages import AIMessage

from kefu_tools.contract.results import Record, Result

Status = Literal["answered", "needs_input", "needs_confirmation", "handed_off", "stopped"]
Reason = Literal["model_error", "format", "ungrounded", "loop", "steps", "tool_calls", "tokens", "time", "interrupted"]


class PendingAction(Record):
    tool: str
    summary: str
    order_id: str | None = None
    amount: Decimal | None = None
    currency: str | None = None


class Pending(Record):
    """Writes that wait for one answer from the customer."""

    id: str
    actions: tuple[PendingAction, ...]
    expires_at: datetime


class Answer(Record):
    """The customer's yes or no to the confirmation with this id."""

    id: str
    confirm: bool


class Receipt(Record):
    """What came of one confirmed write. A decision by staff has no `tool`."""

    tool: str = ""
    args: dict[str, Any] = {}
    result: Result


class Review(Record):
    """A reviewing model's verdict on one draft."""

    passed: bool
    reason: str = ""


class Usage(Record):
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    parse_failures: int = 0
    blocked_replies: int = 0

    @classmethod
    def of(cls, output: AIMessage) -> "Usage":
        """The tokens of one model call."""
        if not (used := output.usage_metadata):
            return cls()
        cached = used.get("input_token_details", {}).get("cache_read") or 0
        return cls(input_tokens=used["input_tokens"], output_tokens=used["output_tokens"], cached_tokens=cached)

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in self})
