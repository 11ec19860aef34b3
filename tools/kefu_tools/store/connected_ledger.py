"""The ledger's further steps where the shop itself cancels, changes addresses, pays or takes notes."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Text, cast

from kefu_tools.contract.errors import ConflictError
from kefu_tools.contract.results import Caller, Clock
from kefu_tools.shop.account import Account
from kefu_tools.shop.policy import is_paid_without_staff
from kefu_tools.shop.records import Entry, Order, Refund, RefundStatus
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.store import schema
from kefu_tools.store.audit import Audit
from kefu_tools.store.database import Database
from kefu_tools.store.ids import new_id
from kefu_tools.store.ledger import Ledger
from kefu_tools.store.shop_writes import (
    CHANGE_EVENT,
    NOTE_EVENT,
    NOTED_EVENTS,
    PAYMENT,
    PLATFORM,
    ChangeKind,
    ShopWrite,
    ShopWrites,
    WriteStatus,
)
from kefu_tools.store.threads import Threads
from kefu_tools.store.tickets import Tickets, order_lock


class ConnectedLedger(Ledger):
    """For whatever `writes` says that the shop cannot do, it is the plain ledger."""

    def __init__(
        self,
        database: Database,
        audit: Audit,
        clock: Clock,
        tickets: Tickets,
        threads: Threads,
        account: Callable[[str], Account],
        reconcile: Callable[[str], object],
        writes: ShopWrites,
        settings: ShopSettings,
    ) -> None:
        super().__init__(database, audit, clock, tickets, threads, account, reconcile)
        self.writes = writes
        self._settings = settings

    def release(self, refund_id: str, *, actor: str) -> Refund:
        """Have the connected shop pay a submitted refund. Releasing it again changes nothing."""
        with self._database.write(order_lock(self.refund(refund_id).order_id)):
            old, now = self.refund(refund_id), self._clock()
            if old.status != "submitted":
                raise ConflictError(f"Refund {old.id} is {old.status}, so it cannot be released.")
            if self.writes.get(old.id):
                return old
            refund = old.model_copy(update={"approved_at": old.approved_at or now, "updated_at": now})
            self.restore(refund)
            self.writes.add(ShopWrite(id=refund.id, order_id=refund.order_id, kind="payment"))
            self._audit.record(actor, "refund.released", thread=None, customer=refund.customer_id, refund=refund.id)
            route = self.delivery(refund).route
            self._announce(refund)
            if route:
                self.set_route(refund, route)
            self._close_tickets(old, refund, actor)
            return refund

    def ask_for_release(self, refund: Refund) -> None:
        """Open a submitted refund's ticket for payment, unless it has one, or is released."""
        with self._database.write(order_lock(refund.order_id)):
            waiting = [ticket for ticket in self._tickets.of_order(refund.order_id) if ticket.status != "closed"]
            if self.writes.get(refund.id) or any(
                one.refund_id == refund.id and one.cause == PAYMENT for one in waiting
            ):
                return
            self._tickets.open(
                self.caller_of(refund), refund.reason, refund.id, order_id=refund.order_id, cause=PAYMENT
            )
            self.recall(refund)

    def request_change(self, order: Order, kind: ChangeKind, value: str, caller: Caller) -> ShopWrite | None:
        """Cancel an order, or change its address. Where the shop itself must do that, return what it is to be asked.

        `value` is the address, or the id of the cancellation's refund if it has one.
        """
        if kind not in self.writes.kinds:
            self._record_change(order, kind, value)
            return None
        with self._database.write(order_lock(order.id)):
            if earlier := self.writes.waiting(order.id, kind):
                self.writes.settle(earlier.id, "superseded")
                self._drop_receipts_naming(earlier)
            who = {"customer_id": caller.customer, "thread": caller.thread}
            write = ShopWrite(id=new_id("SW"), order_id=order.id, kind=kind, value=value, **who)
            self.writes.add(write)
            self.events.send_to(PLATFORM, CHANGE_EVENT, {"id": write.id, "order_id": order.id}, thread=None)
            return write

    def settle_change(self, order: Order, write: ShopWrite, *, is_done: bool) -> bool:
        """Record the shop's answer. A refused cancellation takes its refund with it. False if that is done already."""
        with self._database.write(order_lock(order.id)):
            status: WriteStatus = "done" if is_done else "refused"
            if not self.writes.settle(write.id, status):
                return False
            self._audit.record(
                "shop", f"{write.kind}.{status}", thread=None, customer=order.customer_id, order_id=order.id
            )
            if is_done:
                self._record_change(order, write.kind, write.value)
                return True
            self._drop_receipts_naming(write)
            if write.kind == "cancel" and write.value:
                old = self.refund(write.value)
                withdrawn = old.model_copy(update={"status": "withdrawn", "updated_at": self._clock()})
                self._move(old, withdrawn, "shop", None)
                self._announce(withdrawn)
            return True

    def announce(self, event: str, payload: dict[str, Any], event_id: str | None = None) -> None:
        """Some events also leave a note on the order in a connected shop."""
        super().announce(event, payload, event_id)
        if self.writes.takes_notes and event in NOTED_EVENTS and payload.get("order_id"):
            about = {name: payload[name] for name in ("id", "order_id", "kind", "quantities") if name in payload}
            self.events.send_to(PLATFORM, NOTE_EVENT, about | {"event": event}, thread=None)

    def _cancel_order(self, order: Order, refund: Refund) -> None:
        self.request_change(order, "cancel", refund.id, self.caller_of(refund))

    def _record_change(self, order: Order, kind: str, value: str) -> None:
        if kind == "cancel":
            self.change(order, "status", "cancelled")
        else:
            self.change(order, "address", value)

    def _check_out(self, refund: Refund, actor: str) -> None:
        """A submitted refund is either released or put before staff."""
        super()._check_out(refund, actor)
        if "payment" not in self.writes.kinds or self.refund(refund.id).status != "submitted":
            return
        if is_paid_without_staff(refund, self.refunds(refund.order_id), self._settings):
            self.release(refund.id, actor=actor)
        else:
            self.ask_for_release(refund)

    def _check_step(self, refund: Refund, status: RefundStatus) -> None:
        """Nothing may be decided while the shop could be acting on it."""
        super()._check_step(refund, status)
        if self.writes.is_being_paid(refund.id):
            raise ConflictError(f"Refund {refund.id} has been sent to the shop for payment. Wait for its answer.")
        cancellation = self.writes.waiting(refund.order_id, "cancel")
        if cancellation and cancellation.value == refund.id:
            raise ConflictError(f"The shop has yet to say whether it cancels order {refund.order_id}. Wait for that.")

    def _move(self, old: Entry, new: Entry, actor: str, thread: str | None) -> None:
        super()._move(old, new, actor, thread)
        if new.status != "submitted":
            self.writes.remove(new.id)  # If it is submitted again, it needs a new release.

    def _drop_receipts_naming(self, write: ShopWrite) -> None:
        self._drop_receipts(cast(schema.writes.c.receipt, Text).contains(write.id))
