"""Read a Markdown, text, HTML, PDF or DOCX file as headings and paragraphs."""

import logging
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.encoding import detect_encoding
from kefu_tools.importers.markup import html_blocks, markdown_blocks, table_blocks
from kefu_tools.importers.sections import Block, tidy

if TYPE_CHECKING:
    from docx.text.paragraph import Paragraph

_LARGEST_MB = 50
_HEADING_BYTES = 70
_RULE = re.compile(r"[-=_*~]{3,}")
_BULLET = re.compile(r"[-*•·]\s|\d+[.)、]")
_STATEMENT = re.compile(r"[.!,;:。！，；：][\"'”’)）]?$|(?<!^Q)(?<!^问)[:：].*[^?？]$|[。！]|\w{3}[.!] ")
_SENTENCE_END = tuple(".!?。！？")
_RADICAL = re.compile("[\u2f00-\u2fdf\ufb00-\ufb06]")


def _text(path: Path, encoding: str | None) -> str:
    text = path.read_text(encoding=detect_encoding(path, encoding)).lstrip("\ufeff").rstrip("\x1a\0")
    if "\0" in text:
        raise DataError(f"{path} is not a text file.")
    return text


def _looks_like_heading(line: str) -> bool:
    return 0 < len(line.encode()) <= _HEADING_BYTES and not _STATEMENT.search(line) and line[0] not in "-*•·"


def _plain_blocks(text: str, page: int | None = None) -> Iterator[Block]:
    """Without markup, a heading is a short line with no full stop that starts a paragraph and has text under it."""
    lines = ["" if _RULE.fullmatch(line) else line for line in map(tidy, text.splitlines())]
    paragraph: list[str] = []
    for number, line in enumerate([*lines, ""]):
        below = next(filter(None, lines[number + 1 : number + 4]), "")
        starts = not paragraph or paragraph[-1].endswith(_SENTENCE_END)
        runs_on = below[:1].islower() or (_BULLET.match(line) and _BULLET.match(below))
        heading = starts and below and not runs_on and _looks_like_heading(line)
        if heading or not line or _BULLET.match(line):
            yield Block(tidy("\n".join(paragraph)), page=page)
            paragraph = []
        if heading:
            yield Block(line, level=2, page=page)
        elif line:
            paragraph.append(line)


def _titled(blocks: Iterator[Block]) -> Iterator[Block]:
    """A first heading that has another right under it is the title of them all."""
    filled = [block for block in blocks if block.text]
    if len(filled) > 1 and filled[0].level and filled[1].level:
        filled[0] = replace(filled[0], level=1)
    return iter(filled)


def _pdf_blocks(path: Path) -> Iterator[Block]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "`langchain-community` is being sunset")
        from langchain_community.document_loaders.pdf import PyPDFLoader

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # It reports each small flaw that it gets past.
    for number, page in enumerate(PyPDFLoader(path.resolve()).lazy_load(), 1):
        # PDF fonts give ligatures for letters, and look-alike radicals for Chinese characters.
        text = _RADICAL.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), page.page_content)
        yield from _plain_blocks(text, number)


def _word_level(paragraph: "Paragraph", text: str) -> int:
    style = paragraph.style
    for _ in range(10):  # A damaged file's styles may be based on each other.
        if style is None:
            break
        if named := re.fullmatch(r"(?i:heading|标题) ?(\d)|Title", style.name or ""):
            return int(named[1] or 0) + 1
        style = style.base_style
    # Many writers make a heading by setting a line in bold.
    return 11 if _looks_like_heading(text) and all(run.bold for run in paragraph.runs if run.text.strip()) else 0


def _word_text(paragraph: "Paragraph") -> str:
    # `paragraph.text` leaves out tracked insertions and fields.
    runs = paragraph._p.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or w:rPr/w:strike[not(@w:val)])]")
    return tidy("".join(run.text for run in runs))


def _docx_blocks(path: Path) -> Iterator[Block]:
    import docx
    from docx.table import Table

    with path.open("rb") as file:
        document = docx.Document(file)
    for part in document.iter_inner_content():
        if isinstance(part, Table):
            rows = [[" ".join(map(_word_text, cell.paragraphs)) for cell in row.cells] for row in part.rows]
            # Word doesn't mark header rows reliably, and two columns are most often names and values.
            yield from table_blocks(rows, headed=len(part.columns) > 2)
        else:
            yield Block(text := _word_text(part), _word_level(part, text) if part.runs else 0)


_TEXT_READERS: dict[str, Callable[[str], Iterator[Block]]] = {
    ".md": markdown_blocks,
    ".markdown": markdown_blocks,
    ".txt": lambda text: _titled(_plain_blocks(text)),
    ".html": html_blocks,
    ".htm": html_blocks,
}
_FILE_READERS: dict[str, Callable[[Path], Iterator[Block]]] = {
    ".pdf": lambda path: _titled(_pdf_blocks(path)),
    ".docx": _docx_blocks,
}
SUFFIXES = (*_TEXT_READERS, *_FILE_READERS)


def read_document(path: Path, encoding: str | None = None) -> list[Block]:
    """`path` ends in one of `SUFFIXES`."""
    suffix = path.suffix.lower()
    try:
        if path.stat().st_size > _LARGEST_MB * 1_000_000:
            raise DataError(f"{path} is larger than {_LARGEST_MB} MB. Split it.")
        if suffix in _FILE_READERS:
            return list(_FILE_READERS[suffix](path))
        return list(_TEXT_READERS[suffix](_text(path, encoding)))
    except DataError:
        raise
    except Exception as error:  # A damaged file can fail anywhere inside a parser, with any type of error.
        cause = getattr(error, "strerror", None) or (str(error).strip() or type(error).__name__).splitlines()[0]
        raise DataError(f"Cannot read {path} as {suffix[1:].upper()}: {cause.rstrip('.')}.") from error
