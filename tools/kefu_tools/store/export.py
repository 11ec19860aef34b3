"""The ledger as files that a spreadsheet opens without changing or running anything in them.

XLSX holds every text exactly. CSV is UTF-8 with a byte-order mark, so that Excel shows Chinese. In CSV, an id that a
spreadsheet would turn into a number or a date ends in a tab, and text that it would run as a formula starts with `'`.
"""

import csv
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

from kefu_tools.contract.errors import SettingsError
from kefu_tools.shop.records import Exchange, Refund

Row = Mapping[str, Any]

_REFUND_COLUMNS = (
    *("refund_id", "order_id", "customer_id", "amount", "currency", "status", "kind", "item_ids", "reason"),
    *("created_at", "updated_at", "quantities", "fee", "tracking_number", "refund_to"),
)
_EXCHANGE_COLUMNS = (
    *("exchange_id", "order_id", "customer_id", "difference", "currency", "status", "item_ids", "new_skus", "reason"),
    *("created_at", "updated_at", "tracking_number"),
)
_CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# A spreadsheet set to another separator, or to none of our quotes, would start a cell after any of these.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
_CONVERTED = re.compile(r"[\d\s.,:/%$¥()eE+-]*\d[\d\s.,:/%)]*|[A-Za-z]{3,9}[- ]?\d\d?|true|false", re.IGNORECASE)
_SHOWN_AS_IS = re.compile(r"0|[1-9]\d{0,10}")


def csv_cell(value: str | Decimal | datetime) -> str:
    if not isinstance(value, str):
        return value.isoformat() if isinstance(value, datetime) else format(value, "f")
    # A tab after it keeps 3812045567120938471 or 007 from becoming a number, and cannot be seen.
    keep = "\t" if _CONVERTED.fullmatch(value) and not _SHOWN_AS_IS.fullmatch(value) else ""
    return _FORMULA.sub(r"\1'", value) + keep


@dataclass(frozen=True)
class Sheet:
    """Rows of text, amounts and times. Each way of writing them returns how many there were."""

    title: str
    columns: tuple[str, ...]
    rows: Iterable[Row]
    zone: tzinfo

    def _cell(self, value: str | Decimal | datetime) -> str | Decimal | datetime:
        if isinstance(value, datetime):
            return value.astimezone(self.zone).replace(microsecond=0)
        return _CONTROL.sub("", value) if isinstance(value, str) else value

    def _cells(self) -> Iterator[list[str | Decimal | datetime]]:
        return ([self._cell(row[name]) for name in self.columns] for row in self.rows)

    def write_csv(self, file: TextIO) -> int:
        file.write("\ufeff")  # The byte-order mark is how Excel knows UTF-8.
        writer, count = csv.writer(file), 0
        writer.writerow(self.columns)
        for row in self._cells():
            writer.writerow(map(csv_cell, row))
            count += 1
        return count

    def _write_xlsx(self, path: Path) -> int:
        from openpyxl import Workbook
        from openpyxl.cell import WriteOnlyCell
        from openpyxl.utils import get_column_letter

        workbook, count = Workbook(write_only=True), 0
        sheet = workbook.create_sheet(self.title)
        for number in range(1, len(self.columns) + 1):
            sheet.column_dimensions[get_column_letter(number)].width = 22
        sheet.append(self.columns)
        for row in self._cells():
            cells = [WriteOnlyCell(sheet, v.replace(tzinfo=None) if isinstance(v, datetime) else v) for v in row]
            for cell, value in zip(cells, row, strict=True):
                if isinstance(value, str):
                    cell.data_type, cell.number_format = "s", "@"  # openpyxl takes a leading = for a formula.
            sheet.append(cells)
            count += 1
        workbook.save(path)
        return count

    def save(self, path: Path) -> int:
        """Write a .csv or .xlsx file, whole or not at all."""
        if (suffix := path.suffix.lower()) not in (".csv", ".xlsx"):
            raise SettingsError(f"Cannot write {path}: its name must end in .csv or .xlsx.")
        try:
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=".kefu-") as folder:
                draft = Path(folder) / path.name
                if suffix == ".xlsx":
                    count = self._write_xlsx(draft)
                else:
                    with draft.open("w", encoding="utf-8", newline="") as file:
                        count = self.write_csv(file)
                draft.replace(path)
        except OSError as error:
            raise SettingsError(f"Cannot write {path}: {error.strerror}.") from error
        return count


def _refund_row(refund: Refund) -> Row:
    quantities = ", ".join(f"{name} ×{count}" for name, count in refund.quantities.items())
    return dict(refund) | {"refund_id": refund.id, "item_ids": ", ".join(refund.item_ids), "quantities": quantities}


def refund_sheet(refunds: Iterable[Refund], zone: tzinfo) -> Sheet:
    return Sheet("Refunds", _REFUND_COLUMNS, map(_refund_row, refunds), zone)


def _exchange_row(exchange: Exchange) -> Row:
    old, new = ", ".join(swap.item_id for swap in exchange.swaps), ", ".join(swap.new_sku for swap in exchange.swaps)
    return dict(exchange) | {"exchange_id": exchange.id, "item_ids": old, "new_skus": new}


def exchange_sheet(exchanges: Iterable[Exchange], zone: tzinfo) -> Sheet:
    return Sheet("Exchanges", _EXCHANGE_COLUMNS, map(_exchange_row, exchanges), zone)
