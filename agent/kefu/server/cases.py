"""The JSON that staff get: tickets, with all that it takes to settle one."""

import hashlib
import time
from decimal import Decimal
from typing import Any

from kefu.reply import Turn
from kefu.server.cards import with_current_cards
from kefu.server.service import Service
from kefu.server.views import Message, messages_of
from kefu_graphs.threads.staff import holding_tickets
from kefu_tools.contract.errors import NotFoundError, UnavailableError
from kefu_tools.contract.results import Caller, Record
from kefu_tools.desk.deciding import ledger_state, version_of
from kefu_tools.language import Language
from kefu_tools.requests.views import request_view
from kefu_tools.returns.case import case_lines
from kefu_tools.returns.grants import units_in_question, waiting_refunds
from kefu_tools.shop.records import Exchange, Item, Refund
from kefu_tools.store.reconciler import describe
from kefu_tools.store.store import Store
from kefu_tools.store.ticket_search import News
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
    news: list[News]


class OrderCase(Record):
    """`lines` give its dates, the policy's verdict and earlier refunds in words. `tickets` are its others.

    For a grant, which replaces the refunds that wait on this ticket: `left` is the most that it can be, `units_left`
    the most units of each line, and `units` those that the ticket is about.
    """

    id: str
    lines: list[str]
    items: tuple[Item, ...]
    left: Decimal
    currency: str
    units_left: dict[str, int]
    units: dict[str, int]
    tickets: list[Ticket]
    email: str
    phone: str


class CaseFile(Case):
    """`facts` were verified by tools. Each turn's reply holds its trace. `decisions` can settle the ticket now.

    `request` is a request's card, with its title and its details' labels. `differences` are its conflicts in words.
    `version` goes with a decision, which is then refused if the ticket or the order has changed since.
    `order_ids` are the customer's latest. It is null, and so is `order`, while the order system does not answer.
    `held_by` is the member of staff who has the conversation, by this ticket or another. Null means the agent.
    """

    facts: list[str]
    turns: list[Turn]
    messages: list[Message]
    erased: bool
    decisions: list[str]
    request: dict[str, Any] | None
    order: OrderCase | None
    order_ids: list[str] | None
    differences: list[str]
    version: str
    held_by: str | None


def case_of(store: Store, ticket: Ticket) -> Case:
    refund = store.ledger.refund(ticket.refund_id) if ticket.refund_id else None
    exchange = store.ledger.exchange(ticket.exchange_id) if ticket.exchange_id else None
    return Case(**dict(ticket), refund=refund, exchange=exchange)


def case_tag(store: Store, ticket_id: str, language: Language | None, order_id: str | None) -> str:
    """Changes with the ticket, its thread and its order's ledger, and each minute, since the shop's record can too."""
    case = case_of(store, store.tickets.get(ticket_id))
    order_id = order_id or case.order_id
    others = store.tickets.of_order(order_id) if order_id else []
    ledger = ledger_state(store, case, order_id)
    state = (case, store.threads.version(case.thread), others, ledger, language, order_id, time.time() // 60)
    return f'"{hashlib.sha256(repr(state).encode()).hexdigest()[:32]}"'


def case_file(
    service: Service, ticket_id: str, language: Language | None = None, order_id: str | None = None
) -> CaseFile:
    store, desk = service.agent.shop, service.agent.desk
    # The version is read first, so that it is never newer than what is shown with it.
    version = version_of(store, store.tickets.get(ticket_id), order_id)
    case = case_of(store, store.tickets.get(ticket_id))
    erased = not desk.has_conversation(case)
    turns = [] if erased else desk.turns(case.thread)
    reader = Caller(case.customer_id, case.thread, language or store.settings.language, store.now())
    with store.wording.in_use():
        shown = with_current_cards(store, case.thread, case.customer_id, turns)
        request = request_view(case, reader, store.settings).card if case.kind == "request" else None
        differences = list(dict.fromkeys(describe(conflict, reader.language) for conflict in case.conflicts))
        try:
            order = _order_case(store, case, order_id, reader.language)
            order_ids = [order.id for order in store.orders(case.customer_id)]
        except UnavailableError:
            order = order_ids = None
    return CaseFile(
        **dict(case),
        facts=[] if erased else desk.facts(case.thread),
        turns=turns,
        messages=list(messages_of(shown, service.photos.by_message(case.thread))),
        erased=erased,
        decisions=desk.decisions(case),
        request=request,
        order=order,
        order_ids=order_ids,
        differences=differences,
        version=version,
        held_by=None if erased else next((ticket.staff for ticket in holding_tickets(store, case.thread)), None),
    )


def _order_case(store: Store, case: Case, chosen: str | None, language: Language) -> OrderCase | None:
    order_id = chosen or case.order_id
    account = store.find_account(order_id) if order_id else None
    if chosen and not (account and account.order.belongs_to(case.customer_id)):
        raise NotFoundError(f"Customer {case.customer_id} has no order {chosen}.")
    if account is None:
        return None
    order, waiting = account.order, waiting_refunds(store, case)
    for refund in waiting:
        account = account.without(refund)
    return OrderCase(
        id=order.id,
        lines=case_lines(store, order.id, language),
        items=order.items,
        left=account.balance,
        currency=order.currency,
        units_left=account.left,
        units=units_in_question(account, case, waiting),
        tickets=[ticket for ticket in store.tickets.of_order(order.id) if ticket.id != case.id],
        email=order.email,
        phone=order.phone,
    )
