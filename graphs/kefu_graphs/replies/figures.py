"""The links, ids, dates, times and numbers in a text, each in a form that its other spellings share.

They are told by their shape, never by what the sentence says of them. Every repeat that can fail is bounded, so
reading takes linear time.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from threading import Lock
from typing import Literal

from cachetools import LRUCache, cached

from kefu_graphs.replies.units import CURRENCIES, UNITS
from kefu_tools.mentions.days import dates, month_pattern
from kefu_tools.mentions.numerals import in_digits

Kind = Literal["link", "id", "date", "time", "number"]

# Stands for the year of a date that gives none. It is a leap year, so that 29 February can be read.
NO_YEAR = 2000
# How "half" is read. It is a rate to work with, and no claim by itself.
HALF = "50.0%"
# The same results are read for reply after reply, so this many figures are kept.
_REMEMBERED = 5_000

_HOST = r"(?:[a-z\d-]{1,63}\.){1,5}"
_PATH = r"[^\s\"'<>()\[\]`*|\u2010-\u206f\u3000-\u9fff]"
_LINK = re.compile(
    rf"((?<![a-z\d.+_-])(?:(?:[a-z]{{2,10}}://|www\.)(?:{_PATH}+|\S+)|[\w.+-]{{1,64}}@{_HOST}[a-z]{{2,24}}"
    rf"|{_HOST}(?:(?-i:[a-z]{{2,24}})/{_PATH}+|(?:com|cn|net|org|info|xyz|example|(?-i:io|co|top|shop|app|vip))\b)))",
    re.IGNORECASE | re.ASCII,
)
_MONTH = rf"(?:{'|'.join(month_pattern(number) for number in range(1, 13) if number != 5)}|(?-i:May))(?![a-z])"
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?\b", r"(?:,? (?:19|20)\d\d\b)?"
_NAMES = "|".join(re.escape(name).replace(r"\ ", "[ -]") for name in sorted(UNITS, key=len, reverse=True))
_SIGNS = "|".join(re.escape(name) for name, (unit, _) in UNITS.items() if unit in CURRENCIES and len(name) <= 3)
_NUMBER = r"\d{1,3}(?:\.\d{3}){1,5},\d\d\b|\d{1,9},\d\d(?= ?[€£$¥])|\d{1,40}(?:\.\d{1,40})?"
_FIGURE = re.compile(
    r"(?P<date>(?<![a-z\d])(?:\d{4}[-/.]\d\d?[-/.]\d\d?(?![\d-])|\d\d?[-/.]\d\d?[-/.]\d{4}\b"
    rf"|(?:\d{{4}} ?年 ?)?\d\d? ?月 ?\d\d?(?: ?[日号])?|{_DAY}(?: of)? {_MONTH}{_YEAR}|{_MONTH} {_DAY}(?!:\d){_YEAR}))"
    r"|(?P<time>(?:T|(?<!\d))(?P<hour>[0-2]?\d)[:点](?P<minute>[0-5]\d)(?!\d)(?::\d\d[\d.]{0,7}(?:Z|[+-][\d:]{5})?)?"
    r"(?: ?(?P<half>[ap])\.?m\b)?)"
    r"|(?P<id>(?<![a-z\d])(?:\+\d{1,3}(?:[ -]?\(?\d{2,8}\)?){2,5}|\(?\d{2,4}\)?(?:[ .-]\d{3,4}){2,3}"
    r"|0\d{2,3}[ -]\d{7,8}|\d{3}-\d{3}[1-9]|(?:(?<=#)|(?<=order )|(?<=订单))\d{3,40})(?![a-z\d]|\.\d))"
    rf"|(?P<number>(?:(?<![a-z])(?P<sign>{_SIGNS}) ?|(?<![a-z\d])|(?<=\bx)|(?<=\dx))(?P<value>{_NUMBER})"
    rf"(?:[ -]?(?P<unit>{_NAMES})s?(?:(?<![a-z])|(?![a-z]))|(?P<tenths> ?折)|(?![a-z]{{0,8}}\d(?<!x\d))))"
    r"|(?P<code>(?<![a-z\d])(?=[a-z_-]{0,12}\d)[a-z\d]+(?:[_-][a-z\d]+)*)",
    re.IGNORECASE | re.ASCII,
)
_RANGE = re.compile(r" ?(?:[-–—~至到]|to|or) ?")
_HALF = re.compile(r"\bhalf\b|一半|半价", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b\d\.)\s(?![a-z\d])|(?<=[。！？])|\n")


@dataclass(slots=True)
class Figure:
    """`values` are a number's readings (1.999 has two), or a time's, in minutes. `size` converts them to `unit`.

    `key` is what an id or a link is compared by. A long run of digits is an id with a value, since it may be either.
    `before` is the text that leads up to it.
    """

    kind: Kind
    text: str
    key: str = ""
    values: tuple[Decimal, ...] = ()
    unit: str = ""
    size: Decimal = Decimal(1)
    days: tuple[date, ...] = ()
    before: str = ""

    @property
    def is_money(self) -> bool:
        return self.unit in CURRENCIES


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def id_key(text: str) -> str:
    return re.sub(r"[\W_]", "", text).upper()


def link_key(text: str) -> str:
    address = re.sub(r"^(?:https?://)?(?:www\.)?", "", text, flags=re.IGNORECASE)
    host, slash, path = address.partition("#")[0].rstrip("/").partition("/")
    return host.lower() + slash + path


def _visible(text: str) -> str:
    """Without what could hide a figure: invisible characters, full-width forms and other scripts' digits."""
    if text.isascii():
        return text
    kept = (str(unicodedata.decimal(one, one)) for one in text if unicodedata.category(one) != "Cf")
    return unicodedata.normalize("NFKC", re.sub("[，、²³]", r"\g<0> ", "".join(kept)).replace("²", "").replace("³", ""))


def _number(found: re.Match[str], written: set[str]) -> Figure:
    digits, name = found["value"], (found["sign"] or found["unit"] or "").lower().replace("-", " ")
    values = [Decimal(digits.replace(".", "").replace(",", ".") if "," in digits else digits)]
    values += [values[0] * 1000] * bool(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits))
    if found["tenths"]:
        return Figure("number", found[0], values=(values[0] * (10 if values[0] < 10 else 1),), unit="%")
    if not name and digits in written and (len(digits) > 4 or (len(digits) > 2 and digits[0] == "0")):
        return Figure("id", digits, key=digits, values=tuple(values))
    is_other = (name == "年" and len(digits) == 4) or found["unit"] == "G"  # A year, or gigabytes.
    unit, size = UNITS[name] if name and not is_other else ("", Decimal(1))
    return Figure("number", found[0], values=tuple(values), unit=unit, size=size)


def _time(found: re.Match[str]) -> Figure:
    hour, half = int(found["hour"]), (found["half"] or "").lower()
    hours = [hour % 12 + 12 * (half == "p")] if half else [hour, hour + 12] if len(found["hour"]) == 1 else [hour]
    return Figure("time", found[0], values=tuple(Decimal(each * 60 + int(found["minute"])) for each in hours))


def _figure(found: re.Match[str], written: set[str]) -> Figure | None:
    if found["date"]:
        return Figure("date", found[0].rstrip("."), days=tuple(dates(found[0], date(NO_YEAR, 1, 1), near=0)))
    if found["time"]:
        return _time(found)
    if found["number"]:
        return _number(found, written)
    digits = sum(map(str.isdigit, found[0]))
    is_word = digits < 4 and (re.search("[a-z]{3}", found[0]) or (digits == 1 and len(found[0]) < 5))
    return None if is_word else Figure("id", found[0], key=id_key(found[0]))


def _between_links(text: str) -> Iterator[Figure]:
    written = set(re.findall(r"\d+", text))  # 12,000 and 一万二 are amounts, where 12000 may be an id.
    text = re.sub(r"百分之(\d{1,3})", r"\1%", in_digits(_HALF.sub(f" {HALF} ", text)))
    last, end = None, 0
    for found in _FIGURE.finditer(text):
        if figure := _figure(found, written):
            figure.before = text[max(found.start() - 24, 0) : found.start()]
            if (
                last
                and last.kind == figure.kind == "number"
                and not last.unit
                and _RANGE.fullmatch(text, end, found.start())
            ):
                last.unit, last.size = figure.unit, figure.size
            last, end = figure, found.end()
            yield figure


@cached(LRUCache(_REMEMBERED, getsizeof=lambda found: len(found) + 1), lock=Lock())
def figures(text: str) -> tuple[Figure, ...]:
    found: list[Figure] = []
    for index, part in enumerate(_LINK.split(_visible(text))):
        link = part.rstrip(".,;:!?")
        found += [Figure("link", link, key=link_key(link))] if index % 2 else _between_links(part)
    return tuple(found)


@cached(LRUCache(_REMEMBERED, getsizeof=lambda found: len(found) + 1), lock=Lock())
def spellings(text: str) -> frozenset[str]:
    """The key of anything here that may be an id, however it is spaced: 400 820 1234, or RTX 4060."""
    words = re.findall(r"[A-Z\d]+", _visible(text).upper())
    runs = ("".join(words[start : start + count]) for start in range(len(words)) for count in range(1, 6))
    return frozenset(run for run in runs if not run.isalpha())
