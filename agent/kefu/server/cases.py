"""The JSON that staff get: tickets, with all that it takes to settle one."""

import hashlib
import time
from decimal import Decimal
from typing import Any

from kefu.reply import Turn
from kefu.server.service import Service
from kefu.server.views import Message, messages_of
from kefu_tools.contract.errors import NotFoundError, UnavailableError
from kefu_tools.contract.results import Caller, Record
from kefu_tools.language import Language
from kefu_tools.requests.views import request_view
from kefu_tools.returns.staff import case_lines, left_to_refund
from kefu_tools.shop.records import Exchange, Item, Refund
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket


class Case(Ticket):
    """A ticket, with the refund or the exchange that it asks about."""

    refund: Refund | None
    exchange: Exchange | None


class Inbox(Record):
    tickets: list[Case]


class InboxPage(Inbox):
    """`total` tickets match. `unread` counts, whatever the query, those with news that are nobody's or the reader's."""

    total: int
    next_offset: int | None
    unread: int


class OrderCase(Record):
    """`lines` give its dates, the policy's verdict and earlier refunds in words. `left` is the most to be granted."""

    id: str
    lines: list[str]
    items: tuple[Item, ...]
    left: Decimal
    currency: str


class CaseFile(Case):
    """`facts` were verified by tools. Each turn's reply holds its trace. `decisions` can settle the ticket now.

    `request` is a request's card, with its title and its details' labels.
    `order_ids` are the customer's latest. It is null, and so is `order`, while the order system does not answer.
    """

    facts: list[str]
    turns: list[Turn]
    messages: list[Message]
    erased: bool
    decisions: list[str]
    request: dict[str, Any] | None
    order: OrderCase | None
    order_ids: list[str] | None


def case_of(store: Store, ticket: Ticket) -> Case:
    refund = store.ledger.refund(ticket.refund_id) if ticket.refund_id else None
    exchange = store.ledger.exchange(ticket.exchange_id) if ticket.exchange_id else None
    return Case(**dict(ticket), refund=refund, exchange=exchange)


def case_tag(store: Store, ticket_id: str, *query: object) -> str:
    """Changes with the ticket and its thread, and each minute, since the order can change with no word to kefu."""
    case = case_of(store, store.tickets.get(ticket_id))
    state = (case, store.threads.version(case.thread), query, time.time() // 60)
    return f'"{hashlib.sha256(repr(state).encode()).hexdigest()[:32]}"'


def case_file(
    service: Service, ticket_id: str, language: Language | None = None, order_id: str | None = None
) -> CaseFile:
    store, desk = service.agent.shop, service.agent.desk
    case = case_of(store, store.tickets.get(ticket_id))
    erased = not desk.has_conversation(case)
    turns = [] if erased else desk.turns(case.thread)
    reader = Caller(case.customer_id, case.thread, language or store.settings.language, store.now())
    with store.wording.in_use():
        request = request_view(case, reader, store.settings).card if case.kind == "request" else None
        try:
            order = _order_case(store, case, order_id, reader.language)
            order_ids = [order.id for order in store.orders(case.customer_id)]
        except UnavailableError:
            order = order_ids = None
    return CaseFile(
        **dict(case),
        facts=[] if erased else desk.facts(case.thread),
        turns=turns,
        messages=list(messages_of(turns, service.photos.by_message(case.thread))),
        erased=erased,
        decisions=desk.decisions(case),
        request=request,
        order=order,
        order_ids=order_ids,
    )


def _order_case(store: Store, case: Case, chosen: str | None, language: Language) -> OrderCase | None:
    order_id = chosen or case.order_id
    order = store.order(order_id) if order_id else None
    if chosen and not (order and order.belongs_to(case.customer_id)):
        raise NotFoundError(f"Customer {case.customer_id} has no order {chosen}.")
    if order is None:
        return None
    left, waiting = left_to_refund(store, order.id), case.refund
    if waiting and waiting.order_id == order.id and waiting.status in ("awaiting_approval", "awaiting_return"):
        left += waiting.amount  # A grant takes its place.
    lines = case_lines(store, order.id, language)
    return OrderCase(id=order.id, lines=lines, items=order.items, left=left, currency=order.currency)
