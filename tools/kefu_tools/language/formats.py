"""Money, dates and lists as a customer reads them."""

from datetime import date, datetime, tzinfo
from decimal import Decimal

from kefu_tools.language.codes import Language
from kefu_tools.language.phrases import say

_SYMBOLS = {"CNY": "¥", "USD": "$", "EUR": "€", "GBP": "£"}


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
