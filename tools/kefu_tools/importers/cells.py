"""Cells that hold more than their text: a number format, a link, or a place in a merged range.

As strings they are the exact stored value, so an amount, a date or an id never depends on how it is displayed.
"""

import copy
import re
from typing import Literal

from kefu_tools.importers.values import Number

_LINK_FORMULA = re.compile(r'=?HYPERLINK\(\s*"([^"]+)"\s*(?:[,;]\s*"((?:[^"]|"")*)"\s*\)$)?', re.IGNORECASE)
_LINK = re.compile(r"(?:https?://|mailto:|tel:)\S+", re.IGNORECASE)


class SheetCell(str):
    """A workbook's cell. `display` is its number and format code, and `copied_from` marks the rest of a merged cell."""

    display: tuple[float, str] | None = None
    link: str = ""
    copied_from: Literal["left", "above"] | None = None


class SheetNumber(SheetCell, Number):
    """A `SheetCell` that is stored as a number."""


def as_sheet_cell(cell: str) -> SheetCell:
    """A copy whose attributes can be set."""
    if isinstance(cell, SheetCell):
        return copy.copy(cell)
    if isinstance(cell, Number):
        return SheetNumber(cell)
    return SheetCell(cell)


def copied_from(cell: str) -> str | None:
    return cell.copied_from if isinstance(cell, SheetCell) else None


def link_formula(formula: str) -> tuple[str, str] | None:
    """The address and the label in `=HYPERLINK("address", "label")`."""
    found = _LINK_FORMULA.match(formula)
    if not found:
        return None
    return found[1], (found[2] or found[1]).replace('""', '"')


def link_of(cell: str) -> str:
    if isinstance(cell, SheetCell):
        return cell.link
    if cell.startswith("=") and (formula := link_formula(cell)):
        return formula[0]
    return ""


def displayed(cell: str) -> str:
    """The cell as a spreadsheet shows it, such as `15%` for 0.15."""
    if isinstance(cell, SheetCell) and cell.display:
        from xlfmt import format_value  # type: ignore[import-untyped]

        try:
            return str(format_value(*cell.display)).strip()
        except (ArithmeticError, LookupError, ValueError):  # The format cannot show this number.
            return cell
    if cell.startswith("=") and (formula := link_formula(cell)):
        return formula[1]
    return cell


def link_note(text: str, link: str) -> str:
    """What keeps a link in plain text: ` (address)`, unless `text` spells it out or a customer could not open it."""
    link = link.strip().replace(" ", "%20")
    if not _LINK.fullmatch(link):
        return ""
    address = re.sub(r"(?i)^(?:mailto|tel):([^?]*).*", r"\1", link)
    if address.rstrip("/") in text:
        return ""
    return f" ({address})"
