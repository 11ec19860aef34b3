"""Cut a document's headings and paragraphs into passages short enough to send as a reply."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from kefu_tools.importers.audience import Mark, withholding_mark, withholding_notice
from kefu_tools.importers.rows import clean
from kefu_tools.knowledge.passages import Passage, sentences

MAX_CHARACTERS = 5_000_000
_LONGEST_HEADING = 500
_OPENING_LINES = 3
_LONGEST = 700  # In bytes: about 120 English words or 230 Chinese characters.


@dataclass(frozen=True)
class Block:
    """A heading if it has a `level`, else a paragraph, or example `questions` for the heading above it."""

    text: str = ""
    level: int = 0
    page: int | None = None
    questions: tuple[str, ...] = ()


@dataclass
class Article:
    """A document as it was read. `marks` is its metadata, and `margins` has its pages' headers and footers."""

    blocks: list[Block]
    marks: list[Mark] = field(default_factory=list)
    margins: list[str] = field(default_factory=list)
    has_hidden_text: bool = False

    def withheld_by(self) -> str | None:
        """The mark or notice that keeps it from customers, if it has one."""
        opening = [block.text for block in self.blocks if block.text][:_OPENING_LINES]
        return withholding_mark(self.marks) or withholding_notice([*self.margins, *opening])


@dataclass
class _Section:
    headings: dict[int, str]
    body: list[Block] = field(default_factory=list)


def tidy(text: str) -> str:
    """One line with single spaces. Where Chinese was wrapped there is none."""
    unwrapped = re.sub(r"(?<=[\u3000-\u9fff\uff00-\uffef])[ \t]*\n\s*(?=[\u3000-\u9fff\uff00-\uffef])", "", text)
    return " ".join(clean(unwrapped.encode(errors="ignore").decode()).split())


def some_of(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def _sections(blocks: Iterable[Block]) -> list[_Section]:
    sections = [_Section({})]
    for block in blocks:
        if block.level and 0 < len(block.text) <= _LONGEST_HEADING:
            above = {level: text for level, text in sections[-1].headings.items() if level < block.level}
            if not sections[-1].body and len(above) < len(sections[-1].headings):
                # Nothing stands under that heading, so it was a statement set in a heading's type.
                sections[-1].body.append(Block(sections[-1].headings[max(sections[-1].headings)], page=block.page))
            sections.append(_Section(above | {block.level: block.text}))
        elif block.text or block.questions:
            sections[-1].body.append(block)
    if not sections[-1].body and sections[-1].headings:
        sections[-1].body.append(Block(sections[-1].headings[max(sections[-1].headings)]))
    return sections


def _pieces(paragraph: str) -> Iterator[str]:
    if len(paragraph.encode()) <= _LONGEST:
        yield f"\n{paragraph}"
        return
    for sentence in sentences(f" {paragraph}"):
        width = _LONGEST * len(sentence) // len(sentence.encode())
        yield from textwrap.wrap(sentence, width, drop_whitespace=False, break_on_hyphens=False)


def _packed(body: list[Block]) -> Iterator[tuple[str, int | None]]:
    text, page = "", None
    for block in body:
        for piece in _pieces(block.text) if block.text else ():
            if text and (len((text + piece).encode()) > _LONGEST or block.page != page):
                yield text.strip(), page
                text = ""
            text, page = text + piece, block.page
    yield text.strip(), page


def passages_of(blocks: Iterable[Block], file: str) -> list[Passage]:
    """Text under no heading takes the file's name as its title."""
    passages = []
    for section in _sections(blocks):
        headings = list(section.headings.values())
        title = headings[-1] if headings else PurePosixPath(file).stem
        questions = tuple(question for block in section.body for question in block.questions)
        for text, page in _packed(section.body):
            if text:
                place = " › ".join([f"p. {page}", *headings] if page else headings)
                passages.append(Passage(file, title, place, text, questions))
                questions = ()
    return passages
