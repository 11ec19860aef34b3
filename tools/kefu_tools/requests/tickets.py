"""Tickets for the shop's own requests."""

from functools import partial

from kefu_tools.contract.results import Result
from kefu_tools.desk.decision import Decision, Handler, TicketKinds
from kefu_tools.requests.views import request_view
from kefu_tools.returns.grants import grant
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket


def _close(outcome: str, decision: Decision) -> list[Result]:
    return [request_view(decision.close(outcome), decision.caller, decision.store.settings)]


def _request(store: Store, ticket: Ticket) -> dict[str, Handler]:
    return {"complete": partial(_close, "done"), "reject": partial(_close, "refused"), "grant": grant}


TICKETS: TicketKinds = {"request": _request}
