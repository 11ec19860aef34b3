"""Tickets for exchanges."""

from functools import partial

from kefu_tools.contract.results import Result
from kefu_tools.desk.decision import Decision, Handler, TicketKinds
from kefu_tools.returns.progress import Progress, record_progress
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket


def _move(status: Progress, decision: Decision) -> list[Result]:
    exchange_id = decision.ticket.exchange_id or ""
    return record_progress(decision.store, decision.caller, exchange_id, status, actor=decision.actor)


def _exchange(store: Store, ticket: Ticket) -> dict[str, Handler]:
    """One that is held is released on its order's review ticket."""
    status = store.ledger.exchange(ticket.exchange_id or "").status
    decisions: dict[str, Handler] = {}
    if status == "awaiting_return":
        decisions["receive"] = partial(_move, "received")
    elif status == "submitted":
        decisions["complete"] = partial(_move, "completed")
    return decisions | {"reject": partial(_move, "rejected")}


TICKETS: TicketKinds = {"exchange": _exchange}
