"""What staff do: decide on refunds, settle requests, take a conversation and hand it back. This is `agent.desk`."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from kefu.conversations import Conversations
from kefu.reply import Turn
from kefu.transcript import turn_of
from kefu_tools.contract.errors import ConflictError, NotFoundError
from kefu_tools.contract.inputs import check_id
from kefu_tools.contract.results import Caller, Result
from kefu_tools.language import say
from kefu_tools.orders.access import own_order
from kefu_tools.returns.staff import decide_refund, grant_refund, receive_return, settle
from kefu_tools.store.ledger import order_lock
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket, tickets_lock


class Desk:
    """Nothing here checks whose thread it is: the caller must know that it acts for staff.

    A decision is stored together with its message to the customer, which ends with the `note` if there is one.
    A call on a colleague's ticket, or on a closed one, raises `ConflictError`.
    """

    def __init__(self, conversations: Conversations, store: Store, after_write: Callable[[], None]) -> None:
        self._conversations = conversations
        self._store = store
        self._tickets = store.tickets
        self._after_write = after_write

    def waiting(self) -> list[Ticket]:
        """The tickets that are not closed, oldest first."""
        return self._tickets.waiting()

    def turns(self, thread: str) -> list[Turn]:
        return [turn_of(turn) for turn in self._conversations.history(thread)]

    def facts(self, thread: str) -> list[str]:
        """The latest that tools found about each order, product or ticket in the thread."""
        return self._conversations.facts(thread)

    def has_conversation(self, ticket: Ticket) -> bool:
        """False once it is erased, even if another customer has since taken the thread's name."""
        return self._store.threads.owner(ticket.thread) == ticket.customer_id

    def decisions(self, ticket: Ticket) -> list[str]:
        """The names of the calls below that can settle this ticket now."""
        if ticket.status == "closed":
            return []
        if ticket.exchange_id and ticket.kind != "review":
            awaited = self._store.ledger.exchange(ticket.exchange_id).status == "awaiting_return"
            return ["receive" if awaited else "complete", "reject"]
        if ticket.kind == "approval" and self._store.ledger.refund(ticket.refund_id or "").kind == "cancellation":
            return ["approve", "reject"]  # A grant would pay for goods that are then sent all the same.
        return {
            "hand_off": ["hand_back", "grant", *(["reject"] if ticket.order_id else [])],
            "approval": ["approve", "reject", "grant"],
            "return": ["receive", "reject", "grant"],
            "request": ["complete", "reject", "grant"],
            "review": ["complete", "grant"],
        }[ticket.kind]

    def take(self, ticket_id: str, *, staff: str, taking_from: str | None = None) -> Ticket:
        """Once a hand-off is taken, the agent stays silent on its thread. Name a colleague to take it from them."""
        return self._tickets.take(ticket_id, check_id("staff name", staff), taking_from=taking_from)

    def release(self, ticket_id: str, *, staff: str) -> Ticket:
        """Put the ticket back in the queue. The agent answers again."""
        return self._tickets.release(ticket_id, check_id("staff name", staff))

    def reply(self, ticket_id: str, text: str, *, staff: str, message_id: str | None = None) -> Ticket:
        """Write to the customer. This takes the ticket, and the agent stays silent until it is closed or released.

        Sent again with the same `message_id`, the message arrives once.
        """
        text, staff = self._conversations.check_text(text), check_id("staff name", staff)
        ticket = self._tickets.get(ticket_id)
        if message_id is not None:
            # Customers and colleagues choose ids on this thread too, and an id used again for other words is no resend.
            sent = [ticket.id, staff, check_id("message_id", message_id), text]
            message_id = f"staff-{hashlib.sha256(json.dumps(sent).encode()).hexdigest()[:32]}"
        with self._store.database.write(tickets_lock(ticket.thread)):
            if not self.has_conversation(ticket):
                raise ConflictError(f"The conversation of ticket {ticket.id} was erased, so nobody would read this.")
            if self._conversations.post(ticket.thread, ticket.customer_id, text, staff=staff, message_id=message_id):
                self._tickets.take(ticket.id, staff, replying=True)
        return self._tickets.get(ticket.id)

    def hand_back(self, ticket_id: str, *, staff: str, note: str = "") -> Ticket:
        """Close a hand-off. The agent answers again."""
        with self._deciding(ticket_id, "hand_back", staff, note) as (ticket, caller, told):
            self._tickets.close(ticket.id, "handed_back", staff=staff)
            told.append(_told(caller, "unanswered" if ticket.order_id and not ticket.replied else "back", ticket))
        return self._tickets.get(ticket_id)

    def approve(self, ticket_id: str, *, staff: str, note: str = "") -> Ticket:
        """Let the refund go ahead."""
        with self._deciding(ticket_id, "approve", staff, note) as (ticket, caller, told):
            self._tickets.close(ticket.id, "approved", staff=staff)
            told.append(decide_refund(self._store, caller, ticket.refund_id or "", approve=True, staff=staff))
        return self._tickets.get(ticket_id)

    def reject(self, ticket_id: str, *, staff: str, note: str = "") -> Ticket:
        """Turn down the refund, the claim, the exchange or the request."""
        with self._deciding(ticket_id, "reject", staff, note) as (ticket, caller, told):
            if ticket.kind == "hand_off":
                self._tickets.close(ticket.id, "refused", staff=staff)
                told.append(_told(caller, "refused", ticket))
            elif ticket.refund_id:
                self._tickets.close(ticket.id, "refused", staff=staff)
                told.append(decide_refund(self._store, caller, ticket.refund_id, approve=False, staff=staff))
            else:
                told.append(settle(self._store, caller, ticket.id, done=False, staff=staff))
        return self._tickets.get(ticket_id)

    def receive(self, ticket_id: str, *, staff: str, note: str = "") -> Ticket:
        """The goods are back. A refund is submitted; an exchange then waits for `complete`."""
        with self._deciding(ticket_id, "receive", staff, note) as (ticket, caller, told):
            if not ticket.exchange_id:
                self._tickets.close(ticket.id, "received", staff=staff)
            told.append(receive_return(self._store, caller, ticket.exchange_id or ticket.refund_id or "", staff=staff))
        return self._tickets.get(ticket_id)

    def complete(self, ticket_id: str, *, staff: str, note: str = "") -> Ticket:
        """The exchange was sent, the request was carried out, or the matter under review is in order."""
        with self._deciding(ticket_id, "complete", staff, note) as (ticket, caller, told):
            if ticket.kind == "review":
                self._tickets.close(ticket.id, "done", staff=staff)
            else:
                told.append(settle(self._store, caller, ticket.id, done=True, staff=staff))
        return self._tickets.get(ticket_id)

    def grant(
        self,
        ticket_id: str,
        *,
        staff: str,
        reason: str,
        amount: Decimal | None = None,
        order_id: str | None = None,
        item_ids: Sequence[str] = (),
        note: str = "",
    ) -> Ticket:
        """Refund outside the policy: `amount`, or all that is left. It replaces a refund that the ticket waits on."""
        reason = self._conversations.check_text(reason)
        with self._deciding(ticket_id, "grant", staff, note, order_id) as (ticket, caller, told):
            if (order := own_order(self._store, caller, order_id or ticket.order_id or "")) is None:
                raise NotFoundError(f"Give the id of an order of customer {ticket.customer_id}.")
            self._tickets.close(ticket.id, "granted", staff=staff)
            lines: dict[str, Any] = {"item_ids": item_ids}
            if ticket.refund_id and ticket.kind != "review":
                replaced = self._store.ledger.refund(ticket.refund_id)
                if replaced.order_id != order.id:
                    raise ConflictError(f"Ticket {ticket.id} is about order {replaced.order_id}.")
                decide_refund(self._store, caller, replaced.id, approve=False, staff=staff)
                if not item_ids:
                    lines = {"item_ids": replaced.item_ids, "quantities": replaced.quantities}
            told.append(grant_refund(self._store, caller, order.id, staff=staff, reason=reason, amount=amount, **lines))
        return self._tickets.get(ticket_id)

    @contextmanager
    def _deciding(
        self, ticket_id: str, decision: str, staff: str, note: str, order_id: str | None = None
    ) -> Iterator[tuple[Ticket, Caller, list[Result]]]:
        """One transaction for a decision and for what is added to the list, which the customer is told."""
        check_id("staff name", staff)
        note = note.strip() and self._conversations.check_text(note)
        ticket = self._tickets.get(ticket_id)
        caller = Caller(
            ticket.customer_id, ticket.thread, self._conversations.language(ticket.thread), self._store.now()
        )
        told: list[Result] = []
        # The order's lock comes before the ticket's, as it does in a customer's turn.
        locks = [order_lock(order) for order in (order_id, ticket.order_id) if order]
        with (
            self._store.wording.in_use(),
            self._store.database.write(*locks),
            self._tickets.held(ticket_id, staff) as ticket,
        ):
            if decision not in (allowed := self.decisions(ticket)):
                raise ConflictError(f"Ticket {ticket.id} takes {' or '.join(allowed)}, and not {decision}.")
            yield ticket, caller, told
            text = "\n".join(filter(None, [*(result.text for result in told), note]))
            if text and self.has_conversation(ticket):
                receipt = told[0] if told else None
                self._conversations.post(ticket.thread, ticket.customer_id, text, staff=staff, receipt=receipt)
        self._after_write()


def _told(caller: Caller, key: str, ticket: Ticket) -> Result:
    return Result(text=say(caller.language, f"desk.{key}", ticket=ticket.id, order=ticket.order_id))
