"""A CSV, TSV, XLSX or JSON file as a stream of rows, with its columns found by their headers.

columns = Columns({"question": ("问题",), "answer": ("答案", "回答")}, required=("question", "answer"))
for row in Table(path, columns):
    row.text("question")
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import formats, values
from kefu_tools.importers.encoding import detect_encoding
from kefu_tools.importers.formats import Cells
from kefu_tools.importers.report import Progress, no_progress
from kefu_tools.importers.rows import Header, Row, clean, split_unit
from kefu_tools.importers.values import DateOrder, DecimalMark

__all__ = ["SUFFIXES", "Columns", "Row", "Table", "table_files"]

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson")
_HEADER_WITHIN = 50
_TOTALS = re.compile(r"(?:(?:grand )?totals?|sum|合计|总计|汇总)[:：]?", re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    """Each field with the headers that mean it, best first. The field's own name is the best of all.

    Headers match whatever their case, spacing and punctuation. Nested JSON has dotted ones, such as `items.name`.
    A header in `only_beside` has its meaning only in a table that also has one of the headers listed for it.
    """

    synonyms: Mapping[str, Sequence[str]]
    required: Sequence[str]
    only_beside: Mapping[str, Sequence[str]] | None = None


@lru_cache(maxsize=4096)
def _key(header: str) -> str:
    return re.sub(r"[^\w#]|_", "", unicodedata.normalize("NFKC", header).casefold())


def table_files(paths: Sequence[Path]) -> list[Path]:
    """The files named, and the tables in the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        inside = sorted(path.rglob("[!.~]*")) if path.is_dir() else []
        files = [file for file in inside if file.suffix.lower() in SUFFIXES] if path.is_dir() else [path]
        if not files:
            raise DataError(f"{path} holds no {', '.join(SUFFIXES)} file.")
        found |= {file.resolve(): file for file in files}
    return list(found.values())


class Table:
    """Iterate for the rows. `mapping` is the user's, from field to header. `warnings` says what was passed over."""

    def __init__(
        self,
        path: Path,
        columns: Columns,
        *,
        mapping: Mapping[str, str] | None = None,
        encoding: str | None = None,
        dates: DateOrder | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.path = Path(path)
        self.warnings: list[str] = []
        self._required = columns.required
        self._mapping = dict(mapping or {})
        self._encoding = encoding
        self._dates = dates
        self._progress = progress or no_progress
        if unknown := next((field for field in self._mapping if field not in columns.synonyms), None):
            raise DataError(f"The mapping names no field {unknown}. The fields are {', '.join(columns.synonyms)}.")
        self._meanings = {
            _key(name): (field, rank)
            for field, names in columns.synonyms.items()
            for rank, name in enumerate((field, *names))
        } | {_key(name): (field, -1) for field, name in self._mapping.items()}
        self._companions = {
            _key(name): set(map(_key, others))
            for name, others in (columns.only_beside or {}).items()
            if _key(name) not in map(_key, self._mapping.values())
        }
        self.mapped: set[str] = set()
        """The fields of `mapping` whose header has been met."""

    def __iter__(self) -> Iterator[Row]:
        row = None
        for row in self._rows(self._progress):
            yield row
        if row is None:
            raise DataError(f"{self.path} has no rows of data.")

    @cached_property
    def date_order(self) -> DateOrder | None:
        """The order that was given, or else the one that all of the file's dates agree on."""
        if self._dates:
            return self._dates
        shown = {orders[0] for cell in self._cells() if len(orders := values.date_orders(cell)) == 1}
        return shown.pop() if len(shown) == 1 else None

    @cached_property
    def decimal_mark(self) -> DecimalMark | None:
        """The mark that all of the file's amounts agree on."""
        shown: set[DecimalMark] = set()
        for cell in self._cells():
            if not isinstance(cell, values.Number) and ("." in cell or "," in cell):
                with suppress(ValueError):
                    marks = values.decimal_marks(values.split_money(cell)[0])
                    shown.update(marks if len(marks) == 1 else ())
        return shown.pop() if len(shown) == 1 else None

    def _cells(self) -> Iterator[str]:
        # A second pass, made only for a file that has an ambiguous value.
        for row in self._rows(no_progress):
            yield from row.texts()

    def _rows(self, progress: Progress) -> Iterator[Row]:
        try:
            if formats.is_workbook(self.path):
                yield from self._workbook_rows(progress)
            elif formats.is_json(self.path, encoding := detect_encoding(self.path, self._encoding)):
                yield from self._json_rows(encoding, progress)
            else:
                yield from self._delimited_rows(encoding, progress)
        except OSError as error:
            raise DataError(f"Cannot read {self.path}: {error.strerror}.") from error

    def _meaning(self, name: str) -> tuple[str, int] | None:
        return self._meanings.get(_key(name)) or self._meanings.get(_key(split_unit(name)[0]))

    def _candidates(self, names: Sequence[str]) -> list[tuple[int, str, int]]:
        """The rank, field and position of each header that has a meaning, best first."""
        keys = [_key(name) for name in names]
        return sorted(
            (meaning[1], meaning[0], at)
            for at, (name, key) in enumerate(zip(names, keys, strict=True))
            if (meaning := self._meaning(name)) and not self._companions.get(key, {key}).isdisjoint(keys)
        )

    def _fit(self, names: Sequence[str]) -> tuple[bool, int]:
        fields = {field for _, field, _ in self._candidates([clean(name) for name in names])}
        return fields >= set(self._required), len(fields)

    def _header(self, place: str, number: int, cells: Sequence[str]) -> Header:
        names = [clean(cell) for cell in cells]
        best: dict[str, tuple[int, int]] = {}
        for rank, field, at in self._candidates(names):
            if best.setdefault(field, (rank, at)) != (rank, at) and best[field][0] == rank:
                twins = f'"{names[best[field][1]]}" and "{names[at]}"'
                raise DataError(f"{place} {number}: the columns {twins} may both be {field}. Rename or remove one.")
        if missing := [field for field in self._required if field not in best]:
            seen = ", ".join(name[:30] for name in names[:12] if name.isprintable() and name) or "nothing"
            raise DataError(
                f"{place} {number}: no column for {' or '.join(missing)} among: {seen}. "
                f"Name it with --map {missing[0]}=HEADER."
            )
        self.mapped.update(field for field, (rank, _) in best.items() if rank < 0)
        return Header(place, names, {field: at for field, (_, at) in best.items()}, self)

    def _delimited_rows(self, encoding: str, progress: Progress) -> Iterator[Row]:
        def fit(separator: str) -> tuple[tuple[bool, int], int]:
            best = ((False, 0), 0)
            with suppress(DataError):
                cells = formats.delimited_cells(self.path, encoding, separator, no_progress)
                for _, names in islice(cells, _HEADER_WITHIN):
                    best = max(best, (self._fit(names), len(names)))
            return best

        cells = formats.delimited_cells(self.path, encoding, max(formats.SEPARATORS, key=fit), progress)
        yield from _aligned(self._below_header(f"{self.path}, row", cells), formats.ends_mid_line(self.path))

    def _workbook_rows(self, progress: Progress) -> Iterator[Row]:
        from kefu_tools.importers.workbooks import workbook_sheets

        skipped: list[tuple[str, list[tuple[int, list[str]]]]] = []
        any_read = False
        for name, cells in workbook_sheets(self.path, progress):
            top = list(islice(cells, _HEADER_WITHIN))
            if any(self._fit(names)[0] for _, names in top):
                any_read = True
                yield from self._below_header(f"{self.path}, sheet {name}, row", chain(top, cells))
            elif any(any(names) for _, names in top):
                skipped.append((name, top))
        for name, top in skipped:
            if not any_read:
                yield from self._below_header(f"{self.path}, sheet {name}, row", iter(top))
            self._warn(f"{self.path}: sheet {name} was passed over, as it lacks {' or '.join(self._required)}.")

    def _json_rows(self, encoding: str, progress: Progress) -> Iterator[Row]:
        def is_required(name: str) -> bool:
            return (meaning := self._meaning(name)) is not None and meaning[0] in self._required

        header = None
        for number, record in formats.json_records(self.path, encoding, is_required, progress):
            for cells in formats.flatten(record, lambda name: self._meaning(name) is not None):
                if header is None or header.names != list(cells):
                    header = self._header(f"{self.path}, record", number, list(cells))
                yield Row(header, number, list(cells.values()))

    def _below_header(self, place: str, cells: Cells) -> Iterator[Row]:
        filled = ((number, row) for number, row in cells if not _is_blank(row))
        if not (top := list(islice(filled, _HEADER_WITHIN))):
            return
        start = max(range(len(top)), key=lambda at: (self._fit(top[at][1]), len(top[at][1]) > 1))
        header, last = self._header(place, *top[start]), None
        for number, row in chain(top[start + 1 :], filled):
            if row[1:] == top[start][1][1:] and clean(row[0]) == header.names[0]:
                continue  # Exports that were joined end to end repeat their header.
            if last:
                yield last
            last = Row(header, number, row)
        if last and _is_totals(last):
            self._warn(f"{last.place} was passed over, as a row of totals.")
        elif last:
            yield last

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


def _is_blank(cells: Sequence[str]) -> bool:
    return not any(map(str.strip, cells)) or (len(cells) == 1 and cells[0].startswith("```"))


def _is_totals(row: Row) -> bool:
    words = [cell for cell in map(clean, row.cells) if cell and not re.search(r"\d", cell)]
    return (
        len(words) == 1 and bool(_TOTALS.fullmatch(words[0])) and words[0] == next(filter(None, map(clean, row.cells)))
    )


def _aligned(rows: Iterator[Row], ends_mid_line: bool) -> Iterator[Row]:
    """Refuses a row whose cells have slid sideways, as an unquoted 1,999 makes them, and a file that was cut off."""
    first = row = None
    short = 0
    for row in rows:
        short += len(row.cells) < len(row.header.names)
        first = first or row
        width = len(row.header.names)
        # Some exports end every row with a separator. Any that is longer than the others is another matter.
        for long, other in ((row, first), (first, row)):
            if len(long.cells) > width and (len(long.cells) > len(other.cells) or "".join(long.cells[width:]).strip()):
                raise long.error(
                    f"{len(long.cells)} cells under {width} headers. Quote any cell that holds a separator"
                )
        yield row
    if row and ends_mid_line and short == 1 and len(row.cells) < len(row.header.names):
        raise row.error("the file ends in the middle of this row, as if it was cut off")
