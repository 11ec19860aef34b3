"""A fact that a reply must or must not state, in any of the ways that it can be written."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from datetime import date as Date
from datetime import time as Time
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from kefu_tools.contract.results import Record
from kefu_tools.mentions.days import month_pattern

_NUMBER = re.compile(r"(?<![a-z\d.])(?:rmb|cny|usd)?(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?")
_NUMERALS = [
    "零",
    "一",
    "[二两]",
    "三",
    "四",
    "五",
    "六",
    "七",
    "八",
    "九",
    "十",
    "十一",
    "十二",
    "十三",
    "十四",
    "十五",
]
_WORDS = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen"


@cache
def _meanings() -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_name("meanings.toml").read_text(encoding="utf-8"))
    return {name: "|".join(patterns) for name, patterns in table.items()}


def plain(text: str) -> str:
    """Without the differences that a reader passes over: case, width, emphasis, and spaces beside Chinese."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("**", "")
    return re.sub(r"(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff])", "", " ".join(text.split()))


def _words(text: str) -> str:
    # 70001 is not in 700012, and "lamp" is in "lamps" but not in "clamp".
    wanted = plain(text)
    before = "(?<![a-z0-9])" if re.match("[a-z0-9]", wanted) else ""
    return before + re.escape(wanted) + (r"(?!\d)" if wanted[-1:].isdigit() else "")


def _count(value: int) -> str:
    spelt = rf"|(?<!十){_NUMERALS[value]}|\b{_WORDS.split('|')[value]}\b" if 0 <= value < len(_NUMERALS) else ""
    return rf"(?:(?<![\d.]){value}(?!\d){spelt})"


def _date(day: Date) -> str:
    month, number = month_pattern(day.month), rf"0?{day.day}(?:st|nd|rd|th)?(?!\d)"
    other_year = rf"(?!,? (?!{day.year})20\d\d)"
    return "|".join(
        [
            rf"(?<![\d年])(?:{day.year}年|今年)?0?{day.month}月0?{day.day}(?!\d)",
            rf"(?<![\d/.-])(?:{day.year}[-/.]0?{day.month}[-/.]|0?{day.month}/|{day.month:02}-){number}",
            rf"(?<![\d/]){number}/0?{day.month}/{day.year}",
            rf"(?<!\d){number} (?:of )?{month}(?![a-z]){other_year}",
            rf"\b{month} (?:the )?{number}{other_year}",
        ]
    )


def _time(clock: Time) -> str:
    minute = rf"(?:[:点时]{clock.minute:02}{'|点半' if clock.minute == 30 else ''})"
    hour, half = clock.hour % 12 or 12, "p" if clock.hour >= 12 else "a"
    part_of_day = "中午|下午|晚上" if clock.hour >= 12 else "凌晨|早上|上午"
    return (
        rf"(?<![\d:])0?{clock.hour}{minute}(?! ?[ap]\.?m\b)|(?<!\d)0?{hour}{minute}(?::\d\d)? ?{half}\.?m\b"
        rf"|(?:{part_of_day}){_count(hour)}{minute}"
    )


def _percent_off(off: int) -> str:
    paid = 100 - off
    tenths = _count(paid // 10) if paid % 10 == 0 else rf"(?<![\d.]){paid // 10}\.?{paid % 10}"
    return rf"(?<![\d.])(?:{off}|{paid}) ?(?:%|per ?cent)|{tenths}折"


class Fact(Record):
    """One field is set. In YAML, a plain string is `text` and a list is `any`."""

    text: str | None = Field(default=None, pattern=r"\S")
    any: tuple["Fact", ...] | None = Field(default=None, min_length=1)
    number: Decimal | None = None
    date: Date | None = None
    time: Time | None = None
    days: int | None = None
    range: tuple[int, int] | None = None
    percent_off: int | None = Field(default=None, gt=0, lt=100)
    meaning: str | None = None
    pattern: str | None = None
    new: Literal["refund"] | None = None

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else {"any": value} if isinstance(value, list) else value

    @field_validator("meaning")
    @classmethod
    def _known(cls, name: str | None) -> str | None:
        if name is not None and name not in _meanings():
            raise ValueError(f"there is no such meaning; choose from {', '.join(_meanings())}")
        return name

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except re.error as error:
            raise ValueError(f"not a regular expression: {error}") from None
        return pattern

    @model_validator(mode="after")
    def _one_field(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise ValueError(f"a fact has exactly one of {', '.join(type(self).model_fields)}")
        return self

    def __str__(self) -> str:
        if self.any:
            return " or ".join(map(str, self.any))
        name, value = next((name, value) for name, value in self if value is not None)
        return f"“{value}”" if name == "text" else f"{name} {'–'.join(map(str, value)) if self.range else value}"

    def is_in(self, reply: str, new_refunds: Sequence[str] = ()) -> bool:
        """`new_refunds` are the ids of the refunds that the run made."""
        if self.any:
            return any(fact.is_in(reply, new_refunds) for fact in self.any)
        if self.new:
            return bool(new_refunds) and all(plain(refund) in plain(reply) for refund in new_refunds)
        if self.number is not None:
            found = _NUMBER.findall(plain(reply))
            return any(Decimal(whole.replace(",", "") + fraction) == self.number for whole, fraction in found)
        return re.search(self._expression(), plain(reply), re.IGNORECASE) is not None

    def _expression(self) -> str:
        if self.date:
            return _date(self.date)
        if self.time:
            return _time(self.time)
        if self.days is not None:
            return rf"(?<!月){_count(self.days)}(?:[ -](?:calendar |working |business )?day|个?(?:自然|工作)?[天日])"
        if self.range:
            return rf"{_count(self.range[0])} ?(?:[-‐–—~至到]|to|and) ?{_count(self.range[1])}"
        if self.percent_off:
            return _percent_off(self.percent_off)
        if self.meaning:
            return _meanings()[self.meaning]
        return _words(self.text) if self.text else self.pattern or ""


def means(reply: str, meaning: str) -> bool:
    return Fact(meaning=meaning).is_in(reply)
