"""A small model cannot tell whether 199 is over 150, or Tuesday before Friday. So its results say that for it."""

import re
from datetime import date, timedelta
from decimal import Decimal
from typing import TypeVar

from kefu_graphs.phrases import say
from kefu_tools.mentions import dates, day_offsets, numbers
from kefu_tools.mentions.days import coming_weekdays
from kefu_tools.mentions.ids import ID

_Value = TypeVar("_Value", date, Decimal)

_MONEY = re.compile(r"[¥$€£](\d[\d,]*(?:\.\d+)?)")
_MOST_COMPARISONS = 2
_DAYS_IN_A_YEAR = 366
# Anything smaller is more likely a count or a day of the month.
_LEAST_AMOUNT = 32


def compared(lines: str, message: str, today: date) -> str:
    """The lines of a result, each with how its first day or amount stands to those in the customer's message."""
    days = _days_in(message, today)
    amounts = _amounts_in(message, has_days=bool(days))
    shown = []
    for line in lines.split("\n"):
        remarks = []
        for own_day in dates(line, today, near=_DAYS_IN_A_YEAR // 2 - 1)[:1]:
            remarks += [_relation("day", own_day, day, f"{day:%A} {day.day}") for day in days]
        for own_amount in _MONEY.findall(line)[:1]:
            remarks += [_relation("amount", Decimal(own_amount.replace(",", "")), each, str(each)) for each in amounts]
        shown.append(f"{line} ({', '.join(remarks)})" if remarks else line)
    return "\n".join(shown)


def _days_in(message: str, today: date) -> list[date]:
    """The coming days that the message names."""
    relative = [today + timedelta(days) for days in day_offsets(message) if abs(days) < _DAYS_IN_A_YEAR]
    days = [day for day in [*dates(message, today), *relative] if day >= today]
    return (days or coming_weekdays(message, today))[:_MOST_COMPARISONS]


def _amounts_in(message: str, *, has_days: bool) -> list[Decimal]:
    least = _LEAST_AMOUNT if has_days else 3
    figures = [Decimal(number) for number in numbers(ID.sub(" ", message))]
    return [figure for figure in figures if figure >= least][:_MOST_COMPARISONS]


def _relation(kind: str, own: _Value, other: _Value, other_text: str) -> str:
    if own == other:
        side = "same"
    elif own < other:
        side = "less"
    else:
        side = "more"
    return say("en", f"prompt.compared.{kind}.{side}", other=other_text)
