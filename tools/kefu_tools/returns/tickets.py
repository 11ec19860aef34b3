"""Tickets for refunds that wait: for approval, for their goods, or to be released for payment."""

from kefu_tools.contract.results import Result
from kefu_tools.desk.decision import Decision, Handler, TicketKinds
from kefu_tools.returns.grants import grant
from kefu_tools.returns.progress import record_progress
from kefu_tools.returns.views import refund_view
from kefu_tools.shop.policy import awaits_goods, return_deadline
from kefu_tools.shop.records import RefundStatus
from kefu_tools.store.shop_writes import PAYMENT
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket


def _approve(decision: Decision) -> list[Result]:
    """With `goods_first`, an approved return goes on to wait for its goods."""
    store, caller = decision.store, decision.caller
    refund = store.ledger.refund(decision.ticket.refund_id or "")
    decision.close("approved")
    if refund.status == "awaiting_approval":
        account = store.account(refund.order_id)
        status: RefundStatus = "submitted"
        deadline = None
        if awaits_goods(account.without(refund), refund.kind, account.units_of(refund), store.settings):
            status, deadline = "awaiting_return", return_deadline(store.settings, caller.now)
        refund = store.ledger.set_status(
            refund.id, status, actor=decision.actor, thread=caller.thread, return_by=deadline
        )
    return [refund_view(refund, caller, store.settings)]


def _reject(decision: Decision) -> list[Result]:
    decision.close("refused")
    refund_id = decision.ticket.refund_id or ""
    return record_progress(decision.store, decision.caller, refund_id, "rejected", actor=decision.actor)


def _receive(decision: Decision) -> list[Result]:
    decision.close("received")
    refund_id = decision.ticket.refund_id or ""
    return record_progress(decision.store, decision.caller, refund_id, "received", actor=decision.actor)


def _release(decision: Decision) -> list[Result]:
    """The connected shop pays it, by the original route."""
    decision.close("approved")
    refund = decision.store.ledger.release(decision.ticket.refund_id or "", actor=decision.actor)
    return [refund_view(refund, decision.caller, decision.store.settings)]


def _paid_by_hand(decision: Decision) -> list[Result]:
    decision.close("done")
    refund_id = decision.ticket.refund_id or ""
    return record_progress(decision.store, decision.caller, refund_id, "paid", actor=decision.actor)


def _approval(store: Store, ticket: Ticket) -> dict[str, Handler]:
    if ticket.cause == PAYMENT:
        return {"approve": _release, "reject": _reject, "complete": _paid_by_hand}
    decisions: dict[str, Handler] = {"approve": _approve, "reject": _reject}
    # A grant in place of a cancellation would pay for goods that are then sent all the same.
    if store.ledger.refund(ticket.refund_id or "").kind != "cancellation":
        decisions["grant"] = grant
    return decisions


def _return(store: Store, ticket: Ticket) -> dict[str, Handler]:
    return {"receive": _receive, "reject": _reject, "grant": grant}


TICKETS: TicketKinds = {"approval": _approval, "return": _return}
