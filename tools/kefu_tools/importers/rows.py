"""One row of a table, whose values are read by field and whose errors name the file, the row and the column."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Protocol, TypeVar

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import values
from kefu_tools.importers.cells import copied_from, displayed, link_of
from kefu_tools.importers.columns import Columns, split_unit
from kefu_tools.importers.values import AmbiguousError, DateOrder, DecimalMark

__all__ = ["BLANKS", "Header", "Row", "clean", "split_unit"]

T = TypeVar("T")

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\u202a-\u202e]")
_NULLS = frozenset(("null", "NULL", "\\N"))
BLANKS = frozenset(("", "-", "--", "—", "/", "n/a", "none", "nan", "nat", "无", "暂无", "0000-00-00 00:00:00"))
_SHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|#{3,})")
_SCALED = re.compile(r"[分角万千%]|cents?\b|\bfen\b|thousand|million|000|\bk\b", re.IGNORECASE)
# These are added up over an order's rows, so one that is merged over several would be counted for each.
_ADDED_UP = frozenset(
    ("item_total", "item_subtotal", "item_discount", "item_tax", "item_refunded", "item_refunded_units")
)


def clean(cell: str) -> str:
    """A cell less padding, control characters, a database's `null`, and the `="…"` that keeps a number text."""
    if isinstance(cell, values.Number):
        return cell
    if not cell.isprintable():
        cell = _INVISIBLE.sub("", cell).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    cell = unicodedata.normalize("NFC", cell.strip())
    if cell.startswith('="') and cell.endswith('"'):
        cell = cell[2:-1].strip()
    return "" if cell in _NULLS else cell


class Spelling(Protocol):
    """How a file as a whole writes what one value leaves open. None if it does not show."""

    @property
    def date_order(self) -> DateOrder | None: ...

    @property
    def decimal_mark(self) -> DecimalMark | None: ...


@dataclass(frozen=True)
class Header:
    """`place` reads like `orders.csv, row`. `positions` gives the column of each field that was found.

    `several` has all the columns of the fields that may have more than one. `groups` has the numbered ones, by
    number, and `left_out` those of no field. `captions` are what stands over the rows: the sheet's name, any
    lines above the header, and the latest banner.
    """

    place: str
    names: Sequence[str]
    positions: dict[str, int]
    spelling: Spelling
    columns: Columns
    several: dict[str, list[int]]
    groups: Sequence[dict[str, int]]
    left_out: Sequence[int]
    captions: Sequence[str] = ()

    @cached_property
    def parts(self) -> dict[str, list["Header"]]:
        return {field: [replace(self, positions={field: at}) for at in ats] for field, ats in self.several.items()}

    @cached_property
    def entries(self) -> list["Header"]:
        return [replace(self, positions=self.positions | group) for group in self.groups]


class Row:
    """A field that has no column, or an empty cell, reads as "" or None."""

    def __init__(self, header: Header, number: int, cells: Sequence[str]) -> None:
        self.header = header
        self.number = number
        self.cells = cells
        width = len(cells)
        self._filled = {field: clean(cells[at]) for field, at in header.positions.items() if at < width and cells[at]}

    @property
    def place(self) -> str:
        return f"{self.header.place} {self.number}"

    def has(self, field: str) -> bool:
        """Whether the table has a column for this field."""
        return field in self.header.positions

    def column(self, field: str) -> str:
        """The field's header, as the file spells it."""
        return self.header.names[self.header.positions[field]] if self.has(field) else field

    def parts(self, field: str) -> list["Row"]:
        """The row as seen through each of the field's columns, best first."""
        if len(headers := self.header.parts.get(field, ())) > 1:
            return [Row(header, self.number, self.cells) for header in headers]
        return [self] if self.has(field) else []

    def holding(self, field: str, text: str) -> "Row":
        """The row with other text in the field's cell."""
        at = self.header.positions[field]
        return Row(self.header, self.number, [*self.cells[:at], text, *self.cells[at + 1 :]])

    def entries(self) -> list["Row"]:
        """The row once for each group of numbered columns that it fills, or else as it is."""
        filled = (
            Row(header, self.number, self.cells)
            for header, group in zip(self.header.entries, self.header.groups, strict=True)
            if any(at < len(self.cells) and clean(self.cells[at]) for at in group.values())
        )
        return list(filled) or [self]

    def others(self) -> dict[str, str]:
        """The filled cells that belong to no field, by header, as a spreadsheet shows them."""
        shown = {}
        for at in self.header.left_out:
            if at >= len(self.cells):
                break
            cell = clean(displayed(self.cells[at]))
            if isinstance(self.cells[at], values.Number) and re.fullmatch(r"[\d,.]+", cell):
                cell = values.Number(cell.replace(",", ""))  # Its point is known to be a decimal point.
            if cell:
                shown[self.header.names[at]] = cell
        return shown

    def cell(self, field: str) -> str:
        """The field's cell as the file has it, with any format and link."""
        at = self.header.positions.get(field, len(self.cells))
        return self.cells[at] if at < len(self.cells) else ""

    def shown(self, field: str) -> str:
        """The text that a spreadsheet shows, such as `15%` or `$12.50`. `text` is the exact value behind it."""
        return clean(displayed(self.cell(field))) if self.text(field) else ""

    def link(self, field: str) -> str:
        """Where the cell leads when it is clicked."""
        return link_of(self.cell(field))

    def texts(self) -> Iterable[str]:
        """The cells of all the fields."""
        return self._filled.values()

    def error(self, cause: str, field: str | None = None) -> DataError:
        """With a field, `cause` goes on from its value: `is not a date`."""
        if field is None:
            return DataError(f"{self.place}: {cause}.")
        value = " ".join(self._filled.get(field, "").split())
        shown = f' "{value[:60]}{"…" * (len(value) > 60)}"' if value else ""
        return DataError(f"{self.place}: {self.column(field)}{shown} {cause}.")

    def text(self, field: str) -> str:
        cell = self._filled.get(field, "")
        if cell and cell[0] == "#" and _SHEET_ERROR.fullmatch(cell):
            raise self.error("is a spreadsheet's error, not a value", field)
        return cell

    def parse(self, field: str, parser: Callable[[str], T]) -> T | None:
        """The parser's ValueError becomes a DataError. Marks such as `-` and `N/A` count as empty."""
        if field not in self._filled or (cell := self.text(field)).lower() in BLANKS:
            return None
        if field in _ADDED_UP and copied_from(self.cell(field)) == "above":
            raise self.error("is one figure merged over several rows: give each row its own", field)
        try:
            return parser(cell)
        except ValueError as error:
            raise self.error(str(error), field) from None

    def id(self, field: str) -> str:
        return self.parse(field, values.parse_id) or ""

    def count(self, field: str) -> int | None:
        return self.parse(field, values.parse_count)

    def money(self, field: str) -> Decimal | None:
        amount = self.parse(field, self._money)
        if amount is not None and _SCALED.search(unit := split_unit(self.column(field))[1]):
            raise self.error(f"is in {unit}: convert the column to whole units of its currency", field)
        return amount

    def currencies(self, field: str) -> tuple[str, ...]:
        """The currencies that an amount's own sign, or else its header's unit, may stand for."""
        if self.text(field).replace(".", "", 1).isdecimal() or not (signs := self.parse(field, _signs)):
            return _header_currencies(self.column(field))
        return signs

    def moment(self, field: str, zone: tzinfo) -> datetime | None:
        """`zone` applies unless the value or its header, as in `Created (UTC)`, names another."""
        return self.parse(field, lambda cell: self._moment(cell, _header_zone(self.column(field)) or zone))

    def _money(self, cell: str) -> Decimal:
        try:
            return values.parse_money(cell)
        except AmbiguousError:
            # With nothing against it, 1,999 is what Chinese and English readers take it for.
            return values.parse_money(cell, self.header.spelling.decimal_mark or ("." if "." not in cell else None))

    def _moment(self, cell: str, zone: tzinfo) -> datetime:
        try:
            return values.parse_moment(cell, zone)
        except AmbiguousError:
            return values.parse_moment(cell, zone, self.header.spelling.date_order)


def _signs(cell: str) -> tuple[str, ...]:
    return values.split_money(cell)[1]


@lru_cache(maxsize=1024)
def _header_currencies(header: str) -> tuple[str, ...]:
    unit = split_unit(header)[1]
    return () if unit.islower() else values.currencies(unit)  # `Total (net)` names no currency.


@lru_cache(maxsize=1024)
def _header_zone(header: str) -> tzinfo | None:
    unit = split_unit(header)[1]
    if unit == "北京时间":
        return values.parse_zone("+08:00")
    return values.parse_zone(unit) if re.fullmatch(r"(?i:utc|gmt).*|[A-Z]{1,3}T", unit) else None
