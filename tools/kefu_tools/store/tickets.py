"""Tickets: all the work that waits for staff."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal

from pydantic import AwareDatetime
from sqlalchemy import Select, bindparam, func, insert, select, update

from kefu_tools.contract.errors import ConflictError, NotFoundError
from kefu_tools.contract.results import Caller, Clock, Record
from kefu_tools.shop.reconciliation import Conflict
from kefu_tools.shop.records import lookup_key
from kefu_tools.store.audit import Audit
from kefu_tools.store.database import Database
from kefu_tools.store.events import Events
from kefu_tools.store.ids import new_id
from kefu_tools.store.schema import refunds, tickets
from kefu_tools.store.threads import touch

Kind = Literal["hand_off", "approval", "return", "exchange", "request", "review"]


class Ticket(Record):
    """Work for staff. `staff` is its one holder, or who closed it.

    kind: `approval` is a refund to decide on, `return` waits for goods, `request` is one of the shop's own, and
        `review` is money that a person must look into.
    reason: in the customer's or the model's words.
    cause: a code for why a person is needed or, for a request, its name.
    outcome: how it was closed, such as `approved`, `granted`, `done` or `refused`.
    replied: staff have written to the customer, whose next messages are therefore for them.
    unread: how many of the customer's messages staff have yet to see.
    units: the goods that a claim or a review is about, by line.
    conflicts: where the shop's record of the order and the ledger disagree.
    """

    id: str
    kind: Kind
    status: Literal["open", "taken", "closed"]
    thread: str
    customer_id: str
    reason: str
    refund_id: str | None = None
    staff: str | None = None
    created_at: AwareDatetime
    updated_at: AwareDatetime
    order_id: str | None = None
    exchange_id: str | None = None
    cause: str | None = None
    details: dict[str, str] | None = None
    outcome: str | None = None
    replied: bool = False
    unread: int = 0
    units: dict[str, int] | None = None
    conflicts: tuple[Conflict, ...] = ()


ALL = select(*(tickets.c[name] for name in Ticket.model_fields)).order_by(tickets.c.created_at, tickets.c.id)
IS_WAITING = tickets.c.status.in_(("open", "taken"))
_OF_THREAD = ALL.where(tickets.c.thread == bindparam("thread"), tickets.c.status != "closed")
# Not `reason` or `details`, which are the customer's words.
_IN_EVENTS = {
    "id",
    "kind",
    "thread",
    "customer_id",
    "order_id",
    "refund_id",
    "exchange_id",
    "cause",
    "outcome",
    "staff",
}


def order_lock(order_id: str) -> str:
    """Taken before a thread's `tickets_lock`, wherever both are needed."""
    return f"order:{lookup_key(order_id)}"


def _is_same_claim(waiting: Ticket, new: Ticket) -> bool:
    if waiting.units and new.units:
        return not waiting.units.keys().isdisjoint(new.units)
    return waiting.cause == new.cause and (waiting.thread == new.thread or new.units is not None)


def tickets_lock(thread: str) -> str:
    return f"tickets:{thread}"


class Tickets:
    def __init__(self, database: Database, audit: Audit, clock: Clock, events: Events) -> None:
        self.events = events
        self._database = database
        self._audit = audit
        self._clock = clock

    def get(self, ticket_id: str) -> Ticket:
        if found := self._find(ALL.where(tickets.c.id == ticket_id)):
            return found[0]
        raise NotFoundError(f"There is no ticket {ticket_id}.")

    def waiting(self) -> list[Ticket]:
        """All that are not closed, oldest first."""
        return self._find(ALL.where(IS_WAITING))

    def of_thread(self, thread: str) -> list[Ticket]:
        """The thread's that are not closed, oldest first."""
        return self._find(_OF_THREAD, thread=thread)

    def of_order(self, order_id: str) -> list[Ticket]:
        """All about an order, closed ones too, oldest first."""
        return self._find(ALL.where(tickets.c.order_key == lookup_key(order_id)))

    def of_customer(self, customer_id: str) -> list[Ticket]:
        """All of a customer's, closed ones too, oldest first."""
        return self._find(ALL.where(tickets.c.customer_id == customer_id))

    def hand_off_of(self, thread: str) -> Ticket | None:
        """The thread's waiting hand-off. It has one for each claim, and one that is taken comes first."""
        hand_offs = [ticket for ticket in self.of_thread(thread) if ticket.kind == "hand_off"]
        return min(hand_offs, key=lambda ticket: ticket.status != "taken", default=None)

    def is_taken(self, thread: str) -> bool:
        """Whether a person has the thread, so that the agent stays silent."""
        taken = (ticket for ticket in self.of_thread(thread) if ticket.status == "taken")
        return any(ticket.kind == "hand_off" or ticket.replied for ticket in taken)

    def open(
        self,
        caller: Caller,
        reason: str,
        refund_id: str | None = None,
        *,
        kind: Kind | None = None,
        order_id: str | None = None,
        exchange_id: str | None = None,
        cause: str | None = None,
        details: Mapping[str, str] | None = None,
        units: Mapping[str, int] | None = None,
    ) -> tuple[Ticket, bool]:
        """With no `kind`, an approval for a refund, or else a hand-off. Returns the ticket and whether it is new.

        A hand-off with `units`, which may be empty, is a claim on its order. It is one ticket in however many threads
        it is made.
        """
        ticket = Ticket(
            id=new_id("TK"),
            kind=kind or ("approval" if refund_id else "hand_off"),
            status="open",
            thread=caller.thread,
            customer_id=caller.customer,
            reason=reason,
            refund_id=refund_id,
            created_at=caller.now,
            updated_at=caller.now,
            order_id=order_id,
            exchange_id=exchange_id,
            cause=cause,
            details=dict(details) if details else None,
            units=None if units is None else dict(units),
        )
        order_locks = [order_lock(order_id)] if order_id and units is not None else []
        with self._database.write(*order_locks), self._database.write(tickets_lock(caller.thread)) as connection:
            if ticket.kind == "hand_off" and (existing := self._same_matter(ticket)):
                return self._join(existing, ticket), False
            touch(connection, caller.thread)
            last_refund = connection.scalar(select(func.max(refunds.c.seq))) or 0
            row = {"order_key": order_id and lookup_key(order_id), "last_refund": last_refund}
            connection.execute(insert(tickets), ticket.model_dump() | row)
            self._record("kefu", "open", ticket)
            self._publish("ticket.opened", ticket)
            return ticket, True

    def set_conflicts(self, ticket: Ticket, conflicts: Sequence[Conflict]) -> Ticket:
        return self._change(ticket, conflicts=[conflict.model_dump(mode="json") for conflict in conflicts])

    def granted_since_opening(self, ticket: Ticket, order_id: str) -> bool:
        """Whether staff have granted a refund on this order while the ticket has been waiting."""
        opened = select(tickets.c.last_refund).where(tickets.c.id == ticket.id).scalar_subquery()
        grants = select(refunds.c.id).filter_by(order_key=lookup_key(order_id), kind="granted")
        with self._database.read() as connection:
            return connection.scalar(grants.where(refunds.c.seq > opened)) is not None

    def take(self, ticket_id: str, staff: str, *, taking_from: str | None = None, replying: bool = False) -> Ticket:
        """A colleague's ticket is taken only by naming them in `taking_from`."""
        with self.held(ticket_id, staff, taking_from) as old:
            if old.staff != staff:
                self._record(f"staff:{staff}", "taken", old, **({"taken_from": old.staff} if old.staff else {}))
            return self._change(old, status="taken", staff=staff, replied=old.replied or replying)

    def release(self, ticket_id: str, staff: str) -> Ticket:
        """Put it back in the queue."""
        with self.held(ticket_id, staff) as old:
            if old.staff:
                self._record(f"staff:{staff}", "released", old)
            return self._change(old, status="open", staff=None, replied=False)

    def close(self, ticket_id: str, outcome: str | None = None, *, staff: str | None = None) -> Ticket:
        """With no `staff`, events have settled it, whoever holds it: say the customer withdrew the refund."""
        with self.held(ticket_id, staff) as old:
            self._record(f"staff:{staff}" if staff else "kefu", "closed", old)
            closed = self._change(old, status="closed", staff=staff or old.staff, outcome=outcome, unread=0)
            self._publish("ticket.closed", closed)
            return closed

    def mark_read(self, ticket_id: str, staff: str, unread: int) -> None:
        """Unless more than `unread` messages have come by now, or they are for a colleague to read."""
        mine = tickets.c.staff.is_(None) | (tickets.c.staff == staff)
        seen = update(tickets).where(tickets.c.id == ticket_id, tickets.c.unread <= unread, mine)
        with self._database.write() as connection:
            connection.execute(seen.values(unread=0))

    @contextmanager
    def held(self, ticket_id: str, staff: str | None, taking_from: str | None = None) -> Iterator[Ticket]:
        """A transaction in which the ticket is not closed, and is no colleague's."""
        with self._database.write(tickets_lock(self.get(ticket_id).thread)):
            ticket = self.get(ticket_id)
            if ticket.status == "closed":
                raise ConflictError(f"Ticket {ticket.id} is already closed.")
            if staff and ticket.staff not in (None, staff, taking_from):
                raise ConflictError(f"{ticket.staff} has ticket {ticket.id}. Take it from them first.")
            yield ticket

    def _same_matter(self, new: Ticket) -> Ticket | None:
        """The waiting hand-off that a new one belongs in: the same claim, or the thread's own call for a person."""
        in_thread = [ticket for ticket in self.of_thread(new.thread) if ticket.kind == "hand_off"]
        if new.order_id is None:
            return next(iter(in_thread), None)
        for ticket in self.of_order(new.order_id):
            if ticket.kind == "hand_off" and ticket.status != "closed" and _is_same_claim(ticket, new):
                return ticket
        return next((ticket for ticket in in_thread if ticket.order_id is None), None)

    def _join(self, ticket: Ticket, new: Ticket) -> Ticket:
        if new.order_id is None:
            return ticket
        change: dict[str, object] = {}
        # Words stay with the thread that they were said in, which is what erasure goes by.
        if new.thread == ticket.thread and new.reason not in ticket.reason:
            change["reason"] = f"{ticket.reason}\n{new.reason}"
        if ticket.order_id is None:
            change |= {"order_id": new.order_id, "order_key": lookup_key(new.order_id), "cause": new.cause}
            change["units"] = new.units
        elif ticket.units and new.units:
            change["units"] = dict(Counter(ticket.units) | Counter(new.units))
        return self._change(ticket, **change)

    def _change(self, ticket: Ticket, **change: object) -> Ticket:
        with self._database.write() as connection:
            touch(connection, ticket.thread)
            connection.execute(update(tickets).where(tickets.c.id == ticket.id), change | {"updated_at": self._clock()})
            return self.get(ticket.id)

    def _publish(self, event: str, ticket: Ticket) -> None:
        self.events.publish(event, ticket.model_dump(mode="json", include=_IN_EVENTS), thread=ticket.thread)

    def _record(self, actor: str, event: str, ticket: Ticket, **detail: object) -> None:
        about = {"ticket": ticket.id, **detail}
        self._audit.record(actor, f"ticket.{event}", thread=ticket.thread, customer=ticket.customer_id, **about)

    def _find(self, query: Select[*tuple[object, ...]], **values: str) -> list[Ticket]:
        with self._database.read() as connection:
            return [Ticket.model_validate(row) for row in connection.execute(query, values).mappings()]
