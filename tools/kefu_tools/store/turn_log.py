"""Log each turn for staff: its words, how it ended, its rating, and whether it is a miss to learn from."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any, Literal

from pydantic import AwareDatetime
from sqlalchemy import case, delete, func, insert, select, text, update

from kefu_tools.contract.errors import ConflictError, NotFoundError
from kefu_tools.contract.results import Record
from kefu_tools.store.database import Database
from kefu_tools.store.schema.operations import counts
from kefu_tools.store.schema.turn_log import SEARCH_INDEX, turn_log
from kefu_tools.store.search_terms import search_terms
from kefu_tools.store.threads import touch
from kefu_tools.store.tickets import tickets_lock

Outcome = Literal["stopped", "no_answer", "unsure", "handed_off"]
Rating = Literal["good", "bad"]
Kind = Literal["request", "remark", "call", "aside", "staff", "notice"]

OPEN, DISMISSED = "open", "dismissed"
# The outcome of a placeholder: the row that stands for a thread from before the log, until its turns have been read.
UNKNOWN = "unknown"
BY_STAFF = ("staff", "notice")
_SITTING = timedelta(hours=1)
_ADD = insert(turn_log).inline()


class LoggedTurn(Record):
    """A turn as the log keeps it.

    Attributes:
        kind: A `request` took a lookup or went wrong. A `remark` is any other message that kefu answered, such as
            a greeting. A `call` asks for a person. An `aside` answers a confirmation, or is a message to staff.
            `staff` is what a person wrote, and a `notice` tells of a decision.
        also_found_by: Words that a search looks in besides the message, such as the reply.
        outcome: What went wrong, if anything did.
    """

    turn: str
    at: AwareDatetime
    kind: Kind
    message: str
    also_found_by: str = ""
    outcome: Outcome | None = None


def log_turn(database: Database, thread: str, turn: LoggedTurn, *, seq: int | None = None) -> None:
    """A request that went wrong is a miss. A call for a person makes one of the request just before it."""
    with database.write() as connection:
        connection.execute(_ADD, row_of(thread, turn) | ({} if seq is None else {"seq": seq}))
        if turn.kind == "call":
            just_before = turn_log.c.at.between(turn.at - _SITTING, turn.at)
            request = select(func.max(turn_log.c.seq)).filter_by(thread=thread, kind="request").where(just_before)
            blame = update(turn_log).where(turn_log.c.seq == request.scalar_subquery(), turn_log.c.outcome.is_(None))
            connection.execute(blame.values(outcome="handed_off", miss=func.coalesce(turn_log.c.miss, OPEN)))


def row_of(thread: str, turn: LoggedTurn) -> dict[str, Any]:
    terms = search_terms(f"{turn.message}\n{turn.also_found_by}\n{thread}")
    return turn.model_dump(exclude={"also_found_by"}) | {
        "thread": thread,
        "message": turn.message.replace("\x00", ""),
        "terms": f" {' '.join(terms)} ",
        "miss": OPEN if turn.kind == "request" and turn.outcome else None,
    }


def rate(database: Database, thread: str, rating: Rating) -> None:
    """Replace the conversation's rating. A bad one makes a miss of the latest request, or else of the latest remark.

    Raises:
        NotFoundError: There is no such conversation.
        ConflictError: The customer has not been answered yet.
    """
    preference = case({"request": 0, "remark": 1}, value=turn_log.c.kind, else_=2)
    customers = select(turn_log).filter_by(thread=thread).where(turn_log.c.kind.not_in(BY_STAFF))
    with database.write(tickets_lock(thread)) as connection:
        if not touch(connection, thread):
            raise NotFoundError(f"There is no conversation {thread}.")
        judged = connection.execute(customers.order_by(preference, turn_log.c.seq.desc()).limit(1)).first()
        if judged is None:
            raise ConflictError("There is no reply to rate yet.")
        earlier = update(turn_log).where(turn_log.c.thread == thread, turn_log.c.rating.is_not(None))
        connection.execute(earlier.where(turn_log.c.outcome.is_(None), turn_log.c.miss == OPEN).values(miss=None))
        connection.execute(earlier.values(rating=None))
        row = update(turn_log).filter_by(seq=judged.seq)
        connection.execute(row.values(rating=rating))
        if rating == "bad" and judged.kind in ("request", "remark"):
            connection.execute(row.where(turn_log.c.miss.is_(None)).values(miss=OPEN))


def rating_of(database: Database, thread: str) -> Rating | None:
    with database.read() as connection:
        rating: Rating | None = connection.scalar(select(func.max(turn_log.c.rating)).filter_by(thread=thread))
    return rating


def move_misses(database: Database, ids: Collection[int], *, old: str, new: str) -> int:
    """Change the state of those of these misses that are in the `old` one. Returns how many there were."""
    return database.execute(update(turn_log).where(turn_log.c.seq.in_(ids), turn_log.c.miss == old).values(miss=new))


def reopen_misses(database: Database, lesson_id: str) -> None:
    database.execute(update(turn_log).filter_by(miss=lesson_id).values(miss=OPEN))


def unread_threads(database: Database, limit: int, *, only: str | None = None) -> list[str]:
    """Threads that still have a placeholder, latest first."""
    query = select(turn_log.c.thread).filter_by(outcome=UNKNOWN, **({"thread": only} if only else {}))
    with database.read() as connection:
        return list(connection.scalars(query.order_by(turn_log.c.seq.desc()).limit(limit)))


def fill_in(database: Database, thread: str, turns: Sequence[LoggedTurn]) -> None:
    """Put an older thread's turns in its placeholder's place, unless another worker has, or it has been erased."""
    with database.write(tickets_lock(thread)) as connection:
        rows = connection.execute(select(*turn_log.c["seq", "turn", "outcome"]).filter_by(thread=thread)).all()
        first = next((row.seq for row in rows if row.outcome == UNKNOWN), None)
        if first is None:
            return
        if not turns:  # They may be in a checkpointer that this agent does not have, so it stays listed.
            connection.execute(update(turn_log).filter_by(seq=first).values(outcome=None))
            return
        connection.execute(delete(turn_log).filter_by(seq=first))
        logged = {row.turn for row in rows if row.seq != first}
        for seq, turn in enumerate((turn for turn in turns if turn.turn not in logged), first):
            log_turn(database, thread, turn, seq=seq)
        if went_wrong := [turn.turn for turn in turns if turn.outcome]:  # So that the overview calls none settled.
            connection.execute(
                update(counts).filter_by(thread=thread).where(counts.c.turn.in_(went_wrong)).values(unresolved=True)
            )


def purge_search_index(database: Database) -> None:
    """SQLite's index only marks the terms of erased turns as deleted. This rewrites it without them."""
    if database.is_sqlite:
        database.execute(text(f"INSERT INTO {SEARCH_INDEX} ({SEARCH_INDEX}) VALUES ('optimize')"))
