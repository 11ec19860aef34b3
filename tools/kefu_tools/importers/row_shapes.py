"""Rows that are not data: blank ones, banners, totals, and those whose cells have slid sideways."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.cells import copied_from
from kefu_tools.importers.rows import Row, clean

HEADER_WITHIN = 50
_TOTALS = re.compile(r"(?:(?:grand )?totals?|sum|合计|总计|汇总)[:：]?", re.IGNORECASE)

OnBadRow = Callable[[Row, DataError], None]


def once_each(cells: Sequence[str]) -> list[str]:
    """The row's texts, with a cell that is merged across columns only in the first of them."""
    return ["" if copied_from(cell) == "left" else clean(cell) for cell in cells]


def is_banner(cells: Sequence[str]) -> bool:
    """Whether the row is nothing but one cell merged across columns, as the title of a group of rows is."""
    return copied_from(cells[-1]) == "left" and sum(map(bool, once_each(cells))) == 1


def is_blank(cells: Sequence[str]) -> bool:
    """A row that only continues merged cells from above is blank too: it is the same row, drawn taller."""
    if cells and copied_from(cells[-1]) and all(copied_from(cell) for cell in cells if cell):
        return True
    return not any(map(str.strip, cells)) or (len(cells) == 1 and cells[0].startswith("```"))


def is_totals(row: Row) -> bool:
    filled = list(filter(None, once_each(row.cells)))
    words = [cell for cell in filled if not re.search(r"\d", cell)]
    return len(words) == 1 and bool(_TOTALS.fullmatch(words[0])) and words[0] == filled[0]


def aligned(rows: Iterator[Row], ends_mid_line: bool, on_bad_row: OnBadRow) -> Iterator[Row]:
    """Refuses a row whose cells have slid sideways, as an unquoted 1,999 makes them, and a file that was cut off."""
    top = list(islice(rows, HEADER_WITHIN))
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
