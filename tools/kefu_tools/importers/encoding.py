"""Which encoding a text file is in."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from kefu_tools.contract.errors import DataError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CHUNK = 1 << 20
_SAMPLE = 1 << 16


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, _CHUNK), b"")


def _bad_line(path: Path, encoding: str) -> int | None:
    """The first line that is not in this encoding."""
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    try:
        for chunk in _chunks(path):
            line += decoder.decode(chunk).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object[: error.start].count(b"\n")
    except UnicodeError:
        return line
    return None


def _non_ascii_lines(path: Path) -> bytes:
    sample = bytearray()
    with path.open("rb") as file:
        for line in iter(partial(file.readline, _SAMPLE), b""):
            sample += b"" if line.isascii() else line
            if len(sample) > _SAMPLE:
                break
    return bytes(sample)


def _everyday_share(sample: bytes, encoding: str, everyday: str, last_lead: int) -> float:
    """How many of the characters are in the part of a Chinese character set that ordinary text is written in."""
    wide = [char for char in sample.decode(encoding, "replace") if not char.isascii()]
    codes = [char.encode(everyday, "ignore") for char in wide]
    return sum(bool(code) and code[0] <= last_lead for code in codes) / max(len(wide), 1)


def _legacy_guesses(sample: bytes) -> Iterator[str]:
    # Statistical detectors mistake a few lines of GBK for Korean, so only what is plainly so is accepted.
    as_utf8 = sample.decode("utf-8", "replace")
    if len(re.findall(r"[^\0-\x7f\ufffd]", as_utf8)) > as_utf8.count("\ufffd"):
        return  # It is UTF-8 with some damage.
    if _everyday_share(sample, "gb18030", "gb2312", 0xD7) >= 0.75:
        yield "gb18030"
    if not re.search(rb"[\x80-\xff]{3}", sample):
        yield "cp1252"
    if _everyday_share(sample, "cp950", "big5", 0xC6) >= 0.95:
        yield "cp950"
    if _everyday_share(sample, "gb18030", "big5", 0xC6) >= 0.9:  # Traditional characters, saved as GBK.
        yield "gb18030"


def _declared(path: Path) -> str | None:
    with path.open("rb") as file:
        head = file.read(4096)
    if marked := next((name for mark, name in _MARKS if head.startswith(mark)), None):
        return marked
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) // 40, 4 * min(even, odd), 1):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def detect_encoding(path: Path, given: str | None = None) -> str:
    """An encoding in which the whole file can be read: UTF-8, UTF-16, GBK, Big5, Windows-1252, or the one given."""
    try:
        known = _declared(path) or given
        line = _bad_line(path, known or "utf-8")
    except (LookupError, TypeError):
        raise DataError(f"There is no text encoding named {given}.") from None
    if line is None:
        return known or "utf-8"
    for guess in () if known else _legacy_guesses(_non_ascii_lines(path)):
        if _bad_line(path, guess) is None:
            return guess
    expected = known or "UTF-8, GBK or another encoding that can be recognised"
    raise DataError(f"{path}, line {line}: the text is not {expected}. Save it as UTF-8, or pass --encoding.")
