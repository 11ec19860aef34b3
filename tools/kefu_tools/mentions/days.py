"""Dates, and distances in days from today."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from kefu_tools.mentions.numerals import in_digits

_NAMED = {
    "大前天": -3,
    "前天|day before yesterday": -2,
    "昨[天日晚]|yesterday|last night": -1,
    "大后天": 3,
    "后天|day after tomorrow": 2,
    "明[天日早晚]|tomorrow": 1,
    "今[天日晚]|today|tonight": 0,
}
_SPAN = r"(?<![\d.])(?:\d{1,6}|\ban?\b) ?(?:个? ?(?:天|周|星期|礼拜)|(?<!月\d)(?<!月\d\d)日|(?:day|week|fortnight)s?\b)"
_SPANS = rf"{_SPAN}(?:(?: and |, |零|又)?{_SPAN})?"
_OFFSET = re.compile(
    rf"(?P<back>{_SPANS} ?(?:[之以]?前|ago|before|earlier|back|prior)|(?:[往向]前|往回|倒)[推数退]? ?{_SPANS}"
    rf"|(?:back|minus) {_SPANS})"
    rf"|(?P<ahead>{_SPANS} ?(?:[之以过]?后|later|after|from|hence|ahead)"
    rf"|(?:\bin|after|plus|过|[往向]后[推数]?) ?{_SPANS})|" + "|".join(f"({names})" for names in _NAMED)
)

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:end]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for end in (None, 3)} | {"sept": 9}
_MONTH = rf"(?<![a-z])(?P<m>{'|'.join(_MONTHS)})(?![a-z])\.?"
_DAY, _YEAR = r"(?P<d>\d\d?)(?!\d)(?:st|nd|rd|th)?", r"(?:,?[ -](?P<y>\d{4}(?!\d)|(?:last|this|next)(?= year)))?"
_STEPS = {"前": -2, "上上": -2, "去": -1, "上": -1, "last": -1, "明": 1, "下": 1, "next": 1, "后": 2, "下下": 2}
_WEEKDAYS = ["mon", "tues", "wednes", "thurs", "fri", "satur", "sun"]
_DATES = (
    r"(?<![a-z\d])(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)(?!\d)",
    r"(?<![a-z\d])(?P<either>)(?P<m>\d\d?)[-/.](?P<d>\d\d?)[-/.](?P<y>\d{4})(?!\d)",
    r"(?:(?P<y>\d{4}|[前去今明后]) ?年的? ?)?(?<!\d)(?P<m>\d\d?) ?月 ?(?P<d>\d\d?)(?!\d)",
    r"(?P<months>上上|下下|[上下本这])个?月的? ?(?P<d>\d\d?) ?[日号]",
    rf"(?<![a-z\d]){_DAY}(?: of |[ -])?{_MONTH}{_YEAR}",
    rf"{_MONTH} ?(?:the )?{_DAY}{_YEAR}",
    r"(?P<weeks>上上|下下|[上下本这])个?(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天])",
    rf"\b(?P<weeks>last|this|next) (?P<weekday>{'|'.join(_WEEKDAYS)})day",
)


def month_number(name: str) -> int | None:
    """6 for `June` or `jun`."""
    return _MONTHS.get(name.lower())


def month_pattern(number: int) -> str:
    """A regular expression for a month's English names, in lower case."""
    return rf"(?:{'|'.join(name for name in _MONTHS if _MONTHS[name] == number)})\.?"


def _days(spans: str) -> int:
    parts = re.findall(r"(\d+|\ban?\b) ?个? ?(天|日|day|周|星期|礼拜|week|fortnight)", spans)
    lengths = {"天": 1, "日": 1, "day": 1, "fortnight": 14}
    return sum((int(count) if count.isdigit() else 1) * lengths.get(unit, 7) for count, unit in parts)


def day_offsets(text: str) -> list[int]:
    """Distances in days, such as -10 for 十天前. Today's 0 is given only when it stands alone."""
    offsets = []
    for found in _OFFSET.finditer(in_digits(text).lower()):
        if found["back"] or found["ahead"]:
            offsets.append(-_days(found[0]) if found["back"] else _days(found[0]))
        else:
            offsets.append(next(days for names, days in _NAMED.items() if re.fullmatch(names, found[0])))
    return list(dict.fromkeys(offset for offset in offsets if offset)) or offsets[:1]


def _weekday(name: str, step: str, today: date) -> date:
    index = _WEEKDAYS.index(name) if name in _WEEKDAYS else min("一二三四五六日天".index(name), 6)
    ahead = index - today.weekday()
    # 下周五 is in next week, but "next Friday" is the first one to come.
    if step in ("next", "last"):
        return today + timedelta(days=ahead % 7 or 7) if step == "next" else today - timedelta(days=-ahead % 7 or 7)
    return today + timedelta(days=ahead, weeks=_STEPS.get(step, 0))


def coming_weekdays(text: str, today: date) -> list[date]:
    """The next of each weekday that the text names, today included."""
    found = re.findall(rf"(?:周|星期|礼拜)([一二三四五六日天])|\b({'|'.join(_WEEKDAYS)})day", text.lower())
    days = (_weekday(chinese or english, "", today) for chinese, english in found)
    return list(dict.fromkeys(day if day >= today else day + timedelta(weeks=1) for day in days))


def _year_of(month: int, day: int, today: date, near: int) -> int:
    for year in (today.year, today.year + 1, today.year - 1):
        with suppress(ValueError):
            if abs((date(year, month, day) - today).days) <= near:
                return year
    return today.year


def _readings(parts: dict[str, str], today: date, near: int) -> Iterator[date]:
    if "weekday" in parts:
        yield _weekday(parts["weekday"], parts["weeks"], today)
        return
    if "months" in parts:
        year, month = divmod(today.year * 12 + today.month - 1 + _STEPS.get(parts["months"], 0), 12)
        month += 1
    else:
        year = int(parts["y"]) if parts["y"].isdigit() else today.year + _STEPS.get(parts["y"], 0)
        month = int(parts["m"]) if parts["m"].isdigit() else _MONTHS[parts["m"]]
    day = int(parts["d"])
    has_year = "months" in parts or parts["y"]
    for order in [(month, day), (day, month)] if "either" in parts else [(month, day)]:
        with suppress(ValueError):
            yield date(year if has_year else _year_of(*order, today, near), *order)


def dates(text: str, today: date, near: int = 92) -> list[date]:
    """Calendar dates, in order. 01/02/2026 gives both readings.

    With no year it is this year's, unless the next year's or the last is within `near` days.
    Days that are named by their distance, such as tomorrow, are left to `day_offsets`.
    """
    text = in_digits(text).lower()
    found: list[tuple[int, date]] = []
    for pattern in _DATES:
        for match in re.finditer(pattern, text):
            found += [(match.start(), day) for day in _readings(match.groupdict(""), today, near)]
        text = re.sub(pattern, lambda match: ";" * len(match[0]), text)
    return list(dict.fromkeys(day for _, day in sorted(found)))
