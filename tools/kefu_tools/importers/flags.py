"""Cells that say yes or no, or whether customers may see a product."""

import re

from kefu_tools.importers.tables import Row
from kefu_tools.mentions.numerals import half_width

YES = frozenset(("1", "true", "yes", "y", "是"))
NO = frozenset(("0", "false", "no", "n", "否"))
_SHOWN_WORDS = (
    "active, published, publish, live, public, visible, enabled, approved, done, final, ok, all, everyone, external, "
    "customers, on sale, catalog, search, 在售, 上架, 已上架, 出售中, 销售中, 已发布, 公开, 启用, 已启用, 有效, 正常"
)
# WooCommerce writes -1 for a draft, and 2 for a product that awaits review.
_HIDDEN_WORDS = (
    "-1, 2, draft, archived, unlisted, unpublished, inactive, disabled, discontinued, hidden, private, pending, "
    "internal, staff, staff only, agents, agents only, 下架, 已下架, 仓库中, 停售, 草稿, 未发布, 隐藏, 内部, 停用, "
    "已停用, 禁用, 待审核"
)
_SHOWN, _HIDDEN = YES.union(_SHOWN_WORDS.split(", ")), NO.union(_HIDDEN_WORDS.split(", "))


def word(cell: str) -> str:
    """As it is compared. An export may guard a cell with an apostrophe, and a spreadsheet writes 1 as 1.00."""
    return re.sub(
        r"(?<=\d)(?:[.,]0+)?(?:e\+00)?$",
        "",
        re.sub(r"[\s_]+|(?<=\w)-", " ", half_width(cell).lower().replace("−", "-")),
    ).strip("' .。")


def _shown(cell: str) -> bool:
    if word(cell) not in _SHOWN | _HIDDEN:
        raise ValueError("does not say whether customers may see this: write active or draft (上架 or 下架)")
    return word(cell) in _SHOWN


def _status(cell: str) -> bool:
    """Platforms number their statuses differently, so 1 may well be a draft."""
    return _shown("" if word(cell).isdigit() else cell)


def yes_or_no(cell: str) -> bool:
    if word(cell) not in YES | NO:
        raise ValueError("is neither true nor false")
    return word(cell) in YES


def is_public(row: Row) -> bool | None:
    """False if any of the row's columns withholds it, and None if none of them says."""
    said = [row.parse("status", _status), row.parse("published", _shown), row.parse("visibility", _shown)]
    said += [part.parse("draft", lambda cell: not yes_or_no(cell)) for part in row.parts("draft")]
    if row.has("published_at") and not row.text("published_at"):
        return False
    return False not in said if any(answer is not None for answer in said) else None
