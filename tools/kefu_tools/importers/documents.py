"""Read a Markdown, text, HTML, PDF or DOCX file as headings and paragraphs."""

from collections.abc import Callable
from pathlib import Path

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import packed
from kefu_tools.importers.encoding import detect_encoding, encoding_name
from kefu_tools.importers.front_matter import split_front_matter
from kefu_tools.importers.html_page import LimitError
from kefu_tools.importers.markup import html_article, markdown_article
from kefu_tools.importers.plain_text import plain_blocks, titled
from kefu_tools.importers.report import ImportReport
from kefu_tools.importers.sections import MAX_CHARACTERS, Article, Block

_LARGEST_MB = 50


def _plain_article(text: str) -> Article:
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"has more than the limit of {MAX_CHARACTERS:,} characters")
    marks, text = split_front_matter(text)
    return Article(list(titled(plain_blocks(text))), marks)


_TEXT_READERS: dict[str, Callable[[str], Article]] = {
    ".md": markdown_article,
    ".markdown": markdown_article,
    ".txt": _plain_article,
    ".html": html_article,
    ".htm": html_article,
}
SUFFIXES = (*_TEXT_READERS, *packed.SUFFIXES)


def _text(path: Path, encoding: str | None, report: ImportReport) -> str:
    encoding = detect_encoding(path, encoding)
    text = path.read_text(encoding=encoding).lstrip("\ufeff").rstrip("\x1a\0")
    if "\0" in text:
        raise DataError(f"{path} is not a text file.")
    report.notes.append(f"{path}: {encoding_name(encoding)}.")
    return text


def read_document(path: Path, encoding: str | None = None, report: ImportReport | None = None) -> list[Block]:
    """`path` ends in one of `SUFFIXES`. `report` is told the encoding, and why nothing was read."""
    suffix, report = path.suffix.lower(), report or ImportReport("files")
    try:
        if path.stat().st_size > _LARGEST_MB * 1_000_000:
            raise DataError(f"{path} is larger than {_LARGEST_MB} MB. Split it.")
        if suffix in packed.SUFFIXES:
            article = packed.packed_article(path)
        else:
            article = _TEXT_READERS[suffix](_text(path, encoding, report))
    except DataError:
        raise
    except LimitError as error:
        raise DataError(f"{path} {error}. Split it.") from None
    except Exception as error:  # A damaged file can fail anywhere inside a parser, with any type of error.
        raise packed.unreadable(path, error) from error
    if mark := article.withheld_by():
        report.warnings.append(f'{path} was left out, as it is marked "{mark}", which is not known to mean public.')
        return []
    if article.has_hidden_text:
        report.warnings.append(f"{path}: text that the page hides was left out.")
    if not any(block.text for block in article.blocks):
        report.warnings.append(f"{path} has no text. If it is a scan, run it through OCR first.")
    return article.blocks
