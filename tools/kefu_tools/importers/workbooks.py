"""An XLSX file's sheets as streams of cells.

openpyxl's read-only mode still keeps an object for every string and for every row that has a height, which comes to
a gigabyte at a million rows. This drives its parser without those.
"""

import warnings
from array import array
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import iterparse

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.formats import MAX_BYTES, Cells, open_watched
from kefu_tools.importers.report import Progress
from kefu_tools.importers.values import Number

_EXACT_DIGITS = 15  # All that a spreadsheet keeps of a number.
_STRING, _RUN, _TEXT = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("si", "r", "t"))


class _PackedStrings:
    def __init__(self, source: IO[bytes]) -> None:
        self._text, self._ends = bytearray(), array("Q", [0])
        events = iterparse(source, ("start", "end"))
        _, root = next(events)
        for event, node in events:
            if event == "end" and node.tag == _STRING:
                text = "".join(part.findtext(_TEXT, "") for part in (node, *node.findall(_RUN)))
                self._text += unescape(text).encode(errors="replace")
                self._ends.append(len(self._text))
                root.clear()

    def __getitem__(self, index: int) -> str:
        return self._text[self._ends[index] : self._ends[index + 1]].decode()


class _Reader(ExcelReader):  # type: ignore[misc]
    def read_strings(self) -> None:
        if part := self.package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as source:
                self.shared_strings = _PackedStrings(source)


@contextmanager
def _as_workbook_error(path: Path) -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise DataError(f"{path} is damaged, or is not an Excel workbook ({type(error).__name__}).") from error


def _text(sheet: Any, cell: dict[str, Any]) -> str:
    value = cell["value"]
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, datetime):
        return (value + timedelta(milliseconds=500)).isoformat(" ", "seconds")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if abs(value) >= 10**_EXACT_DIGITS:
        return Number(f"{value:.5E}")
    shown = format(Decimal(f"{value:.{_EXACT_DIGITS}g}"), "f")
    pattern = ReadOnlyCell(sheet, **cell).number_format if cell["style_id"] else ""
    return Number(shown.zfill(len(pattern)) if set(pattern) == {"0"} else shown)  # 00123 is stored as 123.


def _cells(path: Path, reader: _Reader, sheet: Any) -> Cells:
    book = reader.wb
    with _as_workbook_error(path), sheet._get_source() as source:
        parser = WorkSheetParser(source, reader.shared_strings, True, book.epoch, book._date_formats)
        for number, cells in parser.parse():
            parser.row_dimensions.clear()
            texts = {cell["column"]: _text(sheet, cell) for cell in cells}
            yield number, [texts.get(column + 1, "") for column in range(max(texts, default=0))]


def workbook_sheets(path: Path, progress: Progress) -> Iterator[tuple[str, Cells]]:
    """Each visible sheet, with its name."""
    with open_watched(path, progress) as file:
        with _as_workbook_error(path), warnings.catch_warnings(action="ignore"):
            reader = _Reader(file, read_only=True, data_only=True, keep_links=False)
            if sum(part.file_size for part in reader.archive.infolist()) > MAX_BYTES:
                raise DataError(f"{path} unpacks to more than the limit of {MAX_BYTES >> 30} GB. Split it.")
            reader.read()
        with closing(reader.wb):
            for sheet in reader.wb.worksheets:
                if sheet.sheet_state == "visible":
                    yield sheet.title, _cells(path, reader, sheet)
