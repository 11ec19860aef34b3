"""What passes between a tool and the graph: who is asking, and what was found or proposed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, model_validator

from kefu_tools.contract.errors import SettingsError
from kefu_tools.language import Language

Clock = Callable[[], datetime]
Outcome = Literal["ok", "invalid", "not_found", "refused", "unavailable"]


class Record(BaseModel):
    """An immutable value that rejects fields it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid")


@dataclass(frozen=True)
class Caller:
    """Who a tool acts for. It comes from the program that called kefu, never from the model."""

    customer: str
    thread: str
    language: Language
    now: datetime


_caller: ContextVar[Caller] = ContextVar("kefu_caller")


@contextmanager
def acting_for(caller: Caller) -> Iterator[None]:
    token = _caller.set(caller)
    try:
        yield
    finally:
        _caller.reset(token)


def current_caller() -> Caller:
    try:
        return _caller.get()
    except LookupError:
        raise SettingsError("A shop tool was called outside a turn, so it has no customer.") from None


class Source(Record):
    """Where facts came from and when. `facts` are those that the reply took from it."""

    kind: str
    ref: str
    at: datetime
    title: str = ""
    url: str | None = None
    facts: tuple[str, ...] = ()


class Proposal(Record):
    """A write that policy allows and the customer has yet to confirm.

    `key` names the business action, so the same action proposed twice is committed once.
    `subject` is what gets locked meanwhile.
    `least` is a smaller amount that is right too if it is the one confirmed: the goods without their shipping.
    `amount` goes back to the customer, unless `is_charge`. Then they pay it, and a negative one goes back.
    """

    key: str
    subject: str
    summary: str
    order_id: str | None = None
    amount: Decimal | None = None
    least: Decimal | None = None
    is_charge: bool = False
    currency: str | None = None
    tool: str = ""
    args: dict[str, Any] = {}


class Line(Record):
    """One sentence of a result, true and clear whichever of the others a reply leaves out.

    gist: what a small model reads in its place, in the fewest English words. It holds what such a model cannot work
        out, such as the weekday or the days since.
    always: a reply that draws on the result must have this line, such as which order it is about, or a caveat.
    heading: it only opens the others. A reply that would have no more than this has them all.
    topic: what it is about, such as "price". The router picks lines by it.
    """

    text: str
    gist: str = ""
    always: bool = False
    heading: bool = False
    topic: str = ""


class Result(Record):
    """One observation.

    data: JSON for the model. A dict in it that has a `variant` key holds figures that are true only together.
    text: the same facts, rendered by code in the customer's language, and fit to send as they are.
    lines: `text` sentence by sentence, for a composed reply to pick from. With none, `text` is one line.
    card: JSON for a page to draw, with a `type`.
    subject: set when the facts should be remembered after the turn leaves the prompt, such as `order 88231`.
    ends: the status that this result ends the turn with.
    choices: answers to the result's question, which a page offers as buttons.
    reworded: middleware has changed `data`, so `text` may hold what no model is meant to see.
    """

    outcome: Outcome = "ok"
    data: dict[str, Any] = {}
    text: str = ""
    lines: tuple[Line, ...] = ()
    card: dict[str, Any] | None = None
    subject: str | None = None
    sources: tuple[Source, ...] = ()
    proposal: Proposal | None = None
    ends: Literal["needs_input", "handed_off"] | None = None
    choices: tuple[str, ...] = ()
    reworded: bool = False

    @model_validator(mode="before")
    @classmethod
    def _read_stored(cls, fields: Any) -> Any:
        """Results stored in formats 1 and 2 have a `done` field, which only repeats what `data` says."""
        if isinstance(fields, dict) and "done" in fields:
            return {name: value for name, value in fields.items() if name != "done"}
        return fields

    @property
    def all_lines(self) -> tuple[Line, ...]:
        return self.lines or ((Line(text=self.text),) if self.text else ())
