"""Hand-offs: a call for a person, or a claim that the policy could not decide."""

from kefu_tools.contract.results import Result
from kefu_tools.desk.decision import Decision, Handler, TicketKinds
from kefu_tools.returns.grants import grant
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket


def _hand_back(decision: Decision) -> list[Result]:
    decision.close("handed_back")
    unanswered = decision.ticket.order_id and not decision.ticket.replied
    return [decision.phrase("unanswered" if unanswered else "back")]


def _reject(decision: Decision) -> list[Result]:
    decision.close("refused")
    return [decision.phrase("refused")]


def _hand_off(store: Store, ticket: Ticket) -> dict[str, Handler]:
    decisions: dict[str, Handler] = {"hand_back": _hand_back, "grant": grant}
    if ticket.order_id:
        decisions["reject"] = _reject
    return decisions


TICKETS: TicketKinds = {"hand_off": _hand_off}
