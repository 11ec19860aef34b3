"""The customer's language: telling which it is, and writing phrases, money and dates in it."""

import re
import tomllib
from datetime import date, datetime, tzinfo
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, Literal

Language = Literal["zh", "en"]

_HAN = re.compile(r"[\u3400-\u9fff]")
# Letters that touch a digit belong to an id such as SF1234567890 or S10, which has no language.
_WORD = re.compile(r"(?<![A-Za-z0-9])[A-Za-z][a-z']*(?![A-Za-z0-9])|(?<![A-Za-z0-9])[A-Z]{4,}(?![A-Za-z0-9])")
_FUNCTION_WORDS = re.compile(
    r"\b(?:i|my|me|you|your|the|is|are|was|has|it|to|for|of|do|does|can|what|where|when|how|please)\b", re.IGNORECASE
)
_PARTICLES = re.compile("[我你您的了吗呢吧么哪啥怎请]")
_SYMBOLS = {"CNY": "¥", "USD": "$", "EUR": "€", "GBP": "£"}


def detect_language(text: str, default: Language) -> Language:
    """Go by the grammar words first, since either language quotes the other's product names."""
    text = re.sub(r"https?://\S+|\S+@\S+", " ", text) if "://" in text or "@" in text else text
    han = len(_HAN.findall(text))
    if not han:
        words = [word for word in _WORD.findall(text) if len(word) > 1 and word.lower() != "ok"]
        return "en" if words else default
    english, chinese = len(_FUNCTION_WORDS.findall(text)), len(_PARTICLES.findall(text))
    if english != chinese:
        return "en" if english > chinese else "zh"
    return "en" if len(_WORD.findall(text)) > han else "zh"


@cache
def _read_phrases(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


class Phrasebook:
    """Wording in one file for each subject and language, addressed as `SUBJECT.KEY` or `SUBJECT.TABLE.KEY`."""

    def __init__(self, folder: Path, layout: str = "{language}/{subject}.toml") -> None:
        self._folder = folder
        self._layout = layout
        self._found: dict[tuple[Language, str], Any] = {}

    def entry(self, language: Language, key: str) -> Any:
        """The value as it stands in the file: a string, a list or a table."""
        if (language, key) not in self._found:
            subject, *names = key.split(".")
            value: Any = _read_phrases(self._folder / self._layout.format(language=language, subject=subject))
            for name in names:
                value = value[name]
            self._found[language, key] = value
        return self._found[language, key]

    def __call__(self, language: Language, key: str, /, **values: object) -> str:
        return str(self.entry(language, key)).format(**values)


say = Phrasebook(Path(__file__).parent.parent, "{subject}/wording/{language}.toml")


def show_money(amount: Decimal, currency: str) -> str:
    """¥1,999, $54.50, or 1,200 JPY."""
    digits = f"{amount:,.0f}" if amount == amount.to_integral_value() else f"{amount:,.2f}"
    return f"{_SYMBOLS[currency]}{digits}" if currency in _SYMBOLS else f"{digits} {currency}"


def show_date(day: date, language: Language) -> str:
    month_name = say.entry(language, "language.months")[day.month - 1]
    return say(language, "language.date", year=day.year, month=month_name, day=day.day)


def show_time(moment: datetime, zone: tzinfo, language: Language) -> str:
    local = moment.astimezone(zone)
    return say(language, "language.time", date=show_date(local.date(), language), clock=f"{local:%H:%M}")


def show_weekday(day: date, language: Language) -> str:
    return str(say.entry(language, "language.weekdays")[day.weekday()])


def show_list(parts: list[str], language: Language) -> str:
    return say(language, "language.comma").join(parts)


def join_sentences(parts: list[str], language: Language) -> str:
    return say(language, "language.space").join(part for part in parts if part)
