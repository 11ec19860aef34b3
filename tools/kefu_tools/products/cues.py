"""The words around a figure that say whether it is a ceiling or a floor, and whether it is a must."""

import re
from decimal import Decimal
from typing import Literal

from kefu_tools.mentions.numerals import in_digits

Relation = Literal["<", "<=", "=", "~", ">=", ">"]

ROUGHLY = Decimal("0.1")
MONEY = "budget|price|spend|cost|预算|价"
BUDGET = re.compile("budget|预算")
YES_OR_NO = frozenset(("yes", "no", "true", "false", "none", "是", "否", "有", "无", "支持", "不支持"))
COUNTED = re.compile(r" ?(?:[%台个件款天年月日号人岁部只双张]|(?:days?|years?|people|units|pieces|pcs|items|of)\b)")
INSTEAD_OF = re.compile(
    r"(?:(?P<excluded>other than|except|besides|apart from|instead of|除了)|than|比(?!较))(?P<product>[^,，。?？]+)",
    re.IGNORECASE,
)
AFTERTHOUGHT = re.compile(
    r"ideally|preferably|preferred|if possible|optional|not (?:a must|essential|required)|不强求|非必须"
)

_BEFORE: dict[Relation, str] = {
    "<=": r"\b(?:at (?:the )?most|max(?:imum)?|up to|within|under|below|cap(?:ped)?|limit|ceiling)\b"
    r"|<=|≤|最[多高大重贵]|至多|顶多|上限|封顶|小于等于",
    ">=": r"\b(?:at least|min(?:imum)?|starting (?:at|from))\b|>=|≥|至少|最[少低小]|起码|下限|大于等于",
    "<": r"\b(?:less|lower|lighter|cheaper|smaller|fewer|quieter|thinner) than\b|<|[低小少轻]于|不到",
    ">": r"\b(?:(?:more|higher|heavier|bigger|larger|greater|longer|louder|pricier|expensive|dearer) than"
    r"|over|above|beyond|past|exceed(?:s|ing)?)\b|>|超[过出]?(?![薄轻级])|[高大多重贵]于",
    "~": r"\b(?:around|about|roughly|approximately)\b(?= ?$)|大[约概]|差不多",
    "=": r"\bexactly\b|正好|刚好",
}
_AFTER: dict[Relation, str] = {
    "<=": r"钱?(?:[及或]?以[内下]|之[内下]|内(?!存)|封顶)|(?:or|and) (?:less|under|below|lower|lighter|cheaper)\b"
    r"|tops\b",
    ">=": r"钱?(?:[及或]?以上|之上|起步?(?!码))|\+|(?:or|and) (?:more|over|above|higher|up|bigger|larger|better)\b",
    "~": r"钱?(?:左右|上下|出头)|or so\b|-?ish\b",
}
_EITHER_SIDE: dict[Relation, str] = {"<=": r"(?:max(?:imum)?|at (?:the )?most)\b", ">=": r"(?:min(?:imum)?|at least)\b"}
_OPPOSITE: dict[Relation, Relation] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_NOT = r"\b(?:no|not|never|nothing|without|cannot|avoid|except)\b|n['’]t\b|[不别勿]|没法|无法"
_REJECTED = re.compile(
    r"的?话?就?(?:不要(?![太超])|不考虑|不行|免谈|太[重贵大小])|(?:is|would be) (?:too|out|no good|a deal)"
)
_PREFERRED = (
    r"prefer|ideal|if possible|if i can|nice|bonus|a plus|would be (?:good|great|better|best)|hopefully|rather have"
    r"|i(?:'d| would) love|最好|优先|尽量|尽可能|更好|更佳|为佳|倾向|偏好|偏向|首选|加分|更喜欢|更想|可以的话"
)
_REQUIRED = r"\b(?:must|needs?|ha(?:s|ve) to|required?)\b|必须|务必|一定|硬性"


def _stated_before(before: str) -> Relation | None:
    found = [(cue.end(), -cue.start(), sign) for sign, words in _BEFORE.items() for cue in re.finditer(words, before)]
    if not found:
        return None
    _, start, sign = max(found)
    lead = re.split(r"\band\b|[且和]", before[:-start] if start else "")[-1]
    near = lead[-30:] if lead.isascii() else lead[-6:]
    # "No more than" turns around, but the "not" of "not fussy under 6000" belongs to something else.
    turns = re.search(_NOT, near) if sign in ("<", ">") else re.search(rf"(?:{_NOT})(?: anything| go)? ?$", near)
    return _OPPOSITE.get(sign, sign) if turns else sign


def relation(before: str, after: str, previous: Relation | None, *, last: bool) -> tuple[Relation | None, int]:
    """How a figure bounds its spec, and how many characters of `after` say so. `last` means last in its clause."""
    sign, used = _stated_before(before), 0
    if sign and previous and re.fullmatch(r" ?n?or [a-z]+(?: than)? ?", before):
        sign = previous  # "Nothing over 6000 or above 2 kg"
    trailing = [*_AFTER.items(), *(_EITHER_SIDE.items() if sign is None else ())]
    for meaning, words in trailing:
        found = re.match(rf" ?(?:{words})", after)
        # In "6000 at least 16 GB" the words belong to the next figure.
        leads_on = found and not last and (words == _EITHER_SIDE[">="] or (sign and re.match(" (?:or|and) ", after)))
        if found and not leads_on:
            sign, used = meaning, found.end()
            break
    if sign and last and _REJECTED.match(after[used:].strip()) and not re.search("[买购单]|buy", after):
        sign = "<=" if sign == ">=" else _OPPOSITE.get(sign, sign)
    return sign, used


def preference(words: str) -> bool | None:
    """True for a wish, False for a must, None if the words don't say."""
    return True if re.search(_PREFERRED, words) else False if re.search(_REQUIRED, words) else None


def refused(before: str) -> bool:
    """Whether these words lead up to something that is not wanted."""
    return bool(re.search(rf"(?:{_NOT}|除了)(?: want| like| in| the| a|要|喜欢|想要)* ?$", before))


def least(message: str) -> str | None:
    """The spec that the customer wants as low as it goes."""
    text = in_digits(message).lower()
    for spec, english, chinese in (("weight", "light", "轻"), ("price", "cheap", "便宜")):
        if re.search(
            rf"{english}est|(?<!or ){english}er(?! than \W?\d)|(?:[最更个台款]|比[^,。]{{1,12}}){chinese}", text
        ):
            return spec
    return None


COLOUR = re.compile(
    r"\b(?:black(?! friday)|white|gr[ae]y|silver|red|pink|yellow|green|blue|navy|purple|brown|beige)\b"
    r"|[黑白灰银金红粉橙黄绿蓝紫棕米]色"
)
