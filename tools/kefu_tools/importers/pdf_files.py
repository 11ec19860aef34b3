"""A PDF file as headings and paragraphs, with its links, and less its running headers and page numbers."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pypdf import PageObject, PdfReader

from kefu_tools.importers.cells import link_note
from kefu_tools.importers.plain_text import plain_blocks, titled
from kefu_tools.importers.sections import Article, Block

_RADICAL = re.compile("[\u2f00-\u2fdf\ufb00-\ufb06]")
_PAGE_NUMBER = re.compile(
    r"\b(?:page|p\.) ?(\d{1,4})(?: ?(?:/|of) ?\d{1,4})?|第 ?(\d{1,4}) ?页(?:[ ,，/]*共 ?\d{1,4} ?页)?"
    r"|(?<![\w/])(\d{1,4}) ?(?:/|of) ?\d{1,4}$|^[-–— ]*(\d{1,4})[-–— ]*$",
    re.IGNORECASE,
)
_PRINTED_AT = re.compile(r"\d{1,4}[/.-]\d\d?[/.-]\d{1,4},? \D{0,2}\d\d?:\d\d")
_EDGE_LINES = 4
_DESCENT = 2  # How far a link's rectangle reaches under its text.
_MARGIN = 0.08  # Of the page's height. A usual margin of 2.5 cm is a little more.


@dataclass
class _Line:
    """`height` is above the foot of the page, in the PDF's units.

    `pieces` has, for each later piece of the line, how far from the left it is drawn and where in `text` it starts.
    """

    text: str
    height: float
    in_margin: bool
    pieces: list[tuple[float, int]] = field(default_factory=list)


def _lines(page: PageObject) -> list[_Line]:
    lines: list[_Line] = []
    foot, size = float(page.mediabox.bottom), float(page.mediabox.height) or 1

    def note(text: str, placed: Sequence[float], moved: Sequence[float], *_: Any) -> None:
        left = moved[4] * placed[0] + moved[5] * placed[2] + placed[4]
        height = moved[4] * placed[1] + moved[5] * placed[3] + placed[5]
        in_margin = not _MARGIN < (height - foot) / size < 1 - _MARGIN
        # PDF fonts give ligatures for letters, and look-alike radicals for Chinese characters.
        text = _RADICAL.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), text)
        for piece in text.splitlines(keepends=True):
            if lines and not lines[-1].text.endswith("\n") and lines[-1].text.strip():
                lines[-1].pieces.append((left, len(lines[-1].text)))
                lines[-1].text += piece
            else:
                lines.append(_Line(piece, height, in_margin))

    page.extract_text(visitor_text=note)
    return lines


def _link_corners(page: PageObject) -> Iterator[tuple[float, float, str]]:
    """A link is a rectangle over the page. This gives each one's right edge, its foot and its address."""
    for reference in page.annotations or ():
        annotation = reference.get_object()
        if "/A" in annotation and "/URI" in annotation["/A"] and "/Rect" in annotation:
            left, foot, right, top = map(float, annotation["/Rect"])
            yield max(left, right), min(foot, top), str(annotation["/A"]["/URI"])


def _add_links(page: PageObject, lines: list[_Line]) -> None:
    """Puts each link's address after the words that it covers, or else at the end of their line."""
    written = [line for line in lines if line.text.strip()]
    whole = "".join(line.text.strip() for line in written)
    ends: dict[tuple[int, str], float] = {}
    for right, foot, address in sorted(_link_corners(page), reverse=True):  # From the right, so offsets stay true.
        nearest = min(range(len(written)), key=lambda at: abs(written[at].height - foot - _DESCENT))
        ends.setdefault((nearest, address), right)
    for (at, address), right in ends.items():
        if (at + 1, address) in ends:
            continue  # It runs on into the next line.
        line = written[at]
        after = next((start for left, start in line.pieces if left >= right - 1), len(line.text))
        words = line.text[:after].rstrip().rstrip(".。")
        line.text = words + link_note(whole, address) + line.text[len(words) :]


def _numbering(line: _Line) -> tuple[str, int | None]:
    """The line less any page number in it, and that number."""
    text = " ".join(line.text.split())
    found = _PAGE_NUMBER.search(text)
    if not found and line.in_margin:
        found = re.search(r"^(\d{1,4})\b|\b(\d{1,4})$", text)
    if not found:
        return text, None
    return text[: found.start()] + text[found.end() :], int(next(filter(None, found.groups())))


def _signatures(line: _Line, page: int) -> set[tuple[str, int | None]]:
    """What a running line has in common from page to page: its text, or its text beside a number that keeps step."""
    rest, number = _numbering(line)
    signatures: set[tuple[str, int | None]] = {(" ".join(line.text.split()), None)}
    if number is not None:
        signatures.add((rest, number - page))
    return signatures


def _edges(lines: list[_Line]) -> Iterator[list[_Line]]:
    """The first and the last lines, outermost first, both as they were drawn and as they stand on the page."""
    written = [line for line in lines if line.text.strip()]
    for ordered in (written, sorted(written, key=lambda line: line.height)):
        yield ordered[:_EDGE_LINES]
        yield ordered[::-1][:_EDGE_LINES]


def _running_lines(pages: list[list[_Line]]) -> list[_Line]:
    """The lines at the edge of a page that are its number, or that a good share of the pages repeat."""
    seen: Counter[tuple[str, int | None]] = Counter()
    for number, lines in enumerate(pages, 1):
        seen.update({key for edge in _edges(lines) for line in edge for key in _signatures(line, number)})

    def is_running(line: _Line, page: int) -> bool:
        repeats = max(seen[key] for key in _signatures(line, page))
        rest, number = _numbering(line)
        if number == page and (not rest or rest.startswith(("http", "file:"))):
            return True
        if line.in_margin:
            return repeats >= max(2, len(pages) / 3) or bool(_PRINTED_AT.search(line.text))
        # In the body, a sentence or a name with its value may be true of each page.
        return repeats >= max(2, len(pages) - 1) and not re.search(r"[.!?。！？]$|[:：]", rest.strip())

    running = []
    for number, lines in enumerate(pages, 1):
        for edge in _edges(lines):
            for line in edge:
                if not is_running(line, number):
                    break
                running.append(line)
    return running


def pdf_article(reader: PdfReader) -> Article:
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # It reports each small flaw that it gets past.
    pages = [_lines(page) for page in reader.pages]
    running = _running_lines(pages)
    margins = list(dict.fromkeys(line.text.strip() for line in running))
    left_out = set(map(id, running))
    blocks: list[Block] = []
    for number, (page, lines) in enumerate(zip(reader.pages, pages, strict=True), 1):
        if any(line.text.strip() for line in lines):
            _add_links(page, lines)
        blocks += plain_blocks("".join(line.text for line in lines if id(line) not in left_out), number)
    marks = [(name.lstrip("/"), str(value)) for name, value in (reader.metadata or {}).items()]
    return Article(list(titled(iter(blocks))), marks, margins)
