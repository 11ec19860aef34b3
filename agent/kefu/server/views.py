"""The JSON that a customer gets. Fields are listed, not filtered, so a new one on `Reply` stays private."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field

from kefu.reply import Reply, Status, Turn
from kefu.server.markup import Markup, markup_of
from kefu_graphs.dialogue.confirmations import confirmation_question
from kefu_graphs.outcomes import Pending, Reason, Usage
from kefu_tools.contract.results import Record, Source
from kefu_tools.language import Language, Phrasebook
from kefu_tools.store.turn_log import Rating

wording = Phrasebook(Path(__file__).with_name("wording"))
_PHOTO_PHRASE = re.compile(r"(?:^|\n)\[.*\]\Z")


class CustomerReply(Record):
    """A reply as its customer may see it, without the agent's steps, thoughts or raw tool results.

    `text` is empty while a member of staff has the thread. `reason` says why the status is `stopped`.
    A card's `type` is `order`, `tracking`, `refund`, `exchange`, `request`, `product` or `hand_off`. Skip any other.
    `choices` and `needs_sign_in` are left out unless they apply. Amounts are decimal strings, and times are ISO 8601.
    """

    text: str
    status: Status
    language: Language
    reason: Reason | None
    pending: Pending | None
    sources: list[Source]
    cards: list[dict[str, Any]]
    usage: Usage
    choices: list[str] = Field(default=[], exclude_if=lambda choices: not choices)
    needs_sign_in: bool = Field(default=False, exclude_if=lambda needs: not needs)

    @classmethod
    def of(cls, reply: Reply) -> Self:
        return cls(**{name: getattr(reply, name) for name in cls.model_fields})


class Message(Record):
    """A message and its reply share an `id`. Only a customer's has `photos`, and only the assistant's the rest.

    `markup` is the text's Markdown as a tree. A node is a string, or has a `tag` such as `ul` and `children`, with an
    `href` for a link and a `value` for a numbered item. Only `http` and `https` addresses become links.

    `asks` is the id of the confirmation that it asks for. `preface` is its markup without that question, for a client
    that draws the confirmation as a card.

    Cards of refunds, exchanges and requests show their current status. An order's or a parcel's card has a null
    `status_text` once a later card has news of it.
    """

    id: str
    role: Literal["customer", "assistant", "staff"]
    at: datetime
    text: str
    photos: list[str] = []
    status: Status | None = None
    markup: list[Markup] = []
    choices: list[str] = []
    sources: list[Source] = []
    cards: list[dict[str, Any]] = []
    needs_sign_in: bool = False
    asks: str | None = None
    preface: list[Markup] = []


class Conversation(Record):
    """`pending` is the confirmation that is still open. With `answering`, a reply is on its way.

    `hand_off` is `open` while the customer waits for a person, and `taken` while one has the conversation.
    """

    messages: list[Message]
    pending: Pending | None
    hand_off: Literal["open", "taken"] | None
    rating: Rating | None = Field(default=None, exclude_if=lambda rating: rating is None)
    answering: bool = Field(default=False, exclude_if=lambda answering: not answering)


def photo_phrase(language: Language) -> str:
    """What is added to a message with photos. It is all that the model learns of them."""
    return f"\n[{' '.join(wording(language, 'pages.chat.photo_came').split())}]"


def messages_of(turns: list[Turn], photos: Mapping[str, list[str]] = {}) -> Iterator[Message]:
    """`photos` are those of each message, by its id."""
    for turn in turns:
        if turn.text and not turn.is_repeated:
            yield Message(
                id=turn.id,
                role="customer" if turn.actor.startswith("customer:") else "staff",
                at=turn.at,
                text=_PHOTO_PHRASE.sub("", turn.text) if turn.id in photos else turn.text,
                photos=photos.get(turn.id, []),
            )
        if (reply := turn.reply) and reply.text:
            shown = {
                name: getattr(reply, name)
                for name in ("text", "status", "choices", "sources", "cards", "needs_sign_in")
            }
            if reply.pending:
                shown |= {"asks": reply.pending.id, "preface": markup_of(_without_question(reply, reply.pending))}
            yield Message(id=turn.id, role="assistant", at=turn.at, markup=markup_of(reply.text), **shown)


def _without_question(reply: Reply, pending: Pending) -> str:
    text = reply.text
    for after_staff in (False, True):
        text = text.replace(confirmation_question(pending, reply.language, after_staff=after_staff), "")
    return text.strip()
