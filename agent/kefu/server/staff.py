"""The routes that a staff token opens."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from fastapi import Body, Depends, Query, Request, Response
from fastapi.security.utils import get_authorization_scheme_param
from pydantic import Field, StringConstraints

from kefu.server.cases import CaseFile, Inbox, InboxPage, case_file, case_of, case_tag
from kefu.server.photos import photo_response
from kefu.server.reading import start_of_period
from kefu.server.service import Id, Shared, Subject, router_for
from kefu.server.tokens import read_token
from kefu_tools.contract.errors import NotFoundError
from kefu_tools.contract.results import Record
from kefu_tools.desk.decision import Grant
from kefu_tools.desk.preview import Preview
from kefu_tools.language import Language
from kefu_tools.shop.records import Refund, lookup_key
from kefu_tools.store.counts import Overview, overview
from kefu_tools.store.ticket_search import TicketSearch, count_unread, latest_news, search_tickets

Words = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]
Name = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]+$")]
router = router_for("staff", "/v1/staff", "staff")


class Decision(Record):
    note: Words = Field(default="", description="Shown to the customer.")
    version: Name | None = Field(default=None, description="As it was shown. If anything has changed since: 409.")


class GrantDecision(Decision):
    reason: Words = Field(min_length=1, description="Kept in the ledger and the audit trail.")
    amount: Decimal | None = Field(default=None, gt=0, max_digits=15, description="By default, the goods' price.")
    order_id: Name | None = Field(default=None, description="By default, the ticket's.")
    item_ids: list[Name] = Field(default=[], description="The lines that it pays for. By default, the ticket's.")
    quantities: dict[Name, Annotated[int, Field(ge=1)]] = Field(default={}, description="Units, by line.")
    goodwill: bool = Field(default=False, description="Money for no item, which replaces no refund.")


def _limit(service: Shared, request: Request) -> Decimal | None:
    """The most that the token's holder may pay on one order."""
    _, token = get_authorization_scheme_param(request.headers.get("authorization"))
    return read_token(service.secret, token).limit


Limit = Annotated[Decimal | None, Depends(_limit)]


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
    """List tickets. With no query, this gives all that are not closed, oldest first. With one, it gives a page.

    A page of `closed` or `all` tickets is newest first. `q` also looks in the ids and return tracking numbers of the
    order's refunds and exchanges, and in an imported order's e-mail address and phone. It does not read conversations.
    """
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
        news=latest_news(store.database, staff),
    )


@router.get("/tickets/{ticket_id}", response_model=CaseFile)
def read_ticket(
    ticket_id: Id,
    service: Shared,
    request: Request,
    response: Response,
    lang: Language | None = None,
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
    """Clear the ticket's count of unread messages, unless more have come since it was shown or a colleague has it."""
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
    """Write to the customer. This takes the ticket, and the agent stays silent until it is closed or released.

    On a return or an exchange, the agent still records the tracking number that it is waiting for. A ticket whose
    conversation was erased can be decided, but not replied to.
    """
    service.agent.desk.reply(ticket_id, message.text, staff=staff, message_id=message.message_id)
    return case_file(service, ticket_id)


def _add_decision(name: str, description: str) -> None:
    """Its two routes: one takes the decision, and one shows what that would do."""
    path = f"/tickets/{{ticket_id}}/{name.replace('_', '-')}"
    body: Any = GrantDecision if name == "grant" else Annotated[Decision, Body(default_factory=Decision)]

    def arguments(decision: Decision, limit: Decimal | None) -> dict[str, Any]:
        fields = dict(decision)
        common = {"note": fields.pop("note"), "version": fields.pop("version"), "limit": limit}
        return common | {"grant": Grant(**fields) if fields else None}

    @router.post(path, name=name, description=description)
    def decide(ticket_id: Id, decision: body, staff: Subject, limit: Limit, service: Shared) -> CaseFile:
        service.agent.desk.decide(ticket_id, name, staff=staff, **arguments(decision, limit))
        return case_file(service, ticket_id)

    @router.post(f"{path}/preview", name=f"preview_{name}", description="What it would pay and tell. Changes nothing.")
    def preview(
        ticket_id: Id,
        decision: body,
        staff: Subject,
        limit: Limit,
        service: Shared,
        lang: Language | None = None,
    ) -> Preview:
        return service.agent.desk.preview(ticket_id, name, staff=staff, language=lang, **arguments(decision, limit))


_add_decision(
    "grant",
    "Refund outside the policy, and close the ticket. If the order has had a grant since the ticket was opened, "
    "`version` is required. A payment above the token's `limit` is a 409.",
)
_add_decision("approve", "Let the refund go ahead, within the token's `limit`. On a review, release what is held.")
_add_decision("reject", "Turn down the refund, the claim, the exchange or the request. On a review, void it.")
_add_decision("receive", "The goods are back. A refund is submitted; an exchange then waits to be completed.")
_add_decision("complete", "The exchange was sent, the request was carried out, or the review is done.")
_add_decision("hand_back", "Close a hand-off. The agent answers again.")


@router.post("/returns/{entry_id}/receive")
def receive_return(entry_id: Id, staff: Subject, service: Shared) -> CaseFile:
    """The goods of this refund or exchange are back."""
    found, _ = search_tickets(service.agent.shop.database, TicketSearch(q=entry_id, status="waiting"), staff)
    for ticket in found:
        if ticket.kind != "review" and lookup_key(entry_id) in (ticket.refund_id, ticket.exchange_id):
            service.agent.desk.receive(ticket.id, staff=staff)
            return case_file(service, ticket.id)
    raise NotFoundError(f"No goods are awaited for {entry_id}.")


@router.put("/refunds/{refund_id}/status")
def set_refund_status(refund_id: Id, progress: RefundProgress, staff: Subject, limit: Limit, service: Shared) -> Refund:
    """Record what the shop did with a refund, and tell the customer. The same status again changes nothing.

    With a connected shop, `approved` has it pay the refund, which must be within the token's `limit`.
    """
    ledger = service.agent.shop.ledger
    service.agent.desk.record([ledger.refund(refund_id).id], progress.status, staff=staff, limit=limit)
    return ledger.refund(refund_id)


@router.get("/overview")
def read_overview(service: Shared, days: Annotated[int, Query(ge=1, le=366)] = 7) -> Overview:
    """Counts for the last `days` days in the shop's time zone, today included, over all workers.

    A conversation is `settled` if its last request was answered, it has no bad rating, and it had no ticket open in the
    period. A return or an exchange counts as such a ticket only if staff took, rejected or granted it.

    `questions` are the 50 searches that found no article in the most conversations. Rewordings are not merged.
    Erased conversations are not counted, nor are turns stored by a release that had no overview.
    """
    store = service.agent.shop
    return overview(store.database, start_of_period(store, days))
