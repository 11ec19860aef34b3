"""CSV and JSON files as streams of cells. Nothing here knows what a column means."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.report import Progress
from kefu_tools.importers.values import Number

MAX_BYTES = 2 * 1024**3
SEPARATORS = ",\t;|，"
Cells = Iterator[tuple[int, list[str]]]
"""Rows, each with the number that an editor or a spreadsheet shows for it."""

_MAX_LINE = 1 << 22


class _Watched(io.FileIO):
    """A file that reports how much of it has been read."""

    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(path)
        self._label, self._size, self._progress = path.name, path.stat().st_size, progress

    def readinto(self, buffer: Any, /) -> int | None:
        count = super().readinto(buffer)
        self._progress(self._label, self.tell(), self._size)
        return count


def open_watched(path: Path, progress: Progress) -> io.BufferedReader:
    return io.BufferedReader(_Watched(path, progress), 1 << 16)


def is_workbook(path: Path) -> bool:
    """Tells XLSX from text by content, since shops' exports are often misnamed. Refuses what is neither."""
    size = path.stat().st_size
    if size > MAX_BYTES:
        raise DataError(f"{path} is larger than the limit of {MAX_BYTES >> 30} GB. Split it.")
    if size == 0:
        raise DataError(f"{path} is empty.")
    with path.open("rb") as file:
        head = file.read(4)
    if head == b"\xd0\xcf\x11\xe0":
        raise DataError(
            f"{path} is an old or password-protected Excel file. Save it as .xlsx or CSV, with no password."
        )
    return head == b"PK\x03\x04"


def delimited_cells(path: Path, encoding: str, separator: str, progress: Progress) -> Cells:
    with io.TextIOWrapper(open_watched(path, progress), encoding, newline="") as file:
        lines = _unpadded(iter(lambda: file.readline(_MAX_LINE), ""), separator)
        reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
        try:
            for cells in reader:
                yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            raise DataError(f"{path}, row {number}: a quotation mark is misplaced or never closed ({error}).") from None


def _unpadded(lines: Iterator[str], separator: str) -> Iterator[str]:
    # A strict reader notices a quote that swallows rows, but would also refuse harmless space after a closing one.
    space = " \t".replace(separator, "")
    padded = re.compile(rf'(?<!")"[{space}]+(?={re.escape(separator)}|\r|\n|$)')
    return (padded.sub('"', line) if '" ' in line or '"\t' in line else line for line in lines)


def ends_mid_line(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 4, 0))
        return not file.read().rstrip(b"\0").endswith((b"\n", b"\r"))


def is_json(path: Path, encoding: str) -> bool:
    with path.open(encoding=encoding) as file:
        opens_like_json = re.match(r'\s*(\{\s*"|\[\s*\{)', file.read(4096))
    return bool(opens_like_json) or path.suffix.lower() in (".json", ".jsonl", ".ndjson")


@contextmanager
def _json_bytes(path: Path, encoding: str, progress: Progress) -> Iterator[Any]:
    """The file as UTF-8, which is all that ijson reads."""
    with io.TextIOWrapper(open_watched(path, progress), encoding) as file:
        yield SimpleNamespace(read=lambda size: file.read(size).encode())


def json_records(
    path: Path, encoding: str, is_key: Callable[[str], bool], progress: Progress
) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects of a list, of JSON Lines, or of a list under a wrapper: the outermost that have a wanted key."""
    import ijson

    number = 0
    try:
        with _json_bytes(path, encoding, progress) as file:
            events = islice(ijson.parse(file, multiple_values=True), 100_000)
            keys = {(prefix, is_key(value)) for prefix, event, value in events if event == "map_key"}
        prefixes = [prefix for prefix, wanted in keys if wanted] or [prefix for prefix, _ in keys] or ["item"]
        prefix = min(prefixes, key=lambda name: (name.count(".") + bool(name), name))
        with _json_bytes(path, encoding, progress) as file:
            for number, record in enumerate(ijson.items(file, prefix, multiple_values=True), 1):
                if not isinstance(record, dict):
                    raise DataError(f"{path}, record {number}: this is not a JSON object.")
                yield number, record
    except (ijson.JSONError, ArithmeticError, UnicodeError) as error:
        said = error.args[0].decode(errors="ignore") if isinstance(error.args[0], bytes) else str(error)
        cause = " ".join(said.replace("(right here) ------^", "").split())
        raise DataError(f"{path}{f', after record {number}' if number else ''}: not valid JSON: {cause}") from None


def _json_text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(_json_text(part) for part in value)
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else Number(value) if isinstance(value, int | Decimal) else str(value)


def flatten(record: dict[str, Any], is_column: Callable[[str], bool], prefix: str = "") -> list[dict[str, str]]:
    """An object as rows with dotted headers: one for each entry of a list that holds a wanted column, or just one."""
    shared: dict[str, str] = {}
    entries: list[dict[str, str]] = []
    for key, value in record.items():
        name = prefix + key
        if isinstance(value, dict) and len(rows := flatten(value, is_column, f"{name}.")) == 1:
            shared |= rows[0]
        elif isinstance(value, dict):
            entries += rows
        elif isinstance(value, list) and any(isinstance(part, dict) for part in value):
            rows = [row for part in value if isinstance(part, dict) for row in flatten(part, is_column, f"{name}.")]
            entries += [row for row in rows if any(map(is_column, row))]
        else:
            shared[name] = _json_text(value)
    return [shared | entry for entry in entries] or [shared]
