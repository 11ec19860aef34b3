"""Tickets: hand-offs, and refunds that wait for staff."""

from typing import Literal

from pydantic import AwareDatetime
from sqlalchemy import Select, bindparam, insert, select, update

from kefu_tools.contract.errors import ConflictError, NotFoundError
from kefu_tools.contract.results import Caller, Clock, Record
from kefu_tools.store.audit import Audit
from kefu_tools.store.database import Database
from kefu_tools.store.ids import new_id
from kefu_tools.store.schema import tickets


class Ticket(Record):
    """Work for staff. `taken` means that a person has the thread, and the agent stays silent."""

    id: str
    kind: Literal["hand_off", "approval"]
    status: Literal["open", "taken", "closed"]
    thread: str
    customer_id: str
    reason: str
    refund_id: str | None = None
    staff: str | None = None
    created_at: AwareDatetime
    updated_at: AwareDatetime


_WAITING = select(tickets).where(tickets.c.status != "closed").order_by(tickets.c.created_at, tickets.c.id)
_HAND_OFF = _WAITING.where(tickets.c.thread == bindparam("thread"), tickets.c.kind == "hand_off")


class Tickets:
    def __init__(self, database: Database, audit: Audit, clock: Clock) -> None:
        self._database = database
        self._audit = audit
        self._clock = clock

    def get(self, ticket_id: str) -> Ticket:
        if found := self._find(select(tickets).where(tickets.c.id == ticket_id)):
            return found[0]
        raise NotFoundError(f"There is no ticket {ticket_id}.")

    def waiting(self) -> list[Ticket]:
        """All that are not closed, oldest first."""
        return self._find(_WAITING)

    def hand_off_of(self, thread: str) -> Ticket | None:
        """The thread's hand-off that is not yet closed. There is at most one."""
        return next(iter(self._find(_HAND_OFF, thread=thread)), None)

    def is_taken(self, thread: str) -> bool:
        """Whether a person has the thread."""
        ticket = self.hand_off_of(thread)
        return ticket is not None and ticket.status == "taken"

    def open(self, caller: Caller, reason: str, refund_id: str | None = None) -> tuple[Ticket, bool]:
        """Open an approval for a refund, or else a hand-off. Returns the ticket and whether it is new."""
        with self._database.write(f"tickets:{caller.thread}") as connection:
            if refund_id is None and (existing := self.hand_off_of(caller.thread)):
                return existing, False
            ticket = Ticket(
                id=new_id("TK"),
                kind="approval" if refund_id else "hand_off",
                status="open",
                thread=caller.thread,
                customer_id=caller.customer,
                reason=reason,
                refund_id=refund_id,
                created_at=caller.now,
                updated_at=caller.now,
            )
            connection.execute(insert(tickets), ticket.model_dump())
            self._audit.record("kefu", "ticket.open", thread=caller.thread, customer=caller.customer, ticket=ticket.id)
            return ticket, True

    def move(self, ticket_id: str, status: Literal["taken", "closed"], staff: str) -> Ticket:
        with self._database.write(f"tickets:{self.get(ticket_id).thread}") as connection:
            old = self.get(ticket_id)
            if old.status == "closed":
                raise ConflictError(f"Ticket {old.id} is already closed.")
            if (old.status, old.staff) == (status, staff):
                return old
            change = {"status": status, "staff": staff, "updated_at": self._clock()}
            connection.execute(update(tickets).where(tickets.c.id == old.id), change)
            event = f"ticket.{status}"
            self._audit.record(f"staff:{staff}", event, thread=old.thread, customer=old.customer_id, ticket=old.id)
            return old.model_copy(update=change)

    def _find(self, query: Select[*tuple[object, ...]], **values: str) -> list[Ticket]:
        with self._database.read() as connection:
            return [Ticket.model_validate(row) for row in connection.execute(query, values).mappings()]
