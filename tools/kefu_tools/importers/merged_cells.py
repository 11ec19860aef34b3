"""What a sheet lists after its rows: which cells are merged, and which are links."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from openpyxl.utils import range_boundaries

from kefu_tools.importers import formats
from kefu_tools.importers.cells import as_sheet_cell


@dataclass(slots=True)
class Span:
    """A range of cells, with the link that they all carry. With no link, the range is one merged cell."""

    left: int
    top: int
    right: int
    bottom: int
    link: str = ""

    @classmethod
    def of(cls, reference: str, link: str = "") -> "Span":
        """`reference` is such as `B2:B3`."""
        left, top, right, bottom = range_boundaries(reference)
        return cls(left or 1, top or 1, min(right or 1, formats.MAX_COLUMNS), bottom or 2**20, link)


def _add_link(cells: dict[int, str], span: Span) -> None:
    for column in range(span.left, span.right + 1):
        if column in cells:
            cells[column] = linked = as_sheet_cell(cells[column])
            linked.link = span.link


def _fill(cells: dict[int, str], number: int, span: Span, first: str) -> None:
    for column in range(span.left, span.right + 1):
        if (column, number) == (span.left, span.top):
            continue
        if not first:
            cells.pop(column, None)  # What a merged cell covers is not shown.
            continue
        cells[column] = copied = as_sheet_cell(first)
        copied.copied_from = "above" if column == span.left else "left"


def with_spans(rows: Iterator[tuple[int, dict[int, str]]], spans: list[Span]) -> Iterator[tuple[int, dict[int, str]]]:
    """The rows, each by column, with every link on its cell and every merged cell filling its range."""
    starting: dict[int, list[Span]] = defaultdict(list)
    for span in sorted(spans, key=lambda span: not span.link):  # A merged cell is copied with its link.
        starting[span.top].append(span)
    links: list[Span] = []
    merged: list[tuple[Span, str]] = []
    for number, cells in rows:
        new = starting.pop(number, [])
        links = [span for span in (*links, *new) if span.link and span.bottom >= number]
        for span in links:
            _add_link(cells, span)
        merged = [(span, first) for span, first in merged if span.bottom >= number]
        merged += [(span, cells.get(span.left, "")) for span in new if not span.link]
        for span, first in merged:
            _fill(cells, number, span, first)
        yield number, cells
