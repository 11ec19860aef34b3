"""The figures that follow from those on record in one plain step: a total, a discount, a deadline, the days left."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, combinations, islice, pairwise, product
from typing import TypeVar

from kefu_graphs.replies.evidence import Evidence
from kefu_graphs.replies.figures import HALF, NO_YEAR, Figure
from kefu_tools.language import phrase_languages, show_weekday
from kefu_tools.mentions.units import CURRENCIES, DURATION, MINUTES_IN_A_DAY, PERCENT, TEMPERATURE

T = TypeVar("T")

# A figure is derived from so many of the newest at most, which bounds the work and the coincidences.
_MOST_INPUTS = 24
# A whole number up to this with no unit counts things, numbers a list or names an hour.
_LARGEST_COUNT = 12
# Past these, rounding or adding days would overflow.
_LARGEST_VALUE = 10**15
_LAST_YEAR = 9000
_LONGEST_PERIOD_DAYS = 3650

_PI = Decimal("3.14159265358979")
_IN_WORKING_DAYS = re.compile("working|business|工作日", re.IGNORECASE)
_SAYS_ROUGHLY = re.compile(
    r"(?:about|around|roughly|nearly|almost|app?rox\w*|[~≈约近約]|大概|不到|差不多|およそ"
    r"|\b(?:unos|unas|cerca de|casi|quase|environ|près de|etwa|rund|ca|ungefähr))\W{0,2}$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Candidates:
    """The values, in one dimension's base unit, that a figure may equal and those that it may be a rounding of."""

    exact: set[Decimal]
    roundable: list[Decimal]


class DerivedFigures:
    """The figures that one reply may work out from the evidence.

    Args:
        evidence: what is on record.
        stated: all the figures of the reply.
        repeated: those of them that are on record.
    """

    def __init__(self, evidence: Evidence, stated: Sequence[Figure], repeated: Sequence[Figure]) -> None:
        self._evidence = evidence
        self._stated = stated
        self._repeated = repeated
        self._known = [fact.figure for fact in evidence.facts]
        self._today = evidence.now.date()
        self._candidates: dict[str, _Candidates] = {}

    def includes(self, figure: Figure) -> bool:
        """Whether a figure of the reply can be worked out."""
        if figure.kind == "date":
            return any((day.month, day.day) in self._deadlines for day in figure.days)
        if figure.kind == "time" or not figure.values:
            return False
        if figure.text == HALF or _is_count(figure):
            return True
        if _IN_WORKING_DAYS.search(figure.text):
            return figure.values[0] in self._working_days_from_today()
        if figure.dimension not in self._candidates:
            self._candidates[figure.dimension] = self._find_candidates(figure.dimension)
        candidates = self._candidates[figure.dimension]
        if figure.base_value in candidates.exact:
            return True
        tolerance = _tolerance(figure)
        return any(abs(value / figure.size - figure.values[0]) <= tolerance for value in candidates.roundable)

    def _find_candidates(self, dimension: str) -> _Candidates:
        roundable = _values_in(self._known, dimension)
        exact: list[Decimal] = []
        if dimension == DURATION:
            roundable += self._minutes_between_times()
            exact = self._minutes_between_days()
        elif not dimension:
            # With no known unit it may be money with its sign left out, or degrees Fahrenheit.
            for possible in ("", *CURRENCIES):
                exact += self._amounts(possible)
            roundable.append(_PI)
            roundable += [celsius * 9 / 5 + 32 for celsius in _values_in(self._known, TEMPERATURE)]
        elif dimension != PERCENT:
            exact = self._amounts(dimension)
        return _Candidates({round(value, 2) for value in exact if value < _LARGEST_VALUE}, roundable)

    # Amounts

    def _amounts(self, dimension: str) -> list[Decimal]:
        """Totals and differences, and for money also multiples and discounts."""
        known = _values_in(self._known, dimension)
        repeated = _values_in(self._repeated, dimension)
        amounts = _totals_and_differences(repeated)
        if dimension:  # Bare numbers on record are too many and too unlike to be combined freely.
            amounts += _totals_and_differences(known)
        if dimension in CURRENCIES:
            amounts += self._multiples(known)
            amounts += self._discounts(known, stated=_values_in(self._stated, dimension))
        else:
            amounts += [abs(one - other) for one, other in product(repeated, known) if other > _LARGEST_COUNT]
        return amounts

    def _multiples(self, prices: Sequence[Decimal]) -> list[Decimal]:
        bare_numbers = _values_in([*self._stated, *self._known], "")
        counts = [number for number in bare_numbers if number <= _LARGEST_COUNT]
        return [price * count for price, count in product(prices, counts)]

    def _discounts(self, known: Sequence[Decimal], stated: Sequence[Decimal]) -> list[Decimal]:
        """What each rate on record takes off each price, and what it leaves."""
        halves = [figure for figure in self._stated if figure.text == HALF]
        rates = _values_in([*self._known, *halves], PERCENT)
        amounts = []
        for price, rate in product([*known, *stated], rates):
            if not 0 < rate < 100:
                continue
            parts = [price * rate / 100, price * (100 - rate) / 100]
            if price in known:
                amounts += parts
            elif any(part in stated for part in parts):  # "A ¥100 item costs ¥90" needs only the rate on record.
                amounts += [price, *parts]
        return amounts

    # Durations

    def _minutes_between_days(self) -> list[Decimal]:
        """The time between any two known days, and the time to a coming one with today counted in."""
        days = [self._today, *self._days_of(self._known), *self._named_weekdays]
        day_counts = [abs((one - other).days) for one, other in combinations(days, 2)]
        day_counts += [(day - self._today).days + 1 for day in days if day >= self._today]
        return [Decimal(count * MINUTES_IN_A_DAY) for count in day_counts]

    def _working_days_from_today(self) -> set[int]:
        """The weekdays since each known day, or until it."""
        counts = set()
        for day in self._days_of(self._known):
            start, end = sorted((day, self._today))
            weeks, rest = divmod((end - start).days, 7)
            counts.add(5 * weeks + sum((end - timedelta(days=back)).weekday() < 5 for back in range(rest)))
        return counts

    def _minutes_between_times(self) -> list[Decimal]:
        """The time between any two known moments, now included, and from now until midnight."""
        recorded = []
        for day, time in pairwise(self._known):
            if day.days and time.kind == "time":
                recorded.append(day.days[0].toordinal() * MINUTES_IN_A_DAY + time.values[0])
        since_midnight = self._evidence.now.hour * 60 + self._evidence.now.minute
        now = Decimal(self._today.toordinal() * MINUTES_IN_A_DAY + since_midnight)

        spans = [abs(one - other) for one, other in combinations([*_newest(recorded), now], 2)]
        spans.append(Decimal(MINUTES_IN_A_DAY - since_midnight))
        # Never whole days, since "within 24 hours" is so often made up.
        return [span for span in spans if 60 <= span % MINUTES_IN_A_DAY <= MINUTES_IN_A_DAY - 60]

    # Dates

    @cached_property
    def _deadlines(self) -> set[tuple[int, int]]:
        """The month and day of each date that is a period on record after another date."""
        known_days = [self._today, *self._days_of(self._known)]
        stated_days = self._days_of(self._stated)
        repeated_periods = _values_in(self._repeated, DURATION)
        periods = [*repeated_periods, *_values_in(self._known, DURATION)]

        deadlines = list(self._named_weekdays)
        for start, period in product([*known_days, *stated_days], periods):
            reply_gives_period = period in repeated_periods
            for end in _ends_of_period(start, period):
                if start in known_days:
                    if reply_gives_period or end >= self._today:
                        deadlines.append(end)
                elif reply_gives_period and end in stated_days:  # "Signed on 1 June, 7 days take you to 8 June."
                    deadlines += [start, end]
        return {(day.month, day.day) for day in deadlines}

    @cached_property
    def _named_weekdays(self) -> list[date]:
        """The coming days that the customer lately named, as in "by Friday"."""
        words = " ".join(self._evidence.customer_words[-3:]).lower()
        words = re.sub("周|礼拜", "星期", words)
        named = []
        for days_ahead in range(1, 8):
            day = self._today + timedelta(days=days_ahead)
            if any(show_weekday(day, language).lower() in words for language in phrase_languages()):
                named.append(day)
        return named

    def _days_of(self, figures: Iterable[Figure]) -> list[date]:
        """The days that the dates among the figures name. One with no year is in this year."""
        to_this_year = date(self._today.year, 3, 1) - date(NO_YEAR, 3, 1)
        days = []
        for figure in figures:
            for day in figure.days:
                if day.year == NO_YEAR:
                    day += to_this_year
                if day.year < _LAST_YEAR:
                    days.append(day)
        return _newest(days)


def _newest(values: Iterable[T]) -> list[T]:
    """The first few different values. Facts come newest first."""
    return list(islice(dict.fromkeys(values), _MOST_INPUTS))


def _values_in(figures: Iterable[Figure], dimension: str) -> list[Decimal]:
    """The newest numbers of one dimension, in its base unit."""
    return _newest(figure.base_value for figure in figures if figure.kind == "number" and figure.dimension == dimension)


def _is_count(figure: Figure) -> bool:
    value = figure.values[0]
    return not figure.dimension and value <= _LARGEST_COUNT and value == int(value)


def _tolerance(figure: Figure) -> Decimal:
    """How far a figure may be from the true value, in the unit that it is written in."""
    value = figure.values[0]
    if _SAYS_ROUGHLY.search(figure.before):
        return value / 10
    is_days = figure.dimension == DURATION and figure.size >= MINUTES_IN_A_DAY
    if figure.is_money or is_days:
        return Decimal(0)
    last_digit = Decimal(1).scaleb(int(value.as_tuple().exponent))
    return last_digit / 2


def _totals_and_differences(values: Sequence[Decimal]) -> list[Decimal]:
    """The running totals, and the sum and the difference of each pair."""
    amounts = list(accumulate(values))
    for one, other in combinations(values, 2):
        amounts += [one + other, abs(one - other)]
    return amounts


def _ends_of_period(start: date, minutes: Decimal) -> list[date]:
    """When a period of a day or more ends, counted in calendar days and in working days."""
    days = min(int(minutes / MINUTES_IN_A_DAY), _LONGEST_PERIOD_DAYS)
    if not days:
        return []
    return [start + timedelta(days=days), _add_working_days(start, days)]


def _add_working_days(start: date, count: int) -> date:
    friday = 4  # A period that starts at the weekend is counted from the Friday before.
    weeks, weekday = divmod(min(start.weekday(), friday) + count, 5)
    return start + timedelta(days=7 * weeks + weekday - start.weekday())
