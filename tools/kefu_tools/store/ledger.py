"""How refunds and exchanges move on. Whoever moves one, the same checks, events and tickets follow."""

from collections import Counter
from collections.abc import Callable
from datetime import date

from kefu_tools.contract.errors import ConflictError
from kefu_tools.contract.results import Caller, Clock
from kefu_tools.shop.account import Account, has_shipped
from kefu_tools.shop.records import (
    Entry,
    Exchange,
    ExchangeStatus,
    Order,
    Refund,
    RefundKind,
    RefundStatus,
    customer_key,
    guest_of,
)
from kefu_tools.shop.verdicts import Allowed
from kefu_tools.store.audit import Audit
from kefu_tools.store.books import Books, book_of
from kefu_tools.store.database import Database
from kefu_tools.store.ids import new_id
from kefu_tools.store.steps import (
    NEXT_FOR_A_REFUND,
    NEXT_FOR_AN_EXCHANGE,
    check_refund,
    check_release,
    check_step,
    has_goods_back,
)
from kefu_tools.store.threads import Threads
from kefu_tools.store.tickets import Tickets, order_lock

_ANNOUNCED = ("awaiting_return", "submitted", "withdrawn", "rejected", "replaced", "voided")
_OUTCOMES = {"completed": "done", "paid": "done", "submitted": "approved", "awaiting_return": "approved"}


class Ledger(Books):
    """`actor` is as in the audit trail. `account` reads an order, and `reconcile` holds what must not go out."""

    def __init__(
        self,
        database: Database,
        audit: Audit,
        clock: Clock,
        tickets: Tickets,
        threads: Threads,
        account: Callable[[str], Account],
        reconcile: Callable[[str], object],
    ) -> None:
        super().__init__(database, clock, tickets.events)
        self._audit = audit
        self._tickets = tickets
        self._threads = threads
        self._account = account
        self._reconcile = reconcile

    def add_refund(
        self,
        order: Order,
        kind: RefundKind,
        reason: str,
        allowed: Allowed,
        *,
        thread: str = "",
        return_by: date | None = None,
        refund_to: str = "",
    ) -> Refund:
        now = self._clock()
        status: RefundStatus = "awaiting_return" if allowed.awaits_goods else "submitted"
        refund = Refund(
            id=new_id("RF"),
            order_id=order.id,
            customer_id=self._name_in(order, thread),
            kind=kind,
            reason=reason,
            item_ids=tuple(allowed.units),
            quantities=allowed.units,
            amount=allowed.amount,
            fee=allowed.fee,
            currency=order.currency,
            status="awaiting_approval" if allowed.needs_staff else status,
            created_at=now,
            updated_at=now,
            approved_at=now if kind in ("granted", "exchange") else None,
            return_by=None if allowed.needs_staff else return_by,
            refund_to=refund_to,
            thread=thread,
            shop_figures=Account(order).snapshot,
        )
        with self._database.write(order_lock(order.id)):
            self.restore(refund)
            self._follow(refund)
            self._announce(refund)
            self._close_reviews(refund)
            self._check_out(refund, "kefu")
            return self.refund(refund.id)

    def set_status(
        self,
        refund_id: str,
        status: RefundStatus,
        *,
        actor: str,
        thread: str | None = None,
        return_by: date | None = None,
    ) -> Refund:
        """Move a refund forward. Setting the status that it already has changes nothing."""
        with self._database.write(order_lock(self.refund(refund_id).order_id)):
            old, now = self.refund(refund_id), self._clock()
            if status == old.status:
                return old
            self._check_step(old, status)
            change: dict[str, object] = {"status": status, "updated_at": now, "return_by": return_by or old.return_by}
            if status in ("awaiting_return", "submitted"):
                account = self._account(old.order_id)
                check = check_release if old.status == "held" else check_refund
                check(account, old)
                change["shop_figures"] = account.shop_figures.model_copy(update={"sale": old.sale})
            if status in ("submitted", "approved"):
                change["approved_at"] = old.approved_at or now
            refund = old.model_copy(update=change)
            self._move(old, refund, actor, thread)
            if old.status == "awaiting_approval" and status in ("rejected", "replaced"):
                if refund.cancels_goods and self._account(old.order_id).cancelled:
                    self._reinstate(refund)
                return refund  # The shop has never heard of it.
            if (old.status, status) != ("held", "submitted"):
                self._follow(refund)
            if (actor, status) != ("shop", "rejected"):
                self._announce(refund)
            if status == "submitted":
                self._check_out(refund, actor)
            return self.refund(refund_id)

    def add_exchange(self, exchange: Exchange) -> Exchange:
        with self._database.write(order_lock(exchange.order_id)):
            self.restore(exchange)
            self._announce(exchange)
            self._reconcile(exchange.order_id)
            return self.exchange(exchange.id)

    def set_exchange_status(self, exchange_id: str, status: ExchangeStatus, *, actor: str) -> Exchange:
        """Move an exchange forward. Completing one for cheaper goods submits a refund of the difference."""
        with self._database.write(order_lock(self.exchange(exchange_id).order_id)):
            old = self.exchange(exchange_id)
            if status == old.status:
                return old
            check_step(old, status, NEXT_FOR_AN_EXCHANGE)
            if status in ("submitted", "completed") and not self._account(old.order_id).allows(old):
                raise ConflictError(f"The goods of exchange {old.id} have been refunded or cancelled since. Reject it.")
            exchange = old.model_copy(update={"status": status, "updated_at": self._clock()})
            thread = self.thread_of(old)
            self._move(old, exchange, actor, thread)
            self._announce(exchange)
            if status == "completed" and old.difference < 0:
                order = self._account(old.order_id).order
                self.add_refund(order, "exchange", old.id, Allowed((), -old.difference, False), thread=thread)
            elif status == "submitted":
                self._reconcile(old.order_id)
            return self.exchange(exchange_id)

    def hold(self, entry: Entry) -> None:
        """Keep a submitted entry from going out until staff decide."""
        self._move(entry, entry.model_copy(update={"status": "held", "updated_at": self._clock()}), "kefu", None)

    def thread_of(self, entry: Entry) -> str:
        return entry.thread if isinstance(entry, Refund) else self._tickets.get(entry.ticket_id).thread

    def caller_of(self, entry: Entry) -> Caller:
        """Whoever has the entry's thread, who may be a guest. With no such thread any more, its name is empty."""
        thread = self.thread_of(entry)
        owner = self._threads.owner(thread)
        names = [entry.customer_id, guest_of(entry.order_id)]
        if isinstance(entry, Exchange):
            names.append(self._tickets.get(entry.ticket_id).customer_id)
        if owner and customer_key(owner) in map(customer_key, names):
            return Caller(owner, thread, "en", self._clock())
        return Caller(entry.customer_id, "", "en", self._clock())

    def _check_step(self, refund: Refund, status: RefundStatus) -> None:
        check_step(refund, status, NEXT_FOR_A_REFUND)

    def _check_out(self, refund: Refund, actor: str) -> None:
        """The last step for a refund that is new, or newly submitted."""
        self._reconcile(refund.order_id)

    def _name_in(self, order: Order, thread: str) -> str:
        """Whichever of the customer's two ids has this thread."""
        owner = self._threads.owner(thread) if order.customer_alias else None
        is_alias = owner is not None and customer_key(owner) == customer_key(order.customer_alias)
        return order.customer_alias if is_alias else order.customer_id

    def _move(self, old: Entry, new: Entry, actor: str, thread: str | None) -> None:
        """What any change of status brings with it."""
        self.restore(new)
        book = book_of(new)
        self._audit.record(actor, f"{book}.{new.status}", thread=thread, customer=new.customer_id, **{book: new.id})
        if new.status != "submitted":
            self.recall(new)
        if new.status in ("rejected", "failed", "withdrawn", "replaced", "voided"):
            self.drop_receipts_of(new)
        self._close_tickets(old, new, actor)
        if new.status in ("rejected", "voided") and has_goods_back(old):
            self._review(new, "goods_kept")

    def _review(self, entry: Entry, cause: str) -> None:
        """Ask a person to look into an entry that has left the customer with neither goods nor money."""
        is_refund = isinstance(entry, Refund)
        self._tickets.open(
            self.caller_of(entry),
            entry.reason,
            refund_id=entry.id if is_refund else None,
            exchange_id=None if is_refund else entry.id,
            kind="review",
            order_id=entry.order_id,
            cause=cause,
            units=entry.quantities,
        )

    def _announce(self, entry: Entry) -> None:
        if entry.status in _ANNOUNCED:
            # The shop acts once for each event id, so the event that tells it to act has the entry's own.
            event_id = entry.id if entry.status == "submitted" else None
            self.announce(f"{book_of(entry)}.{entry.status}", entry.model_dump(mode="json"), event_id)

    def _follow(self, refund: Refund) -> None:
        """What a refund's new status means for its order, and for staff."""
        if refund.status == "submitted" and refund.cancels_goods:
            self._cancel(refund)
        elif refund.status in ("rejected", "replaced", "voided") and refund.cancels_goods:
            self._reinstate(refund)
        elif refund.status == "awaiting_return":
            self._tickets.open(
                self.caller_of(refund), refund.reason, refund.id, kind="return", order_id=refund.order_id
            )
        elif refund.status == "failed" or (refund.status == "rejected" and refund.kind == "exchange"):
            self._review(refund, "refund_failed")

    def _cancel(self, refund: Refund) -> None:
        account = self._account(refund.order_id)
        if account.cancelled:
            return
        waiting = any(other.status == "awaiting_approval" for other in account.refunds)
        if account.are_the_last({}) and not (waiting or has_shipped(account.order)):
            self._cancel_order(account.order, refund)
        else:
            self._announce_items("order.items_cancelled", refund)

    def _cancel_order(self, order: Order, refund: Refund) -> None:
        self.change(order, "status", "cancelled")

    def _reinstate(self, refund: Refund) -> None:
        """A cancellation that is not paid does not cancel."""
        account = self._account(refund.order_id)
        if not account.balance:
            return
        if account.order.status == "cancelled":
            if refund.status != "replaced":
                self._review(refund, "refund_failed")  # The shop has cancelled the goods, and kept the money.
        elif account.cancelled:
            self.change(account.order, "status", "reinstated")
        else:
            self._announce_items("order.items_reinstated", refund)

    def _announce_items(self, event: str, refund: Refund) -> None:
        self.announce(event, refund.model_dump(mode="json", include={"order_id", "customer_id", "quantities"}))

    def _close_tickets(self, old: Entry, new: Entry, actor: str) -> None:
        """Those that waited on the entry, and the order's conflict once nothing is held for it any more."""
        staff = actor.removeprefix("staff:") if actor.startswith("staff:") else None
        waits_on = new.is_open if isinstance(new, Exchange) else new.status == "held"
        for ticket in self._tickets.of_order(new.order_id):
            if ticket.status == "closed":
                continue
            if ticket.conflicts:
                entries: list[Entry] = [*self.refunds(new.order_id), *self.exchanges(new.order_id)]
                has_both = new.status == "paid" and any(c.cause == "shipped_after_cancelling" for c in ticket.conflicts)
                is_over = old.status == "held" and not has_both and all(one.status != "held" for one in entries)
            else:
                is_over = new.id in (ticket.refund_id, ticket.exchange_id) and not waits_on
            if is_over:
                self._tickets.close(ticket.id, _OUTCOMES.get(new.status, new.status), staff=staff)

    def _close_reviews(self, refund: Refund) -> None:
        """Money that a person was to look into is on its way after all."""
        for ticket in self._tickets.of_order(refund.order_id):
            if ticket.status == "closed" or len(ticket.conflicts) > 1:
                continue
            if ticket.cause in ("refund_failed", "paid_after_cancelling", "goods_kept"):
                account = self._account(refund.order_id)
                units = account.units_of(self.refund(ticket.refund_id)) if ticket.refund_id else ticket.units
                if not account.balance or (units and Counter(units) <= Counter(refund.quantities)):
                    self._tickets.close(ticket.id, "done")
