"""Teach from a file of messages, each with what should answer it."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.columns import Columns
from kefu_tools.importers.report import ImportReport
from kefu_tools.importers.tables import Table
from kefu_tools.teaching.lessons import MOST_MESSAGES, Lessons, masked_message
from kefu_tools.teaching.model import Answer

_COLUMNS = Columns(
    {"message": ["消息", "问题"], "answer_with": ["回答方式", "文章或意图"]}, required=("message", "answer_with")
)


def import_examples(
    lessons: Lessons,
    path: Path,
    *,
    mapping: Mapping[str, str] | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
) -> ImportReport:
    """Make one lesson for each answer in the file. All or nothing: raises DataError.

    A message that already has that answer is left as it is, so the file can be imported again.
    """
    table = Table(path, _COLUMNS, mapping=mapping, encoding=encoding)
    known, report = lessons.current_answers(), ImportReport("examples", dry_run=dry_run)
    new: dict[Answer, list[str]] = defaultdict(list)
    for message, answer in _read(lessons, table).items():
        if known.get(message) == answer:
            report.unchanged += 1
            continue
        report.updated += message in known
        report.added += message not in known
        new[answer].append(message)

    if not dry_run:
        report.notes += [f"Lesson {lesson.id}: {lesson.answer.name}" for lesson in lessons.teach_all(new)]
    report.warnings += table.warnings
    return report


def _read(lessons: Lessons, table: Table) -> dict[str, Answer]:
    """Each message, masked, with its answer."""
    answers: dict[str, Answer] = {}
    found: dict[str, Answer] = {}
    for row in table:
        if len(found) >= MOST_MESSAGES:
            raise row.error(f"a shop can be taught {MOST_MESSAGES:,} messages in all")
        name = row.text("answer_with")
        try:
            message = masked_message(row.text("message"))
            answer = answers[name] = answers.get(name) or lessons.answer_named(name)
        except DataError as error:
            raise row.error(str(error).removesuffix(".")) from None
        if found.setdefault(message, answer) != answer:
            raise row.error(f"an earlier row answers the same message with {found[message].name!r}")
    return found
