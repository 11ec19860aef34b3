"""What the graph notes of a turn: why it stopped, what it waits for, and what it used."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Literal

from langchain_core.messages import BaseMessage

from kefu_graphs.state import note
from kefu_tools.contract.results import Record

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


class Usage(Record):
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    parse_failures: int = 0
    blocked_replies: int = 0


def usage_of(turn: Sequence[BaseMessage]) -> Usage:
    total: Counter[str] = Counter()
    for message in turn:
        total.update(note(message).get("usage", {}))
    return Usage(**total)
