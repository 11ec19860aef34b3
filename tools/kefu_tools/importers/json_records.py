"""A JSON file as a stream of records, and a record as rows."""

import io
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.formats import MAX_DEPTH, MAX_RECORD_BYTES, open_watched
from kefu_tools.importers.report import Progress, no_progress
from kefu_tools.importers.values import Number

MAX_CELLS = 500_000
MAX_HEADER = 1000

_Place = tuple[str | None, ...]
"""The keys that lead to a value. None stands for any entry of a list."""
_OPENING, _CLOSING = ("start_map", "start_array"), ("end_map", "end_array")


def is_json(path: Path, encoding: str) -> bool:
    with path.open(encoding=encoding) as file:
        opens_like_json = re.match(r'\s*(\{\s*"|\[\s*\{)', file.read(4096))
    return bool(opens_like_json) or path.suffix.lower() in (".json", ".jsonl", ".ndjson")


class _Source:
    """The file as UTF-8, which is all that ijson reads. `pending` counts the bytes since the last whole record."""

    def __init__(self, path: Path, encoding: str, progress: Progress) -> None:
        self._path, self._encoding, self._progress = path, encoding, progress
        self.pending = 0

    def read(self, size: int) -> bytes:
        if self.pending > MAX_RECORD_BYTES:
            raise DataError(f"{self._path} has a record larger than the limit of {MAX_RECORD_BYTES >> 20} MB.")
        block = self._file.read(size).encode()
        self.pending += len(block)
        return block

    def events(self) -> Iterator[tuple[list[str | None], str, Any]]:
        """Each event, with the keys that lead to its value."""
        import ijson

        keys: list[str | None] = []
        with io.TextIOWrapper(open_watched(self._path, self._progress), self._encoding) as self._file:
            for event, value in ijson.basic_parse(self, multiple_values=True):
                if event == "map_key":
                    keys[-1] = value
                elif event in _CLOSING:
                    keys.pop()
                yield keys, event, value
                if event in _OPENING:
                    keys.append(None)
                    if len(keys) > MAX_DEPTH:
                        raise DataError(f"{self._path} is nested deeper than the limit of {MAX_DEPTH} levels.")


def _record_places(source: _Source, is_key: Callable[[str], bool]) -> Callable[[list[str | None]], bool]:
    """Tells where the records are: they are the outermost objects in which a wanted key has a plain value."""
    wanted: set[_Place] = set()
    listed: set[_Place] = set()
    for keys, event, _ in islice(source.events(), 100_000):
        source.pending *= event != "end_map"
        if event == "start_map" and keys and keys[-1] is None:
            listed.add(tuple(keys))
        elif keys and event not in (*_OPENING, *_CLOSING, "map_key"):
            owner = keys[:-1] if keys[-1] is None else keys  # A list of plain values counts as one.
            if owner and owner[-1] is not None and is_key(owner[-1]):
                wanted.add(tuple(owner[:-1]))
    best = min(wanted or listed or {()}, key=lambda at: (sum(map(bool, at)), at[-1:] != (None,), str(at)))
    if sum(len(place) == len(best) and place[:-1] == best[:-1] for place in wanted) > 1:
        return lambda keys: len(keys) == len(best) and tuple(keys[:-1]) == best[:-1]  # Each is under its own id.
    return lambda keys: len(keys) == len(best) and tuple(keys) == best


def json_records(
    path: Path, encoding: str, is_key: Callable[[str], bool], progress: Progress
) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects of a list, of JSON Lines, or of a list under a wrapper."""
    import ijson

    number, record, depth = 0, None, 0
    try:
        holds_record = _record_places(_Source(path, encoding, no_progress), is_key)
        source = _Source(path, encoding, progress)
        for keys, event, value in source.events():
            if record is None and event != "map_key" and holds_record(keys):
                if event != "start_map":
                    raise DataError(f"{path}, record {number + 1}: this is not a JSON object.")
                record, depth = ijson.ObjectBuilder(), len(keys)
            if record is None:
                source.pending = 0
                continue
            record.event(event, value)
            if event == "end_map" and len(keys) == depth:
                number += 1
                yield number, record.value
                record, source.pending = None, 0
    except (ijson.JSONError, ArithmeticError, ValueError, SystemError) as error:
        said = error.args[0].decode(errors="ignore") if isinstance(error.args[0], bytes) else str(error)
        cause = " ".join(said.replace("(right here) ------^", "").split())[:200]
        raise DataError(f"{path}{f', after record {number}' if number else ''}: not valid JSON: {cause}") from None


def _text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else Number(value) if isinstance(value, int | Decimal) else str(value)


def _size(row: dict[str, str]) -> int:
    return len(row) + sum(map(len, row.values())) // 100  # A long text counts as several cells.


def _check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise ValueError(f"it spreads over more than the limit of {MAX_CELLS:,} cells")


def flatten(
    record: dict[str, Any], makes_row: Callable[[str], bool], join: bool, prefix: str = ""
) -> list[dict[str, str]]:
    """An object as rows with dotted headers: one for each entry of a list that has a header that `makes_row`.

    With `join`, any other list gives cells with a line for each entry. Raises ValueError past a limit.
    """
    shared: dict[str, str] = {}
    entries: list[dict[str, str]] = []
    cells = 0

    def add(row: dict[str, str]) -> None:
        nonlocal cells
        entries.append(row)
        _check_cells(cells := cells + _size(row))

    for key, value in record.items():
        if len(name := prefix + key) > MAX_HEADER:
            raise ValueError(f"its nested keys are longer than the limit of {MAX_HEADER:,} characters")
        if isinstance(value, dict) and len(rows := flatten(value, makes_row, join, f"{name}.")) == 1:
            shared |= rows[0]
        elif isinstance(value, dict):
            for row in rows:
                add(row)
        elif isinstance(value, list) and any(isinstance(part, dict) for part in value):
            lines: dict[str, list[str]] = {}
            for part in value:
                for row in flatten(part, makes_row, join, f"{name}.") if isinstance(part, dict) else ():
                    if any(map(makes_row, row)):
                        add(row)
                    elif join:
                        for header, cell in row.items():
                            lines.setdefault(header, []).append(cell)
            shared |= {header: texts[0] if len(texts) == 1 else "\n".join(texts) for header, texts in lines.items()}
        else:
            shared[name] = _text(value)
    _check_cells(cells + _size(shared) * max(len(entries), 1))
    return [shared | entry for entry in entries] or [shared]
