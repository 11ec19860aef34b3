"""An XLSX file's sheets as streams of cells.

Neither library keeps to an import's 500 MB at a million rows. On 200,000 rows of 11 cells, python-calamine 0.11 took
229 MB, as it holds a whole sheet. openpyxl 3.1's read-only mode grew by 98 MB on 200,000 rows that have a height, where
this grows by 1 MB. calamine also aborts under a 1 GB cap on a 5 KB sheet with a cell at CA1000000, and reads #REF! as
an empty cell.
"""

import posixpath
import re
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, XMLPullParser
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import formats
from kefu_tools.importers.cells import SheetCell, SheetNumber, link_formula
from kefu_tools.importers.merged_cells import Span, with_spans
from kefu_tools.importers.report import Progress
from kefu_tools.importers.values import Number

MAX_STRING_BYTES = 500 * 1024**2
MAX_SPANS = 1_000_000
_LONGEST_CELL = 131_072  # As in a CSV file.
_EXACT_DIGITS = 15  # All that a spreadsheet keeps of a number.
_DAYS_FROM_1900_TO_1904 = 1462
# A workbook leaves out the codes that depend on the reader's country. These read the same way everywhere.
_LOCAL_FORMATS = {
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 55), 57, 58), "yyyy-mm-dd"),
    **dict.fromkeys((32, 34, 55), "h:mm"),
    **dict.fromkeys((33, 35, 56), "h:mm:ss"),
    22: "yyyy-mm-dd h:mm",
}


@contextmanager
def _as_workbook_error(path: Path) -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except OverflowError:
        raise DataError(f"{path} has a cell longer than the limit of {_LONGEST_CELL:,} characters.") from None
    except Exception as error:  # The zip and XML readers raise many kinds.
        raise DataError(f"{path} is damaged, or is not an Excel workbook ({type(error).__name__}).") from error


def _string(node: Element) -> str:
    """Runs of bold or plain text are joined, and phonetic guides left out."""
    text: str = unescape("".join(part.findtext("t", "") for part in (node, *node.findall("r"))))
    if len(text) > _LONGEST_CELL:
        raise OverflowError
    return text


def _digits(number: float) -> str:
    if abs(number) >= 10**_EXACT_DIGITS:
        return f"{number:.5E}"
    return format(Decimal(f"{number:.{_EXACT_DIGITS}g}"), "f")


class _Workbook:
    def __init__(self, path: Path, archive: ZipFile) -> None:
        self._path, self._archive = path, archive
        self._text, self._ends = bytearray(), array("Q", [0])
        self._formats: list[str] = []
        self._epoch = WINDOWS_EPOCH
        self.sheets: dict[str, str] = {}
        main = next(part for kind, part in self._links("").values() if kind == "officeDocument")
        links = self._links(main)
        for node in self._elements(main, "workbookPr", "sheet", until="sheets"):
            if node.get("date1904") in ("1", "true"):
                self._epoch = MAC_EPOCH
            elif node.tag == "sheet" and node.get("state", "visible") == "visible":
                self.sheets[node.attrib["name"]] = next(links[v][1] for k, v in node.items() if k.endswith("}id"))
        for kind, part in links.values():
            if kind == "sharedStrings":
                self._read_strings(part)
            elif kind == "styles":
                self._read_formats(part)

    def _elements(self, part: str, *tags: str, until: str = "") -> Iterator[Element]:
        """Each whole element with one of these tags, less namespaces. Nothing else is kept."""
        parser: Any = XMLPullParser(("start", "end"))
        opened: list[Element] = []
        inside = pending = 0
        with self._archive.open(part) as source:
            for block in iter(partial(source.read, 1 << 16), b""):
                if (pending := pending + len(block)) > formats.MAX_RECORD_BYTES:
                    limit = formats.MAX_RECORD_BYTES >> 20
                    raise DataError(f"{self._path} has a row or a cell larger than the limit of {limit} MB.")
                parser.feed(block)
                for event, node in parser.read_events():
                    if event == "start":
                        node.tag = node.tag.rpartition("}")[2]
                        inside += node.tag in tags
                        opened.append(node)
                        if len(opened) > formats.MAX_DEPTH:
                            raise DataError(f"{self._path} is nested deeper than the limit of {formats.MAX_DEPTH}.")
                        continue
                    opened.pop()
                    if node.tag in tags:
                        inside, pending = inside - 1, 0
                        yield node
                    if node.tag == until:
                        return
                    if opened and not inside:
                        del opened[-1][:]
        parser.close()

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the path or address of each thing that this part refers to, by id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if part and listing not in self._archive.namelist():
            return {}
        links = {}
        for link in self._elements(listing, "Relationship"):
            target = link.attrib["Target"]
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            links[link.attrib["Id"]] = posixpath.basename(link.attrib["Type"]), target
            self._check_spans(len(links))
        return links

    def _read_strings(self, part: str) -> None:
        if part not in self._archive.namelist():
            return
        if self._archive.getinfo(part).file_size > MAX_STRING_BYTES:
            raise DataError(f"{self._path} has more text than the limit of {MAX_STRING_BYTES >> 20} MB. Split it.")
        for node in formats.in_time(self._path, self._elements(part, "si")):
            self._text += _string(node).encode(errors="replace")
            self._ends.append(len(self._text))

    def _read_formats(self, part: str) -> None:
        codes = BUILTIN_FORMATS | _LOCAL_FORMATS
        for node in formats.in_time(self._path, self._elements(part, "numFmt", "xf", "cellStyleXfs", until="cellXfs")):
            number = int(node.get("numFmtId", 0))
            if node.tag == "numFmt":
                codes[number] = node.get("formatCode", "")[:255]
            elif node.tag == "xf":
                self._formats.append(codes.get(number, ""))
            else:
                self._formats.clear()  # Those were the named styles', and the cells' own come next.

    def _cell(self, cell: Element) -> str:
        text = self._value(cell)
        if formula := link_formula(cell.findtext("f", "")):
            linked = SheetCell(text or formula[1])
            linked.link = formula[0]
            return linked
        return text

    def _value(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext("v", "")
        if kind == "inlineStr":
            return "".join(map(_string, cell.findall("is")))
        if kind == "s" and value:
            return self._text[self._ends[int(value)] : self._ends[int(value) + 1]].decode()
        if kind != "n" or not value:
            return str(value == "1") if kind == "b" else value
        style = int(cell.get("s", 0))
        return self._number(float(value), self._formats[style] if style < len(self._formats) else "")

    def _number(self, number: float, pattern: str) -> str:
        """The exact value, with the format to show it in."""
        if pattern in ("", "General", "@"):
            return Number(_digits(number))
        cell: SheetCell
        if 1 <= number < 1e6 and is_date_format(pattern):
            moment: datetime = from_excel(number, self._epoch)
            cell = SheetCell((moment + timedelta(milliseconds=500)).isoformat(" ", "seconds"))
            if self._epoch == MAC_EPOCH and not re.search(r"\[[hms]+\]", pattern):
                number += _DAYS_FROM_1900_TO_1904
        elif set(pattern) == {"0"}:
            cell = SheetNumber(_digits(number).zfill(len(pattern)))  # 00123 is stored as 123.
        else:
            cell = SheetNumber(_digits(number))
        cell.display = number, pattern
        return cell

    def _check_spans(self, count: int) -> None:
        if count > MAX_SPANS:
            raise DataError(f"{self._path} has more than the limit of {MAX_SPANS:,} merged cells and links. Split it.")

    def _may_have_spans(self, part: str) -> bool:
        """A search of the bytes, which spares most sheets a second parse."""
        with self._archive.open(part) as source:
            tail = b""
            for block in iter(partial(source.read, 1 << 20), b""):
                if b"mergeCell " in tail + block or b"hyperlink " in tail + block:
                    return True
                tail = block[-16:]
        return False

    def _spans(self, part: str) -> list[Span]:
        if not self._may_have_spans(part):
            return []
        links = self._links(part)
        spans = []
        for node in formats.in_time(self._path, self._elements(part, "row", "mergeCell", "hyperlink")):
            if node.tag == "mergeCell":
                spans.append(Span.of(node.attrib["ref"]))
            elif node.tag == "hyperlink":
                anchor = f"#{node.get('location')}" if node.get("location") else ""
                addresses = [links[value][1] for key, value in node.items() if key.endswith("}id") and value in links]
                spans += [Span.of(node.attrib["ref"], address + anchor) for address in addresses]
            self._check_spans(len(spans))
        return spans

    def _rows(self, part: str) -> Iterator[tuple[int, dict[int, str]]]:
        number = 0
        for row in self._elements(part, "row", until="sheetData"):
            number, column, texts = int(row.get("r", number + 1)), 0, {}
            for cell in row.findall("c"):
                letters = cell.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
                if text := self._cell(cell):
                    texts[column] = text
            yield number, texts

    def cells(self, part: str) -> formats.Cells:
        with _as_workbook_error(self._path):
            for number, texts in with_spans(self._rows(part), self._spans(part)):
                if (width := max(texts, default=0)) > formats.MAX_COLUMNS:
                    limit = f"{formats.MAX_COLUMNS:,}"
                    raise DataError(f"{self._path}, row {number}: more than the limit of {limit} columns.")
                yield number, [texts.get(at + 1, "") for at in range(width)]


def workbook_sheets(path: Path, progress: Progress) -> Iterator[tuple[str, formats.Cells]]:
    """Each visible sheet, with its name."""
    with formats.open_watched(path, progress) as file:
        with _as_workbook_error(path):
            archive = ZipFile(file)
            formats.check_unpacking(path, archive, formats.MAX_BYTES)
            book = _Workbook(path, archive)
        for name, part in book.sheets.items():
            yield name, formats.in_time(path, book.cells(part))
