"""The figures in a sentence, each in a form that its other spellings share: 6月22日 and 22 June, 9折 and 10% off."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from kefu_graphs.replies.grounding.units import CURRENCIES, MEASURES, SPANS, any_of
from kefu_tools.mentions import dates, day_offsets
from kefu_tools.mentions.numerals import NUMBER

Kind = Literal["link", "id", "date", "day", "offset", "weekday", "time", "span", "money", "rate", "measure", "number"]

# Stands for the year of a date that gives none. It is a leap year, so that 29 February can be read.
NO_YEAR = 2000
LINK = (
    r"(?:https?://|(?<![\w.@-])www\.)[!#-&(-;=?-Z\\^-z~]*[A-Za-z0-9/=#_-]"
    r"|(?<![A-Za-z0-9.+_-])(?:[A-Za-z0-9.+_-]{1,64}@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}"
    r"|(?:[a-z0-9-]{1,63}\.){1,5}(?:com|cn|net|org|io|co|shop|example)(?![A-Za-z])(?:/[\w/?=&%.-]*[A-Za-z0-9/])?)"
)


@dataclass(slots=True)
class Figure:
    """`numbers` holds a value, a range's two ends, or each reading of a time. `unit` is the key of an id or a link.

    `role` and `topic` say what it is a figure of, where the words around it tell.
    """

    kind: Kind
    numbers: tuple[Decimal, ...] = ()
    unit: str = ""
    days: tuple[date, ...] = ()
    instant: datetime | None = None
    text: str = ""
    start: int = 0
    end: int = 0
    role: str = ""
    topic: str = ""


@lru_cache(maxsize=1024)
def id_key(text: str) -> str:
    return re.sub(r"[\W_]", "", text).upper()


@lru_cache(maxsize=1024)
def link_key(text: str) -> str:
    address = re.sub(r"^(?:https?://)?(?:www\.)?", "", text, flags=re.IGNORECASE)
    host, slash, path = address.partition("#")[0].rstrip("/").partition("/")
    return host.lower() + slash + path


def _numbers(text: str) -> list[Decimal]:
    return [Decimal(number) for number in re.findall(NUMBER, text)]


def _unit(text: str) -> str:
    return re.sub(r"^.*\d[ -]*(?:more |full |calendar )?|^an? ", "", text.lower())


def _instant(text: str) -> Figure:
    try:
        return Figure("date", instant=(moment := datetime.fromisoformat(text)), days=(moment.date(),))
    except ValueError:
        return Figure("date")


def _date(text: str) -> Figure:
    if text[4:5] == "-" and len(text) == 10:
        return Figure("date", days=_instant(text).days)
    return Figure("date", days=tuple(dates(text, date(NO_YEAR, 1, 1))))


def _short_date(text: str) -> Figure:
    return _date(f"{re.sub('[-.]', '/', text)}/{NO_YEAR}")


def _time(text: str) -> Figure:
    hour, minute = (*_numbers(text), Decimal(30 if "半" in text else 0))[:2]
    if "晚" in text and hour == 12:
        hours = [Decimal(24)]
    elif re.search("p|下午|[傍]?晚|中午", text, re.IGNORECASE):
        hours = [hour + 12 if hour < (11 if "中午" in text else 12) else hour]
    elif re.search("a|上午|早|凌晨", text, re.IGNORECASE):
        hours = [hour % 12]
    else:
        hours = [hour, hour + 12] if hour < 12 and not text.startswith("0") else [hour]
    return Figure("time", tuple(each * 60 + minute for each in hours))


def _weekday(text: str) -> Figure:
    names = ("mon", "tue", "wed", "thu", "fri", "sat", "sun") if text.isascii() else tuple("一二三四五六日")
    name = text[:3].lower() if text.isascii() else text[-1].replace("天", "日")
    return Figure("weekday", (Decimal(names.index(name)),), unit=text if text[0] in "上下本这" else "")


def _offset(text: str) -> Figure:
    return Figure("offset", tuple(map(Decimal, day_offsets(text + "天" * (len(text) == 1)) or [0])))


def _span(text: str) -> Figure:
    unit, factor = SPANS[_unit(text)]
    ends = _numbers(text) or [Decimal(1)]
    return Figure("span", (ends[0] * factor, ends[-1] * factor), unit)


def _money(text: str) -> Figure:
    marks = [mark.strip().lower() for mark in re.split(NUMBER, text) if mark.strip()]
    return Figure("money", tuple(_numbers(text)), CURRENCIES[marks[-1]])


def _rate(text: str) -> Figure:
    """A discount is kept as the percentage that is paid."""
    rate = _numbers(text)[0]
    if "折" in text:
        return Figure("rate", (rate * 10 if rate < 10 else rate,), "paid")
    if re.search("off|discount|less|sav|[省减惠宜]", text, re.IGNORECASE):
        return Figure("rate", (100 - rate,), "paid")
    return Figure("rate", (rate,), "paid" if re.search("pay|of|[付按的]", text, re.IGNORECASE) else "")


def _measure(text: str) -> Figure:
    # A capital G is gigabytes.
    unit, factor = MEASURES["gb" if text.endswith("G") and not text.endswith("KG") else _unit(text)]
    return Figure("measure", (_numbers(text)[0] * factor,), unit)


def _token(text: str) -> Figure | None:
    digits = sum(map(str.isdigit, text))
    is_word = digits < 4 and (re.search("[a-z]{3}", text) or (digits == 1 and len(text) < 5))
    return None if is_word else Figure("id", unit=id_key(text))


def _number(text: str) -> Figure:
    if text.isdigit() and (len(text) > 4 or (len(text) > 2 and text[0] == "0")):
        return Figure("id", (Decimal(text),), text)
    return Figure("number", (Decimal(text),))


_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May)|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?\b", r"(?:\.?,? (?:19|20)\d\d\b)?"
_TO = r" ?(?:[-–—~至到]|to|or|and) ?"
_MERIDIEM = r" ?[ap]\.?m\b"
_DAYS = r"(?:\d+|an?) (?:days?|weeks?)"
_SYMBOL = "|".join(mark for mark in CURRENCIES if len(mark) == 3 and mark.isascii()) + "|us\\$|[¥$€£]|人民币"
_PERCENT = rf"(?:{NUMBER} ?(?:%|per ?cent)|百分之{NUMBER})"
_CURRENCY = any_of(CURRENCIES)

Form = tuple[Callable[[str], Figure | None], str]


def _form(read: Callable[[str], Figure | None], *spellings: str) -> Form:
    return read, "|".join(spellings)


# At each place the first that fits is taken, so a form comes before any that it contains.
_FORMS = (
    _form(lambda text: Figure("link", unit=link_key(text)), LINK),
    _form(_instant, r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:\d\d)", r"\d{4}-\d\d-\d\dT[\d:.]*\d"),
    _form(
        _date,
        r"\d{4}[-/.]\d\d?[-/.]\d\d?(?![\d-])|\d\d?[-/.]\d\d?[-/.]\d{4}\b",
        r"(?:\d{4} ?年 ?)?\d\d? ?月 ?\d\d?(?: ?[日号])?",
        rf"{_DAY}(?: of)? {_MONTH}{_YEAR}|{_MONTH}\.? (?:the )?{_DAY}(?!:\d){_YEAR}",
    ),
    _form(
        _time,
        r"(?:[上下]午|中午|傍?晚上?|早[上晨]|凌晨) ?\d\d? ?(?::\d\d|[点时](?:半| ?\d\d?(?: ?分)?)?)",
        rf"\d\d?:\d\d(?::\d\d)?(?:{_MERIDIEM})?|\d\d?(?:\.00)?{_MERIDIEM}",
        r"\d\d? ?[点时](?:半| ?\d\d? ?分)|(?:\d\d|[7-9]) ?点",
    ),
    _form(
        _weekday,
        r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b|(?-i:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b",
        "(?:(?<![况1如以])[上下本这]个?)?(?:周|星期|礼拜)[一二三四五六日天]",
    ),
    _form(
        _offset,
        rf"(?<!than )(?<!over ){_DAYS} (?:ago|(?:before|after|from) (?:today|now))\b|in {_DAYS}\b",
        r"(?:day (?:after|before) )?(?:tomorrow|yesterday)\b|to(?:day|night)\b",
        "this (?:morning|afternoon|evening)|last night",
        r"(?<![的日天收])\d+ ?天[之以]?[前后]|大?[前后]天|[昨今明][天日]|[昨今明](?=[早晚])",
    ),
    # Idioms.
    _form(lambda _: None, r"[第后前每这那同哪的]1 ?天|第\d+ ?[天日]|100%|24/7|7\W{1,3}24(?: ?小时)?|双1[12]"),
    _form(
        _span,
        rf"(?!\d{{4}} ?年){NUMBER}(?:{_TO}{NUMBER})?[ -]?(?:more |full |calendar )?(?:{any_of(SPANS)})",
        r"(?:(?<=within )|(?<=about )|(?<=take )|(?<=takes )|(?<=have ))an? (?:day|week|month|hour|year)\b",
    ),
    _form(
        _money, rf"(?:{_SYMBOL}) ?{NUMBER}(?: ?(?:{_CURRENCY})(?! ?\d))?|{NUMBER} ?(?:{_CURRENCY})(?!\d)|\d{{2,9}} ?块"
    ),
    _form(
        _rate,
        rf"(?:(?:pays?|paying|saves?|discount of) (?:only |just )?|支?付|按|价的|优惠|[省减]|便宜) ?{_PERCENT}",
        rf"{_PERCENT}(?: (?:off|of|less|(?:[a-z]+ )?discount)\b| ?的?(?:优惠|折扣))?|{NUMBER} ?折",
    ),
    _form(_measure, rf"{NUMBER}[ -]?(?:{any_of(MEASURES)})"),
    _form(
        lambda text: Figure("day", tuple(_numbers(text))),
        r"(?<=the )\d\d?(?:st|nd|rd|th)(?! [a-z]*day| one| order| item| option)\b|\d\d? ?[号日](?![楼线院元])",
    ),
    _form(_short_date, r"(?:0\d|1[0-2])-[0-3]\d(?= \d\d:)|(?:0\d|1[0-2]|[1-9])/(?:1[3-9]|2\d|3[01]|0\d)(?![\d/])"),
    _form(lambda _: None, r"\d\d?(?:st|nd|rd|th)\b"),
    _form(
        _token,
        r"(?:(?<=#)|(?<=order )|(?<=订单)|(?<=订单 )|(?<=单号))\d{3,}\b(?!-)",
        r"\d{3,}(?:-\d{3,}){2,}|0\d{2,3}-\d{7,8}",
        r"(?=[\w-]{0,40}[a-z])(?=[\w-]{0,40}\d)(?!\d+(?:[-_][a-z]{2,}|[a-z]{1,4})\b)[a-z\d]+(?:[-_][a-z\d]+)*",
    ),
    _form(_number, NUMBER),
)
# How a form can begin. With this the scan passes over most words without trying every form.
_BEGINNING = (
    r"(?<![a-z\d])(?=[\w+-]{0,64}(?:[\d@]|[.:][\w/])|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri"
    r"|sat|sun|yes|to[dmn]|this [mae]|last n|day |in [\da]|an? [dwmhy]|pay|save|discount|us\$|[a-z]{3} \d)"
    r"|(?=[¥$€£上下中傍晚早凌本这周星礼大前后昨今明第每那同哪的双人支付按价优省减便百])"
)
_FIGURE = re.compile(f"(?:{_BEGINNING})(?:{'|'.join(f'({form})' for _, form in _FORMS)})", re.IGNORECASE | re.ASCII)
# A sentence without any of these has no figure, in digits or in words.
_MAY_HAVE_ONE = re.compile(
    r"[\d@天日周期拜昨今明]|\.[a-z]|//|day|tomorrow|night|week|month|hour|year|this [mae]", re.IGNORECASE
)


def find_figures(sentence: str) -> Iterator[Figure]:
    """`sentence` has its numbers in digits."""
    if not _MAY_HAVE_ONE.search(sentence):
        return
    for found in _FIGURE.finditer(sentence):
        if figure := _FORMS[(found.lastindex or 0) - 1][0](found[0]):
            figure.text, figure.start, figure.end = found[0], found.start(), found.end()
            yield figure
