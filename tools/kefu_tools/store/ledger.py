"""How refunds and exchanges move on. Whoever moves one, the same checks, events and tickets follow."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date

from kefu_tools.contract.errors import ConflictError
from kefu_tools.contract.results import Caller, Clock
from kefu_tools.language import show_money
from kefu_tools.shop.account import Account
from kefu_tools.shop.policy import has_shipped
from kefu_tools.shop.records import (
    Exchange,
    ExchangeStatus,
    Order,
    Refund,
    RefundKind,
    RefundStatus,
    customer_key,
    guest_of,
    lookup_key,
)
from kefu_tools.shop.verdicts import Allowed
from kefu_tools.store.audit import Audit
from kefu_tools.store.books import Books, book_of
from kefu_tools.store.database import Database
from kefu_tools.store.ids import new_id
from kefu_tools.store.threads import Threads
from kefu_tools.store.tickets import Tickets

_NEXT_FOR_A_REFUND: dict[str, tuple[RefundStatus, ...]] = {
    "awaiting_approval": ("awaiting_return", "submitted", "rejected", "withdrawn"),
    "awaiting_return": ("submitted", "rejected", "withdrawn"),
    "submitted": ("approved", "paid", "rejected", "failed", "withdrawn"),
    "approved": ("paid", "rejected", "failed"),
}
_NEXT_FOR_AN_EXCHANGE: dict[str, tuple[ExchangeStatus, ...]] = {
    "awaiting_return": ("submitted", "rejected", "withdrawn"),
    "submitted": ("completed", "rejected", "withdrawn"),
}


def order_lock(order_id: str) -> str:
    return f"order:{lookup_key(order_id)}"


def _check_step(entry: Refund | Exchange, status: str, steps: Mapping[str, tuple[str, ...]]) -> None:
    if status not in steps.get(entry.status, ()):
        raise ConflictError(f"{book_of(entry).title()} {entry.id} is {entry.status}, and cannot become {status}.")


def _check_refund(account: Account, refund: Refund) -> None:
    if not account.covers(refund):
        left = show_money(account.without(refund).balance, refund.currency)
        raise ConflictError(
            f"The shop's records of order {refund.order_id} have changed since refund {refund.id} was asked for, "
            f"and it could now be paid twice: {left} is left. Reject it, and grant what is still due."
        )
    lines = [account.lines.get(name) for name in refund.item_ids] or [None]
    if refund.kind == "cancellation" and any(has_shipped(account.order, line) for line in lines):
        raise ConflictError(f"Order {refund.order_id} has shipped, so it can no longer be cancelled. Reject this.")


def _check_exchange(account: Account, exchange: Exchange) -> None:
    units = Counter(swap.item_id for swap in exchange.swaps)
    gone = any(count > account.left.get(name, count) for name, count in units.items())
    if gone or account.current.status in ("cancelled", "refunded") or -exchange.difference > account.balance:
        raise ConflictError(f"The goods of exchange {exchange.id} have been refunded or cancelled since. Reject it.")


class Ledger(Books):
    """`actor` is as in the audit trail."""

    def __init__(
        self,
        database: Database,
        audit: Audit,
        clock: Clock,
        tickets: Tickets,
        threads: Threads,
        account: Callable[[str], Account],
    ) -> None:
        super().__init__(database, clock)
        self._audit = audit
        self._tickets = tickets
        self._threads = threads
        self._account = account

    def add_refund(
        self,
        order: Order,
        kind: RefundKind,
        reason: str,
        allowed: Allowed,
        *,
        thread: str = "",
        return_by: date | None = None,
    ) -> Refund:
        now = self._clock()
        status: RefundStatus = "awaiting_return" if allowed.awaits_goods else "submitted"
        refund = Refund(
            id=new_id("RF"),
            order_id=order.id,
            customer_id=order.customer_id,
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
            thread=thread,
            shop_figures=Account(order).shop_figures,
        )
        with self._database.write(order_lock(order.id)):
            self.restore(refund)
            self._follow(refund)
            self._close_reviews(refund)
        return refund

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
            _check_step(old, status, _NEXT_FOR_A_REFUND)
            change: dict[str, object] = {"status": status, "updated_at": now, "return_by": return_by or old.return_by}
            if status in ("awaiting_return", "submitted"):
                _check_refund(account := self._account(old.order_id), old)
                change["shop_figures"] = account.shop_figures
            if status in ("submitted", "approved"):
                change["approved_at"] = old.approved_at or now
            self.restore(refund := old.model_copy(update=change))
            self._record(actor, refund, thread)
            self._close_tickets(refund, actor)
            self._follow(refund)
            return refund

    def add_exchange(self, exchange: Exchange) -> None:
        with self._database.write(order_lock(exchange.order_id)):
            self.restore(exchange)
            self._announce(exchange)

    def set_exchange_status(self, exchange_id: str, status: ExchangeStatus, *, actor: str) -> Exchange:
        """Move an exchange forward. Completing one for cheaper goods submits a refund of the difference."""
        with self._database.write(order_lock(self.exchange(exchange_id).order_id)):
            old = self.exchange(exchange_id)
            if status == old.status:
                return old
            _check_step(old, status, _NEXT_FOR_AN_EXCHANGE)
            exchange = old.model_copy(update={"status": status, "updated_at": self._clock()})
            thread = self._tickets.get(old.ticket_id).thread
            if status in ("submitted", "completed"):
                _check_exchange(account := self._account(old.order_id), old)
                if status == "completed" and old.difference < 0:
                    self.add_refund(
                        account.order, "exchange", old.id, Allowed((), -old.difference, False), thread=thread
                    )
            self.restore(exchange)
            self._record(actor, exchange, thread)
            self._announce(exchange)
            if not exchange.is_open:
                self._close_tickets(exchange, actor)
            return exchange

    def review(self, refund: Refund, cause: str) -> None:
        """Ask a person to look into a refund, once for each cause."""
        tickets = self._tickets.of_order(refund.order_id)
        if not any((ticket.refund_id, ticket.cause) == (refund.id, cause) for ticket in tickets):
            caller = self._caller(refund)
            self._tickets.open(caller, refund.reason, refund.id, kind="review", order_id=refund.order_id, cause=cause)

    def _caller(self, refund: Refund) -> Caller:
        """A ticket belongs to whoever has the thread, who may be a guest."""
        owner, guest = self._threads.owner(refund.thread), guest_of(refund.order_id)
        theirs = owner and customer_key(owner) in (customer_key(refund.customer_id), customer_key(guest))
        return Caller(owner if owner and theirs else refund.customer_id, refund.thread, "en", self._clock())

    def _record(self, actor: str, entry: Refund | Exchange, thread: str | None) -> None:
        book = book_of(entry)
        self._audit.record(
            actor, f"{book}.{entry.status}", thread=thread, customer=entry.customer_id, **{book: entry.id}
        )

    def _announce(self, entry: Refund | Exchange) -> None:
        if entry.status in ("awaiting_return", "submitted", "withdrawn"):
            # The shop acts once for each event id, so the event that tells it to act has the entry's own.
            event_id = entry.id if entry.status == "submitted" else None
            self.announce(f"{book_of(entry)}.{entry.status}", entry.model_dump(mode="json"), event_id)

    def _follow(self, refund: Refund) -> None:
        """What a refund's new status brings with it."""
        if refund.status == "submitted" and (refund.kind == "cancellation" or self._is_for_unshipped_goods(refund)):
            self._cancel(refund)
        elif refund.kind == "cancellation" and refund.status == "rejected":
            self._reinstate(refund)
        elif refund.status == "awaiting_return":
            self._tickets.open(self._caller(refund), refund.reason, refund.id, kind="return", order_id=refund.order_id)
        elif refund.status == "failed" or (refund.status == "rejected" and refund.kind == "exchange"):
            self.review(refund, "refund_failed")
        self._announce(refund)

    def _is_for_unshipped_goods(self, refund: Refund) -> bool:
        """Goods that staff pay back before they ship must not ship."""
        if refund.kind != "granted" or not refund.item_ids:
            return False
        account = self._account(refund.order_id)
        return not any(has_shipped(account.order, account.lines[name]) for name in refund.item_ids)

    def _cancel(self, refund: Refund) -> None:
        account = self._account(refund.order_id)
        if account.cancelled:
            return
        waiting = any(other.status == "awaiting_approval" for other in account.refunds)
        if account.are_the_last({}) and not (waiting or has_shipped(account.order)):
            self.change(account.order, "status", "cancelled")
        else:
            about = refund.model_dump(mode="json", include={"order_id", "customer_id", "quantities"})
            self.announce("order.items_cancelled", about)

    def _reinstate(self, refund: Refund) -> None:
        """A rejected cancellation does not cancel."""
        account = self._account(refund.order_id)
        if account.cancelled and account.balance and account.order.status != "cancelled":
            self.change(account.order, "status", "reinstated")

    def _close_tickets(self, entry: Refund | Exchange, actor: str) -> None:
        staff = actor.removeprefix("staff:") if actor.startswith("staff:") else None
        outcome = {"completed": "done", "submitted": "approved", "awaiting_return": "approved"}.get(entry.status)
        for ticket in self._tickets.of_order(entry.order_id):
            if entry.id in (ticket.refund_id, ticket.exchange_id) and ticket.status != "closed":
                self._tickets.close(ticket.id, outcome or entry.status, staff=staff)

    def _close_reviews(self, refund: Refund) -> None:
        """Money that a person was to look into is on its way after all."""
        for ticket in self._tickets.of_order(refund.order_id):
            if ticket.status != "closed" and ticket.cause in ("refund_failed", "paid_after_cancelling"):
                account = self._account(refund.order_id)
                units = Counter(account.units_of(self.refund(ticket.refund_id))) if ticket.refund_id else None
                if not account.balance or (units and units <= Counter(refund.quantities)):
                    self._tickets.close(ticket.id, "done")
