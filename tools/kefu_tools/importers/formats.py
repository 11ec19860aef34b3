"""The limits on any table, and CSV files as streams of cells. Nothing here knows what a column means."""

import csv
import io
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar
from zipfile import ZipFile

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.report import Progress

T = TypeVar("T")

MAX_BYTES = 2 * 1024**3
MAX_RECORD_BYTES = 4 * 1024**2
MAX_COLUMNS = 16_384  # As many as a spreadsheet has.
MAX_DEPTH = 32
MAX_PACKING = 100
SECONDS, SECONDS_A_MEGABYTE = 10, 20
SEPARATORS = ",\t;|，"
Cells = Iterator[tuple[int, list[str]]]
"""Rows, each with the number that an editor or a spreadsheet shows for it."""


class TooWideError(DataError):
    """A row is past a limit, whichever separator is the right one."""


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


def in_time(path: Path, entries: Iterator[T]) -> Iterator[T]:
    """Refuses a file that takes far more CPU time than its size explains. The caller's own work does not count."""
    left = limit = SECONDS + SECONDS_A_MEGABYTE * path.stat().st_size / 1e6
    start = time.thread_time()
    for entry in entries:
        if (left := left - (time.thread_time() - start)) < 0:
            raise DataError(f"{path} takes longer to read than the limit for its size, {limit:.0f} s. Split it.")
        yield entry
        start = time.thread_time()


def check_unpacking(path: Path, archive: ZipFile, limit: int) -> None:
    """Refuses an archive that unpacks to more than `limit` bytes, or to far more than real documents do."""
    size = sum(part.file_size for part in archive.infolist())
    if size > limit:
        raise DataError(f"{path} unpacks to more than the limit of {limit >> 20:,} MB. Split it.")
    if size > max(MAX_PACKING * path.stat().st_size, 4 * MAX_RECORD_BYTES):
        raise DataError(f"{path} unpacks to {size >> 20:,} MB, more than the limit of {MAX_PACKING} times its size.")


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


class _Lines:
    """A file's lines, for the CSV reader. `pending` counts the characters of the row that is being read."""

    def __init__(self, file: io.TextIOWrapper) -> None:
        self._file = file
        self.pending = 0

    def __iter__(self) -> Iterator[str]:
        while line := self._file.readline(MAX_RECORD_BYTES + 1):
            self.pending += len(line)
            if self.pending > MAX_RECORD_BYTES:
                raise OverflowError
            yield line


def delimited_cells(path: Path, encoding: str, separator: str, progress: Progress) -> Cells:
    with io.TextIOWrapper(open_watched(path, progress), encoding, newline="") as file:
        lines = _Lines(file)
        reader = csv.reader(_unpadded(iter(lines), separator), delimiter=separator, skipinitialspace=True, strict=True)
        number = 1
        try:
            for cells in reader:
                if len(cells) > MAX_COLUMNS:
                    raise TooWideError(f"{path}, row {number}: more than the limit of {MAX_COLUMNS:,} columns.")
                yield number, cells
                number, lines.pending = reader.line_num + 1, 0
        except OverflowError:
            raise TooWideError(f"{path}, row {number}: longer than the limit of {MAX_RECORD_BYTES >> 20} MB.") from None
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
