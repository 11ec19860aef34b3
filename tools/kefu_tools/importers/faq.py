"""Read a table of questions and answers, or a help desk's export of articles."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from kefu_tools.importers.audience import withholding_mark, withholding_notice
from kefu_tools.importers.bare_faq import bare_faq_blocks
from kefu_tools.importers.cells import copied_from, link_note
from kefu_tools.importers.html_page import LimitError
from kefu_tools.importers.markup import html_article, markdown_article
from kefu_tools.importers.plain_text import is_question
from kefu_tools.importers.report import ImportReport
from kefu_tools.importers.rows import clean
from kefu_tools.importers.sections import Article, Block, passages_of, some_of, tidy
from kefu_tools.importers.tables import Columns, MissingColumnsError, Row, Table
from kefu_tools.knowledge.passages import Passage

_REQUIRED = ("question", "answer")
# Any column is checked for marks by its header. These fields let `--map` say what another header stands for.
_MARKS = ("status", "published", "visibility", "draft", "segment")
_QUESTION_HEADERS = ("questions", "q", "问题", "问法", "相似问题", "相似问", "常见问题", "问")
_SECTION_TITLES = ("section title", "分段标题", "标题")
_HTML = re.compile(r"</\w+>|<br ?/?>|&nbsp;")


def _layout(name: str, signs: list[tuple[str, ...]], **fields: tuple[str, ...]) -> Columns:
    return Columns({**fields, **dict.fromkeys(_MARKS, ())}, _REQUIRED, name, signs, several=_MARKS, joined=_MARKS)


_FAQ = _layout(
    "",
    [_REQUIRED, ("问题", "答案")],
    title=("标题", "标准问题", "标准问"),
    question=_QUESTION_HEADERS,
    answer=("answers", "a", "reply", "response", "答案", "回答", "回复", "答"),
)
_ARTICLES = _layout(
    "help-desk article",
    [("title", "body"), ("title", "body html")],
    title=(),
    question=("title",),
    answer=("body", "body html"),
    published_at=(),
)
# A knowledge base's export of passages, such as MaxKB's. Only the text is needed, and titles may repeat.
_SECTIONS = _layout(
    "sections",
    [("section content",), ("分段内容",), ("title", "content"), ("标题", "内容"), ("标题", "正文")],
    title=_SECTION_TITLES,
    question=(*_QUESTION_HEADERS, "title", *_SECTION_TITLES, "section content", "分段内容"),
    answer=("section content", "分段内容", "content", "内容", "正文"),
)


@dataclass
class _Entry:
    title: str
    first: Row
    questions: dict[str, None] = field(default_factory=dict)
    answer: str = ""

    def add(self, row: Row, questions: list[str], answer: str) -> None:
        if answer and copied_from(row.cell("question")) and not copied_from(row.cell("answer")):
            self.answer = f"{self.answer}\n{answer}".strip()  # One merged question, with its answer over several rows.
        elif answer and self.answer and tidy(answer) != tidy(self.answer):
            raise row.error(f'differs from an earlier answer to "{self.title}". Keep one, or change a title', "answer")
        self.answer = self.answer or answer
        self.questions |= dict.fromkeys(questions)


class _FaqReader:
    """Gathers one table's rows into passages. `file` is the name that they are cited by."""

    def __init__(self, file: str, warnings: list[str]) -> None:
        self._file = file
        self._warnings = warnings
        self._entries: dict[str, _Entry] = {}
        self._articles: list[Passage] = []
        self.withheld: dict[str, str] = {}

    def add(self, row: Row) -> None:
        questions = self._questions(row)
        title = tidy(self._plain(row, "title")) or next(iter(questions), "")
        if not title and row.header.columns is not _SECTIONS:
            raise row.error("is empty", "question")
        key = unicodedata.normalize("NFKC", title).casefold().rstrip(".。?")
        if mark := _withholding_mark(row, title):
            self.withheld[key or row.place] = f'"{title}" ({mark})'
        elif row.header.columns is _FAQ:
            answer = self._plain(row, "answer")
            answer += link_note(answer, row.link("answer"))
            self._entries.setdefault(key, _Entry(title, row)).add(row, questions, answer)
        else:
            self._add_article(row, title, [question for question in questions if question != title])

    def passages(self) -> list[Passage]:
        passages = list(self._articles)
        for key, entry in self._entries.items():
            if entry.answer:
                passages.append(Passage(self._file, entry.title, entry.title, entry.answer, tuple(entry.questions)))
            elif key not in self.withheld:
                raise entry.first.error("is empty", "answer")
        return passages

    def _markup(self, row: Row, name: str) -> list[Block]:
        text = row.shown(name)
        try:
            is_html = row.header.columns is _ARTICLES or _HTML.search(text)
            article = html_article(text) if is_html else markdown_article(text)
        except LimitError as error:
            raise row.error(str(error), name) from None
        if article.has_hidden_text:
            self._warnings.append(f"{row.place}: hidden text was left out.")
        return [block for block in article.blocks if block.text or block.questions]

    def _plain(self, row: Row, name: str) -> str:
        """Help desks export their entries as HTML."""
        if not _HTML.search(row.shown(name)):
            return row.shown(name)
        return "\n".join(block.text for block in self._markup(row, name) if block.text)

    def _questions(self, row: Row) -> list[str]:
        """A cell may list several, one to a line. Otherwise its lines are one question that was wrapped."""
        if row.column("question") == row.column("answer"):
            return []
        cell = self._plain(row, "question")
        lines = list(filter(None, map(tidy, cell.splitlines())))
        has_own_title = row.text("title") not in ("", row.text("question"))
        if has_own_title or row.header.columns is _SECTIONS or all(map(is_question, lines)):
            return lines
        return [tidy(cell)]

    def _add_article(self, row: Row, title: str, questions: list[str]) -> None:
        body = [replace(block, level=block.level and block.level + 1) for block in self._markup(row, "answer")]
        if not any(block.text for block in body):
            self._warnings.append(f'{row.place}: "{title}" has no text.')
            return
        body.append(Block(link_note(row.shown("answer"), row.link("answer")).strip()))
        # The questions go with the first text, which may be under a heading of its own.
        first_text = next((at for at, block in enumerate(body) if not block.level), 0)
        body.insert(first_text, Block(questions=tuple(questions)))
        self._articles += passages_of([Block(title, level=1), *body], self._file)


def _withholding_mark(row: Row, title: str) -> str | None:
    if row.has("published_at") and not row.text("published_at"):
        return "never published"
    marks = [(name, part.text(name)) for name in _MARKS for part in row.parts(name)]
    marks += [(row.header.names[at], clean(row.cells[at])) for at in row.header.left_out if at < len(row.cells)]
    return withholding_mark(marks) or withholding_notice([*row.header.captions, title])


def _without_headers(table: Table, file: str, report: ImportReport) -> list[Passage] | None:
    """None unless the table is plainly a list of questions and answers."""
    sheets = {name: Article(bare_faq_blocks(cells), margins=[name]) for name, cells in table.sheets()}
    if not any(article.blocks for article in sheets.values()):
        return None
    report.notes.append(f"{table.path}: questions and answers, with no header row.")
    passages = []
    for name, article in sheets.items():
        if mark := article.withheld_by():
            report.warnings.append(f'{table.path}: {name} was left out, as it is marked "{mark}".')
        elif not article.blocks:
            report.warnings.append(f"{table.path}: sheet {name} was passed over, as it lacks questions and answers.")
        else:
            passages += passages_of(article.blocks, file)
    return passages


def read_faq(
    path: Path, file: str, report: ImportReport, mapping: Mapping[str, str] | None = None, encoding: str | None = None
) -> list[Passage]:
    """Rows that share a title are one entry, and one of them must give its answer. `report` gets the warnings."""
    table = Table(path, (_FAQ, _ARTICLES, _SECTIONS), mapping=mapping, encoding=encoding)
    reader = _FaqReader(file, report.warnings)
    try:
        for row in table:
            reader.add(row)
    except MissingColumnsError:
        if mapping or (passages := _without_headers(table, file, report)) is None:
            raise
        return passages
    passages = reader.passages()
    report.notes.append(table.source)
    report.warnings += table.warnings
    if reader.withheld:
        titles = some_of(list(reader.withheld.values()))
        report.warnings.append(f"{path}: left out {len(reader.withheld):,} as not known to be public: {titles}.")
    return passages
