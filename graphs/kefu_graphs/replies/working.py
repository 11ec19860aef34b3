"""What follows from the figures on record in one plain step: a total, a discount, a deadline, the days left."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, combinations, islice, pairwise, product
from typing import TypeVar

from kefu_graphs.replies.evidence import Evidence
from kefu_graphs.replies.figures import HALF, NO_YEAR, Figure
from kefu_graphs.replies.units import CURRENCIES, DAY
from kefu_tools.language import BUILT_IN, show_weekday

T = TypeVar("T")

# A figure is worked out from so many of the newest at most, which bounds the work and the coincidences.
_MOST = 24
# A whole number up to this with no unit counts things, numbers a list or names an hour.
_SMALL = 12
_PI = Decimal("3.14159265358979")
_ROUGHLY = re.compile(r"(?:about|around|roughly|nearly|almost|approx\w*|[~≈约近]|大概|不到|差不多)\W{0,2}$", re.I)


def _newest(values: Iterable[T]) -> list[T]:
    return list(islice(dict.fromkeys(values), _MOST))


def _in_unit(figures: Iterable[Figure], unit: str) -> list[Decimal]:
    return _newest(one.values[0] * one.size for one in figures if one.kind == "number" and one.unit == unit)


def _working_days_after(day: date, count: int) -> date:
    weeks, rest = divmod(min(day.weekday(), 4) + count, 5)
    return day + timedelta(days=7 * weeks + rest - day.weekday())


class Working:
    """`stated` are the reply's figures, and `repeated` those of them that are on record."""

    def __init__(self, evidence: Evidence, stated: Sequence[Figure], repeated: Sequence[Figure]) -> None:
        self._evidence, self._stated, self._repeated = evidence, stated, repeated
        self._known = [fact.figure for fact in evidence.facts]
        self._today = evidence.now.date()
        self._by_unit: dict[str, tuple[list[Decimal], set[Decimal]]] = {}

    def reaches(self, figure: Figure) -> bool:
        if figure.kind == "date":
            return any((day.month, day.day) in self._deadlines for day in figure.days)
        if figure.kind == "time" or not figure.values:
            return False
        value = figure.values[0]
        if figure.text == HALF or (not figure.unit and value <= _SMALL and value == int(value)):
            return True
        near, exact = self._candidates(figure.unit)
        if value * figure.size in exact:
            return True
        last_place = Decimal(1).scaleb(int(value.as_tuple().exponent))
        is_rounded = not figure.is_money and (figure.unit != "minute" or figure.size < DAY)
        leeway = value / 10 if _ROUGHLY.search(figure.before) else last_place / 2 if is_rounded else 0
        return any(abs(known / figure.size - value) <= leeway for known in near)

    def _candidates(self, unit: str) -> tuple[list[Decimal], set[Decimal]]:
        """What a figure in this unit may be a rounding of, and what it may equal."""
        if unit not in self._by_unit:
            near = _in_unit(self._known, unit)
            if unit == "minute":
                near, exact = [*near, *self._hours()], list(self._days_between())
            elif unit == "%":
                exact = []
            elif unit:
                exact = list(self._amounts(unit))
            else:
                exact = [value for each in ("", *CURRENCIES) for value in self._amounts(each)]
                near += [_PI, *(degrees * 9 / 5 + 32 for degrees in _in_unit(self._known, "°c"))]
            self._by_unit[unit] = near, {round(value, 2) for value in exact if value < 10**15}
        return self._by_unit[unit]

    def _amounts(self, unit: str) -> Iterator[Decimal]:
        """Totals, differences, multiples and discounts."""
        known, supposed = _in_unit(self._known, unit), _in_unit(self._stated, unit)
        repeated = _in_unit(self._repeated, unit)
        for pool in (repeated, known) if unit else (repeated,):
            yield from accumulate(pool)
            yield from (value for a, b in combinations(pool, 2) for value in (a + b, abs(a - b)))
        if unit not in CURRENCIES:
            yield from (abs(a - b) for a, b in product(repeated, known) if b > _SMALL)
            return
        counts = [count for count in _in_unit([*self._stated, *self._known], "") if count <= _SMALL]
        yield from (amount * count for amount, count in product(known, counts))
        rates = _in_unit([*self._known, *(one for one in self._stated if one.text == HALF)], "%")
        for amount, rate in product([*known, *supposed], rates):
            parts = [amount * share / 100 for share in (rate, 100 - rate) if 0 < share < 100]
            # "A ¥100 item costs ¥90" needs only the rate to be on record.
            yield from parts if amount in known else [amount, *parts] if set(parts) & set(supposed) else ()

    def _dated(self, figures: Iterable[Figure]) -> list[date]:
        this_year = date(self._today.year, 3, 1) - date(NO_YEAR, 3, 1)
        days = (day + this_year * (day.year == NO_YEAR) for figure in figures for day in figure.days)
        return _newest(day for day in days if day.year < 9000)

    @cached_property
    def _weekdays(self) -> list[date]:
        """The coming days that the customer named, as in "by Friday"."""
        words = re.sub("周|礼拜", "星期", " ".join(self._evidence.customer_words[-3:]).lower())
        week = (self._today + timedelta(days=ahead) for ahead in range(1, 8))
        return [day for day in week if any(show_weekday(day, code).lower() in words for code in BUILT_IN)]

    def _days_between(self) -> Iterator[Decimal]:
        """With or without today."""
        days = [self._today, *self._dated(self._known), *self._weekdays]
        yield from (Decimal(abs((one - other).days) * DAY) for one, other in combinations(days, 2))
        yield from (Decimal(((day - self._today).days + 1) * DAY) for day in days if day >= self._today)

    def _hours(self) -> Iterator[Decimal]:
        """Between two times, or until midnight. Never whole days, since "within 24 hours" is so often made up."""
        now, today = self._evidence.now, self._today.toordinal() * DAY
        timed = ((day, time) for day, time in pairwise(self._known) if day.days and time.kind == "time")
        times = _newest(day.days[0].toordinal() * DAY + time.values[0] for day, time in timed)
        apart = [abs(a - b) for a, b in combinations([*times, Decimal(today + now.hour * 60 + now.minute)], 2)]
        apart.append(Decimal(DAY - now.hour * 60 - now.minute))
        return (minutes for minutes in apart if 60 <= minutes % DAY <= DAY - 60)

    @cached_property
    def _deadlines(self) -> set[tuple[int, int]]:
        """A period that the reply gives after any date, or one on record that ends in the future."""
        given, supposed = _in_unit(self._repeated, "minute"), self._dated(self._stated)
        known, found = [self._today, *self._dated(self._known)], list(self._weekdays)
        for day, minutes in product([*known, *supposed], [*given, *_in_unit(self._known, "minute")]):
            count = min(int(minutes / DAY), 3650)
            for end in (day + timedelta(days=count), _working_days_after(day, count)) if count else ():
                if day in known:
                    found += [end] if minutes in given or end >= self._today else []
                elif minutes in given and end in supposed:  # "Signed on 1 June, you have until 8 June."
                    found += [day, end]
        return {(day.month, day.day) for day in found}
