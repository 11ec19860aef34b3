"""One page of the tickets that staff ask for."""

import unicodedata
from typing import Any, Literal

from pydantic import Field, model_validator
from sqlalchemy import ColumnElement, Text, cast, func, or_, select

from kefu_tools.contract.results import Record
from kefu_tools.store.database import Database
from kefu_tools.store.schema import tickets
from kefu_tools.store.tickets import ALL, IS_WAITING, Kind, Ticket

_SEARCHED = ("id", "customer_id", "order_id", "refund_id", "exchange_id", "staff", "cause", "reason", "details")


class TicketSearch(Record, extra="ignore"):
    status: Literal["waiting", "open", "taken", "closed", "all"] | None = Field(
        default=None, description="`waiting` is open or taken. The default is `all` with a `q`, and else `waiting`."
    )
    q: str = Field(
        default="",
        max_length=200,
        pattern=r"^[^\x00]*$",
        description="Words that must all be in the ticket's ids, its holder's name, its reason or its details.",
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
    query = select(func.count()).where(tickets.c.unread > 0, tickets.c.staff.is_(None) | (tickets.c.staff == staff))
    with database.read() as connection:
        return connection.execute(query).scalar_one()


def _holds(word: str) -> ColumnElement[bool]:
    """A number is found as it is typed, too: `#1001` or `１００１`."""
    spellings = {word, unicodedata.normalize("NFKC", word).lstrip("#") or word}
    columns = [cast(tickets.c[name], Text) for name in _SEARCHED]
    return or_(*(column.icontains(spelling, autoescape=True) for column in columns for spelling in spellings))
