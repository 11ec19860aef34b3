"""One page of the tickets that staff ask for."""

import unicodedata
from typing import Any, Literal

from pydantic import Field, model_validator
from sqlalchemy import ColumnElement, Text, cast, exists, func, or_, select, union

from kefu_tools.contract.results import Record
from kefu_tools.shop.records import GUEST
from kefu_tools.store.database import Database
from kefu_tools.store.schema import tickets
from kefu_tools.store.schema.operations import audit, counts
from kefu_tools.store.schema.sales import exchanges, orders, refunds
from kefu_tools.store.tickets import ALL, IS_WAITING, Kind, Ticket

_AUDIT_ROWS_READ = 5000
_SEARCHED = ("id", "customer_id", "order_id", "refund_id", "exchange_id", "staff", "cause", "reason", "details")


class TicketSearch(Record, extra="ignore"):
    status: Literal["waiting", "open", "taken", "closed", "all"] | None = Field(
        default=None, description="`waiting` is open or taken. The default is `all` with a `q`, and else `waiting`."
    )
    q: str = Field(
        default="",
        max_length=200,
        pattern=r"^[^\x00]*$",
        description="Words that must all be in the ticket's ids, holder, reason or details, or its order's records.",
    )
    kind: Kind | None = None
    mine: bool = False
    unread: bool = False
    offset: int = Field(default=0, ge=0, le=10**9)
    limit: int = Field(default=50, ge=1, le=200)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_unset(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if value != ""}


class News(Record):
    """The latest new ticket, or the latest unread message. A later one of its `type` has a higher `seq`."""

    type: Literal["ticket", "message"]
    seq: int
    ticket: str


def search_tickets(database: Database, search: TicketSearch, staff: str) -> tuple[list[Ticket], int]:
    """The page, and how many match in all. Work that waits is oldest first; with closed tickets it is newest first."""
    status = search.status or ("all" if search.q.strip() else "waiting")
    conditions = [_holds(word) for word in search.q.split()]
    if status != "all":
        conditions.append(IS_WAITING if status == "waiting" else tickets.c.status == status)
    if search.kind:
        conditions.append(tickets.c.kind == search.kind)
    if search.mine:
        conditions.append(tickets.c.staff == staff)
    if search.unread:
        conditions.append(tickets.c.unread > 0)
    page = ALL.where(*conditions).offset(search.offset).limit(search.limit)
    if status in ("closed", "all"):
        page = page.order_by(None).order_by(tickets.c.created_at.desc(), tickets.c.id.desc())
    with database.read() as connection:
        found = [Ticket.model_validate(row) for row in connection.execute(page).mappings()]
        if len(found) < search.limit and (found or not search.offset):
            return found, search.offset + len(found)
        return found, connection.execute(select(func.count()).select_from(tickets).where(*conditions)).scalar_one()


def count_unread(database: Database, staff: str) -> int:
    """The tickets with unread messages that are nobody's, or this person's."""
    query = select(func.count()).where(_is_unread_for(staff))
    with database.read() as connection:
        return connection.execute(query).scalar_one()


def latest_news(database: Database, staff: str) -> list[News]:
    """What this person may want to be notified of, whatever their search."""
    is_recent = audit.c.seq > select(func.max(audit.c.seq) - _AUDIT_ROWS_READ).correlate(None).scalar_subquery()
    opened = select(audit.c.seq, audit.c.detail).where(is_recent, audit.c.event == "ticket.open")
    last_turn = select(func.max(counts.c.seq)).where(counts.c.thread == tickets.c.thread).scalar_subquery()
    unread = select(last_turn.label("seq"), tickets.c.id).where(IS_WAITING, _is_unread_for(staff), last_turn > 0)
    news = []
    with database.read() as connection:
        if row := connection.execute(opened.order_by(audit.c.seq.desc()).limit(1)).first():
            news.append(News(type="ticket", seq=row.seq, ticket=row.detail["ticket"]))
        if turn := connection.execute(unread.order_by(last_turn.desc()).limit(1)).first():
            news.append(News(type="message", seq=turn.seq, ticket=turn.id))
    return news


def _is_unread_for(staff: str) -> ColumnElement[bool]:
    return (tickets.c.unread > 0) & (tickets.c.staff.is_(None) | (tickets.c.staff == staff))


def _holds(word: str) -> ColumnElement[bool]:
    """A number is found as it is typed, too: `#1001` or `１００１`."""
    spellings = {word, unicodedata.normalize("NFKC", word).lstrip("#") or word}

    def is_in(*columns: ColumnElement[Any]) -> ColumnElement[bool]:
        texts = [cast(column, Text) for column in columns]
        return or_(*(text.icontains(spelling, autoescape=True) for text in texts for spelling in spellings))

    # A shop has far more orders than tickets, so each ticket looks up its own.
    by_contact = is_in(orders.c.email, orders.c.phone)
    in_ledger = union(
        select(refunds.c.order_key).where(is_in(refunds.c.id, refunds.c.tracking_number)),
        select(exchanges.c.order_key).where(is_in(exchanges.c.record["tracking_number"].as_string())),
    )
    guests_order = func.upper(func.ltrim(func.substr(tickets.c.customer_id, len(GUEST) + 1), "#"))
    return or_(
        is_in(*(tickets.c[name] for name in _SEARCHED)),
        tickets.c.order_key.in_(in_ledger),
        tickets.c.thread.in_(select(refunds.c.thread).where(is_in(refunds.c.id), refunds.c.thread != "")),
        tickets.c.order_key.is_not(None) & exists().where(orders.c.key == tickets.c.order_key, by_contact),
        tickets.c.customer_id.startswith(GUEST) & exists().where(orders.c.key == guests_order, by_contact),
    )
