"""Teach, list and undo lessons."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select

from kefu_tools.contract.errors import DataError, NotFoundError
from kefu_tools.contract.results import Caller, Record
from kefu_tools.knowledge.base import Knowledge
from kefu_tools.knowledge.own_questions import question_key
from kefu_tools.knowledge.passages import Passage
from kefu_tools.references import ShopReferences
from kefu_tools.store.ids import new_id
from kefu_tools.store.schema import lesson_messages, lessons
from kefu_tools.store.store import Store
from kefu_tools.store.turn_log import reopen_misses
from kefu_tools.subjects import built_in_intents
from kefu_tools.teaching.masking import REPLY_MASK, without_details
from kefu_tools.teaching.model import Answer
from kefu_tools.teaching.taught import Taught

MOST_MESSAGES = 10_000
_LONGEST_MESSAGE, _LONGEST_TITLE, _LONGEST_ARTICLE = 2000, 200, 2000
_LOCK = "lessons"
# Where a lesson's own article is said to come from.
_WRITTEN_HERE = "written by staff"


class Example(NamedTuple):
    """A message to learn from. With the `thread` that it was written in, it is erased along with its customer."""

    text: str
    thread: str | None = None


class Lesson(Record):
    """Messages, as masked, with what should answer them. `has_own_article` says that undoing it removes the article."""

    id: str
    answer: Answer
    messages: tuple[str, ...]
    has_own_article: bool
    staff: str
    at: datetime


def masked_message(text: str) -> str:
    """The message as a lesson keeps it. Raises DataError if it is too long, or has no words."""
    if len(text) > _LONGEST_MESSAGE or not re.search(r"[^\W\d_]", message := without_details(text)):
        raise DataError(f"A message to teach needs some words, and at most {_LONGEST_MESSAGE:,} characters.")
    return message


class Lessons:
    """This is `agent.home.lessons`. Each method takes effect on every worker within a second."""

    def __init__(self, store: Store, knowledge: Knowledge, taught: Taught) -> None:
        self._store, self._knowledge, self._taught = store, knowledge, taught
        self._database = store.database

    def intents(self) -> list[str]:
        """The names of the built-in intents, and of the shop's own kinds of request."""
        built_in = built_in_intents()
        known_kinds = {intent.arguments.get("kind") for intent in built_in if intent.tool == "open_request"}
        own = [f"request {kind.name}" for kind in self._store.settings.requests if kind.name not in known_kinds]
        return [*(intent.name for intent in built_in), *own]

    def answer_named(self, name: str) -> Answer:
        """The intent that has exactly this name, or else the article with this title.

        Raises:
            DataError: There is neither.
        """
        if name in self.intents():
            return Answer("intent", name)
        if title := self._title_like(name):
            return Answer("article", title)
        if (spelled := name.casefold().replace(" ", "_")) in self.intents():
            return Answer("intent", spelled)
        raise DataError(f"{name!r} is neither an article's title nor an intent in `kefu lessons --intents`.")

    def teach(self, examples: Sequence[Example | str], answer_with: str | Answer, *, staff: str = "shop") -> Lesson:
        """Have these messages, and those like them, answered with an article or an intent."""
        answer = answer_with if isinstance(answer_with, Answer) else self.answer_named(answer_with)
        if answer.name not in (self.intents() if answer.kind == "intent" else self._knowledge.titles()):
            raise DataError(f"There is no {answer.kind} called {answer.name!r}.")
        return self._save(new_id("LS"), self._rows(examples), answer, staff)

    def teach_all(self, examples: Mapping[Answer, Sequence[str]], *, staff: str = "shop") -> list[Lesson]:
        """Teach a lesson for each answer, in one transaction."""
        rows = {answer: self._rows(messages) for answer, messages in examples.items()}
        with self._database.write(_LOCK):
            return [self._save(new_id("LS"), its_rows, answer, staff) for answer, its_rows in rows.items()]

    def teach_new_article(
        self, examples: Sequence[Example | str], title: str, text: str, *, staff: str = "shop"
    ) -> Lesson:
        """Publish an article, and have it answer these messages. No import replaces it."""
        title, text = " ".join(title.split()), text.strip()
        if not (question_key(title) and text) or len(title) > _LONGEST_TITLE or len(text) > _LONGEST_ARTICLE:
            limits = f"a title of up to {_LONGEST_TITLE} characters, and a text of up to {_LONGEST_ARTICLE:,}"
            raise DataError(f"An article needs {limits}.")
        if REPLY_MASK in title + text:
            raise DataError(f"Customers would see {REPLY_MASK} in this article. Replace it, or take it out.")
        if self._knowledge.own_question(title):
            raise DataError(f"An article already answers to {title!r}. Pick it, or choose another title.")
        lesson_id, rows = new_id("LS"), self._rows(examples)
        # The lesson comes first, so that no crash leaves an article which nothing can undo.
        self._save(lesson_id, rows, Answer("article", title), staff)
        self._knowledge.replace({_origin(lesson_id): [Passage(_WRITTEN_HERE, title, title, text)]})
        return self._find(lesson_id)

    def undo(self, lesson_id: str, *, staff: str = "shop") -> None:
        """Forget a lesson, with its own article if it has one. Its misses are open again."""
        if self._find(lesson_id).has_own_article:
            self._knowledge.replace({_origin(lesson_id): []}, embed=False)
        with self._database.write(_LOCK) as connection:
            connection.execute(delete(lesson_messages).filter_by(lesson=lesson_id))
            connection.execute(delete(lessons).filter_by(id=lesson_id))
            reopen_misses(self._database, lesson_id)
            self._store.audit.record(f"staff:{staff}", "lesson.undone", thread=None, customer=None, lesson=lesson_id)
        self._taught.look_again()

    def all(self) -> list[Lesson]:
        """Newest first."""
        messages = defaultdict(list)
        with self._database.read() as connection:
            for row in connection.execute(select(lesson_messages).order_by(lesson_messages.c.seq)):
                messages[row.lesson].append(row.message)
            rows = connection.execute(select(lessons).order_by(lessons.c.at.desc(), lessons.c.id)).all()
        origins = self._knowledge.files()
        return [
            Lesson(
                id=row.id,
                answer=Answer(row.kind, row.answer),
                messages=tuple(dict.fromkeys(messages[row.id])),
                has_own_article=_origin(row.id) in origins,
                staff=row.staff,
                at=row.at,
            )
            for row in rows
        ]

    def current_answers(self) -> dict[str, Answer]:
        """Each taught message, as masked, with the answer that it was last taught."""
        query = select(lesson_messages.c.message, lessons.c.kind, lessons.c.answer).order_by(lesson_messages.c.seq)
        with self._database.read() as connection:
            rows = connection.execute(query.join(lessons, lessons.c.id == lesson_messages.c.lesson))
            return {message: Answer(kind, name) for message, kind, name in rows}

    def _find(self, lesson_id: str) -> Lesson:
        if lesson := next((lesson for lesson in self.all() if lesson.id == lesson_id), None):
            return lesson
        raise NotFoundError(f"There is no lesson {lesson_id}.")

    def _title_like(self, name: str) -> str | None:
        key = question_key(name)
        return next((title for title in self._knowledge.titles() if key and question_key(title) == key), None)

    def _rows(self, examples: Sequence[Example | str]) -> list[dict[str, str | None]]:
        """Each message masked for staff to read, and as the classifier sees it, with its goods masked too."""
        if not 0 < len(examples) <= MOST_MESSAGES:
            raise DataError(f"A lesson needs from 1 to {MOST_MESSAGES:,} messages.")
        references, rows = ShopReferences(self._store, self._knowledge, self._taught), []
        for text, thread in (Example(each) if isinstance(each, str) else each for each in examples):
            message = masked_message(text)
            customer = self._store.threads.owner(thread) if thread else None
            if thread and customer is None:
                raise NotFoundError(f"The conversation {thread} has been erased.")
            caller = Caller(customer or "", thread or "", self._store.settings.language, self._store.now())
            rows.append({"message": message, "pattern": references.pattern_of(caller, message), "thread": thread})
        return rows

    def _save(self, lesson_id: str, rows: list[dict[str, str | None]], answer: Answer, staff: str) -> Lesson:
        lesson = {"id": lesson_id, "kind": answer.kind, "answer": answer.name, "staff": staff, "at": self._store.now()}
        with self._database.write(_LOCK) as connection:
            if (connection.scalar(select(func.count(lesson_messages.c.seq))) or 0) + len(rows) > MOST_MESSAGES:
                raise DataError(f"A shop can be taught {MOST_MESSAGES:,} messages in all. Undo some lessons first.")
            connection.execute(insert(lessons), lesson)
            connection.execute(insert(lesson_messages), [row | {"lesson": lesson_id} for row in rows])
            self._store.audit.record(f"staff:{staff}", "lesson.taught", thread=None, customer=None, lesson=lesson_id)
        self._taught.look_again()
        return self._find(lesson_id)


def _origin(lesson_id: str) -> str:
    return f"lesson:{lesson_id}"
