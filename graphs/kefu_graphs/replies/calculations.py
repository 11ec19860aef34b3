"""The numbers that go into a calculation. A model chooses them, so the answer proves nothing unless they are known."""

import re
from collections.abc import Iterable
from decimal import Decimal

from kefu_graphs.replies.figures import Figure
from kefu_tools.contract.results import Result
from kefu_tools.mentions import day_offsets, expressions
from kefu_tools.mentions.units import PERCENT, PROSE_UNITS

_NUMBER = re.compile(r"\d*\.?\d+(?:e[-+]?\d{1,4})?")
# The numbers that a formula brings with it, which need no source.
_FORMULA_CONSTANTS = re.compile(
    r"\^[23](?![\d.])"  # a square or a cube
    r"|(?<![\d.])(?:4÷3|[24])×?π"  # a circle's or a sphere's factor
    r"|\(1(?:00)?[-+]"  # the whole that a rate is a part of, as in (1-0.1)
    r"|÷100(?![\d.])"  # from a percentage to a fraction
)
# A day this close to today may have been named in any words, such as "tomorrow" or 前天.
_NEARBY_DAYS = 2


def inputs_of(result: Result) -> list[Decimal]:
    """The numbers that the calculator or the calendar was given. Any other result has none."""
    days = result.data.get("offset_days")
    if isinstance(days, int) and abs(days) > _NEARBY_DAYS and _is_from_calendar(result):
        return [Decimal(abs(days))]
    inputs = []
    for source in result.sources:
        if source.kind == "calculation":
            without_constants = _numbers_in(_FORMULA_CONSTANTS.sub(" ", source.ref))
            inputs += without_constants or _numbers_in(source.ref)
    return inputs


def requested_inputs(message: str) -> list[Decimal]:
    """The numbers of the arithmetic that a customer's message spells out."""
    in_sums = _numbers_in(" ".join(expressions(message)))
    in_dates = [Decimal(abs(days)) for days in day_offsets(message)]
    return in_sums + in_dates


def possible_inputs(figures: Iterable[Figure]) -> set[Decimal]:
    """Every form in which these figures may enter a calculation: 10% off as 10, 0.1, 0.9 or 90, two weeks as 14."""
    inputs: set[Decimal] = set()
    for figure in figures:
        if figure.kind == "time":
            continue
        for value in figure.values:
            inputs.add(value)
            if figure.dimension == PERCENT:
                inputs.update(_forms_of_rate(value))
            elif figure.dimension:
                inputs.update(value * figure.size / size for size in _unit_sizes(figure.dimension))
    return inputs


def _forms_of_rate(percent: Decimal) -> list[Decimal]:
    fraction = percent / 100
    forms = [100 - percent, fraction, 1 - fraction, 1 + fraction]
    if percent == 50:
        forms.append(Decimal(2))  # Half is also a division by two.
    return forms


def _unit_sizes(dimension: str) -> set[Decimal]:
    return {unit.size for unit in PROSE_UNITS.values() if unit.dimension == dimension}


def _is_from_calendar(result: Result) -> bool:
    return any(source.kind == "calendar" for source in result.sources)


def _numbers_in(expression: str) -> list[Decimal]:
    return [Decimal(number) for number in _NUMBER.findall(expression)]
