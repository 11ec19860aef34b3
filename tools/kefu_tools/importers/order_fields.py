"""An order's own fields, from all of its rows."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.order_items import is_continuation
from kefu_tools.importers.order_lines import PROGRESSION, SENT, Line
from kefu_tools.shop.phones import same_phone

_OF_A_LINE = {"total": "item_total", "discount": "item_discount", "refunded": "item_refunded"}


def _is_same_contact(name: str, line: Line, value: Any, known: Any) -> bool:
    """A row that only continues its order may have another of the order's phones, as Shopify's do."""
    return name in ("phone", "buyer_phone") and (is_continuation(line) or same_phone(value, known))


def agreed_fields(lines: Sequence[Line]) -> dict[str, Any]:
    """The order's fields. Rows must agree, except that separate exports may show the order at different stages."""
    fields: dict[str, Any] = {}
    sources: dict[str, Line] = {}
    for line in sorted(lines, key=lambda line: line.detail):
        for name, value in line.fields.items():
            if fields.get(name) is None:
                fields[name], sources[name] = value, line
                continue
            other_table = sources[name].table != line.table
            if (
                value in (None, fields[name])
                or name in ("id", "item_summary")
                or _is_same_contact(name, line, value, fields[name])
            ):
                continue
            if (line.detail or line.whole) and other_table and name != "currency":
                continue
            if other_table and name in ("status", "refunded", "owed"):
                later = min if name == "owed" else max
                fields[name] = later(fields[name], value, key=PROGRESSION.index if name == "status" else Decimal)
                continue
            hint = f" If each row has its own item's amount, pass --map {_OF_A_LINE.get(name)}=HEADER."
            raise DataError(
                f"{line.place}: order {fields['id']} has {name} {value}, but {fields[name]} at {sources[name].place}."
                f"{hint * (name in _OF_A_LINE)}"
            )
    # Of several exports, one that shows the order as paid is the later.
    fields["on_delivery"] = fields.get("on_delivery") and not any(
        line.fields.get("status") in SENT and "on_delivery" not in line.fields for line in lines
    )
    return fields
