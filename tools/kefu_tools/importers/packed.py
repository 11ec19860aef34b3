"""Read a PDF or DOCX file in a process of its own, since a small one can take a parser any time and memory."""

import json
import logging
import os
import re
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import ZipFile

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.formats import MAX_PACKING, check_unpacking
from kefu_tools.importers.markup import table_blocks
from kefu_tools.importers.plain_text import looks_like_heading, plain_blocks, titled
from kefu_tools.importers.sections import Block, tidy

if TYPE_CHECKING:
    from docx.text.paragraph import Paragraph

SUFFIXES = (".pdf", ".docx")
_SECONDS, _SECONDS_PER_MB, _MOST_SECONDS = 15, 20, 120
_MEMORY_MB = 700
_UNPACKED_MB = 100
_MOST_CHARACTERS = 5_000_000
_RADICAL = re.compile("[\u2f00-\u2fdf\ufb00-\ufb06]")


def _pdf_blocks(path: Path) -> Iterator[Block]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # It reports each small flaw that it gets past.
    pages, room = PdfReader(path).pages, min(max(MAX_PACKING * path.stat().st_size, 4 << 20), _UNPACKED_MB << 20)
    unpacked = 0
    for page in pages:
        if (unpacked := unpacked + len(drawn.get_data() if (drawn := page.get_contents()) is not None else b"")) > room:
            raise DataError(f"{path} unpacks to more than the limit of {room >> 20} MB for a PDF of its size.")
    for number, page in enumerate(pages, 1):
        # PDF fonts give ligatures for letters, and look-alike radicals for Chinese characters.
        text = _RADICAL.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), page.extract_text())
        yield from plain_blocks(text, number)


def _word_level(paragraph: "Paragraph", text: str) -> int:
    style = paragraph.style
    for _ in range(10):  # A damaged file's styles may be based on each other.
        if style is None:
            break
        if named := re.fullmatch(r"(?i:heading|标题) ?(\d)|Title", style.name or ""):
            return int(named[1] or 0) + 1
        style = style.base_style
    # Many writers make a heading by setting a line in bold.
    return 11 if looks_like_heading(text) and all(run.bold for run in paragraph.runs if run.text.strip()) else 0


def _word_text(paragraph: "Paragraph") -> str:
    # `paragraph.text` leaves out tracked insertions and fields, and has hidden text.
    unseen = "ancestor::w:del or ancestor::w:moveFrom or w:rPr/w:strike[not(@w:val)] or w:rPr/w:vanish[not(@w:val)]"
    return tidy("".join(run.text for run in paragraph._p.xpath(f".//w:r[not({unseen})]")))


def _docx_blocks(path: Path) -> Iterator[Block]:
    import docx
    from docx.table import Table

    with ZipFile(path) as archive:
        check_unpacking(path, archive, _UNPACKED_MB << 20)
    with path.open("rb") as file:
        document = docx.Document(file)
    for part in document.iter_inner_content():
        if isinstance(part, Table):
            rows = [[" ".join(map(_word_text, cell.paragraphs)) for cell in row.cells] for row in part.rows]
            # Word doesn't mark header rows reliably, and two columns are most often names and values.
            yield from table_blocks(rows, headed=len(part.columns) > 2)
        else:
            yield Block(text := _word_text(part), _word_level(part, text) if part.runs else 0)


def unreadable(path: Path, error: Exception) -> DataError:
    cause = getattr(error, "strerror", None) or (str(error).strip() or type(error).__name__).splitlines()[0]
    return DataError(f"Cannot read {path} as {path.suffix[1:].upper()}: {cause.rstrip('.')}.")


def _parsed(path: Path) -> list[tuple[str, int, int | None]] | str:
    """The blocks, or why there are none. This is what the other process does."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_MB << 20, _MEMORY_MB << 20))
    try:
        blocks = list(titled(_pdf_blocks(path)) if path.suffix.lower() == ".pdf" else _docx_blocks(path))
    except DataError as error:
        return str(error)
    except Exception as error:  # A damaged file can fail anywhere inside a parser, with any type of error.
        # libxml2 reports a lack of memory as an unknown error.
        if isinstance(error, MemoryError) or str(error).startswith("unknown error"):
            return f"{path} takes more than the limit of {_MEMORY_MB} MB of memory to read. Split it."
        return str(unreadable(path, error))
    if sum(len(block.text) for block in blocks) > _MOST_CHARACTERS:
        return f"{path} has more than the limit of {_MOST_CHARACTERS:,} characters. Split it."
    return [(block.text, block.level, block.page) for block in blocks if block.text]


def packed_blocks(path: Path) -> list[Block]:
    seconds = min(_SECONDS + _SECONDS_PER_MB * path.stat().st_size / 1e6, _MOST_SECONDS)
    command = [sys.executable, "-P", "-m", __name__, str(path)]
    # Each of BLAS's idle threads would count towards the memory limit.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    try:
        run = subprocess.run(command, env=environment, capture_output=True, timeout=seconds, check=True)
    except subprocess.TimeoutExpired:
        raise DataError(f"{path} takes longer than the limit of {seconds:.0f} s to read. Split it.") from None
    except subprocess.CalledProcessError:
        raise DataError(f"{path} is damaged, or takes more than the limit of {_MEMORY_MB} MB to read.") from None
    if isinstance(parsed := json.loads(run.stdout), str):
        raise DataError(parsed)
    return [Block(*block) for block in parsed]


if __name__ == "__main__":
    json.dump(_parsed(Path(sys.argv[1])), sys.stdout)
