"""What a reply may draw on: results, the customer's words, what staff wrote, and the shop's own instructions."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from typing import Any

from kefu_graphs.replies.figures import Figure, figures, id_key, spellings
from kefu_graphs.replies.units import UNITS
from kefu_tools.contract.results import Result
from kefu_tools.mentions import day_offsets, expressions

_ID_FIELD = re.compile(r"(?:^|_)(?:ids?|number|no|sku|code|ref|phone)$")
_MONEY_FIELD = re.compile("(?:price|amount|total|fee|cost)$")
# These repeat what the model asked for, so they prove nothing.
_ECHOES = ("query", "question", "reason")
# What a formula brings with it: a square or a cube, a circle's factors, and the whole that a rate is a part of.
_CONSTANTS = re.compile(r"\^[23](?![\d.])|(?<![\d.])(?:4÷3|[24])×?π|\(1(?:00)?[-+]|÷100(?![\d.])")


@dataclass(frozen=True)
class Fact:
    """A figure on record. It has no `result` if the customer gave it, and a `field` if a result's data holds it."""

    figure: Figure
    result: Result | None = None
    field: str = ""


def leaves(data: object) -> Iterator[tuple[str, str]]:
    """Each value in some JSON, as text, with the name of its field."""
    waiting: list[tuple[str, Any]] = [("", data)]
    while waiting:
        name, value = waiting.pop()
        if isinstance(value, dict):
            waiting += reversed([(str(key).lower(), inner) for key, inner in value.items()])
        elif isinstance(value, list | tuple):
            waiting += reversed([(name, inner) for inner in value])
        elif value is not None:
            yield name, str(value)


def _fields(result: Result) -> Iterator[tuple[str, str]]:
    yield from leaves({name: value for name, value in result.data.items() if name not in _ECHOES})
    yield from (("summary", result.proposal.summary),) if result.proposal else ()
    for source in result.sources:
        yield from (("link", source.url),) if source.url else ()


def field_figures(name: str, value: str, currency: str = "") -> Sequence[Figure]:
    """A field's name may say what its number is: `order_id`, `price`, `weight_kg`, `warranty_months`."""
    if _ID_FIELD.search(name):
        return [Figure("id", value, key=id_key(value))]
    if not re.fullmatch(r"-?\d{1,40}(?:\.\d{1,40})?", value):
        return figures(value)
    words = [*re.split("s?_|s?$", name), currency.lower() if _MONEY_FIELD.search(name) else ""]
    unit, size = next((UNITS[word] for word in words if word in UNITS), ("", Decimal(1)))
    return [Figure("number", value, values=(abs(Decimal(value)),), unit=unit, size=size)]


def _facts_of(result: Result, now: datetime) -> Iterator[Fact]:
    told = figures(result.text)
    yield from (Fact(figure, result) for figure in told)
    with_units = {figure.values for figure in told if figure.unit}
    moments = [("checked_at", source.at.isoformat()) for source in result.sources]
    fields = [*_fields(result), *moments]
    currencies = {value for name, value in fields if name == "currency"}
    currency = currencies.pop() if len(currencies) == 1 else ""
    for name, value in fields:
        if re.fullmatch(r"\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:\d\d)", value):
            value = _local(value, now)
        # Only an offer gives a price. What a seller wrote on the page does not.
        is_advert = name.startswith("untrusted") and "offers" in result.data
        for figure in field_figures(name, value, currency):
            if not (is_advert and figure.is_money) and (figure.unit or figure.values not in with_units):
                yield Fact(figure, result, f"{name}: {value[:200]}")


def _local(moment: str, now: datetime) -> str:
    try:
        return f"{datetime.fromisoformat(moment).astimezone(now.tzinfo):%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError):
        return moment


@dataclass(frozen=True)
class Evidence:
    """Both sequences run from oldest to newest. `is_order` says whether a number is one of the customer's orders."""

    given: Sequence[Result]
    customer_words: Sequence[str]
    now: datetime
    is_order: Callable[[str], bool] = lambda _: False

    @cached_property
    def results(self) -> list[Result]:
        """Those that prove something."""
        return [result for result in self.given if result.outcome != "invalid" and result not in self.unfounded]

    @cached_property
    def facts(self) -> list[Fact]:
        """The newest first, and the customer's last."""
        facts = [fact for result in reversed(self.results) for fact in _facts_of(result, self.now)]
        return facts + [Fact(figure) for words in reversed(self.customer_words) for figure in figures(words)]

    @cached_property
    def spellings(self) -> dict[str, Result | None]:
        """Whatever may be an id, with the newest result that has it."""
        found: dict[str, Result | None] = {key: None for words in self.customer_words for key in spellings(words)}
        for result in self.results:
            texts = [result.text, *(value for _, value in _fields(result)), *(one.ref for one in result.sources)]
            found |= {key: result for text in texts for key in spellings(text)}
        return found

    @cached_property
    def _ids(self) -> set[str]:
        named = (value for result in self.given for name, value in _fields(result) if _ID_FIELD.search(name))
        missing = (one.key for result in self.given if result.outcome == "not_found" for one in figures(result.text))
        return {*map(id_key, named), *missing}

    def is_id(self, value: Decimal) -> bool:
        """Whether a number names an order or the like, and so is no amount."""
        return value >= 1000 and value == int(value) and (str(int(value)) in self._ids or self._is_order(value))

    def _is_order(self, value: Decimal) -> bool:
        digits = str(int(value))
        return any(digits in spellings(words) for words in self.customer_words) and self.is_order(digits)

    @cached_property
    def unfounded(self) -> list[Result]:
        """Calculations with an input that neither an earlier result nor the customer gave, or that is an id."""
        if not any(_inputs(result) for result in self.given):
            return []
        asked = {value for words in self.customer_words for value in _asked_of(words)}
        known = {value for words in self.customer_words for figure in figures(words) for value in _forms(figure)}
        unfounded = []
        for result in self.given:
            if any(value not in asked and (value not in known or self.is_id(value)) for value in _inputs(result)):
                unfounded.append(result)
            elif result.outcome != "invalid":
                known |= {value for fact in _facts_of(result, self.now) for value in _forms(fact.figure)}
        return unfounded

    @cached_property
    def made_of_ids(self) -> set[Decimal]:
        """What came of calculating with ids."""
        results = (result for result in self.unfounded if any(map(self.is_id, _inputs(result))))
        return {abs(Decimal(one.data[name])) for one in results for name in ("result", "rounded") if name in one.data}


def _numbers(expression: str) -> list[Decimal]:
    return [Decimal(number) for number in re.findall(r"\d*\.?\d+(?:e[-+]?\d{1,4})?", expression)]


def _inputs(result: Result) -> list[Decimal]:
    """What a calculation was made from. A day or two from today may have been named in any words."""
    days = result.data.get("offset_days")
    if isinstance(days, int) and abs(days) > 2 and any(source.kind == "calendar" for source in result.sources):
        return [Decimal(abs(days))]
    written = [source.ref for source in result.sources if source.kind == "calculation"]
    return [value for text in written for value in _numbers(_CONSTANTS.sub(" ", text)) or _numbers(text)]


def _asked_of(words: str) -> list[Decimal]:
    """The numbers of the arithmetic that the customer spelled out."""
    return [*_numbers(" ".join(expressions(words))), *(Decimal(abs(days)) for days in day_offsets(words))]


def _forms(figure: Figure) -> Iterator[Decimal]:
    """How a figure may enter a calculation: 10% off as 10, 0.1, 0.9 or 90, and two weeks as 14."""
    for value in figure.values if figure.kind != "time" else ():
        yield value
        if figure.unit == "%":
            yield from (100 - value, value / 100, 1 - value / 100, 1 + value / 100, *[Decimal(2)] * (value == 50))
        else:
            yield from (value * figure.size / size for unit, size in set(UNITS.values()) if unit == figure.unit)
