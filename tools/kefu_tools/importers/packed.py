"""Read a PDF or DOCX file in a process of its own, since a small one can take a parser any time and memory."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.formats import MAX_PACKING, check_unpacking
from kefu_tools.importers.sections import MAX_CHARACTERS, Article, Block

SUFFIXES = (".pdf", ".docx")
_SECONDS, _SECONDS_PER_MB, _MOST_SECONDS = 15, 20, 120
_MEMORY_MB = 700
_UNPACKED_MB = 100


def _read_pdf(path: Path) -> Article:
    from pypdf import PdfReader

    from kefu_tools.importers.pdf_files import pdf_article

    reader = PdfReader(path)
    room = min(max(MAX_PACKING * path.stat().st_size, 4 << 20), _UNPACKED_MB << 20)
    unpacked = 0
    for page in reader.pages:
        if (drawn := page.get_contents()) is not None:
            unpacked += len(drawn.get_data())
        if unpacked > room:
            raise DataError(f"{path} unpacks to more than the limit of {room >> 20} MB for a PDF of its size.")
    return pdf_article(reader)


def _read_docx(path: Path) -> Article:
    from kefu_tools.importers.word_files import word_article

    with ZipFile(path) as archive:
        check_unpacking(path, archive, _UNPACKED_MB << 20)
    return word_article(path)


def unreadable(path: Path, error: Exception) -> DataError:
    cause = getattr(error, "strerror", None) or (str(error).strip() or type(error).__name__).splitlines()[0]
    return DataError(f"Cannot read {path} as {path.suffix[1:].upper()}: {cause.rstrip('.')}.")


def _parsed(path: Path) -> dict[str, Any] | str:
    """The article, or why there is none. This is what the other process does."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_MB << 20, _MEMORY_MB << 20))
    try:
        article = _read_pdf(path) if path.suffix.lower() == ".pdf" else _read_docx(path)
    except DataError as error:
        return str(error)
    except Exception as error:  # A damaged file can fail anywhere inside a parser, with any type of error.
        # libxml2 reports a lack of memory as an unknown error.
        if isinstance(error, MemoryError) or str(error).startswith("unknown error"):
            return f"{path} takes more than the limit of {_MEMORY_MB} MB of memory to read. Split it."
        return str(unreadable(path, error))
    article.blocks = [block for block in article.blocks if block.text]
    if sum(len(block.text) for block in article.blocks) > MAX_CHARACTERS:
        return f"{path} has more than the limit of {MAX_CHARACTERS:,} characters. Split it."
    return asdict(article)


def packed_article(path: Path) -> Article:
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
    blocks = [Block(block["text"], block["level"], block["page"]) for block in parsed["blocks"]]
    return Article(blocks, [(name, value) for name, value in parsed["marks"]], parsed["margins"])


if __name__ == "__main__":
    json.dump(_parsed(Path(sys.argv[1])), sys.stdout)
