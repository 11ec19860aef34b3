"""Whether an article is for every customer, going by its marks of audience and status.

A mark is a name with a value: a table's column, a line of front matter, a page's meta tag. An article is served only if
each such mark is empty or known to mean public.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from kefu_tools.importers.flags import NO, YES, word

Mark = tuple[str, str]
_Kind = Literal["restricts", "publishes", "names", "hints", "warns"]

_RESTRICTED = (
    r"drafts?|internal|private|hidden|hide|staff|agents?|employees?|admins?|members?|team|archived?|confidential|secret"
    r"|unlisted|unpublished|restricted|deprecated|retired|obsolete|expired|deleted|disabled|inactive|protected|password"
    r"|(?:login|auth|sign in) required|requires? (?:login|auth)|not public"
    r"|草稿|内部|隐藏|私密|私有|保密|机密|归档|停用|禁用|下架|删除|未发布|不公开|不对外|员工|客服|坐席"
)
_PUBLISHED = (
    r"public|publicly|publish|published|visible|live|active|enabled|approved|listed|show|external|externally"
    r"|customers?|发布|公开|对外|启用|上架|显示|有效|生效|客户|顾客"
)
_AUDIENCE = (
    r"status|state|stage|lifecycle|visibility|audiences?|access|permissions?|roles?|segments?|scope|classification"
    r"|confidentiality|sensitivity|privacy|readers?|viewers?|who|状态|可见|可见性|权限|受众|密级|读者|对象"
)
_LABELS = r"tags?|labels?|categor(?:y|ies)|type|section|folder|collection|标签|分类|类型"
# Words that leave a name's meaning as it is: `Internal use only` is `internal`, but `Internal notes` is not.
_FILLER = re.compile(
    r"\b(?:is|only|for|use|to|on|in|from|can|see|read|view|facing|level|users?|target|intended|allowed"
    r"|article|post|page|content|doc|document|faq|kb|site|website|help|center|centre|publication|publishing|review"
    r"|workflow|approval|flag)\b|是否|仅限|仅供|仅|已|使用|专用|文章|知识|审核|范围|级别|适用|面向|阅读|查看|访问|资料|文件"
)
_PUBLIC_WORDS = (
    "public, published, publish, live, active, visible, enabled, online, approved, released, current, done, final, "
    "ok, all, everyone, everybody, anyone, all users, all customers, external, customer, customers, customer facing, "
    "end user, end users, visitors, guest, guests, anonymous, 已发布, 发布, 公开, 已公开, 对外, 启用, 已启用, 有效, "
    "生效, 已生效, 正常, 上架, 已上架, 已上线, 已审核, 全部, 所有人, 所有人可见, 所有用户, 客户, 顾客"
)
_PUBLIC_VALUES = frozenset(_PUBLIC_WORDS.split(", "))
# As a column, each of these may hold who asked or answered, and so is a mark only if it says yes or no.
_PEOPLE = ("agent", "staff", "team", "admin", "customer", "客服", "员工", "客户", "顾客")
_DATE = re.compile(r"\d{4}\D\d|\d\W+\d{4}|[a-z] \d{4}|\d/\d\d?/\d")
_EMPTY = frozenset(("", "null", "~", "[]", "{}"))
# The marks of the person who wrote it, or of how the page is built, say nothing of who may read it.
_ABOUT_SOMETHING_ELSE = re.compile(r"(?:authors?|owner|editor|creator|sitemap|comments?|menu|toc|sidebar)\.", re.I)
_STATED = re.compile(r"(status|visibility|audience|access|classification|状态|可见范围|密级)\s*[:：]\s*(.{1,40})", re.I)
_NOTICE = re.compile(
    r"drafts?|internal|private|confidential|do not (?:publish|share|distribute)|not for (?:customers|publication)"
    r"|(?:for )?(?:internal|staff|agents?|employees?)(?: use)? only|(?:for )?internal use"
    r"|草稿|机密|内部(?:资料|文件|使用|专用)?|仅[供限]?(?:内部|员工|客服)(?:使用|可见|参考)?|请勿外传",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def _kind(name: str) -> _Kind | None:
    """What a mark of this name does: says yes or no to restricting or publishing, or names an audience or status."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    plain = " ".join(re.sub(r"\([^()]*\)|[\W_]", " ", spaced).lower().split())
    core = " ".join(_FILLER.sub("", plain).split())
    if re.fullmatch(rf"(?:visible )?(?:{_RESTRICTED})(?: ?(?:{_RESTRICTED}|visible|可见|customers?|public))?", core):
        return "restricts"
    if re.fullmatch(rf"(?:(?:{_PUBLISHED}|可见) ?){{1,2}}", core):
        return "publishes"
    if re.fullmatch(rf"(?:(?:{_PUBLISHED}|{_AUDIENCE}|draft) ?)?(?:{_AUDIENCE})(?: ids?| names?)?", core):
        return "names"
    if re.search(r"internal|private|staff|draft|confidential|\bnot (?:publi|visible|show)|内部|草稿", plain):
        return "warns"
    if re.search(rf"(?<![a-z])(?:{_AUDIENCE}|{_LABELS})(?![a-z])", plain):
        return "hints"
    return None


def _is_public(kind: _Kind, name: str, value: str) -> bool:
    if word(value) in _EMPTY:
        return True
    listed = [part for piece in re.split(r"[,;|\n，；、\[\]\"]", value) if (part := word(piece))]
    if kind == "hints":
        return not any(map(_NOTICE.fullmatch, listed))
    if kind == "warns" or (word(name) in _PEOPLE and word(value) not in YES | NO):
        return word(value) not in YES
    if kind == "restricts":
        return word(value) in NO
    if kind == "publishes" and (word(value) in YES or _DATE.search(value)):
        return True
    if word(name) in ("status", "visibility") and word(value) in YES - {"1"}:  # Platforms number them differently.
        return True
    return all(part in _PUBLIC_VALUES for part in listed)


def withholding_mark(marks: Iterable[Mark]) -> str | None:
    """The first mark that is not known to mean public, such as `audience: staff`. Nested names have dots."""
    for name, value in marks:
        if _ABOUT_SOMETHING_ELSE.match(name):
            continue
        for part in name.split("."):
            kind = _kind(part[:100])
            if kind and not _is_public(kind, part, value):
                return f"{name}: {' '.join(value.split())[:60]}"
    return None


def withholding_notice(lines: Iterable[str]) -> str | None:
    """The first of these lines that is a notice such as `Internal use only` or `[Draft] Returns`, or is a mark."""
    for line in lines:
        stated = _STATED.fullmatch(line)
        if stated and (mark := withholding_mark([(stated[1], stated[2])])):
            return mark
        for piece in re.split(r"[\[\]()【】（）|:：，,–—]| - ", line[:200]):
            if _NOTICE.fullmatch(piece.strip(" _*.。!！")) and _stands_apart(piece, line):
                return piece.strip()
    return None


def _stands_apart(piece: str, line: str) -> bool:
    """A notice opens its line, or closes it. `Gifts: private, quick and free` has none."""
    bare = line.strip(" []()【】（）")
    if bare.startswith(f"{piece.strip()},"):
        return bool(_NOTICE.fullmatch(bare.rpartition(",")[2].strip(" .")))
    return bare.startswith(piece.strip()) or (bare.endswith(piece.strip()) and not re.search("[,:：]", line))
