"""Read the facts of a tool's result: the figures in its text and in the fields of its data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from kefu_graphs.replies.figures import Figure, figures, id_key
from kefu_tools.contract.results import Result
from kefu_tools.mentions.units import NO_UNIT, PROSE_UNITS, Unit

_ID_FIELD = re.compile(r"(?:^|_)(?:ids?|number|no|sku|code|ref|phone)$")
_MONEY_FIELD = re.compile("(?:price|amount|total|fee|cost)$")
# These repeat what the model asked for, so they prove nothing.
_ECHOED_FIELDS = ("query", "question", "reason")
_PLAIN_NUMBER = re.compile(r"-?\d{1,40}(?:\.\d{1,40})?")
_TIMESTAMP_WITH_ZONE = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:\d\d)")


@dataclass(frozen=True)
class Fact:
    """A figure on record. It has no `result` if the customer gave it, and a `field` if a result's data holds it."""

    figure: Figure
    result: Result | None = None
    field: str = ""


def facts_of(result: Result, now: datetime) -> list[Fact]:
    """The facts in a result's text, and then those in its data. Times are in the zone of `now`."""
    in_text = figures(result.text)
    facts = [Fact(figure, result) for figure in in_text]
    values_with_a_unit = {figure.values for figure in in_text if figure.dimension}

    fields = fields_of(result)
    fields += [("checked_at", source.at.isoformat()) for source in result.sources]
    currency = _only_currency(fields)
    for name, value in fields:
        if _TIMESTAMP_WITH_ZONE.fullmatch(value):
            value = _local_time(value, now)
        is_sellers_text = name.startswith("untrusted") and "offers" in result.data
        for figure in field_figures(name, value, currency):
            # Only an offer gives a price. What a seller wrote on the page does not.
            if is_sellers_text and figure.is_money:
                continue
            # Where the text says "7 days", a bare 7 in the data must not also support "¥7".
            if not figure.dimension and figure.values in values_with_a_unit:
                continue
            facts.append(Fact(figure, result, f"{name}: {value[:200]}"))
    return facts


def fields_of(result: Result) -> list[tuple[str, str]]:
    """The name and value of everything that a result holds beside its text."""
    fields = flatten({name: value for name, value in result.data.items() if name not in _ECHOED_FIELDS})
    if result.proposal:
        fields.append(("summary", result.proposal.summary))
    fields += [("link", source.url) for source in result.sources if source.url]
    return fields


def flatten(data: object) -> list[tuple[str, str]]:
    """Each value in some JSON, as text, with the name of its field."""
    fields = []
    stack: list[tuple[str, Any]] = [("", data)]
    while stack:
        name, value = stack.pop()
        if isinstance(value, dict):
            stack += reversed([(str(key).lower(), inner) for key, inner in value.items()])
        elif isinstance(value, list | tuple):
            stack += reversed([(name, inner) for inner in value])
        elif value is not None:
            fields.append((name, str(value)))
    return fields


def is_id_field(name: str) -> bool:
    """Whether a field's name says that it holds an id, as `order_id` and `tracking_number` do."""
    return bool(_ID_FIELD.search(name))


def field_figures(name: str, value: str, currency: str = "") -> Sequence[Figure]:
    """The figures in one field. Its name may say what a number is: `order_id`, `price`, `weight_kg`."""
    if is_id_field(name):
        return [Figure("id", value, key=id_key(value))]
    if not _PLAIN_NUMBER.fullmatch(value):
        return figures(value)
    unit = _unit_of_field(name, currency)
    return [Figure("number", value, values=(abs(Decimal(value)),), dimension=unit.dimension, size=unit.size)]


def _unit_of_field(name: str, currency: str) -> Unit:
    for word in name.split("_"):
        if unit := PROSE_UNITS.get(word) or PROSE_UNITS.get(word.removesuffix("s")):
            return unit
    if _MONEY_FIELD.search(name):
        return PROSE_UNITS.get(currency.lower(), NO_UNIT)
    return NO_UNIT


def _only_currency(fields: Sequence[tuple[str, str]]) -> str:
    """The currency of a result's amounts, or nothing if it names none or several."""
    currencies = {value for name, value in fields if name == "currency"}
    if len(currencies) != 1:
        return ""
    return currencies.pop()


def _local_time(timestamp: str, now: datetime) -> str:
    try:
        return f"{datetime.fromisoformat(timestamp).astimezone(now.tzinfo):%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError):
        return timestamp
