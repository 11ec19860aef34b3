"""A CSV, TSV, XLSX or JSON file as a stream of rows, with its columns found by their headers.

columns = Columns({"question": ("问题",), "answer": ("答案", "回答")}, required=("question", "answer"))
for row in Table(path, columns):
    row.text("question")
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import formats, values
from kefu_tools.importers.columns import Columns, Meanings
from kefu_tools.importers.encoding import detect_encoding, encoding_name
from kefu_tools.importers.formats import Cells
from kefu_tools.importers.json_records import flatten, is_json, json_records
from kefu_tools.importers.report import Progress, no_progress
from kefu_tools.importers.rows import Header, Row, clean
from kefu_tools.importers.values import DateOrder, DecimalMark

__all__ = ["SUFFIXES", "Columns", "Row", "Table", "table_files"]

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson")
_HEADER_WITHIN = 50
_MAX_LEFT_OUT = 200
_TOTALS = re.compile(r"(?:(?:grand )?totals?|sum|合计|总计|汇总)[:：]?", re.IGNORECASE)


OnBadRow = Callable[[Row, DataError], None]


def _refuse(_: Row, error: DataError) -> None:
    raise error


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
    """Iterate for the rows. Of several layouts, it takes the one whose signs it has most of, or else the first.

    `mapping` is the user's, from field to header. A row whose cells have slid sideways goes to `on_bad_row`.
    Once it has been read, `warnings` says what was passed over, and `left_out` which headers mean no field.
    """

    def __init__(
        self,
        path: Path,
        columns: Columns | Sequence[Columns],
        *,
        mapping: Mapping[str, str] | None = None,
        ignore: Collection[str] = (),
        encoding: str | None = None,
        dates: DateOrder | None = None,
        progress: Progress | None = None,
        on_bad_row: OnBadRow | None = None,
    ) -> None:
        self.path = Path(path)
        self.warnings: list[str] = []
        self.left_out: dict[str, None] = {}
        self.mapped: set[str] = set()
        """The fields of `mapping` whose header has been met."""
        layouts = [columns] if isinstance(columns, Columns) else columns
        self._layouts = [Meanings(layout, mapping or {}, ignore) for layout in layouts]
        self._required = layouts[0].required
        self._encoding = encoding
        self._dates = dates
        self._progress = progress or no_progress
        self._on_bad_row = on_bad_row
        self._read_as: dict[str, None] = {}

    def __iter__(self) -> Iterator[Row]:
        row = None
        for row in self._rows(self._progress, self._on_bad_row or _refuse):
            yield row
        if row is None:
            raise DataError(f"{self.path} has no rows of data.")

    @property
    def source(self) -> str:
        """Such as `orders.csv: Shopify layout, UTF-8.`"""
        return f"{self.path}: {', '.join(reversed(self._read_as))}."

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
        for row in self._rows(no_progress, lambda *_: None):
            yield from row.texts()

    def _rows(self, progress: Progress, on_bad_row: OnBadRow) -> Iterator[Row]:
        try:
            if formats.is_workbook(self.path):
                self._read_as["XLSX"] = None
                yield from self._workbook_rows(progress)
                return
            encoding = detect_encoding(self.path, self._encoding)
            self._read_as[encoding_name(encoding)] = None
            if is_json(self.path, encoding):
                yield from formats.in_time(self.path, self._json_rows(encoding, progress))
            else:
                cut_off = formats.ends_mid_line(self.path)
                yield from _aligned(self._delimited_rows(encoding, progress), cut_off, on_bad_row)
        except OSError as error:
            raise DataError(f"Cannot read {self.path}: {error.strerror}.") from error

    def _layout(self, names: Sequence[str]) -> Meanings:
        return max(self._layouts, key=lambda layout: layout.signs_in(names))

    def _fit(self, cells: Sequence[str]) -> tuple[bool, int]:
        names = [clean(cell) for cell in cells]
        fields = self._layout(names).candidates(names).keys()
        return fields >= set(self._required), len(fields)

    def _header(self, place: str, number: int, cells: Sequence[str]) -> Header:
        names = [clean(cell) for cell in cells]
        layout = self._layout(names)
        found, groups = layout.candidates(names), layout.groups(names)
        several = {field: [at for _, at in found[field]] for field in layout.columns.several if field in found}
        for field, ((rank, at), *rest) in found.items():
            if rest and rest[0][0] == rank and field not in several:
                twins = f'"{names[at]}" and "{names[rest[0][1]]}"'
                raise DataError(f"{place} {number}: the columns {twins} may both be {field}. Rename or remove one.")
            if rank < 0:
                self.mapped.add(field)
                several.pop(field, None)
        if missing := [field for field in self._required if field not in found]:
            seen = ", ".join(name[:30] for name in names[:12] if name.isprintable() and name) or "nothing"
            raise DataError(
                f"{place} {number}: no column for {' or '.join(missing)} among: {seen}. "
                f"Name it with --map {missing[0]}=HEADER."
            )
        positions = {field: columns[0][1] for field, columns in found.items()}
        taken = set(chain(positions.values(), *several.values(), *(group.values() for group in groups)))
        left_out = [at for at, name in enumerate(names) if name and at not in taken]
        if len(self.left_out) < _MAX_LEFT_OUT:
            self.left_out |= dict.fromkeys(names[at] for at in left_out)
        if layout.columns.name:
            self._read_as[f"{layout.columns.name} layout"] = None
        return Header(place, names, positions, self, layout.columns, several, groups, left_out)

    def _delimited_rows(self, encoding: str, progress: Progress) -> Iterator[Row]:
        def fit(separator: str) -> tuple[tuple[bool, int], int]:
            best = ((False, 0), 0)
            with suppress(DataError):
                cells = formats.delimited_cells(self.path, encoding, separator, no_progress)
                for _, names in islice(cells, _HEADER_WITHIN):
                    best = max(best, (self._fit(names), len(names)))
            return best

        cells = formats.delimited_cells(self.path, encoding, max(formats.SEPARATORS, key=fit), progress)
        return self._below_header(f"{self.path}, row", cells)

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
            return any(field in self._required for layout in self._layouts for field in layout.of(name))

        @lru_cache(maxsize=4096)
        def makes_row(name: str) -> bool:
            return any(field not in layout.columns.joined for layout in self._layouts for field in layout.of(name))

        @lru_cache(maxsize=16)
        def header(names: tuple[str, ...]) -> Header:
            return self._header(f"{self.path}, record", number, names)

        for number, record in json_records(self.path, encoding, is_required, progress):
            try:
                rows = flatten(record, makes_row, join=bool(self._layouts[0].columns.joined))
            except ValueError as error:
                raise DataError(f"{self.path}, record {number}: {error}.") from None
            for cells in rows:
                yield Row(header(tuple(cells)), number, list(cells.values()))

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


def _aligned(rows: Iterator[Row], ends_mid_line: bool, on_bad_row: OnBadRow) -> Iterator[Row]:
    """Refuses a row whose cells have slid sideways, as an unquoted 1,999 makes them, and a file that was cut off."""
    top = list(islice(rows, _HEADER_WITHIN))
    width = len(top[0].header.names) if top else 0
    # Some exports end every row with a separator. Any that is longer than the others is another matter.
    longest = max(width, min((len(row.cells) for row in top), default=0))
    row, short = None, 0
    for row in chain(top, rows):
        short += len(row.cells) < width
        if len(row.cells) > longest or "".join(row.cells[width:]).strip():
            cause = f"{len(row.cells)} cells under {width} headers. Quote any cell that holds a separator"
            on_bad_row(row, row.error(cause))
        else:
            yield row
    if row and ends_mid_line and short == 1 and len(row.cells) < width:
        raise row.error("the file ends in the middle of this row, as if it was cut off")
