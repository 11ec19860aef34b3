"""A small model cannot tell whether 199 is over 150, or Tuesday before Friday. Its results say so for it."""

import re
from datetime import date, timedelta
from decimal import Decimal

from kefu_graphs.phrases import say
from kefu_tools.mentions import dates, day_offsets, numbers
from kefu_tools.mentions.days import coming_weekdays
from kefu_tools.mentions.ids import ID

_MONEY = re.compile(r"[¥$€£](\d[\d,]*(?:\.\d+)?)")
_MOST = 2
_HALF_A_YEAR = 182
# Anything smaller is more likely a count or a day of the month.
_LEAST_AMOUNT = 32


def _relation(kind: str, one: date | Decimal, other: date | Decimal, shown: str) -> str:
    side = "same" if one == other else "less" if one < other else "more"  # type: ignore[operator]
    return say("en", f"prompt.compared.{kind}.{side}", other=shown)


def compared(lines: str, message: str, today: date) -> str:
    """Each line's first day or amount, set against those of the customer's message."""
    offsets = [today + timedelta(days) for days in day_offsets(message) if abs(days) < 366]
    days = [day for day in [*dates(message, today), *offsets] if day >= today] or coming_weekdays(message, today)
    figures = map(Decimal, numbers(ID.sub(" ", message)))
    amounts = [figure for figure in figures if figure >= _LEAST_AMOUNT or (not days and figure > _MOST)]
    shown = []
    for line in lines.split("\n"):
        first = dates(line, today, near=_HALF_A_YEAR)[:1]
        notes = [_relation("day", own, day, f"{day:%A} {day.day}") for own in first for day in days[:_MOST]]
        for own in _MONEY.findall(line)[:1]:
            notes += [_relation("amount", Decimal(own.replace(",", "")), each, str(each)) for each in amounts[:_MOST]]
        shown.append(f"{line} ({', '.join(notes)})" if notes else line)
    return "\n".join(shown)
