"""What a turn gives back."""

from datetime import datetime
from typing import Any

from pydantic import Field

from kefu_graphs.model_calls.record import ModelCall
from kefu_graphs.outcomes import Pending, Reason, Review, Status, Usage
from kefu_tools.contract.results import Outcome, Record, Source
from kefu_tools.language import Language

__all__ = ["ModelCall", "Reply", "Status", "Step", "Turn"]


class Step(Record):
    """One tool call with its observation. With no `tool`, it is a model output that was sent back, and why.

    `plan` is on the first step of each plan that the model wrote.
    """

    thought: str = ""
    plan: list[str] = []
    tool: str | None = None
    args: dict[str, Any] = {}
    observation: str = ""
    outcome: Outcome = "ok"
    actor: str = "model"
    at: datetime


class Reply(Record):
    """`detail` explains a `reason` to whoever runs the shop. It, `thought` and `steps` are not for customers.

    `text` is empty only while a member of staff has the thread. `choices` are answers to its question, each fit
    to be sent as the next message. `model` is the name that the model gave, and is empty if none was called.
    `needs_sign_in` says that a visitor's question waits for `Agent.sign_in`.

    `model_calls` has each exact request and raw output. They are never stored, so only a recent reply of this
    process has them, and they are left out of its JSON and of comparisons between replies.
    """

    text: str
    status: Status
    language: Language
    reason: Reason | None = None
    detail: str = ""
    pending: Pending | None = None
    needs_sign_in: bool = False
    thought: str = ""
    steps: list[Step] = []
    sources: list[Source] = []
    cards: list[dict[str, Any]] = []
    choices: list[str] = []
    reviews: list[Review] = []
    usage: Usage = Usage()
    strategy: str = ""
    model: str = ""
    model_calls: list[ModelCall] = Field(default=[], exclude=True, repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reply) and self.model_dump() == other.model_dump()

    def _repr_html_(self) -> str:
        from kefu.traces import reply_html

        return reply_html(self)


class Turn(Record):
    """A message and what came of it. `actor` is `customer:ID`, or `staff:NAME` for a message that needs no reply.

    With `is_repeated`, it is a visitor's question that kefu put again once they had signed in.
    """

    id: str
    actor: str
    at: datetime
    text: str
    reply: Reply | None = None
    is_repeated: bool = False
