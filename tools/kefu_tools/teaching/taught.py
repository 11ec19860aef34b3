"""The lessons as they bear on a message, kept up to date in each worker."""

import threading
from functools import cache

from cachetools import TTLCache
from sqlalchemy import func, select

from kefu_tools.knowledge.base import Knowledge
from kefu_tools.knowledge.threads import one_blas_thread
from kefu_tools.mentions.features import script_of
from kefu_tools.store.database import Database
from kefu_tools.store.schema import lesson_messages, lessons
from kefu_tools.teaching.model import Answer, LessonModel

_SECONDS_BETWEEN_LOOKS = 1
_Edition = tuple[int, int | None]


@cache
def _built_in_examples(script: str) -> dict[str, list[str]]:
    from kefu_tools.examples import written_examples  # It imports the subjects, whose tools use this module.

    return written_examples(script)


class Taught:
    """Safe to share between threads. Its models live only in memory, since they hold customers' words."""

    def __init__(self, database: Database, knowledge: Knowledge) -> None:
        self._database, self._knowledge = database, knowledge
        self._lock = threading.Lock()
        self._seen: TTLCache[str, _Edition] = TTLCache(1, _SECONDS_BETWEEN_LOOKS)
        self._models: dict[str, tuple[_Edition, LessonModel | None]] = {}

    def likeliest(self, pattern: str) -> tuple[Answer, float] | None:
        """The likeliest taught answer for a masked message, with its probability. None if its article is gone."""
        if (model := self._model(script_of(pattern))) is None:
            return None
        answer, probability = max(model.probabilities(pattern).items(), key=lambda pair: pair[1])
        return (answer, probability) if self._exists(answer) else None

    def has_lessons(self) -> bool:
        with self._lock:
            return self._edition()[0] > 0

    def look_again(self) -> None:
        """For the worker that has just changed the lessons. The others notice within a second."""
        with self._lock:
            self._seen.clear()

    def _exists(self, answer: Answer) -> bool:
        return answer.kind == "intent" or self._knowledge.own_question(answer.name) is not None

    def _edition(self) -> _Edition:
        if (edition := self._seen.get("edition")) is None:
            with self._database.read() as connection:
                count, latest = connection.execute(select(func.count(), func.max(lesson_messages.c.seq))).one()
            edition = self._seen["edition"] = (count, latest)
        return edition

    def _model(self, script: str) -> LessonModel | None:
        with self._lock:
            edition = self._edition()
            if script not in self._models or self._models[script][0] != edition:
                self._models[script] = edition, self._train(script) if edition[0] else None
            return self._models[script][1]

    def _train(self, script: str) -> LessonModel | None:
        query = select(lesson_messages.c.pattern, lessons.c.kind, lessons.c.answer).order_by(lesson_messages.c.seq)
        with self._database.read() as connection:
            rows = connection.execute(query.join(lessons, lessons.c.id == lesson_messages.c.lesson)).all()
        latest = {pattern: Answer(kind, name) for pattern, kind, name in rows if script_of(pattern) == script}
        if not latest:
            return None
        with one_blas_thread():
            return LessonModel(list(latest.items()), _built_in_examples(script))
