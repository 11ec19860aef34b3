"""Acting on what `shop/reconciliation.py` finds: hold what is affected, and give staff one ticket for the order."""

from collections.abc import Sequence

from kefu_tools.contract.results import Caller, Clock
from kefu_tools.language import Language, say
from kefu_tools.shop.account import Account
from kefu_tools.shop.reconciliation import Conflict, find_conflicts
from kefu_tools.shop.records import Entry, Refund
from kefu_tools.store.connected_ledger import ConnectedLedger
from kefu_tools.store.database import Database
from kefu_tools.store.restores import restored_at
from kefu_tools.store.threads import Threads
from kefu_tools.store.tickets import Ticket, Tickets, order_lock


def describe(conflict: Conflict, language: Language) -> str:
    """What differs, in a sentence for staff."""
    return say(language, f"desk.conflicts.{conflict.cause}", entries=", ".join(conflict.entries), **conflict.facts)


class Reconciler:
    def __init__(
        self,
        database: Database,
        ledger: ConnectedLedger,
        tickets: Tickets,
        threads: Threads,
        clock: Clock,
        language: Language,
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._tickets = tickets
        self._threads = threads
        self._clock = clock
        self._language = language

    def ticket_of(self, order_id: str) -> Ticket | None:
        """The order's ticket for conflicts, while it is not closed."""
        tickets = self._tickets.of_order(order_id)
        return next((ticket for ticket in tickets if ticket.conflicts and ticket.status != "closed"), None)

    def has_news(self, account: Account) -> bool:
        """Whether `act` would change anything. It takes no lock, so that reading an order stays cheap."""
        return bool(self._news(account, self._conflicts(account)))

    def act(self, account: Account, *also: Conflict) -> Ticket | None:
        """Hold and report the order's conflicts. The account must have been read under the order's lock.

        Returns the ticket, if there was something new to put in it.
        """
        news = [*also, *self._news(account, self._conflicts(account))]
        if not news:
            return None
        affected = [entry for entry in account.entries if any(entry.id in conflict.entries for conflict in news)]
        with self._database.write(order_lock(account.order.id)):
            for entry in affected:
                if self._is_unsent(entry) or any(entry.id in conflict.entries for conflict in also):
                    self._ledger.hold(entry)
            ticket = self.ticket_of(account.order.id) or self._open(account, news[0], affected)
            merged = {conflict.key: conflict for conflict in ticket.conflicts}
            for conflict in news:
                earlier = merged.get(conflict.key, conflict)
                entries = tuple(dict.fromkeys(earlier.entries + conflict.entries))
                merged[conflict.key] = conflict.model_copy(update={"entries": entries})
            return self._tickets.set_conflicts(ticket, list(merged.values()))

    def _is_unsent(self, entry: Entry) -> bool:
        if entry.status != "submitted" or self._ledger.writes.is_being_paid(entry.id):
            return False
        return not self._ledger.delivery(entry).arrived

    def _conflicts(self, account: Account) -> list[Conflict]:
        unsent = {entry.id for entry in account.entries if self._is_unsent(entry)}
        restored = restored_at(self._database) if unsent else None
        return find_conflicts(account, unsent, restored)

    def _news(self, account: Account, conflicts: Sequence[Conflict]) -> list[Conflict]:
        """Those that staff have not settled, and that their ticket does not already show with all its entries."""
        news = list(conflicts)
        for ticket in self._tickets.of_order(account.order.id) if conflicts else ():
            for known in ticket.conflicts:
                news = [
                    conflict
                    for conflict in news
                    if conflict.key != known.key
                    or (ticket.status != "closed" and not set(conflict.entries) <= set(known.entries))
                ]
        return news

    def _open(self, account: Account, conflict: Conflict, affected: Sequence[Entry]) -> Ticket:
        refund_id = next((entry.id for entry in affected if isinstance(entry, Refund)), None)
        ticket, _ = self._tickets.open(
            self._whom_to_tell(account, affected),
            describe(conflict, self._language),
            refund_id,
            kind="review",
            order_id=account.order.id,
            cause=conflict.cause,
        )
        return ticket

    def _whom_to_tell(self, account: Account, affected: Sequence[Entry]) -> Caller:
        if entries := affected or account.entries:
            return self._ledger.caller_of(entries[-1])
        customer = account.order.customer_id
        latest = self._threads.latest(customer) if account.cancelled else []
        return Caller(customer, latest[0].id if latest else "", self._language, self._clock())
