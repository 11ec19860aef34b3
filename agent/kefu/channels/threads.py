"""Which thread a channel's conversation is, and who has it."""

import secrets
import time
from dataclasses import asdict, dataclass

from sqlalchemy import insert, select, update

from kefu_tools.language import Language
from kefu_tools.shop.visitors import visitor_id
from kefu_tools.store.schema.channels import channel_threads
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket, tickets_lock

# While a hand-off waits in the outbox, the service still says that the agent has the conversation.
_UNTIL_HANDED_OFF = 1e12


@dataclass(frozen=True)
class ChannelThread:
    """One thread of a conversation. A new one begins when a proof lapses, or when someone else signs in.

    Attributes:
        heard_at: When the latest message that was handled had been sent.
        with_staff: Staff in the service have the conversation, as of `with_staff_as_of`.
        claimed_order: The order that a visitor has named and has yet to prove.
        proved_as: The guest or customer whom the message `proved_by` showed them to be.
        proved_until: When a guest's proof lapses.
    """

    thread: str
    channel: str
    conversation: str
    language: Language
    heard_at: float = 0
    with_staff: bool = False
    with_staff_as_of: float = 0
    is_asked_for_proof: bool = False
    claimed_order: str | None = None
    proved_as: str | None = None
    proved_by: str | None = None
    proved_until: float | None = None

    @property
    def visitor(self) -> str:
        return visitor_id(f"{self.channel}:{self.conversation}")


_ALL = select(*(channel_threads.c[name] for name in ChannelThread.__annotations__))


def thread_prefix(channel: str) -> str:
    return f"channel:{channel}:"


class ChannelThreads:
    """One channel's threads."""

    def __init__(self, store: Store, channel: str) -> None:
        self._store = store
        self._database = store.database
        self._channel = channel

    def get(self, thread: str) -> ChannelThread | None:
        with self._database.read() as connection:
            row = connection.execute(_ALL.filter_by(channel=self._channel, thread=thread)).first()
        return ChannelThread(*row) if row else None

    def of_conversation(self, conversation: str) -> list[ChannelThread]:
        """Newest first."""
        query = _ALL.filter_by(channel=self._channel, conversation=conversation).order_by(channel_threads.c.seq.desc())
        with self._database.read() as connection:
            return [ChannelThread(*row) for row in connection.execute(query)]

    def begin(self, conversation: str, language: Language) -> ChannelThread:
        """A visitor's thread. Its id is random, so that no client of the HTTP routes can take it first."""
        new = ChannelThread(thread_prefix(self._channel) + secrets.token_hex(12), self._channel, conversation, language)
        with self._database.write() as connection:
            self._store.threads.claim(new.thread, new.visitor)
            connection.execute(insert(channel_threads), asdict(new))
        return new

    def change(self, thread: ChannelThread, **values: object) -> ChannelThread:
        self._database.execute(update(channel_threads).filter_by(thread=thread.thread).values(values))
        return self.get(thread.thread) or thread

    def owner(self, thread: ChannelThread) -> str:
        return self._store.threads.owner(thread.thread) or thread.visitor

    def is_with_staff(self, conversation: str) -> bool:
        return any(thread.with_staff for thread in self.of_conversation(conversation))

    def begin_hand_off(self, thread: ChannelThread) -> None:
        """Silence the agent at once, though the service has yet to hear."""
        self.change(thread, with_staff=True, with_staff_as_of=_UNTIL_HANDED_OFF)

    def finish_hand_off(self, thread: ChannelThread, *, handed_at: float) -> None:
        """The service has it. A plain call for a person now needs nobody in kefu's inbox."""
        with self._database.write(tickets_lock(thread.thread)):
            self.change(thread, with_staff=True, with_staff_as_of=handed_at)
            for ticket in self._calls_for_a_person(thread):
                if ticket.status == "open":
                    self._store.tickets.take(ticket.id, self._channel)

    def abandon_hand_off(self, thread: ChannelThread) -> None:
        """The service will not take it, so the ticket waits in kefu's inbox."""
        self.change(thread, with_staff=False, with_staff_as_of=time.time())

    def set_with_staff(self, conversation: str, with_staff: bool, at: float) -> None:
        for known in self.of_conversation(conversation):
            self._set_with_staff(known, with_staff, at)

    def _set_with_staff(self, thread: ChannelThread, with_staff: bool, at: float) -> None:
        is_news = update(channel_threads).filter_by(thread=thread.thread).where(channel_threads.c.with_staff_as_of < at)
        with self._database.write(tickets_lock(thread.thread)):
            if self._database.execute(is_news.values(with_staff=with_staff, with_staff_as_of=at)) and not with_staff:
                for ticket in self._calls_for_a_person(thread):
                    if ticket.staff == self._channel:
                        self._store.tickets.close(ticket.id, "handed_back", staff=self._channel)

    def _calls_for_a_person(self, thread: ChannelThread) -> list[Ticket]:
        """Not claims on an order, which can be decided only in kefu's inbox."""
        tickets = self._store.tickets.of_thread(thread.thread)
        return [ticket for ticket in tickets if ticket.kind == "hand_off" and not ticket.order_id]
