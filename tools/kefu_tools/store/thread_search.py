"""One page of the conversations that staff ask for.

Every query walks an index of the log of turns from its newest end, and stops when the page is full.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import AwareDatetime, Field, model_validator
from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Row,
    Select,
    Text,
    and_,
    cast,
    column,
    exists,
    func,
    literal_column,
    select,
    table,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY

from kefu_tools.contract.results import Record
from kefu_tools.store import tickets as ticket_store
from kefu_tools.store.counts import is_settled, threads_that_asked
from kefu_tools.store.database import Database
from kefu_tools.store.schema import threads, tickets
from kefu_tools.store.schema.operations import counts
from kefu_tools.store.schema.turn_log import SEARCH_INDEX, turn_log
from kefu_tools.store.search_terms import search_terms
from kefu_tools.store.turn_log import BY_STAFF, UNKNOWN, Outcome, Rating

_EXCERPT_CHARS = 200
_FEW_TURNS = 500
_PAST_THE_LAST = 2**62
_RATINGS = {"rated_badly": "bad", "rated_well": "good"}
_NO_NUL = r"^[^\x00]*$"
_FTS = table(SEARCH_INDEX, column("rowid"), column(SEARCH_INDEX))


class ThreadSearch(Record, extra="ignore"):
    q: str = Field(
        default="",
        max_length=200,
        pattern=_NO_NUL,
        description="Words that must all be in one turn: its message, its reply, its author's id or the thread's.",
    )
    outcome: Literal[Outcome, "rated_badly", "rated_well", "settled", "blocked", "model"] | None = Field(
        default=None, description="`blocked` had a draft fail the check of facts, and `model` used tokens."
    )
    days: int | None = Field(default=None, ge=1, le=366, description="The last so many days, today included.")
    reason: str | None = Field(default=None, max_length=200, pattern=_NO_NUL, description="Why a turn stopped.")
    ticket: ticket_store.Kind | None = Field(default=None, description="A ticket of this kind was opened.")
    cause: str | None = Field(default=None, max_length=200, pattern=_NO_NUL, description="A hand-off's cause.")
    question: str | None = Field(default=None, max_length=4000, pattern=_NO_NUL, description="One of the overview's.")
    before: int | None = Field(default=None, gt=-(2**62), lt=2**62, description="The `next` of the page before.")
    limit: int = Field(default=50, ge=1, le=200)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_unset(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if value != ""}


class ListedThread(Record):
    """`excerpt` is the start of the latest message that matched, and `turn` is its id."""

    id: str
    customer_id: str
    title: str
    updated_at: AwareDatetime
    turn: str
    excerpt: str
    outcomes: list[Outcome]
    rating: Rating | None


class ThreadPage(Record):
    """`next` is null on the last page. While `indexing`, older conversations are listed but not yet searched."""

    threads: list[ListedThread]
    next: int | None
    indexing: bool


def search_threads(database: Database, search: ThreadSearch, since: datetime | None) -> ThreadPage:
    """Each conversation once, in the order of its latest matching turn. `since` is the start of `search.days`."""
    with database.read() as connection:
        query = _Query(connection, search, since).latest_matching_turns()
        rows = connection.execute(query.limit(search.limit + 1)).all()
        page = rows[: search.limit]
        return ThreadPage(
            threads=_listed(connection, page),
            next=page[-1].seq if len(rows) > len(page) else None,
            indexing=connection.scalar(select(turn_log.c.seq).filter_by(outcome=UNKNOWN).limit(1)) is not None,
        )


def tickets_of_thread(database: Database, thread: str) -> list[ticket_store.Ticket]:
    """Closed ones too, oldest first."""
    with database.read() as connection:
        rows = connection.execute(ticket_store.ALL.where(tickets.c.thread == thread)).mappings()
        return [ticket_store.Ticket.model_validate(row) for row in rows]


class _Query:
    def __init__(self, connection: Connection, search: ThreadSearch, since: datetime | None) -> None:
        self._connection, self._search, self._since = connection, search, since
        self._terms = search_terms(search.q, is_query=True)

    def latest_matching_turns(self) -> Select[*tuple[Any, ...]]:
        turn, later = turn_log.alias("turn"), turn_log.alias("later")
        has_later = exists().where(later.c.thread == turn.c.thread, later.c.seq > turn.c.seq, *self._matches(later))
        query = select(*turn.c["seq", "thread", "turn", "message"])
        query = query.where(*self._matches(turn, by_index=True), ~has_later, *self._of_thread(turn.c.thread))

        position: ColumnElement[Any] = turn.c.seq
        if self._terms and self._connection.dialect.name == "sqlite":
            position, phrases = _FTS.c.rowid, " ".join(f'"{term}"' for term in self._terms)
            query = query.join_from(_FTS, turn, position == turn.c.seq).where(_FTS.c[SEARCH_INDEX].match(phrases))
        elif self._terms:
            query = query.where(self._has_terms_on_postgres(turn))

        if self._search.before is not None:
            query = query.where(position < self._search.before)
        if self._period_of_turns:
            query = query.where(position >= self._first_of_period())
        return query.order_by(position.desc())

    def _has_terms_on_postgres(self, turn: FromClause) -> ColumnElement[bool]:
        """The planner takes rare words for common ones, and would walk the whole log. So the index is asked first."""
        as_array = func.string_to_array(func.trim(turn_log.c.terms), literal_column("' '"), type_=ARRAY(Text))
        indexed = select(turn_log.c.seq).where(as_array.contains(cast(self._terms, ARRAY(Text))))
        found = indexed.cte().prefix_with("MATERIALIZED")
        some = self._connection.scalars(select(found.c.seq).limit(_FEW_TURNS)).all()
        return turn.c.seq.in_(some) if len(some) < _FEW_TURNS else self._has_terms(turn)

    def _has_terms(self, turn: FromClause) -> ColumnElement[bool]:
        return and_(*(turn.c.terms.contains(f" {term} ") for term in self._terms))

    @property
    def _period_of_turns(self) -> datetime | None:
        """With a filter on tickets, the period is that in which they were opened, as in the overview."""
        return None if self._search.ticket or self._search.cause else self._since

    def _first_of_period(self) -> int:
        """Where the walk can stop. The sum keeps the database from looking for it by walking `seq` from the start."""
        first = select(func.min(turn_log.c.seq + 0)).where(turn_log.c.at >= self._since)
        seq: int | None = self._connection.scalar(first)
        return _PAST_THE_LAST if seq is None else seq

    def _matches(self, turn: FromClause, *, by_index: bool = False) -> list[ColumnElement[bool]]:
        """What the turn that places a conversation must have: the words if there are any, and else the outcome."""
        conditions = self._in_period(turn)
        if self._terms:
            return conditions if by_index else [*conditions, self._has_terms(turn)]
        if self._search.q.strip():  # It is all punctuation, which no turn is found by.
            return [~true()]
        return [*conditions, turn.c.kind.not_in(BY_STAFF), *self._has_outcome(turn, by_index=by_index)]

    def _in_period(self, turn: FromClause) -> list[ColumnElement[bool]]:
        return [turn.c.at >= self._period_of_turns] if self._period_of_turns else []

    def _has_outcome(self, turn: FromClause, *, by_index: bool = False) -> list[ColumnElement[bool]]:
        outcome = self._search.outcome
        if outcome is None or outcome in ("settled", "blocked", "model"):
            return []
        held, wanted = (turn.c.rating, _RATINGS[outcome]) if outcome in _RATINGS else (turn.c.outcome, outcome)
        # Within one thread, SQLite would else prefer this column's index to the thread's, and read every such turn.
        return [held == wanted if by_index else func.coalesce(held, "") == wanted]

    def _of_thread(self, thread: ColumnElement[str]) -> list[ColumnElement[bool]]:
        """The filters that are on a whole conversation."""
        search, since, other = self._search, self._since, turn_log.alias("other")
        conditions: list[ColumnElement[bool]] = []
        if self._terms and (has_outcome := self._has_outcome(other)):
            conditions.append(exists().where(other.c.thread == thread, *has_outcome, *self._in_period(other)))

        counted = select(counts.c.thread).where(counts.c.at >= since if since else true())
        if search.outcome == "settled":
            conditions.append(is_settled(thread, since))
        elif search.outcome == "model":
            conditions.append(counted.where(counts.c.thread == thread, counts.c.input_tokens > 0).exists())
        elif search.outcome == "blocked":
            conditions.append(thread.in_(counted.where(counts.c.blocked_replies > 0)))
        if search.reason:
            conditions.append(thread.in_(counted.where(counts.c.stopped == search.reason)))
        if search.question:
            conditions.append(thread.in_(threads_that_asked(self._connection, search.question, since)))

        opened = select(tickets.c.thread).where(tickets.c.created_at >= since if since else true())
        if search.ticket:
            conditions.append(thread.in_(opened.where(tickets.c.kind == search.ticket)))
        if search.cause:
            has_cause = func.coalesce(tickets.c.cause, "other") == search.cause
            conditions.append(thread.in_(opened.where(tickets.c.kind == "hand_off", has_cause)))
        return conditions


def _listed(connection: Connection, matches: Sequence[Row[*tuple[Any, ...]]]) -> list[ListedThread]:
    ids = [match.thread for match in matches]
    found = {row.id: row for row in connection.execute(select(threads).where(threads.c.id.in_(ids)))}
    outcomes: dict[str, set[Outcome]] = defaultdict(set)
    ratings: dict[str, Rating] = {}
    for row in connection.execute(
        select(*turn_log.c["thread", "outcome", "rating"]).where(turn_log.c.thread.in_(ids)).distinct()
    ):
        if row.outcome not in (None, UNKNOWN):
            outcomes[row.thread].add(row.outcome)
        if row.rating:
            ratings[row.thread] = row.rating
    return [
        ListedThread(
            id=thread.id,
            customer_id=thread.customer_id,
            title=thread.title or "",
            updated_at=thread.updated_at or thread.created_at,
            turn=match.turn,
            excerpt=match.message[:_EXCERPT_CHARS],
            outcomes=sorted(outcomes[thread.id]),
            rating=ratings.get(thread.id),
        )
        for match in matches
        if (thread := found.get(match.thread))
    ]
