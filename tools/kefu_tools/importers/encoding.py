"""Which encoding a text file is in.

Text that is not UTF-8 is judged by charset-normalizer, among the supported encodings only. It can confuse GBK with Big5
in a file with little Chinese, and can mistake any other encoding for one of these. So an import reports its choice.
"""

import codecs
from functools import partial
from pathlib import Path

from kefu_tools.contract.errors import DataError

# Ties go to the first: a few characters of GBK read as well in Big5, and far more shops use GBK.
_ENCODINGS = ["gb18030", "cp950", "cp1252", "utf_16", "utf_32"]
_WITH_ZERO_BYTES = ["utf_16_le", "utf_16_be"]
_NAMES = {"utf-8-sig": "UTF-8", "gb18030": "GBK", "cp950": "Big5", "cp1252": "Windows-1252"}
_BLOCK = 1 << 16


def _bad_line(path: Path, encoding: str) -> int | None:
    """The first line that is not in this encoding."""
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    try:
        with path.open("rb") as file:
            for block in iter(partial(file.read, _BLOCK), b""):
                line += decoder.decode(block).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object[: error.start].count(b"\n")
    except UnicodeError:
        return line
    return None


def _sample(path: Path) -> bytes:
    """The first block of whole lines that is more than plain ASCII."""
    with path.open("rb") as file:
        while block := file.read(_BLOCK) + file.readline(_BLOCK << 8):
            if b"\0" in block or not block.isascii():
                return block + file.read(-len(block) % 4 * (b"\0" in block))
    return b""


def _guess(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    as_utf8 = sample.decode(errors="replace")
    if sum(char > "\x7f" for char in as_utf8) > 2 * as_utf8.count("\ufffd"):
        return None  # It is UTF-8 with some damage, which would pass for Windows-1252.
    allowed = _ENCODINGS + _WITH_ZERO_BYTES * (sample.count(0) > 2)
    matches = from_bytes(sample, cp_isolation=allowed, preemptive_behaviour=False)
    return min(((m.chaos, allowed.index(m.encoding), m.encoding) for m in matches), default=(0, 0, None))[2]


def detect_encoding(path: Path, given: str | None = None) -> str:
    """An encoding in which the whole file can be read: UTF-8, UTF-16, GBK, Big5, Windows-1252, or the one given."""
    with path.open("rb") as file:
        head = file.read(4)
    marked = head.startswith(codecs.BOM_UTF8)
    encoding = given if given and not marked else "utf-8-sig"
    try:
        line = _bad_line(path, encoding)
    except (LookupError, TypeError):
        raise DataError(f"There is no text encoding named {given}.") from None
    # Valid UTF-8 is not put to the vote: charset-normalizer 3.5 takes a short file with €5,00 in it for Windows-1252.
    if not (given or marked) and (line or b"\0" in head) and (guess := _guess(_sample(path))):
        encoding, line = guess, _bad_line(path, guess)
    if line is None:
        return encoding
    expected = given or "UTF-8, GBK or another encoding that can be recognised"
    raise DataError(f"{path}, line {line}: the text is not {expected}. Save it as UTF-8, or pass --encoding.")


def encoding_name(encoding: str) -> str:
    """As people know it, and as `--encoding` takes it."""
    return _NAMES.get(encoding) or encoding.upper().replace("_", "-")
