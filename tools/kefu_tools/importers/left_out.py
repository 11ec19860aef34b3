"""Columns that no field reads, and that could change what a customer is owed.

A column stops the import if its header suggests a refund, a balance, a line's discount or an after-sales state, and a
row holds more than a blank, a zero or a "no" in it. Any other discount stops it only where it could change a refund:
it differs between an order's rows, it adds up as each line's own, or the file has no total.
"""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from functools import lru_cache

from kefu_tools.importers.columns import header_key, split_unit
from kefu_tools.importers.layouts import Layout, Vocabulary
from kefu_tools.importers.rows import BLANKS, Row, clean

_DISCOUNT = r"discount|promo|coupon|voucher|rebate|markdown|优惠|折扣|折让|立减|满减|優惠"
_LINE = r"item|line|product|sku|unit|商品|单品|宝贝|明细"
_LOOKS_LIKE = {
    "after_sales": (
        "an after-sales state",
        r"after ?sale|售后|售後|维权|退换|\brma\b|dispute|\bclaim|(?:refund|return|退款|退货|退貨).*(?:stat|状态|狀態)",
    ),
    "refunded": (
        "money given back",
        r"refund|reimburs|repaid|charge ?back|credited|credit (?:note|memo|issued|given|amount)"
        r"|(?:money|paid|given) ?back|\breturn(?:s|ed)?\b|revers(?:al|ed)"
        r"|退[款货貨回还费差]|[已实应]退|赔[付偿]|返[现款金]|erstatt|rembours|reembols",
    ),
    "owed": (
        "money still owed",
        r"outstanding|\bbalance\b|\bow(?:ed|es|ing)\b|\bdue\b|unpaid|arrears|remaining|(?:left|still) to pay"
        r"|欠[款费]|尚欠|尾款|[待未]支?付|[待未]收(?!货)|未结",
    ),
    "item_discount": ("a line's discount", rf"(?:{_LINE}).*(?:{_DISCOUNT})|discount.*(?:{_LINE})"),
    "discount": ("a discount", _DISCOUNT),
}
_TERMS = re.compile(
    r"policy|address|\burl\b|\blink\b|window|deadline|able\b|eligib|\bterms\b|returning|无理由|政策|地址|险|期限"
)
_DETAILS = re.compile(
    r"\b(?:ids?|codes?|name|type|reason|notes?|method|date|time|at|on|by|currency)\b|编号|单号|码|名称|类型|原因|备注|方式|时间|日期"
)
_ZERO = re.compile(r"[^\d]{0,4}0[0.,]*[^\d]{0,4}|\[\]|\{\}|n")


@lru_cache(maxsize=4096)
def _looks_like(header: str, refunds_are_read: bool) -> str | None:
    """The field that the header seems to be for."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:200])).casefold()
    field = next((field for field, (_, pattern) in _LOOKS_LIKE.items() if re.search(pattern, words)), None)
    # A refund's date or reason shows that there was one, unless another column says so.
    is_only_sign = field in ("after_sales", "refunded") and not refunds_are_read
    return None if _TERMS.search(words) or (_DETAILS.search(words) and not is_only_sign) else field


class LeftOut:
    """Stops at a row that fills such a column. `ignore` has the headers that the user has let go."""

    def __init__(self, layout: Layout, after_sales: Vocabulary, ignore: Collection[str]) -> None:
        self._harmless = layout.harmless
        self._after_sales = after_sales
        self._ignored = set(map(header_key, ignore))
        self._suspects: dict[int, str] = {}
        self._names: object = None

    def _is_settled(self, header: str) -> bool:
        ignored = not self._ignored.isdisjoint(map(header_key, (header, split_unit(header)[0])))
        return ignored or any(fnmatchcase(header.casefold(), pattern) for pattern in self._harmless)

    def _says_nothing(self, cell: str) -> bool:
        lines = (line.strip().lower() for line in cell.split("\n"))
        return all(line in BLANKS or _ZERO.fullmatch(line) or self._after_sales.get(line) == "none" for line in lines)

    def check(self, row: Row) -> dict[str, str]:
        """Returns the row's discounts by header, as only the order's other rows can show whose they are."""
        names = row.header.names
        if names is not self._names:
            read = row.has("refunded") or row.has("after_sales") or row.has("item_refunded")
            fields = {at: _looks_like(names[at], read) for at in row.header.left_out}
            self._suspects = {at: field for at, field in fields.items() if field and not self._is_settled(names[at])}
            self._names = names
        discounts = {}
        for at, field in self._suspects.items():
            cell = clean(row.cells[at]) if at < len(row.cells) else ""
            if self._says_nothing(cell) or (field != "discount" and cell == row.text(field)):
                continue
            if field == "discount":
                discounts[names[at]] = cell
                continue
            raise row.error(
                f'the column "{names[at]}" looks like {_LOOKS_LIKE[field][0]}, and holds "{cell[:60]}". '
                f'Read it with --map "{field}={names[at]}", or leave it out with --ignore "{names[at]}"'
            )
        return discounts
