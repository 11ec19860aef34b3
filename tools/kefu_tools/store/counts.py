"""How the service is going, counted from each finished turn and from the tickets."""

from collections import Counter
from datetime import datetime

from pydantic import AwareDatetime
from sqlalchemy import Connection, bindparam, case, exists, func, select, update

from kefu_tools.contract.results import Record
from kefu_tools.store.database import Database
from kefu_tools.store.schema.operations import audit, counts, tickets
from kefu_tools.store.threads import touch

_QUESTIONS_SHOWN = 50
_GOODS = ("return", "exchange")  # Staff handle a parcel for these, but not the conversation.
_DECIDED_BY_STAFF = ("refused", "granted")
_SUMS = ("blocked_replies", "input_tokens", "output_tokens")
_MARK_UNREAD = (
    update(tickets)
    .where(tickets.c.thread == bindparam("of"), tickets.c.status != "closed")
    .values(unread=tickets.c.unread + 1)
)


class TurnCount(Record):
    """`unresolved` says whether the turn left its question open. It is None for small talk, which settles nothing."""

    thread: str
    turn: str
    at: AwareDatetime
    stopped: str | None
    unresolved: bool | None = None
    blocked_replies: int
    input_tokens: int
    output_tokens: int
    questions: list[str] | None


class Question(Record):
    text: str
    conversations: int


class Overview(Record):
    """`settled` conversations needed no person and ended on an answer. `questions` found no article."""

    since: AwareDatetime
    conversations: int
    settled: int
    turns: int
    blocked_replies: int
    input_tokens: int
    output_tokens: int
    hand_offs: dict[str, int]
    tickets: dict[str, int]
    stopped: dict[str, int]
    questions: list[Question]


def add_count(database: Database, count: TurnCount) -> bool:
    """Count a turn, mark it unread on the thread's tickets, and raise the thread's version.

    A turn is counted once, however often it is stored, and not at all if its thread has been erased.
    Returns whether it was counted now.
    """
    add = database.insert(counts).on_conflict_do_nothing().returning(counts.c.seq)
    with database.write() as connection:
        if touch(connection, count.thread) and connection.scalar(add, count.model_dump()):
            connection.execute(_MARK_UNREAD, {"of": count.thread})
            return True
        return False


def overview(database: Database, since: datetime) -> Overview:
    recent, opened = counts.c.at >= since, tickets.c.created_at >= since
    was_a_request = counts.c.unresolved.is_not(None) | counts.c.stopped.is_not(None)
    last_request = func.max(case((was_a_request, counts.c.seq)))
    last_turns = select(func.coalesce(last_request, func.max(counts.c.seq))).where(recent).group_by(counts.c.thread)
    was_taken = exists().where(audit.c.thread == tickets.c.thread, audit.c.event == "ticket.taken")
    needed_staff = exists().where(
        tickets.c.thread == counts.c.thread,
        tickets.c.kind.not_in(_GOODS) | tickets.c.outcome.in_(_DECIDED_BY_STAFF) | was_taken,
        (tickets.c.updated_at >= since) | (tickets.c.status != "closed"),
    )
    settled = select(func.count()).where(
        counts.c.seq.in_(last_turns), counts.c.stopped.is_(None), counts.c.unresolved.is_not(True), ~needed_staff
    )
    totals = select(
        func.count(counts.c.thread.distinct()).label("conversations"),
        func.count().label("turns"),
        *(func.coalesce(func.sum(counts.c[name]), 0).label(name) for name in _SUMS),
    )
    tallied = {
        "hand_offs": (tickets.c.cause, opened & (tickets.c.kind == "hand_off")),
        "tickets": (tickets.c.kind, opened),
        "stopped": (counts.c.stopped, recent & counts.c.stopped.is_not(None)),
    }
    with database.read() as connection:
        tallies = {}
        for name, (column, which) in tallied.items():
            rows = connection.execute(
                select(column, func.count()).where(which).group_by(column).order_by(func.count().desc(), column)
            )
            tallies[name] = {value or "other": number for value, number in rows}
        return Overview(
            since=since,
            settled=connection.execute(settled).scalar_one(),
            questions=_questions(connection, since),
            **connection.execute(totals.where(recent)).one()._asdict(),
            **tallies,
        )


def _questions(connection: Connection, since: datetime) -> list[Question]:
    """The most asked first, then the latest. Case, spacing and a closing mark do not make another question."""
    query = select(counts.c.thread, counts.c.questions).where(counts.c.at >= since, counts.c.questions.is_not(None))
    wordings: dict[str, str] = {}
    askers: dict[tuple[str, str], None] = {}
    for thread, questions in connection.execute(query.order_by(counts.c.seq.desc())):
        for text in questions:
            key = " ".join(text.casefold().split()).rstrip("?？.。!！")
            askers[wordings.setdefault(key, text), thread] = None
    asked = Counter(text for text, _ in askers)
    return [Question(text=text, conversations=number) for text, number in asked.most_common(_QUESTIONS_SHOWN)]
