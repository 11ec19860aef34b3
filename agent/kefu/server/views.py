"""The JSON that a customer gets. Fields are listed, not filtered, so a new one on `Reply` stays private."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal, Self

from kefu.reply import Reply, Status, Turn
from kefu_graphs.outcomes import Pending, Reason, Usage
from kefu_tools.contract.results import Record, Source
from kefu_tools.language import Language


class CustomerReply(Record):
    """`text` is empty while a member of staff has the thread."""

    text: str
    status: Status
    language: Language
    reason: Reason | None
    pending: Pending | None
    sources: list[Source]
    cards: list[dict[str, Any]]
    usage: Usage

    @classmethod
    def of(cls, reply: Reply) -> Self:
        return cls(**{name: getattr(reply, name) for name in cls.model_fields})


class Message(Record):
    """A message and its reply share an `id`. Only the assistant's has a `status`, `sources` and `cards`."""

    id: str
    role: Literal["customer", "assistant", "staff"]
    at: datetime
    text: str
    status: Status | None = None
    sources: list[Source] = []
    cards: list[dict[str, Any]] = []


class Conversation(Record):
    """`pending` is the confirmation that is still open. `hand_off` says whether a person is awaited or has come."""

    messages: list[Message]
    pending: Pending | None
    hand_off: Literal["open", "taken"] | None


def messages_of(turns: list[Turn]) -> Iterator[Message]:
    for turn in turns:
        if turn.text:
            from_customer = turn.actor.startswith("customer:")
            yield Message(id=turn.id, role="customer" if from_customer else "staff", at=turn.at, text=turn.text)
        if (reply := turn.reply) and reply.text:
            shown = {"status": reply.status, "sources": reply.sources, "cards": reply.cards}
            yield Message.model_validate(
                {"id": turn.id, "role": "assistant", "at": turn.at, "text": reply.text} | shown
            )
