"""What the order and tracking imports share: rows gathered by key on disk, then saved in one transaction."""

import pickle
import re
import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import TypedDict, TypeVar

from sqlalchemy.exc import OperationalError

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.report import ImportReport, Progress, no_progress
from kefu_tools.importers.skipped import CAUSE_HEADER, Skipped
from kefu_tools.importers.tables import Columns, Row, Table, table_files
from kefu_tools.importers.values import DateOrder
from kefu_tools.shop.records import lookup_key
from kefu_tools.store.database import Database
from kefu_tools.store.erasure import remember_skipped_folder
from kefu_tools.store.reconciler import describe
from kefu_tools.store.store import Store

L = TypeVar("L")

_BATCH = 500
_CAUSES_SHOWN = 5
_ZEROS_BY_CHANCE = 2
_MAX_ROWS_A_KEY = 10_000
_DIGITS_ZEROED = re.compile(r"\d{15}(0+)")


class Options(TypedDict, total=False):
    """`mapping` goes from field to header, and `statuses` from the shop's own word to a status.

    ignore: headers to leave out, whatever they look like.
    currency: of amounts that name none.
    overwrite: take the file's word where it moves an order back, or to another owner or currency.
    skip_bad_rows: a folder. Rows that cannot be used are written there, and the rest are imported.
    """

    mapping: Mapping[str, str]
    statuses: Mapping[str, str]
    encoding: str | None
    dates: DateOrder | None
    ignore: Collection[str]
    currency: str | None
    skip_bad_rows: Path | None
    overwrite: bool
    dry_run: bool
    progress: Progress


class Staging:
    """One import, and its report so far. `noun` is what the report counts."""

    def __init__(self, database: Database, noun: str, options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__:
            raise TypeError(f"An import has no option {unknown.pop()}.")  # A misspelt dry_run must not save.
        self._database = database
        self._options = options
        self._report = ImportReport(noun, dry_run=options.get("dry_run", False))
        self._progress = options.get("progress", no_progress)
        self._warned: dict[str, tuple[str, int]] = {}
        self._skipped: Skipped | None = None
        self._currencies: dict[str, None] = {}

    def warn(self, place: str, cause: str) -> None:
        """A cause is reported once, with its first place and a count."""
        first, count = self._warned.get(cause, (place, 0))
        self._warned[cause] = first, count + 1

    def count(self, old: object | None, new: object) -> bool:
        """Count a record as added, updated or unchanged, and say whether it must be saved."""
        same = old == new
        self._report.added += old is None
        self._report.updated += old is not None and not same
        self._report.unchanged += same
        return not same and not self._report.dry_run

    def note_currency(self, currency: str) -> None:
        """For the report on the file that is being read."""
        self._currencies[currency] = None

    @contextmanager
    def attempt(self, key: str) -> Iterator[None]:
        """Around the work on one record. If bad rows are skipped, a `DataError` costs only that record."""
        try:
            yield
        except DataError as error:
            if self._skipped is None:
                raise
            self._skipped.add(key, error)

    def run(
        self,
        paths: Sequence[Path],
        layouts: Sequence[Columns],
        number: Callable[[Row], str],
        read: Callable[[Row], L],
        save: Callable[[dict[str, list[L]]], None],
    ) -> ImportReport:
        """`number` gives a row's key. `save` gets batches of keys, each with all of its rows in the files' order."""
        # A database with no name is a private temporary file, gone even if the process is killed.
        with _as_storage_error(), closing(sqlite3.connect("")) as scratch:
            scratch.execute("CREATE TABLE lines (key TEXT, line BLOB)")
            self._skipped = Skipped(scratch) if self._options.get("skip_bad_rows") else None
            lines = ((key, pickle.dumps(line)) for key, line in self._lines(paths, layouts, number, read))
            total = scratch.executemany("INSERT INTO lines VALUES (?, ?)", lines).rowcount
            groups: Iterator[tuple[str, list[L]]] = _groups(scratch)
            done = 0
            with self._transaction():
                while batch := dict(islice(groups, _BATCH)):
                    save(
                        {key: rows for key, rows in batch.items() if self._skipped is None or key not in self._skipped}
                    )
                    done += sum(map(len, batch.values()))
                    self._progress("Checking" if self._report.dry_run else "Saving", done, total)
                self._report_skipped()
        for cause, (place, count) in self._warned.items():
            self._report.warnings.append(f"{place}{f' and {count - 1:,} more' if count > 1 else ''}: {cause}.")
        return self._report

    def _report_skipped(self) -> None:
        report, skipped, folder = self._report, self._skipped, self._options.get("skip_bad_rows")
        if not (skipped and folder):
            return
        if not (report.added or report.updated or report.unchanged):
            raise DataError(f"No row can be used. {skipped.causes(1)[0]}")
        report.skipped = len(skipped)
        report.warnings += [f"Skipped: {cause}" for cause in skipped.causes(_CAUSES_SHOWN)]
        if not report.dry_run:
            files = ", ".join(map(str, skipped.write(Path(folder))))
            remember_skipped_folder(self._database, Path(folder))
            report.notes.append(f"The skipped rows, each with its cause, are in {files}.")

    def _lines(
        self, paths: Sequence[Path], layouts: Sequence[Columns], number: Callable[[Row], str], read: Callable[[Row], L]
    ) -> Iterator[tuple[str, L]]:
        key = table = ""
        for row in self._rows(paths, layouts, number):
            # A row with no key may be part of the record above it, as when cells were merged.
            key, table = _key(row, number) or (key if table == row.header.place else row.place), row.header.place
            if self._skipped is not None:
                self._skipped.keep(key, row)
            with self.attempt(key):
                yield key, read(row)

    def _rows(self, paths: Sequence[Path], layouts: Sequence[Columns], number: Callable[[Row], str]) -> Iterator[Row]:
        options, field = self._options, layouts[0].required[0]
        unmet = dict(options.get("mapping") or {})

        def on_bad_row(row: Row, error: DataError) -> None:
            if self._skipped is None:
                raise error
            self._skipped.keep(key := _key(row, number) or row.place, row)
            self._skipped.add(key, error)

        for path in table_files(paths):
            table = Table(
                path,
                layouts,
                mapping=options.get("mapping"),
                ignore=options.get("ignore", ()),
                encoding=options.get("encoding"),
                dates=options.get("dates"),
                progress=self._progress,
                on_bad_row=on_bad_row,
            )
            self._currencies = {}
            yield from _with_whole_ids(iter(table), field)
            self._report.warnings += table.warnings
            left_out = ", ".join(" ".join(name.split())[:60] for name in table.left_out if name != CAUSE_HEADER)
            note = ", ".join([table.source.removesuffix("."), *self._currencies])
            self._report.notes.append(f"{note}. Columns left out: {left_out or 'none'}.")
            unmet = {name: header for name, header in unmet.items() if name not in table.mapped}
        for name, header in unmet.items():
            raise DataError(f'No file has the column "{header}", which the mapping gives for {name}.')

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        if self._report.dry_run:
            yield
            return
        with self._database.write("import") as connection:
            if not self._database.is_sqlite:
                # A scan planned while the table was still small would be kept, and make the import quadratic.
                connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
            yield
            self._database.set_flag("data", "own")


def reconciled(store: Store, order_keys: Collection[str]) -> list[str]:
    """Compare imported orders with the ledger. Returns a warning for each of the first conflicts that wait."""
    tickets = store.reconcile_all(order_keys)
    warnings = [
        f"Order {ticket.order_id}: {describe(ticket.conflicts[-1], 'en')} See ticket {ticket.id}."
        for ticket in tickets[:_CAUSES_SHOWN]
    ]
    if len(tickets) > _CAUSES_SHOWN:
        warnings.append(f"{len(tickets) - _CAUSES_SHOWN:,} more orders have a conflict. kefu reconcile lists them.")
    return warnings


@contextmanager
def _as_storage_error() -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OperationalError) as error:
        cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
        raise DataError(f"Nothing was imported, as the database or its disk failed: {cause}.") from error


def _key(row: Row, number: Callable[[Row], str]) -> str:
    """A key that cannot be read stands for itself."""
    with suppress(DataError):
        return lookup_key(number(row))
    return row.cells[row.header.positions[row.header.columns.required[0]]]


def _groups(scratch: sqlite3.Connection) -> Iterator[tuple[str, list[L]]]:
    for key, rows in groupby(scratch.execute("SELECT key, line FROM lines ORDER BY key, rowid"), itemgetter(0)):
        lines = [pickle.loads(line) for _, line in islice(rows, _MAX_ROWS_A_KEY + 1)]
        if len(lines) > _MAX_ROWS_A_KEY:
            raise DataError(f"{lines[0].place}: {key} has more than {_MAX_ROWS_A_KEY:,} rows. Is that column the id?")
        yield key, lines


def _with_whole_ids(rows: Iterator[Row], name: str) -> Iterator[Row]:
    """Refuses a file whose long ids all end in the zeros that a spreadsheet puts after the 15th digit."""
    zeroed, whole = None, False
    zeros: dict[str, int] = {}
    for row in rows:
        at = row.header.positions[name]
        cell = row.cells[at].strip() if at < len(row.cells) else ""
        if not whole and len(cell) > 15 and cell.isdigit():
            match = _DIGITS_ZEROED.fullmatch(cell)
            zeroed, whole = zeroed or row, match is None
            if match and len(zeros) <= _ZEROS_BY_CHANCE:
                zeros[cell] = len(match[1])
        yield row
    if zeroed and not whole and sum(zeros.values()) > _ZEROS_BY_CHANCE:
        cause = 'seems to have lost its last digits in a spreadsheet: export it again or, if it is right, write ="…"'
        raise zeroed.error(cause, name)
