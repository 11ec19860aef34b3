"""Read the figures of a text: its links, ids, dates, times and numbers.

Each is put in a form that its other spellings share, so that "22 June" in a reply can be matched to 2026-06-22 in a
result.
"""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from threading import Lock
from typing import Literal

from cachetools import LRUCache, cached

from kefu_graphs.replies.figure_patterns import FIGURE, LINK, SENTENCE_END
from kefu_graphs.replies.notation import in_english_notation
from kefu_tools.mentions.days import dates
from kefu_tools.mentions.numerals import in_digits
from kefu_tools.mentions.units import CURRENCIES, NO_UNIT, PERCENT, PROSE_UNITS

FigureKind = Literal["link", "id", "date", "time", "number"]

# Stands for the year of a date that gives none. It is a leap year, so that 29 February can be read.
NO_YEAR = 2000
# How "half" is read. It is a rate to work with, and no claim by itself.
HALF = "50.0%"

# The same results are read for reply after reply, so this many figures are cached.
_CACHED_FIGURES = 5_000
_LEAD_IN_CHARACTERS = 24
_MOST_WORDS_IN_AN_ID = 5

_HALF_IN_WORDS = re.compile(r"\bhalf\b|一半|半价", re.IGNORECASE)
_PERCENT_IN_CHINESE = re.compile(r"百分之(\d{1,3})")
_RANGE_JOINER = re.compile(r" ?(?:[-–—~至到]|to|or) ?")
_DOT_MAY_GROUP_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_LINK_PREFIX = re.compile(r"^(?:https?://)?(?:www\.)?", re.IGNORECASE)


@dataclass(slots=True)
class Figure:
    """One link, id, date, time or number in a text.

    key: what an id or a link is compared by.
    values: a number's possible values (1.999 has two), or a time's, in minutes after midnight. A long run of digits is
        an id with a value, since it may be either.
    dimension: what a number measures, such as `mass` or `¥`. It is empty if the number has no known unit.
    size: what to multiply a value by, to have it in the dimension's base unit.
    days: a date's possible days (03/04/2026 has two).
    before: the text that leads up to it.
    """

    kind: FigureKind
    text: str
    key: str = ""
    values: tuple[Decimal, ...] = ()
    dimension: str = ""
    size: Decimal = Decimal(1)
    days: tuple[date, ...] = ()
    before: str = ""

    @property
    def is_money(self) -> bool:
        return self.dimension in CURRENCIES

    @property
    def base_value(self) -> Decimal:
        """A number's likeliest value, in its dimension's base unit."""
        return self.values[0] * self.size


@cached(LRUCache(_CACHED_FIGURES, getsizeof=lambda found: len(found) + 1), lock=Lock())
def figures(text: str) -> tuple[Figure, ...]:
    """Every figure in the text, in order."""
    found: list[Figure] = []
    for position, part in enumerate(LINK.split(_normalized(in_english_notation(text)))):
        is_link = position % 2 == 1
        if is_link:
            link = part.rstrip(".,;:!?")
            found.append(Figure("link", link, key=link_key(link)))
        else:
            found += _figures_between_links(part)
    return tuple(found)


@cached(LRUCache(_CACHED_FIGURES, getsizeof=lambda found: len(found) + 1), lock=Lock())
def spellings(text: str) -> frozenset[str]:
    """The key of anything in the text that may be an id, however it is spaced: 400 820 1234, or RTX 4060."""
    words = re.findall(r"[A-Z\d]+", _normalized(text).upper())
    keys = set()
    for start in range(len(words)):
        key = ""
        for word in words[start : start + _MOST_WORDS_IN_AN_ID]:
            key += word
            if not key.isalpha():
                keys.add(key)
    return frozenset(keys)


def sentences(text: str) -> list[str]:
    """Split a text into its sentences and lines."""
    return [sentence.strip() for sentence in SENTENCE_END.split(text) if sentence.strip()]


def id_key(text: str) -> str:
    """What an id is compared by: its letters and digits, in upper case."""
    return re.sub(r"[\W_]", "", text).upper()


def link_key(text: str) -> str:
    """What a link is compared by: its host and path, with no scheme, `www.` or fragment."""
    address = _LINK_PREFIX.sub("", text).partition("#")[0].rstrip("/")
    host, slash, path = address.partition("/")
    return host.lower() + slash + path


def _normalized(text: str) -> str:
    """Remove what could hide a figure: invisible characters, full-width forms and other scripts' digits."""
    if text.isascii():
        return text
    visible = [character for character in text if unicodedata.category(character) != "Cf"]
    text = "".join([str(unicodedata.decimal(character, character)) for character in visible])
    # NFKC would join 12，345 into one number, and turn 5² into 52.
    text = re.sub("[，、²³]", r"\g<0> ", text).replace("²", "").replace("³", "")
    return unicodedata.normalize("NFKC", text)


def _figures_between_links(text: str) -> list[Figure]:
    # 12,000 and 一万二 are amounts, where 12000 may be an id. So note how each was written before they become alike.
    digit_runs = set(re.findall(r"\d+", text))
    text = in_digits(_HALF_IN_WORDS.sub(f" {HALF} ", text))
    text = _PERCENT_IN_CHINESE.sub(r"\1%", text)

    found: list[Figure] = []
    previous_end = 0
    for match in FIGURE.finditer(text):
        figure = _read_figure(match, digit_runs)
        if figure is None:
            continue
        start = match.start()
        figure.before = text[max(start - _LEAD_IN_CHARACTERS, 0) : start]
        if found and _RANGE_JOINER.fullmatch(text, previous_end, start):
            _share_unit(found[-1], figure)
        found.append(figure)
        previous_end = match.end()
    return found


def _share_unit(low: Figure, high: Figure) -> None:
    """In the range "3 to 5 days", the 3 is days too."""
    if low.kind == high.kind == "number" and not low.dimension:
        low.dimension, low.size = high.dimension, high.size


def _read_figure(match: re.Match[str], digit_runs: set[str]) -> Figure | None:
    text = match[0]
    if match["date"]:
        days = dates(text, date(NO_YEAR, 1, 1), near=0)
        return Figure("date", text.rstrip("."), days=tuple(days))
    if match["time"]:
        return _read_time(match)
    if match["number"]:
        return _read_number(match, digit_runs)
    if _is_word_with_digits(text):
        return None
    return Figure("id", text, key=id_key(text))


def _is_word_with_digits(text: str) -> bool:
    """Whether it is a name such as iPhone15 or A4, and so no id."""
    digits = sum(map(str.isdigit, text))
    if digits == 1 and len(text) < 5:
        return True
    return digits < 4 and bool(re.search("[a-z]{3}", text))


def _read_time(match: re.Match[str]) -> Figure:
    hour, minute = int(match["hour"]), int(match["minute"])
    am_or_pm = (match["am_or_pm"] or "").lower()
    if am_or_pm == "a":
        hours = [hour % 12]
    elif am_or_pm == "p":
        hours = [hour % 12 + 12]
    elif len(match["hour"]) == 1:  # 3:30 may be in the afternoon, where 03:30 is not.
        hours = [hour, hour + 12]
    else:
        hours = [hour]
    return Figure("time", match[0], values=tuple(Decimal(each * 60 + minute) for each in hours))


def _read_number(match: re.Match[str], digit_runs: set[str]) -> Figure:
    digits = match["value"]
    values = _possible_values(digits)
    if match["tenths"]:  # 8折 is 80% of the price, and 85折 is 85%.
        percent = values[0] * 10 if values[0] < 10 else values[0]
        return Figure("number", match[0], values=(percent,), dimension=PERCENT)

    unit_name = (match["sign"] or match["unit"] or "").lower().replace("-", " ")
    if not unit_name and digits in digit_runs and _may_be_an_id(digits):
        return Figure("id", digits, key=digits, values=values)

    is_year = unit_name == "年" and len(digits) == 4
    may_be_gigabytes = match["unit"] == "G"
    unit = NO_UNIT
    if unit_name and not is_year and not may_be_gigabytes:
        unit = PROSE_UNITS[unit_name]
    return Figure("number", match[0], values=values, dimension=unit.dimension, size=unit.size)


def _possible_values(digits: str) -> tuple[Decimal, ...]:
    if "," in digits:  # A decimal comma, as in 1.999,00.
        return (Decimal(digits.replace(".", "").replace(",", ".")),)
    value = Decimal(digits)
    if _DOT_MAY_GROUP_THOUSANDS.fullmatch(digits):
        return (value, value * 1000)
    return (value,)


def _may_be_an_id(digits: str) -> bool:
    return len(digits) > 4 or (len(digits) > 2 and digits.startswith("0"))
