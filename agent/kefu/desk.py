"""What staff do: decide on refunds, take over a conversation, and hand it back. This is `agent.desk`."""

from collections.abc import Callable
from typing import Literal

from langchain_core.messages import AIMessage

from kefu.conversations import Conversations
from kefu.reply import Turn
from kefu.transcript import turn_of
from kefu_graphs.outcomes import Receipt
from kefu_graphs.persistence.gate import Gate, check_id
from kefu_graphs.persistence.memory import latest_by_subject
from kefu_graphs.state import Note, noted, results_of
from kefu_tools.contract.errors import ConflictError
from kefu_tools.contract.results import Caller, Result
from kefu_tools.orders.views import refund_view
from kefu_tools.store.ledger import order_lock
from kefu_tools.store.tickets import Ticket


class Desk:
    """Nothing here checks whose thread it is: the caller must know that it acts for staff."""

    def __init__(self, conversations: Conversations, gate: Gate, after_write: Callable[[], None]) -> None:
        self._conversations = conversations
        self._gate = gate
        self._store = gate.store
        self._after_write = after_write

    def waiting(self) -> list[Ticket]:
        """Hand-offs and approvals that are not closed, oldest first."""
        return self._store.tickets.waiting()

    def turns(self, thread: str) -> list[Turn]:
        return [turn_of(turn) for turn in self._conversations.history(thread)]

    def facts(self, thread: str) -> list[str]:
        """The latest that tools found about each order, product or ticket in the thread."""
        state = self._conversations.state(thread)
        facts = latest_by_subject(state.get("facts", {}), results_of(state.get("messages", ())))
        return [fact["text"] for fact in facts.values() if fact.get("text")]

    def approve(self, ticket_id: str, *, staff: str) -> Ticket:
        """Submit the refund, and tell the customer."""
        return self._decide(ticket_id, "submitted", staff, "")

    def reject(self, ticket_id: str, *, staff: str, note: str = "") -> Ticket:
        """Turn the refund down, and tell the customer, with the note if there is one."""
        return self._decide(ticket_id, "rejected", staff, note.strip() and self._gate.check_text(note))

    def take(self, ticket_id: str, *, staff: str) -> Ticket:
        """Once a hand-off is taken, the agent stays silent on its thread until `hand_back`."""
        return self._store.tickets.move(ticket_id, "taken", check_id("staff name", staff))

    def reply(self, ticket_id: str, text: str, *, staff: str) -> Ticket:
        """Write to the customer. This takes the ticket."""
        text = self._gate.check_text(text)
        ticket = self.take(ticket_id, staff=staff)
        self._post(ticket, text, staff)
        return ticket

    def hand_back(self, ticket_id: str, *, staff: str) -> Ticket:
        if self._store.tickets.get(ticket_id).refund_id:
            raise ConflictError(f"Ticket {ticket_id} is for a refund. Approve or reject it.")
        return self._store.tickets.move(ticket_id, "closed", check_id("staff name", staff))

    def _decide(self, ticket_id: str, status: Literal["submitted", "rejected"], staff: str, remark: str) -> Ticket:
        store, ticket = self._store, self._store.tickets.get(ticket_id)
        if ticket.refund_id is None:
            raise ConflictError(f"Ticket {ticket.id} is a hand-off, and has no refund to decide on.")
        with store.database.write(order_lock(store.ledger.refund(ticket.refund_id).order_id)):
            ticket = store.tickets.move(ticket.id, "closed", check_id("staff name", staff))
            refund = store.ledger.refund(ticket.refund_id or "")
            # The shop's own system may have moved the refund on already, and then approving only closes the ticket.
            if status == "rejected" or refund.status == "awaiting_approval" or not refund.stands:
                refund = store.ledger.set_status(refund.id, status, actor=f"staff:{staff}", thread=ticket.thread)
        self._after_write()
        language = self._conversations.language(ticket.thread)
        view = refund_view(refund, Caller(ticket.customer_id, ticket.thread, language, store.now()), store.settings)
        self._post(ticket, f"{view.text}\n{remark}".strip(), staff, view)
        return ticket

    def _post(self, ticket: Ticket, text: str, staff: str, receipt: Result | None = None) -> None:
        if self._store.threads.owner(ticket.thread) != ticket.customer_id:
            return  # The conversation was erased.
        receipts = (Receipt(result=receipt),) if receipt else ()
        posted = Note(at=self._store.now(), actor=f"staff:{staff}", status="answered", receipts=receipts)
        message = noted(AIMessage(text), posted)
        self._conversations.run({"messages": [message]}, ticket.thread, ticket.customer_id)
