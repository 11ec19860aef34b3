"""Who owns each thread, and the turns that have left its checkpointed window."""

from datetime import datetime

from sqlalchemy import bindparam, delete, select, update

from kefu_tools.contract.errors import ThreadAccessError
from kefu_tools.contract.results import Clock
from kefu_tools.store.audit import Audit
from kefu_tools.store.database import Database
from kefu_tools.store.schema import confirmations, threads, tickets, turns

_OWNER = select(threads.c.customer_id).where(threads.c.id == bindparam("thread"))
_TURNS = select(turns.c.messages).where(turns.c.thread == bindparam("thread")).order_by(turns.c.seq)
_TURN = _TURNS.where(turns.c.id == bindparam("id"))


class Threads:
    def __init__(self, database: Database, audit: Audit, clock: Clock) -> None:
        self._database = database
        self._audit = audit
        self._clock = clock

    def owner(self, thread: str) -> str | None:
        with self._database.read() as connection:
            owner: str | None = connection.scalar(_OWNER, {"thread": thread})
        return owner

    def check(self, thread: str, customer: str) -> bool:
        """Whether the thread exists. Raises if it is another customer's."""
        owner = self.owner(thread)
        if owner not in (None, customer):
            raise ThreadAccessError(f"Thread {thread} belongs to another customer.")
        return owner is not None

    def claim(self, thread: str, customer: str) -> None:
        """Give a new thread to the customer. The caller holds the thread's lock."""
        if not self.check(thread, customer):
            with self._database.write() as connection:
                row = {"id": thread, "customer_id": customer, "created_at": self._clock()}
                connection.execute(threads.insert(), row)

    def find(self, *, customer: str | None = None, begun_before: datetime | None = None) -> list[str]:
        query = select(threads.c.id)
        if customer is not None:
            query = query.where(threads.c.customer_id == customer)
        if begun_before is not None:
            query = query.where(threads.c.created_at < begun_before)
        with self._database.read() as connection:
            return list(connection.scalars(query))

    def archive(self, thread: str, packed: dict[str, bytes]) -> None:
        """Keep turns, each under the id of its first message. A turn that is already kept stays as it is."""
        rows = [{"thread": thread, "id": turn_id, "messages": messages} for turn_id, messages in packed.items()]
        with self._database.write() as connection:
            connection.execute(self._database.insert(turns).on_conflict_do_nothing(), rows)

    def archived(self, thread: str, turn_id: str | None = None) -> list[bytes]:
        """All kept turns, oldest first, or the one with this id."""
        with self._database.read() as connection:
            return list(connection.scalars(_TURN if turn_id else _TURNS, {"thread": thread, "id": turn_id}))

    def erase(self, thread: str) -> None:
        """Drop the conversation. A refund that waits for staff keeps its ticket, since the ledger keeps the refund."""
        with self._database.write() as connection:
            self._audit.record("shop", "thread.erased", thread=thread, customer=self.owner(thread))
            connection.execute(delete(turns).where(turns.c.thread == thread))
            connection.execute(delete(confirmations).where(confirmations.c.thread == thread))
            connection.execute(delete(tickets).where(tickets.c.thread == thread, tickets.c.kind == "hand_off"))
            connection.execute(update(tickets).where(tickets.c.thread == thread).values(reason=""))
            connection.execute(delete(threads).where(threads.c.id == thread))
