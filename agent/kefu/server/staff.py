"""The routes that a staff token opens."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from kefu.agent import Agent
from kefu.reply import Turn
from kefu.server.customers import Id
from kefu.server.service import Shared, Subject, router_for
from kefu_tools.contract.errors import ConflictError
from kefu_tools.contract.results import Record
from kefu_tools.shop.records import Refund
from kefu_tools.store.tickets import Ticket

Words = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]
router = router_for("staff", "/v1/staff", "staff")


class Case(Ticket):
    """A ticket, with the refund that it asks about."""

    refund: Refund | None


class CaseFile(Case):
    """`facts` were verified by tools. Each turn's reply holds its trace."""

    facts: list[str]
    turns: list[Turn]


class Inbox(Record):
    tickets: list[Case]


class Rejection(Record):
    note: Words = Field(default="", description="Shown to the customer.")


class StaffMessage(Record):
    text: Words = Field(min_length=1)


class RefundProgress(Record):
    status: Literal["approved", "paid", "rejected", "failed"]


def _case(agent: Agent, ticket: Ticket) -> Case:
    return Case(**dict(ticket), refund=agent.shop.ledger.refund(ticket.refund_id) if ticket.refund_id else None)


@router.get("/tickets")
def list_tickets(service: Shared) -> Inbox:
    """Hand-offs and refunds awaiting approval, oldest first."""
    return Inbox(tickets=[_case(service.agent, ticket) for ticket in service.agent.desk.waiting()])


@router.get("/tickets/{ticket_id}")
def read_ticket(ticket_id: Id, service: Shared) -> CaseFile:
    desk = service.agent.desk
    case = _case(service.agent, service.agent.shop.tickets.get(ticket_id))
    return CaseFile(**dict(case), facts=desk.facts(case.thread), turns=desk.turns(case.thread))


@router.post("/tickets/{ticket_id}/approve")
def approve(ticket_id: Id, staff: Subject, service: Shared) -> CaseFile:
    """Submit the refund, and tell the customer."""
    service.agent.desk.approve(ticket_id, staff=staff)
    return read_ticket(ticket_id, service)


@router.post("/tickets/{ticket_id}/reject")
def reject(ticket_id: Id, staff: Subject, service: Shared, rejection: Rejection | None = None) -> CaseFile:
    service.agent.desk.reject(ticket_id, staff=staff, note=rejection.note if rejection else "")
    return read_ticket(ticket_id, service)


@router.post("/tickets/{ticket_id}/take")
def take(ticket_id: Id, staff: Subject, service: Shared) -> CaseFile:
    """Take the thread. The agent stays silent until it is handed back."""
    service.agent.desk.take(ticket_id, staff=staff)
    return read_ticket(ticket_id, service)


@router.post("/tickets/{ticket_id}/reply")
def reply(ticket_id: Id, message: StaffMessage, staff: Subject, service: Shared) -> CaseFile:
    service.agent.desk.reply(ticket_id, message.text, staff=staff)
    return read_ticket(ticket_id, service)


@router.post("/tickets/{ticket_id}/hand-back")
def hand_back(ticket_id: Id, staff: Subject, service: Shared) -> CaseFile:
    """Close a hand-off. The agent answers again."""
    service.agent.desk.hand_back(ticket_id, staff=staff)
    return read_ticket(ticket_id, service)


@router.put("/refunds/{refund_id}/status")
def set_refund_status(refund_id: Id, progress: RefundProgress, staff: Subject, service: Shared) -> Refund:
    """Record what the shop did with a submitted refund. Setting the same status again changes nothing."""
    ledger = service.agent.shop.ledger
    if ledger.refund(refund_id).status == "awaiting_approval":
        raise ConflictError(f"Refund {refund_id} awaits approval. Approve or reject its ticket.")
    return ledger.set_status(refund_id, progress.status, actor=f"staff:{staff}")
