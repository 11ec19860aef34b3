"""Read a table of questions and answers, or a help desk's export of articles."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from kefu_tools.importers.flags import is_public
from kefu_tools.importers.markup import html_blocks
from kefu_tools.importers.report import ImportReport
from kefu_tools.importers.sections import Block, passages_of, some_of, tidy
from kefu_tools.importers.tables import Columns, Row, Table
from kefu_tools.knowledge.passages import Passage

_REQUIRED = ("question", "answer")
_WHO_MAY_READ = {
    "status": ("状态", "发布状态"),
    "published": ("is published", "public", "已发布", "是否发布", "是否公开"),
    "visibility": ("audience", "visible to", "可见范围"),
    "draft": ("is draft", "internal", "private", "hidden", "staff only", "archived", "草稿", "仅内部可见"),
    "segment": ("user segment id", "user segment ids", "user segment"),
}
_FAQ = Columns(
    {
        "title": ("标题", "标准问题", "标准问"),
        "question": ("questions", "q", "问题", "问法", "相似问题", "相似问", "常见问题", "问"),
        "answer": ("answers", "a", "reply", "response", "答案", "回答", "回复", "答"),
        **_WHO_MAY_READ,
    },
    _REQUIRED,
    signs=[_REQUIRED],
    several=("draft", "segment"),
)
_ARTICLES = Columns(
    _WHO_MAY_READ
    | {"title": (), "question": ("title",), "answer": ("body", "body html"), "status": ("state",), "published_at": ()},
    _REQUIRED,
    name="help-desk article",
    signs=[("title", "body"), ("title", "body html")],
    several=_FAQ.several,
)


@dataclass
class _Entry:
    title: str
    first: Row
    questions: dict[str, None] = field(default_factory=dict)
    answer: str = ""

    def add(self, row: Row, question: str, answer: str) -> None:
        if answer and self.answer and tidy(answer) != tidy(self.answer):
            raise row.error(f'differs from an earlier answer to "{self.title}". Keep one, or change a title', "answer")
        self.answer = self.answer or answer
        if question:
            self.questions[question] = None


def _plain(row: Row, name: str) -> str:
    """Help desks export their entries as HTML."""
    cell = row.text(name)
    if not re.search(r"</\w+>|<br ?/?>|&nbsp;", cell):
        return cell
    return "\n".join(block.text for block in html_blocks(cell) if block.text)


def _is_withheld(row: Row) -> bool:
    """A Zendesk article with any user segment is for staff, or for some signed-in users only."""
    return is_public(row) is False or any(part.text("segment").strip("[]") for part in row.parts("segment"))


def _article(row: Row, title: str, file: str) -> list[Passage]:
    body = [replace(block, level=block.level and block.level + 1) for block in html_blocks(row.text("answer"))]
    return passages_of([Block(title, level=1), *body], file) if any(block.text for block in body) else []


def read_faq(
    path: Path, file: str, report: ImportReport, mapping: Mapping[str, str] | None = None, encoding: str | None = None
) -> list[Passage]:
    """Rows that share a title are one entry, and one of them must give its answer. `report` gets the warnings."""
    table = Table(path, (_FAQ, _ARTICLES), mapping=mapping, encoding=encoding)
    entries: dict[str, _Entry] = {}
    articles: list[Passage] = []
    withheld: dict[str, str] = {}
    for row in table:
        question, answer = tidy(_plain(row, "question")), _plain(row, "answer")
        if not (title := tidy(_plain(row, "title")) or question):
            raise row.error("is empty", "question")
        key = unicodedata.normalize("NFKC", title).casefold().rstrip(".。?")
        if _is_withheld(row):
            withheld[key] = title
        elif row.header.columns is not _ARTICLES:
            entries.setdefault(key, _Entry(title, row)).add(row, question, answer)
        elif passages := _article(row, title, file):
            articles += passages
        else:
            report.warnings.append(f'{row.place}: "{title}" has no text.')
    if unanswered := next((entry for key, entry in entries.items() if not (entry.answer or key in withheld)), None):
        raise unanswered.first.error("is empty", "answer")
    report.notes.append(table.source)
    report.warnings += table.warnings
    if withheld:
        titles = some_of([f'"{title}"' for title in withheld.values()])
        report.warnings.append(f"{path}: left out {len(withheld):,} as drafts or not for every customer: {titles}.")
    return articles + [
        Passage(file, e.title, e.title, e.answer, tuple(e.questions)) for e in entries.values() if e.answer
    ]
