"""Paying a released refund through the shop, at most once.

An attempt is stored before it is sent. While its outcome is unknown, kefu only looks for the refund in the shop. If it
cannot be found there, the gateway may have paid all the same, so only a person can have it sent again.
"""

from datetime import timedelta
from typing import cast

from kefu_tools.contract.errors import UnavailableError
from kefu_tools.contract.results import Clock, Result
from kefu_tools.language import say
from kefu_tools.returns.views import refund_view
from kefu_tools.services.outbox import NeverSend, RetryLater
from kefu_tools.shop.protocol import OutcomeUnknownError, Payout, PaysRefunds, ShopRefusedError
from kefu_tools.shop.reconciliation import Conflict, ConflictCause
from kefu_tools.shop.records import Refund
from kefu_tools.store.outgoing import take_out
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import order_lock

# Longer than a shop's server takes to get to a request, and to finish it.
TIME_TO_APPEAR = timedelta(minutes=5)


class Payer:
    """`clock` is real time. Any number of workers may run `pay` on one refund at once."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._shop = cast(PaysRefunds, store.source)
        self._ledger = store.ledger
        self._writes = store.ledger.writes
        self._clock = clock

    def pay(self, refund_id: str) -> None:
        """Return once it is paid. Raises `RetryLater`, or `NeverSend` if it is now for staff."""
        refund, payment = self._ledger.refund(refund_id), self._writes.get(refund_id)
        if refund.status != "submitted":
            raise NeverSend(f"it is {refund.status}")
        if payment is None:
            self._leave_to_staff(refund)
            return
        # The time is taken first, so that the answer is surely from after it.
        may_still_appear = payment.sent_at is not None and self._clock() < payment.sent_at + TIME_TO_APPEAR
        try:
            payout = self._shop.find_refund(refund)
            if payout is None and payment.sent_at:
                raise OutcomeUnknownError("The shop has no record of it.")
        except OutcomeUnknownError as error:
            if may_still_appear:
                raise RetryLater("it was sent, and the shop does not show it as paid yet") from None
            raise self._hold(refund, "payment_unconfirmed", error) from None
        except ShopRefusedError as error:
            raise self._hold(refund, "cannot_pay", error) from None
        self._record(refund, payout or self._send(refund))

    def _leave_to_staff(self, refund: Refund) -> None:
        """For a refund from before the shop was connected, which may have been paid some other way."""
        if self._ledger.delivery(refund).route is None:
            self._ledger.ask_for_release(refund)
        else:
            take_out(self._store, refund, "platform", has_webhook=False)
        raise NeverSend("it waits for staff")

    def _send(self, refund: Refund) -> Payout:
        store = self._store
        with store.reading_afresh(refund.order_id), store.database.write(order_lock(refund.order_id)):
            cause = take_out(store, refund, "platform", has_webhook=False)
            is_ours = cause is None and self._writes.mark_sent(refund.id, self._clock())
        if cause:
            raise NeverSend(cause)
        if not is_ours:
            raise RetryLater("another worker is paying it")
        try:
            return self._shop.pay_refund(refund)
        except ShopRefusedError as error:
            raise self._hold(refund, "cannot_pay", error) from None
        except UnavailableError:
            self._writes.mark_unsent(refund.id)
            raise
        finally:
            store.reads.forget()

    def _record(self, refund: Refund, payout: Payout) -> None:
        store = self._store
        if payout.pending:
            self._writes.mark_sent(refund.id, self._clock())
            raise RetryLater("the gateway has yet to pay it")
        with store.database.write(order_lock(refund.order_id)):
            if self._ledger.refund(refund.id).status == "paid":
                return
            self._writes.remove(refund.id)  # It is no longer being paid.
            self._ledger.set_route(refund, "platform")
            self._ledger.set_status(refund.id, "paid", actor="shop")
            store.audit.record(
                "shop", "refund.payout", thread=None, customer=refund.customer_id, refund=refund.id, payout=payout.id
            )
            self._tell(refund)

    def _hold(self, refund: Refund, cause: ConflictCause, error: Exception) -> NeverSend:
        """Give the refund to staff, on a review ticket."""
        store = self._store
        conflict = Conflict(cause=cause, state=refund.id, entries=(refund.id,), facts={"why": str(error)})
        with store.reading_afresh(refund.order_id), store.database.write(order_lock(refund.order_id)):
            if self._ledger.refund(refund.id).status == "submitted":
                ticket = store.reconciler.act(store.unreconciled(refund.order_id), conflict)
                self._tell(refund, f"writeback.{cause}", ticket=ticket.id if ticket else "")
        return NeverSend("it is held for staff")

    def _tell(self, refund: Refund, key: str | None = None, **values: str) -> None:
        """Post this phrase to the refund's conversation or, with none, how the refund stands."""
        owner = self._ledger.caller_of(refund)
        caller = self._store.messenger.caller(owner.customer, owner.thread)
        view = refund_view(self._ledger.refund(refund.id), caller, self._store.settings)
        if key:
            view = Result(text=say(caller.language, key, id=refund.id, order=refund.order_id, **values), data=view.data)
        self._store.messenger.tell(caller, [view])
