"""The ledger's refunds as a file that a spreadsheet opens without changing or running anything in it."""

import csv
import re
import tempfile
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from decimal import Decimal
from pathlib import Path
from typing import TextIO

from kefu_tools.contract.errors import SettingsError
from kefu_tools.shop.records import Refund

COLUMNS = (
    "refund_id",
    "order_id",
    "customer_id",
    "amount",
    "currency",
    "status",
    "kind",
    "item_ids",
    "reason",
    "created_at",
    "updated_at",
)
_CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# A spreadsheet set to another separator, or to none of our quotes, would start a cell after any of these.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
_CONVERTED = re.compile(r"[\d\s.,:/%$¥()eE+-]*\d[\d\s.,:/%)]*|[A-Za-z]{3,9}[- ]?\d\d?|true|false", re.IGNORECASE)
_SHOWN_AS_IS = re.compile(r"0|[1-9]\d{0,10}")


def _rows(refunds: Iterable[Refund], zone: tzinfo) -> Iterator[list[str | Decimal | datetime]]:
    for refund in refunds:
        cells = refund.model_dump() | {"refund_id": refund.id, "item_ids": ", ".join(refund.item_ids)}
        cells |= {name: at.astimezone(zone).replace(microsecond=0) for name, at in refund if isinstance(at, datetime)}
        yield [_CONTROL.sub("", cells[name]) if isinstance(cells[name], str) else cells[name] for name in COLUMNS]


def csv_cell(value: str | Decimal | datetime) -> str:
    if not isinstance(value, str):
        return value.isoformat() if isinstance(value, datetime) else format(value, "f")
    # A tab after it keeps 3812045567120938471 or 007 from becoming a number, and cannot be seen.
    keep = "\t" if _CONVERTED.fullmatch(value) and not _SHOWN_AS_IS.fullmatch(value) else ""
    return _FORMULA.sub(r"\1'", value) + keep


def write_csv(refunds: Iterable[Refund], file: TextIO, zone: tzinfo) -> int:
    """Returns how many were written. The byte-order mark is how Excel knows UTF-8."""
    file.write("\ufeff")
    writer, count = csv.writer(file), 0
    writer.writerow(COLUMNS)
    for row in _rows(refunds, zone):
        writer.writerow(map(csv_cell, row))
        count += 1
    return count


def _write_xlsx(refunds: Iterable[Refund], path: Path, zone: tzinfo) -> int:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook, count = Workbook(write_only=True), 0
    sheet = workbook.create_sheet("Refunds")
    for letter in "ABCHIJK":
        sheet.column_dimensions[letter].width = 22
    sheet.append(COLUMNS)
    for row in _rows(refunds, zone):
        cells = [WriteOnlyCell(sheet, v.replace(tzinfo=None) if isinstance(v, datetime) else v) for v in row]
        for cell, value in zip(cells, row, strict=True):
            if isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"  # openpyxl takes a leading = for a formula.
        sheet.append(cells)
        count += 1
    workbook.save(path)
    return count


def export_refunds(refunds: Iterable[Refund], path: Path, zone: tzinfo) -> int:
    """Write a .csv or .xlsx file, whole or not at all, and return how many refunds it holds."""
    if (suffix := path.suffix.lower()) not in (".csv", ".xlsx"):
        raise SettingsError(f"Cannot write {path}: its name must end in .csv or .xlsx.")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".kefu-") as folder:
            draft = Path(folder) / path.name
            if suffix == ".xlsx":
                count = _write_xlsx(refunds, draft, zone)
            else:
                with draft.open("w", encoding="utf-8", newline="") as file:
                    count = write_csv(refunds, file, zone)
            draft.replace(path)
    except OSError as error:
        raise SettingsError(f"Cannot write {path}: {error.strerror}.") from error
    return count
