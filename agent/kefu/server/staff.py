"""The routes that a staff token opens."""

from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import Field, StringConstraints

from kefu.server.cases import CaseFile, Inbox, InboxPage, case_file, case_of, case_tag
from kefu.server.customers import Id
from kefu.server.photos import photo_response
from kefu.server.service import Shared, Subject, router_for
from kefu_tools.contract.errors import ConflictError, NotFoundError
from kefu_tools.contract.results import Record
from kefu_tools.shop.records import Refund, lookup_key
from kefu_tools.store.counts import Overview, overview
from kefu_tools.store.ticket_search import TicketSearch, count_unread, search_tickets

Words = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]
Name = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]+$")]
router = router_for("staff", "/v1/staff", "staff")


class Decision(Record):
    note: Words = Field(default="", description="Shown to the customer.")


class Grant(Decision):
    reason: Words = Field(min_length=1, description="Kept in the ledger and the audit trail.")
    amount: Decimal | None = Field(default=None, gt=0, max_digits=15, description="By default, all that is left.")
    order_id: Name | None = Field(default=None, description="By default, the ticket's.")
    item_ids: list[Name] = Field(default=[], description="The lines that it pays for.")


class Taking(Record):
    taking_from: Name | None = Field(default=None, description="The colleague who has the ticket.")


class StaffMessage(Record):
    text: Words = Field(min_length=1)
    message_id: Name | None = Field(default=None, description="A message sent again with the same id arrives once.")


class Reading(Record):
    unread: int = Field(ge=0, le=10**9, description="The ticket's `unread` as it was shown.")


class RefundProgress(Record):
    status: Literal["approved", "paid", "rejected", "failed"]


@router.get("/tickets")
def list_tickets(
    search: Annotated[TicketSearch, Query()], staff: Subject, service: Shared, request: Request
) -> InboxPage | Inbox:
    """With no query, all that wait, oldest first. With one, a page."""
    store = service.agent.shop
    if TicketSearch.model_fields.keys().isdisjoint(request.query_params):
        return Inbox(tickets=[case_of(store, ticket) for ticket in store.tickets.waiting()])
    found, total = search_tickets(store.database, search, staff)
    end = search.offset + len(found)
    return InboxPage(
        tickets=[case_of(store, ticket) for ticket in found],
        total=total,
        next_offset=end if end < total else None,
        unread=count_unread(store.database, staff),
    )


@router.get("/tickets/{ticket_id}", response_model=CaseFile)
def read_ticket(
    ticket_id: Id,
    service: Shared,
    request: Request,
    response: Response,
    lang: Literal["zh", "en"] | None = None,
    order: Name | None = None,
) -> CaseFile | Response:
    """`order` shows another of the customer's orders in place of the ticket's own. `lang` is its language.

    With the last answer's `ETag` in `If-None-Match`, it is 304 until there may be news.
    """
    headers = {"ETag": case_tag(service.agent.shop, ticket_id, lang, order), "Cache-Control": "no-store"}
    if request.headers.get("if-none-match", "").removeprefix("W/") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    response.headers.update(headers)
    return case_file(service, ticket_id, lang, order)


@router.get(
    "/tickets/{ticket_id}/photos/{photo_id}", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}}
)
def read_ticket_photo(ticket_id: Id, photo_id: Id, service: Shared) -> Response:
    ticket = service.agent.shop.tickets.get(ticket_id)
    if not service.agent.desk.has_conversation(ticket):
        raise NotFoundError(f"The conversation of ticket {ticket.id} was erased.")
    return photo_response(service.photos.read(ticket.thread, photo_id))


@router.post("/tickets/{ticket_id}/read", status_code=204)
def mark_read(ticket_id: Id, reading: Reading, staff: Subject, service: Shared) -> None:
    tickets = service.agent.shop.tickets
    tickets.mark_read(tickets.get(ticket_id).id, staff, reading.unread)


@router.post("/tickets/{ticket_id}/take")
def take(ticket_id: Id, staff: Subject, service: Shared, taking: Taking | None = None) -> CaseFile:
    """On a hand-off, the agent stays silent until it is handed back."""
    service.agent.desk.take(ticket_id, staff=staff, taking_from=taking.taking_from if taking else None)
    return case_file(service, ticket_id)


@router.post("/tickets/{ticket_id}/release")
def release(ticket_id: Id, staff: Subject, service: Shared) -> CaseFile:
    """Put the ticket back in the queue. The agent answers again."""
    service.agent.desk.release(ticket_id, staff=staff)
    return case_file(service, ticket_id)


@router.post("/tickets/{ticket_id}/reply")
def reply(ticket_id: Id, message: StaffMessage, staff: Subject, service: Shared) -> CaseFile:
    service.agent.desk.reply(ticket_id, message.text, staff=staff, message_id=message.message_id)
    return case_file(service, ticket_id)


@router.post("/tickets/{ticket_id}/grant")
def grant(ticket_id: Id, granted: Grant, staff: Subject, service: Shared) -> CaseFile:
    """Refund outside the policy, and close the ticket."""
    service.agent.desk.grant(ticket_id, staff=staff, **dict(granted))
    return case_file(service, ticket_id)


def _add_decision(name: str, description: str) -> None:
    @router.post(f"/tickets/{{ticket_id}}/{name.replace('_', '-')}", name=name, description=description)
    def decide(ticket_id: Id, staff: Subject, service: Shared, decision: Decision | None = None) -> CaseFile:
        getattr(service.agent.desk, name)(ticket_id, staff=staff, note=decision.note if decision else "")
        return case_file(service, ticket_id)


_add_decision("approve", "Let the refund go ahead.")
_add_decision("reject", "Turn down the refund, the claim, the exchange or the request.")
_add_decision("receive", "The goods are back. A refund is submitted; an exchange then waits to be completed.")
_add_decision("complete", "The exchange was sent, the request was carried out, or the review is done.")
_add_decision("hand_back", "Close a hand-off. The agent answers again.")


@router.post("/returns/{entry_id}/receive")
def receive_return(entry_id: Id, staff: Subject, service: Shared) -> CaseFile:
    """The goods of this refund or exchange are back."""
    found, _ = search_tickets(service.agent.shop.database, TicketSearch(q=entry_id, status="waiting"), staff)
    for ticket in found:
        if lookup_key(entry_id) in (ticket.refund_id, ticket.exchange_id):
            service.agent.desk.receive(ticket.id, staff=staff)
            return case_file(service, ticket.id)
    raise NotFoundError(f"No goods are awaited for {entry_id}.")


@router.put("/refunds/{refund_id}/status")
def set_refund_status(refund_id: Id, progress: RefundProgress, staff: Subject, service: Shared) -> Refund:
    """Record what the shop did with a submitted refund. Setting the same status again changes nothing."""
    ledger = service.agent.shop.ledger
    if ledger.refund(refund_id).status == "awaiting_approval":
        raise ConflictError(f"Refund {refund_id} awaits approval. Approve or reject its ticket.")
    return ledger.set_status(refund_id, progress.status, actor=f"staff:{staff}")


@router.get("/overview")
def read_overview(service: Shared, days: Annotated[int, Query(ge=1, le=366)] = 7) -> Overview:
    """Counts for the last `days` days in the shop's time zone, today included."""
    store = service.agent.shop
    first_day = store.now().date() - timedelta(days=days - 1)
    return overview(store.database, datetime.combine(first_day, time(), store.settings.time_zone))
