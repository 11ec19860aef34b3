"""What a channel does, and what kefu does for it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import Field

from kefu_tools.contract.errors import KefuError
from kefu_tools.contract.results import Record


class BadSignatureError(KefuError):
    """A callback did not come from the service. It is answered with 401."""


@dataclass(frozen=True)
class Callback:
    """A request from the service to `/v1/channels/NAME`. The names of `headers` are in lower case."""

    method: str
    headers: Mapping[str, str]
    query: Mapping[str, str]
    body: bytes


class Incoming(Record):
    """A customer's message. With no text, button or photo, it is of a kind that kefu cannot read, such as a voice.

    Attributes:
        id: Unique in the channel. A message that comes again under the same id is dropped.
        conversation: Whatever `Channel.send` needs to reach this person.
        button: The `value` of the button that they pressed. `text` is then its label.
        photos: Whatever `Channel.read_photo` needs to fetch each.
        customer: Their id in the shop, only if the shop has signed it. Never a name or an address that they typed.
        with_staff: Staff in the service have the conversation, so the agent must not answer.
        at: When it was sent, as a Unix time.
    """

    id: str = Field(min_length=1, max_length=300)
    conversation: str = Field(min_length=1, max_length=150, pattern=r"^[^\p{C}]+$")
    text: str = ""
    button: str | None = None
    photos: tuple[str, ...] = ()
    customer: str | None = None
    with_staff: bool = False
    at: float = Field(default_factory=time.time)


class Button(Record):
    label: str
    value: str


class Outgoing(Record):
    """A message for the customer, in Markdown.

    Attributes:
        id: The same on every attempt, for a service that can drop a repeat.
        text: To send with the `buttons`.
        words: To send where there are no buttons. It spells out the choices.
    """

    id: str
    conversation: str
    text: str
    words: str
    buttons: tuple[Button, ...] = ()


class Inbox(Protocol):
    """Where a channel puts what it hears. Each call is stored before it returns, and is seen by every worker."""

    def add(self, messages: Sequence[Incoming], *, state: Mapping[str, Any] | None = None) -> None:
        """Queue messages to be answered. `state`, such as a cursor, is stored in the same transaction."""

    def state(self) -> dict[str, Any]:
        """The last that was given to `add`."""

    def pull_later(self, hint: Mapping[str, Any]) -> None:
        """Have a worker call `Channel.pull` with this hint, until that succeeds."""

    def set_with_staff(self, conversation: str, with_staff: bool, *, at: float) -> None:
        """Say who had the conversation in the service at this Unix time. Older news is ignored."""

    def mark_sent(self, message_id: str) -> None:
        """The service has the `Outgoing` with this id, so it is not sent again, whatever came of `send`."""


class Channel(ABC):
    """A service through which customers write. Only `receive` and `send` are required.

    Methods are called from several threads and processes, and should return within 30 seconds. If `send`, `hand_off`,
    `hand_back` or `pull` raises, it is called again later, unless it raised `NeverSend`.

    Attributes:
        name: The end of its route, in lower-case letters, digits and hyphens.
        has_staff: Staff answer in the service itself, through `hand_off`. Otherwise they use kefu's inbox.
        pull_seconds: How often to call `pull` with no hint, in case a callback was lost.
    """

    name: str
    has_staff = False
    pull_seconds: float | None = None

    @abstractmethod
    def receive(self, callback: Callback, inbox: Inbox) -> str:
        """Verify a callback, put its news in the inbox, and return the body of the answer. Call no service here.

        Raises:
            BadSignatureError: It is not from the service.
            MessageError: It is, but cannot be read.
        """

    @abstractmethod
    def send(self, message: Outgoing) -> None:
        """Deliver a message. One conversation's come in order."""

    def pull(self, hint: Mapping[str, Any], inbox: Inbox) -> None:
        """Fetch new messages into the inbox. Only one worker pulls at a time."""
        raise NotImplementedError

    def read_photo(self, photo: str, most_bytes: int) -> bytes:
        """Fetch one of `Incoming.photos`. Raise if it is larger than `most_bytes`."""
        raise NotImplementedError

    def hand_off(self, conversation: str, summary: str) -> None:
        """Give the conversation to the service's staff. The summary is plain text, and not for the customer."""
        raise NotImplementedError

    def hand_back(self, conversation: str) -> None:
        """Take it back from them, because its ticket was handed back in kefu's inbox."""
        raise NotImplementedError

    def check(self) -> str:
        """A line for `kefu doctor`. Raise `UnavailableError` to say what is wrong."""
        return "is set"
