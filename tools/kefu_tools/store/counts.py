"""How the service is going, counted from each finished turn and from the tickets."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from pydantic import AwareDatetime
from sqlalchemy import ColumnElement, Connection, and_, bindparam, exists, func, select, true, update

from kefu_tools.contract.results import Record
from kefu_tools.store.database import Database
from kefu_tools.store.schema.operations import audit, counts, tickets
from kefu_tools.store.schema.turn_log import turn_log
from kefu_tools.store.threads import touch

_QUESTIONS_SHOWN = 50
_MOST_ASKERS = 10_000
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
    """`settled` conversations ended on an answer, with no person and no bad rating. `questions` found no article."""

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


def is_settled(thread: ColumnElement[str], since: datetime | None) -> ColumnElement[bool]:
    """Whether the thread's last request in the period was answered, with no person and no bad rating."""
    turn = counts.alias("counted")
    was_a_request = turn.c.unresolved.is_not(None) | turn.c.stopped.is_not(None)
    ended_on_an_answer = (
        select(turn.c.stopped.is_(None) & turn.c.unresolved.is_not(True))
        .where(turn.c.thread == thread, turn.c.at >= since if since else true())
        .order_by(was_a_request.desc(), turn.c.seq.desc())
        .limit(1)
    )
    was_taken = exists().where(audit.c.thread == tickets.c.thread, audit.c.event == "ticket.taken")
    needed_staff = exists().where(
        tickets.c.thread == thread,
        tickets.c.kind.not_in(_GOODS) | tickets.c.outcome.in_(_DECIDED_BY_STAFF) | was_taken,
        (tickets.c.updated_at >= since) | (tickets.c.status != "closed") if since else true(),
    )
    rating = select(func.max(turn_log.c.rating)).where(turn_log.c.thread == thread).scalar_subquery()
    return and_(ended_on_an_answer.scalar_subquery(), ~needed_staff, rating.is_distinct_from("bad"))


def overview(database: Database, since: datetime) -> Overview:
    recent, opened = counts.c.at >= since, tickets.c.created_at >= since
    active = select(counts.c.thread).where(recent).distinct().subquery()
    settled = select(func.count()).select_from(active).where(is_settled(active.c.thread, since))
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


def threads_that_asked(connection: Connection, question: str, since: datetime | None) -> list[str]:
    """The latest in which this question found no article."""
    asked = _question_key(question)
    askers = (thread for thread, text in _unanswered(connection, since) if _question_key(text) == asked)
    return list(dict.fromkeys(askers))[:_MOST_ASKERS]


def _questions(connection: Connection, since: datetime) -> list[Question]:
    """The most asked first, then the latest."""
    wordings: dict[str, str] = {}
    askers: dict[tuple[str, str], None] = {}
    for thread, text in _unanswered(connection, since):
        askers[wordings.setdefault(_question_key(text), text), thread] = None
    asked = Counter(text for text, _ in askers)
    return [Question(text=text, conversations=number) for text, number in asked.most_common(_QUESTIONS_SHOWN)]


def _unanswered(connection: Connection, since: datetime | None) -> Iterator[tuple[str, str]]:
    """Each question that found no article, after its thread, latest first."""
    query = select(counts.c.thread, counts.c.questions).where(counts.c.questions.is_not(None))
    query = query.where(counts.c.at >= since if since else true()).order_by(counts.c.seq.desc())
    return ((thread, text) for thread, questions in connection.execute(query) for text in questions)


def _question_key(text: str) -> str:
    """Case, spacing and a closing mark do not make another question."""
    return " ".join(text.casefold().split()).rstrip("?？.。!！")
