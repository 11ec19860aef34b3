"""Read a Markdown, text, HTML, PDF or DOCX file as headings and paragraphs."""

from collections.abc import Callable, Iterator
from pathlib import Path

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import packed
from kefu_tools.importers.encoding import detect_encoding, encoding_name
from kefu_tools.importers.markup import html_blocks, is_withheld, markdown_blocks
from kefu_tools.importers.plain_text import plain_blocks, titled
from kefu_tools.importers.report import ImportReport
from kefu_tools.importers.sections import Block

_LARGEST_MB = 50
_TEXT_READERS: dict[str, Callable[[str], Iterator[Block]]] = {
    ".md": markdown_blocks,
    ".markdown": markdown_blocks,
    ".txt": lambda text: titled(plain_blocks(text)),
    ".html": html_blocks,
    ".htm": html_blocks,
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
            blocks = packed.packed_blocks(path)
        elif is_withheld(text := _text(path, encoding, report)):
            report.warnings.append(f"{path} was left out, as its front matter marks it as a draft or private.")
            return []
        else:
            blocks = list(_TEXT_READERS[suffix](text))
    except DataError:
        raise
    except Exception as error:  # A damaged file can fail anywhere inside a parser, with any type of error.
        raise packed.unreadable(path, error) from error
    if not any(block.text for block in blocks):
        report.warnings.append(f"{path} has no text. If it is a scan, run it through OCR first.")
    return blocks
