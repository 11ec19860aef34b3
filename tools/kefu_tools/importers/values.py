"""Money, dates, counts and ids as people and spreadsheets write them. What cannot be read raises ValueError."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from typing import Literal

from kefu_tools.mentions.days import month_number

DateOrder = Literal["dmy", "mdy"]
DecimalMark = Literal[".", ","]


class Number(str):
    """A cell that its file stores as a number, so its point is a decimal point whatever the locale."""


class AmbiguousError(ValueError):
    """The value has two readings, and the rest of its file may tell which is meant."""


# A sign that several currencies share stands for each of them, the likeliest first.
_SIGNS = {
    "¥": ("CNY", "JPY"),
    "元": ("CNY", "TWD", "HKD"),
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN"),
    **dict.fromkeys(("RMB", "人民币", "CN¥", "块"), ("CNY",)),
    **dict.fromkeys(("US$", "美元"), ("USD",)),
    **dict.fromkeys(("HK$", "港币", "港元"), ("HKD",)),
    **dict.fromkeys(("€", "欧元"), ("EUR",)),
    **dict.fromkeys(("£", "英镑"), ("GBP",)),
    **dict.fromkeys(("円", "日元"), ("JPY",)),
    "NT$": ("TWD",),
    "₩": ("KRW",),
}
_PLAIN = re.compile(r"[0-9]{1,12}(?:\.[0-9]{1,2})?")
_AMOUNT = re.compile(r"([^\d.,]*?) ?([.,]?\d(?:[\d.,' ’]*\d)?(?:E[+-]?\d{1,2})?) ?([^\d.,]*)")
_WITH_MARK: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[,' ’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?(?:E[+-]?\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.' ’]\d{3})+)(?:,\d+)?(?:E[+-]?\d+)?"),
}
_MAX_AMOUNT = Decimal(10**12)

_WEEKDAY = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b,?|\(?(?:星期|周)[一二三四五六日天]\)?")
_CLOCK = re.compile(
    r"(?:t|\bat )?(?P<half>上午|下午|晚上|凌晨|中午)? ?(?P<hour>\d\d?)[:时点](?P<minute>\d\d?)"
    r"(?:[:分](?P<second>\d\d?)(?:[.,]\d+)?秒?|分)? ?(?P<suffix>[ap]\.?m\.?|上午|下午)? ?(?P<zone>[-+a-z].*)?$"
)
_OFFSET = re.compile(r"(?:z|utc|gmt)? ?(?:([+-])(\d\d?):?(\d\d)?)?")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?[日号]?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_SHORT_YEAR = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d\d)")
_DAY_MONTH = re.compile(r"(?P<day>\d\d?)(?:st|nd|rd|th)?[-. ]*(?P<month>[a-z]+)[-., ]+(?P<year>\d{4}|\d\d)")
_MONTH_DAY = re.compile(r"(?P<month>[a-z]+)[-. ]+(?P<day>\d\d?)(?:st|nd|rd|th)?[-, ]+(?P<year>\d{4})")
_ISO = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?: ?[+-]\d\d:?\d\d|Z)?", re.ASCII)
_YEARS = range(1990, 2100)

_EXPONENT = re.compile(r"\d(?:[.,]\d+)?E\+\d{1,3}|\d[.,]\d+E\d{1,3}", re.IGNORECASE)
_FORMATTED_ID = re.compile(r"([1-9]\d{0,2}(?:[, ]\d{3})+|\d+)(?:[.,]00?)?")
_POINTED_ID = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,00?)?")
_MAX_ID = 200
_WEB_LINK = re.compile(r"https?://[^\s/@<>\"\\]+(?:[/?#][^\s<>\"]{0,2000})?", re.IGNORECASE)


def _narrow(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def currencies(sign: str) -> tuple[str, ...]:
    """The ISO codes that a sign, name or code may stand for. Empty if it is none of these."""
    sign = _narrow(sign).upper()
    return _SIGNS.get(sign) or ((sign,) if re.fullmatch("[A-Z]{3}", sign) else ())


def split_money(text: str) -> tuple[str, tuple[str, ...]]:
    """The digits of an amount, and the currencies that the signs around them may stand for."""
    narrow = _narrow(text).upper().lstrip("'")
    if re.fullmatch(r"\D*[-−(]\D*\d[^-]*|.*\d-", narrow):
        raise ValueError("is negative")
    match = _AMOUNT.fullmatch(narrow.removeprefix("+"))
    meanings = [currencies(sign) for sign in f"{match[1]} {match[3]}".split()] if match else []
    shared = tuple(code for code in meanings[0] if all(code in codes for codes in meanings)) if meanings else ()
    if not match or (meanings and not shared):
        raise ValueError("is not an amount")
    return match[2], shared


def decimal_marks(digits: str) -> list[DecimalMark]:
    """The decimal marks with which these digits are a number."""
    if scientific := re.fullmatch(r"\d([.,])\d+E[+-]?\d+", digits):  # 7.000E+01 has no thousands.
        return ["." if scientific[1] == "." else ","]
    return [mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(digits)]


def parse_money(text: str, mark: DecimalMark | None = None) -> Decimal:
    """Such as `¥1,999.00`, `1 999,00 €` or `1999元`. `mark` settles `1.999` and `1,999`."""
    if _PLAIN.fullmatch(text):
        return Decimal(text)
    digits, _ = split_money(text)
    marks = ["."] if isinstance(text, Number) else decimal_marks(digits)
    if not marks:
        raise ValueError("is not an amount")
    if len(marks) == 2 and mark is None and re.search("[.,]", digits):
        raise AmbiguousError("may have a decimal mark or a thousands separator: write it like 1234.50")
    point = mark if mark in marks else marks[0]
    amount = Decimal(re.sub(rf"[^\dE+\-{point}]", "", digits).replace(",", "."))
    if amount >= _MAX_AMOUNT:
        raise ValueError("is too large for an amount")
    # A spreadsheet's arithmetic leaves 59.899999999999999 for 59.90.
    cents = amount.quantize(Decimal("0.01"))
    return cents if abs(amount - cents) < Decimal("1e-6") else amount


def parse_count(text: str) -> int:
    """A whole number of things, such as `2`, `2.0` or `2件`."""
    match = re.fullmatch(r"[x×]? ?(\d{1,7}|\d{1,3},\d{3})(?:[.,]00?)? ?(?:件|个|台|pcs?)?", _narrow(text).lower())
    if not match:
        raise ValueError("is not a whole number")
    return int(match[1].replace(",", ""))


def parse_id(text: str) -> str:
    """An order, tracking or product number, less what exports add to keep it text."""
    if not (text.isascii() and text.isalnum()):
        text = _narrow(text).strip("'`’ ")
        if _EXPONENT.fullmatch(text):
            number = Decimal(text.replace(",", "."))
            if number.as_tuple().exponent == 0 and number < 10**15:
                return str(number)
            raise ValueError("has lost its digits in a spreadsheet: export it again, and keep this column as text")
        if _POINTED_ID.fullmatch(text):
            raise ValueError("has been formatted as a number: export it again, and keep this column as text")
        if formatted := _FORMATTED_ID.fullmatch(text):
            text = re.sub("[, ]", "", formatted[1])
    if len(text) > _MAX_ID:
        raise ValueError(f"is longer than {_MAX_ID} characters")
    return text


def is_web_link(text: str) -> bool:
    """Whether it is an http or https address, with no user name in front of its host."""
    return bool(_WEB_LINK.fullmatch(text))


def parse_zone(text: str) -> tzinfo:
    """`Z`, `UTC`, `GMT+8` or `-04:00`. An abbreviation is refused: CST is both China's and Chicago's."""
    if not (match := _OFFSET.fullmatch(text.lower())) or int(match[2] or 0) > 14:
        raise ValueError("has a time zone that is not an offset: write it like +08:00")
    offset = timedelta(hours=int(match[2] or 0), minutes=int(match[3] or 0))
    return timezone(-offset if match[1] == "-" else offset)


def _time_of_day(clock: re.Match[str]) -> time:
    hour, half = int(clock["hour"]), (clock["half"] or clock["suffix"] or "").replace(".", "")
    if half in ("pm", "下午", "晚上") or (half == "中午" and hour < 3):
        hour = hour % 12 + 12 if hour <= 12 else hour
    elif half in ("am", "上午", "凌晨") and hour == 12:
        hour = 0
    return time(hour, int(clock["minute"]), int(clock["second"] or 0))


def date_orders(text: str) -> list[DateOrder]:
    """The orders in which a date like 25/06/2026 can be read. Empty for any other spelling."""
    match = _YEAR_LAST.match(text)
    if not match and (short := _SHORT_YEAR.match(text)):
        return ["mdy"] if int(short[1]) <= 12 < int(short[2]) else []  # 20/06/26 may have its year first.
    months: dict[DateOrder, str] = {"dmy": match[2], "mdy": match[1]} if match else {}
    return [order for order, month in months.items() if int(month) <= 12]


def _full_year(year: int) -> int:
    return year + 2000 if year < 100 else year


def _year_month_day(text: str, order: DateOrder | None) -> tuple[int, int, int]:
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = (int(part) for part in match.groups() if part)
        return year, month, day
    if (match := _DAY_MONTH.fullmatch(text) or _MONTH_DAY.fullmatch(text)) and (named := month_number(match["month"])):
        return _full_year(int(match["year"])), named, int(match["day"])
    if not (match := _YEAR_LAST.fullmatch(text) or _SHORT_YEAR.fullmatch(text)):
        raise ValueError("is not a date: write it like 2026-06-22 14:30")
    first, second, year = (int(part) for part in match.groups())
    if order is None and (second <= 12 if year < 100 else first != second and max(first, second) <= 12):
        raise AmbiguousError("may have its day or its month first: pass --dates dmy or --dates mdy")
    day_first = order == "dmy" if order else first > 12
    return _full_year(year), *((second, first) if day_first else (first, second))


def _from_number(text: str, zone: tzinfo) -> datetime | None:
    if re.fullmatch(r"[3-6]\d{4}(?:[.,]\d+)?", text):  # A spreadsheet's days since 1900.
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return datetime(1899, 12, 30, tzinfo=zone) + timedelta(seconds=seconds)
    if re.fullmatch(r"1\d{9}(?:\d{3}|\.\d+)?", text):  # Unix seconds or milliseconds.
        return datetime.fromtimestamp(int(text[:10]), UTC)
    if re.fullmatch(r"20\d{12}", text):
        return datetime.strptime(text, "%Y%m%d%H%M%S").replace(tzinfo=zone)
    return None


def _from_words(text: str, zone: tzinfo, order: DateOrder | None) -> datetime:
    text = _WEEKDAY.sub("", text)
    clock = _CLOCK.search(text)
    parts = _year_month_day(text[: clock.start() if clock else None].strip(" ,"), order)
    zone = parse_zone(clock["zone"]) if clock and clock["zone"] else zone
    try:
        return datetime.combine(date(*parts), _time_of_day(clock) if clock else time(), zone)
    except ValueError:
        raise ValueError("is not a real date and time") from None


def parse_moment(text: str, zone: tzinfo, order: DateOrder | None = None) -> datetime:
    """A date with or without a time, in `zone` unless it names an offset. `order` settles 01/02/2026."""
    if _ISO.fullmatch(text):
        try:
            moment = datetime.fromisoformat(text[:19] + text[19:].lstrip())
        except ValueError:
            raise ValueError("is not a real date and time") from None
    else:
        text = _narrow(text).lower().lstrip("'")
        moment = _from_number(text, zone) or _from_words(text, zone, order)
    if moment.year not in _YEARS:
        raise ValueError(f"is not between the years {_YEARS[0]} and {_YEARS[-1]}")
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
