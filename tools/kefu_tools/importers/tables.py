"""A CSV, TSV, XLSX or JSON file as a stream of rows, with its columns found by their headers.

columns = Columns({"question": ("问题",), "answer": ("答案", "回答")}, required=("question", "answer"))
for row in Table(path, columns):
    row.text("question")
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import formats, values
from kefu_tools.importers.cells import copied_from
from kefu_tools.importers.columns import Columns, Meanings, header_key
from kefu_tools.importers.encoding import detect_encoding, encoding_name
from kefu_tools.importers.formats import Cells
from kefu_tools.importers.json_records import flatten, is_json, json_records
from kefu_tools.importers.report import Progress, no_progress
from kefu_tools.importers.row_shapes import HEADER_WITHIN, OnBadRow, aligned, is_banner, is_blank, is_totals, once_each
from kefu_tools.importers.rows import Header, Row, clean
from kefu_tools.importers.values import DateOrder, DecimalMark

__all__ = ["SUFFIXES", "Columns", "MissingColumnsError", "OnBadRow", "Row", "Table", "table_files"]

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson")
_MAX_LEFT_OUT = 200
_MAX_WARNINGS = 200


class MissingColumnsError(DataError):
    """No row of the table names the columns that are required."""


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
    `translate` gives a row of headers in the language of the layouts.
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
        translate: Callable[[list[str]], list[str]] = list,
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
        self._translate = translate
        self._named_by_user = set(map(header_key, [*(mapping or {}).values(), *ignore]))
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

    def sheets(self) -> Iterator[tuple[str, Cells]]:
        """The name and the cells of each sheet, or of the CSV file, with no regard to headers. JSON has none."""
        from kefu_tools.importers.workbooks import workbook_sheets

        if formats.is_workbook(self.path):
            yield from workbook_sheets(self.path, no_progress)
        elif not is_json(self.path, encoding := detect_encoding(self.path, self._encoding)):
            yield self.path.stem, formats.delimited_cells(self.path, encoding, self._separator(encoding), no_progress)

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
                cells = formats.delimited_cells(self.path, encoding, self._separator(encoding), progress)
                rows = formats.in_time(self.path, self._below_header(f"{self.path}, row", cells))
                yield from aligned(rows, cut_off, on_bad_row)
        except OSError as error:
            raise DataError(f"Cannot read {self.path}: {error.strerror}.") from error

    def _names(self, cells: Sequence[str]) -> tuple[list[str], Meanings]:
        """A row as headers, and the layout that they are most like."""
        written = once_each(cells)
        names = self._translate(written)
        layout = max(self._layouts, key=lambda layout: layout.signs_in(names))
        for at, name in enumerate(written if self._named_by_user else ()):
            if header_key(name) in self._named_by_user:
                names[at] = name
        return names, layout

    def _fit(self, cells: Sequence[str]) -> tuple[bool, int]:
        names, layout = self._names(list(filter(None, cells)))
        fields = layout.candidates(names).keys()
        return fields >= set(self._required), len(fields)

    def _header(self, place: str, number: int, cells: Sequence[str]) -> Header:
        names, layout = self._names(cells)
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
            raise MissingColumnsError(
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

    def _separator(self, encoding: str) -> str:
        """The one that gives the best header."""
        fits = dict.fromkeys(formats.SEPARATORS, ((False, 0), 0))
        too_wide = None
        for separator in fits:
            cells = formats.delimited_cells(self.path, encoding, separator, no_progress)
            try:
                for _, names in islice(cells, HEADER_WITHIN):
                    fits[separator] = max(fits[separator], (self._fit(names), len(names)))
            except formats.TooWideError as error:
                too_wide = error
            except DataError:
                continue
        best = max(fits, key=fits.__getitem__)
        if too_wide and not fits[best][0][0]:
            raise too_wide
        return best

    def _workbook_rows(self, progress: Progress) -> Iterator[Row]:
        from kefu_tools.importers.workbooks import workbook_sheets

        skipped: list[tuple[str, list[tuple[int, list[str]]]]] = []
        any_read = False
        for name, cells in workbook_sheets(self.path, progress):
            top = list(islice(cells, HEADER_WITHIN))
            if any(self._fit(names)[0] for _, names in top):
                any_read = True
                yield from self._below_header(f"{self.path}, sheet {name}, row", chain(top, cells), sheet=name)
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

    def _below_header(self, place: str, cells: Cells, sheet: str = "") -> Iterator[Row]:
        filled = ((number, row) for number, row in cells if not is_blank(row))
        if not (top := list(islice(filled, HEADER_WITHIN))):
            return
        start = max(range(len(top)), key=lambda at: (self._fit(top[at][1]), len(top[at][1]) > 1))
        while start + 1 < len(top) and "above" in map(copied_from, top[start + 1][1]):
            start += 1  # Under headers that are merged downwards, the lowest row names each column.
        captions = [sheet, *(text for _, row in top[:start] for text in once_each(row) if text)]
        header, last = replace(self._header(place, *top[start]), captions=captions), None
        names = top[start][1]
        for number, row in chain(top[start + 1 :], filled):
            if len(row) == len(names) and row[1:] == names[1:] and clean(row[0]) == clean(names[0]):
                continue  # Exports that were joined end to end repeat their header.
            if is_banner(row):
                self._warn(f"{place} {number} was passed over, as one cell merged across the columns.")
                header = replace(header, captions=[*captions, clean(row[-1])])
                continue
            if last:
                yield last
            last = Row(header, number, row)
        if last and is_totals(last):
            self._warn(f"{last.place} was passed over, as a row of totals.")
        elif last:
            yield last

    def _warn(self, warning: str) -> None:
        if len(self.warnings) < _MAX_WARNINGS and warning not in self.warnings:
            self.warnings.append(warning)
