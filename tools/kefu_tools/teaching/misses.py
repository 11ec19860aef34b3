"""The messages that kefu missed and that nobody has dealt with, masked and grouped for the owner."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, Literal

from sqlalchemy import Connection, Row, func, select

from kefu_tools.contract.errors import DataError, NotFoundError
from kefu_tools.contract.results import Record
from kefu_tools.store.schema.turn_log import turn_log
from kefu_tools.store.store import Store
from kefu_tools.store.turn_log import DISMISSED, OPEN, Outcome, move_misses
from kefu_tools.teaching.grouping import group_by_likeness
from kefu_tools.teaching.lessons import Example, Lessons, masked_message
from kefu_tools.teaching.masking import reply_without_details

MOST_READ = 1000
_MOST_GROUPS = _MOST_WORDINGS = 50
_MOST_AUTHORS = 3
_MOST_STAFF_MESSAGES = 5
_Miss = Row[*tuple[Any, ...]]


class MissedMessage(Record):
    """One masked wording. `misses` are the ids of the turns that had it, and `thread` and `turn` name the latest."""

    text: str
    misses: list[int]
    causes: list[Literal[Outcome, "rated_badly"]]
    thread: str
    turn: str


class MissGroup(Record):
    """Messages that are alike, the most typical first. `staff_reply` is what a person then wrote to one, masked."""

    conversations: int
    messages: list[MissedMessage]
    staff_reply: str | None


class MissPage(Record):
    """The commonest groups first. With `more`, others take the place of those that are dealt with."""

    groups: list[MissGroup]
    more: bool


def open_misses(store: Store, lessons: Lessons) -> MissPage:
    """The latest `MOST_READ` misses, in groups."""
    columns = turn_log.c["seq", "thread", "turn", "at", "message", "outcome", "rating"]
    latest = select(*columns).where(turn_log.c.miss == OPEN).order_by(turn_log.c.seq.desc()).limit(MOST_READ)
    with store.database.read() as connection:
        misses = connection.execute(latest).all()
    by_wording = _by_wording(misses, lessons)
    wordings = list(by_wording)
    groups = [
        {wordings[place]: by_wording[wordings[place]] for place in group} for group in group_by_likeness(wordings)
    ]
    groups.sort(key=lambda group: (_conversations(group), max(each[0].seq for each in group.values())), reverse=True)
    with store.database.read() as connection:
        shown = [_shown(connection, group) for group in groups[:_MOST_GROUPS]]
    return MissPage(groups=shown, more=len(groups) > _MOST_GROUPS or len(misses) == MOST_READ)


def examples_from(store: Store, text: str, misses: Collection[int]) -> list[Example]:
    """The text as the owner left it, tied to a few of the conversations that had it, so that erasure reaches it.

    Raises:
        NotFoundError: All of them have been erased since the page was read.
    """
    if not misses:
        return [Example(text)]
    query = select(turn_log.c.thread).where(turn_log.c.seq.in_(misses)).distinct().limit(_MOST_AUTHORS)
    with store.database.read() as connection:
        if threads := list(connection.scalars(query)):
            return [Example(text, thread) for thread in threads]
    raise NotFoundError("One of these messages has been erased.")


def dismiss(store: Store, misses: Collection[int], *, undo: bool = False) -> int:
    """Take misses off the page without teaching them, or with `undo` put them back. Returns how many changed."""
    old, new = (DISMISSED, OPEN) if undo else (OPEN, DISMISSED)
    return move_misses(store.database, misses, old=old, new=new)


def _by_wording(misses: Sequence[_Miss], lessons: Lessons) -> dict[str, list[_Miss]]:
    """Those with no words to teach are left out, and so are those whose wording has since been taught."""
    taught_at = {message: lesson.at for lesson in reversed(lessons.all()) for message in lesson.messages}
    by_wording = defaultdict(list)
    for miss in misses:
        try:
            wording = masked_message(miss.message)
        except DataError:
            continue
        if wording not in taught_at or taught_at[wording] < miss.at:
            by_wording[wording].append(miss)
    return by_wording


def _conversations(group: dict[str, list[_Miss]]) -> int:
    return len({miss.thread for misses in group.values() for miss in misses})


def _shown(connection: Connection, group: dict[str, list[_Miss]]) -> MissGroup:
    wordings = list(group.items())[:_MOST_WORDINGS]
    messages = [
        MissedMessage(
            text=wording,
            misses=[miss.seq for miss in misses],
            causes=sorted({miss.outcome or "rated_badly" for miss in misses}),
            thread=misses[0].thread,
            turn=misses[0].turn,
        )
        for wording, misses in wordings
    ]
    reply = _staff_reply(connection, [miss for _, misses in wordings for miss in misses])
    return MissGroup(conversations=_conversations(group), messages=messages, staff_reply=reply)


def _staff_reply(connection: Connection, misses: Sequence[_Miss]) -> str | None:
    """What staff wrote after the first of these misses that they followed, up to the customer's next request."""
    in_threads = turn_log.c.thread.in_({miss.thread for miss in misses})
    last_written = select(turn_log.c.thread, func.max(turn_log.c.seq)).where(in_threads, turn_log.c.kind == "staff")
    last_of = dict(connection.execute(last_written.group_by(turn_log.c.thread)).all())
    for miss in misses:
        if last_of.get(miss.thread, miss.seq) <= miss.seq:
            continue
        after = select(*turn_log.c["kind", "message"]).where(
            turn_log.c.thread == miss.thread, turn_log.c.seq > miss.seq
        )
        written: list[str] = []
        for kind, message in connection.execute(after.order_by(turn_log.c.seq).limit(50)).all():
            if kind == "request" and written:
                break
            if kind == "staff":
                written.append(reply_without_details(message))
        if written:
            return "\n".join(written[:_MOST_STAFF_MESSAGES])
    return None
