"""What staff do: decide on refunds, settle requests, take a conversation and hand it back. This is `agent.desk`."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import TypedDict, Unpack

from kefu.conversations import Conversations
from kefu.reply import Turn
from kefu.transcript import turn_of
from kefu_tools.contract.errors import ConflictError
from kefu_tools.contract.inputs import check_id
from kefu_tools.contract.results import Caller, Result
from kefu_tools.desk.deciding import Outcome, check_limit, decide, decisions_for, following, version_of
from kefu_tools.desk.decision import Grant
from kefu_tools.desk.preview import Preview, preview_of
from kefu_tools.language import Language
from kefu_tools.returns.progress import Progress, find_entry, record_progress
from kefu_tools.store.decisions import commit_once, rehearse
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket, order_lock, tickets_lock


class Options(TypedDict, total=False):
    """What every decision takes.

    note: added to the message to the customer.
    version: from the preview. The decision is refused if the ticket or its order has changed since.
    limit: the most that this member of staff may pay on one order, in the shop's currency.
    """

    note: str
    version: str | None
    limit: Decimal | None


class ShopMessenger:
    """Tells customers what staff or the shop have done."""

    def __init__(self, conversations: Conversations, store: Store) -> None:
        self._conversations = conversations
        self._store = store

    def caller(self, customer: str, thread: str) -> Caller:
        language = self._conversations.language(thread) if thread else self._store.settings.language
        return Caller(customer, thread, language, self._store.now())

    def tell(self, caller: Caller, results: Sequence[Result], staff: str = "shop", note: str = "") -> None:
        text = _message(results, note)
        if text and self._store.threads.owner(caller.thread) == caller.customer:
            receipt = results[0] if results else None
            self._conversations.post(caller.thread, caller.customer, text, staff=staff, receipt=receipt)


class Desk:
    """Nothing here checks whose thread it is: the caller must know that it acts for staff.

    A decision is stored together with its message to the customer. A call on a colleague's ticket, or on a closed
    one, raises `ConflictError`.
    """

    def __init__(self, conversations: Conversations, store: Store, after_write: Callable[[], None]) -> None:
        self._conversations = conversations
        self._store = store
        self._tickets = store.tickets
        self._after_write = after_write
        store.messenger = self._messenger = ShopMessenger(conversations, store)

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
        return list(decisions_for(self._store, ticket))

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

    def hand_back(self, ticket_id: str, *, staff: str, **options: Unpack[Options]) -> Ticket:
        """Close a hand-off. The agent answers again."""
        return self.decide(ticket_id, "hand_back", staff=staff, **options)

    def approve(self, ticket_id: str, *, staff: str, **options: Unpack[Options]) -> Ticket:
        """Let the refund go ahead, which a connected shop then pays. On a review, release what is held."""
        return self.decide(ticket_id, "approve", staff=staff, **options)

    def reject(self, ticket_id: str, *, staff: str, **options: Unpack[Options]) -> Ticket:
        """Turn down the refund, the claim, the exchange or the request. On a review, void what is held."""
        return self.decide(ticket_id, "reject", staff=staff, **options)

    def receive(self, ticket_id: str, *, staff: str, **options: Unpack[Options]) -> Ticket:
        """The goods are back. A refund is submitted; an exchange then waits for `complete`."""
        return self.decide(ticket_id, "receive", staff=staff, **options)

    def complete(self, ticket_id: str, *, staff: str, **options: Unpack[Options]) -> Ticket:
        """The exchange was sent or the request carried out. On a review, the shop has settled the matter itself."""
        return self.decide(ticket_id, "complete", staff=staff, **options)

    def grant(
        self,
        ticket_id: str,
        *,
        staff: str,
        reason: str,
        amount: Decimal | None = None,
        order_id: str | None = None,
        item_ids: Sequence[str] = (),
        quantities: Mapping[str, int] | None = None,
        goodwill: bool = False,
        **options: Unpack[Options],
    ) -> Ticket:
        """Refund outside the policy, as `Grant` describes. It replaces a refund that the ticket waits on."""
        grant = Grant(reason, amount, order_id, item_ids, quantities or {}, goodwill)
        return self.decide(ticket_id, "grant", staff=staff, grant=grant, **options)

    def decide(
        self, ticket_id: str, decision: str, *, staff: str, grant: Grant | None = None, **options: Unpack[Options]
    ) -> Ticket:
        """Take one of the ticket's `decisions` by name, and tell the customer."""
        ticket = self._tickets.get(ticket_id)
        note = self._check_words(staff, grant, options)
        caller = self._messenger.caller(ticket.customer_id, ticket.thread)

        def work() -> None:
            outcome = self._decide(caller, ticket, decision, staff, grant, options)
            self._messenger.tell(caller, outcome.told, staff, note)

        with self._store.wording.in_use(), self._store.reading_afresh(*_orders(ticket, grant)):
            commit_once(self._store.database, _locks(ticket, grant), work, caller.now)
        self._after_write()
        return self._tickets.get(ticket_id)

    def preview(
        self,
        ticket_id: str,
        decision: str,
        *,
        staff: str,
        grant: Grant | None = None,
        language: Language | None = None,
        **options: Unpack[Options],
    ) -> Preview:
        """What `decide` would pay and tell the customer, in `language` for staff. It changes nothing."""
        store, ticket = self._store, self._tickets.get(ticket_id)
        note = self._check_words(staff, grant, options)
        caller = self._messenger.caller(ticket.customer_id, ticket.thread)
        order_id = grant.order_id if grant else None
        reader = replace(caller, language=language or store.settings.language)

        def work() -> Preview:
            version = version_of(store, ticket, order_id)
            shown: Options = {**options, "version": options.get("version") or version}
            outcome = self._decide(caller, ticket, decision, staff, grant, shown)
            told = _message(outcome.told, note) if self.has_conversation(ticket) else ""
            return preview_of(store, reader, outcome, told, version)

        with store.wording.in_use(), store.reading_afresh(*_orders(ticket, grant)):
            version_of(store, ticket, order_id)  # A conflict that this read finds must not be undone.
            return rehearse(store.database, _locks(ticket, grant), work)

    def record(
        self, entry_ids: Sequence[str], status: Progress, *, staff: str | None = None, limit: Decimal | None = None
    ) -> None:
        """Record what the shop has done with refunds or exchanges, all or none, and tell their customers.

        `received` says that the goods are back. Where the shop pays refunds, `approved` releases one for payment,
        within `limit`. Recording the same again changes nothing.
        """
        store = self._store
        entries = [find_entry(store, entry_id) for entry_id in entry_ids]
        actor = f"staff:{check_id('staff name', staff)}" if staff else "shop"
        callers = [
            self._messenger.caller(owner.customer, owner.thread) for owner in map(store.ledger.caller_of, entries)
        ]

        def work() -> None:
            for entry, caller in zip(entries, callers, strict=True):
                if find_entry(store, entry.id).status == "awaiting_approval":
                    raise ConflictError(f"Refund {entry.id} is waiting for staff. Approve or reject its ticket.")
                with following(store, caller, entry.order_id) as outcome:
                    outcome.told += record_progress(store, caller, entry.id, status, actor=actor)
                if limit is not None and status == "approved":
                    check_limit(store, outcome.paid, limit)
                self._messenger.tell(caller, outcome.told, staff or "shop")

        with store.wording.in_use(), store.reading_afresh(*(entry.order_id for entry in entries)):
            commit_once(store.database, [order_lock(entry.order_id) for entry in entries], work, store.now())
        self._after_write()

    def _decide(
        self, caller: Caller, ticket: Ticket, decision: str, staff: str, grant: Grant | None, options: Options
    ) -> Outcome:
        version, limit = options.get("version"), options.get("limit")
        return decide(self._store, caller, ticket.id, decision, staff=staff, grant=grant, version=version, limit=limit)

    def _check_words(self, staff: str, grant: Grant | None, options: Options) -> str:
        """Returns the note."""
        if unknown := options.keys() - Options.__annotations__:
            raise TypeError(f"A decision has no option {unknown.pop()}.")  # A misspelt limit must not pay.
        check_id("staff name", staff)
        if grant:
            self._conversations.check_text(grant.reason)
        note = options.get("note", "").strip()
        return note and self._conversations.check_text(note)


def _orders(ticket: Ticket, grant: Grant | None) -> list[str]:
    return [order_id for order_id in (ticket.order_id, grant.order_id if grant else None) if order_id]


def _locks(ticket: Ticket, grant: Grant | None) -> list[str]:
    return [order_lock(order_id) for order_id in _orders(ticket, grant)]


def _message(told: Sequence[Result], note: str) -> str:
    return "\n".join(filter(None, [*(result.text for result in told), note]))
