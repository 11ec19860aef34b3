"""Rewrite numbers, dates and times from the way the translated languages write them to the way English does.

Read as English, "1 999,50 €" is a 1 and 999.50 €, and "22 de julio" only a 22. One text may mix notations, so this
goes by shape and not by the text's language. Every repeat is bounded, so it takes linear time.
"""

import re
from functools import cache

from kefu_tools.language import TRANSLATED, say
from kefu_tools.mentions.units import CURRENCIES, PROSE_UNITS

# Not in the middle of a number, a code or a link.
_START = r"(?<![A-Za-z\d/=])(?<!\d[.,])"
_FIXED_SPACE = "[\u00a0\u202f\u2009]"
_CURRENCY_NAMES = [name for name, unit in PROSE_UNITS.items() if unit.dimension in CURRENCIES]
# Chinese and Japanese never group digits by a dot or a space.
_CURRENCY = "|".join(re.escape(name) for name in _CURRENCY_NAMES if not re.search("[\u3041-\u9fff]", name))
_CURRENCY_AFTER = re.compile(rf"\s?(?:{_CURRENCY})s?(?![a-z])", re.IGNORECASE)
_CURRENCY_BEFORE = re.compile(rf"(?<![a-z])(?:{_CURRENCY})\s?$", re.IGNORECASE)
_LONGEST_SIGN = 5

_GROUPED = re.compile(
    rf"{_START}(?P<whole>[1-9]\d{{0,2}}(?P<gap>[. ]|{_FIXED_SPACE})\d{{3}}(?:(?P=gap)\d{{3}}){{0,4}})"
    r"(?:,(?P<fraction>\d\d?))?(?!\d|[.,]\d)"
)
# Before a Chinese character, the comma is between two numbers.
_DECIMAL_COMMA = re.compile(rf"{_START}(\d{{1,9}}),(\d\d?)(?![\d\u3400-\u9fff]|[.,]\d)")

_HOUR = r"(?P<hour>[01]?\d|2[0-3])"
_TIMES = (
    re.compile(rf"{_START}{_HOUR}\s?h\s?(?P<minute>[0-5]\d)(?![\w%]|\s?min)"),  # 14h30
    re.compile(rf"{_START}{_HOUR}\.(?P<minute>[0-5]\d)(?=\sUhr)"),  # 14.30 Uhr
    re.compile(rf"{_START}{_HOUR}時(?P<minute>[0-5]?\d)分"),
    # With no minutes, only the words around it tell 14 h from a duration.
    re.compile(rf"{_START}{_HOUR}\s?(?:h|heures|horas)(?=\s(?:à|às|a)\s\d)"),  # de 9 h à 18 h
    re.compile(rf"(?:(?<=à )(?<!\d à )|(?<=:00 à )|(?<=às )|(?<=a las )){_HOUR}\s?(?:h|heures|horas)\b(?!\s?\d)"),
)


def in_english_notation(text: str) -> str:
    """The text with "1.999,50 €" as "1,999.50 €", "22. Juni" as "22 June" and "14h30" as "14:30"."""
    text = _date_pattern().sub(_english_date, text)
    for pattern in _TIMES:
        text = pattern.sub(_english_time, text)
    text = _GROUPED.sub(_english_grouping, text)
    return _DECIMAL_COMMA.sub(r"\1.\2", text)


def _english_grouping(match: re.Match[str]) -> str:
    """Digits that a dot or a plain space groups may be a phone number or a fraction, unless they are money."""
    text, start = match.string, match.start()
    before = text[max(start - _LONGEST_SIGN, 0) : start]
    is_money = _CURRENCY_BEFORE.search(before) or _CURRENCY_AFTER.match(text, match.end())
    if not is_money and not match["fraction"] and match["gap"] in ". ":
        return match[0]
    whole = match["whole"].replace(match["gap"], ",")
    return f"{whole}.{match['fraction']}" if match["fraction"] else whole


def _english_time(match: re.Match[str]) -> str:
    minute = match.groupdict().get("minute", "0")
    return f"{match['hour']}:{int(minute):02}"


def _english_date(match: re.Match[str]) -> str:
    month = next(english for name, english in _english_months().items() if name.lower() == match["month"].lower())
    return " ".join(filter(None, (match["day"], month, match["year"])))


@cache
def _date_pattern() -> re.Pattern[str]:
    # Case counts, so that "2 Mars bars" is no date. After "de", some write a capital.
    names = "|".join(_english_months())
    month = rf"(?P<de>de\s)?(?P<month>(?(de)(?ai:{names})|(?:{names})))"
    day = r"(?P<day>[0-3]?\d)(?:\.?[º°]|er|\.)?"
    year = r"(?:\s(?:del?\s)?(?P<year>(?:19|20)\d\d)\b)?"
    return re.compile(rf"{_START}{day}\s{month}\b{year}")


@cache
def _english_months() -> dict[str, str]:
    """Each month's English name, by its name in a translated language. Japanese numbers its months."""
    english = say.subjects("en")["language"]["months"]
    months = {}
    for language in TRANSLATED:
        for name, english_name in zip(say.subjects(language)["language"]["months"], english, strict=True):
            if name.isalpha():
                months[name] = english_name
    return months
