"""Quantities with units, and the names of specs, so that 三斤, 1500 g and 1.5 kg are one weight."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from kefu_tools.language import Language, say
from kefu_tools.mentions.numerals import NUMBER, in_digits
from kefu_tools.mentions.units import NO_UNIT, SPEC_UNITS
from kefu_tools.products.records import Variant

UNITS = SPEC_UNITS


def _unit_pattern() -> str:
    """Match any unit's name, the longest first. A name in Latin letters must end its word."""
    patterns = []
    for name in sorted(UNITS, key=len, reverse=True):
        end_of_word = "(?![a-z])" if name.isascii() else ""
        patterns.append(re.escape(name) + end_of_word)
    return "|".join(patterns)


UNIT = _unit_pattern()
_ROUGHLY = r"(?:约|about |approx\.? |~)"
_REMARK = r"(?: ?[^\d ].*)"  # The DDR5 of "16GB DDR5".
_QUANTITY = re.compile(rf"{_ROUGHLY}?({NUMBER})(?:[ -]?({UNIT}){_REMARK}?)?")
_LABEL_SEPARATOR = re.compile(r"\s*[/+,;|，；、]\s*")


@dataclass(frozen=True)
class Quantity:
    """A measured amount, in its dimension's base unit. `size` is that of the unit it was written in."""

    amount: Decimal
    dimension: str
    size: Decimal = Decimal(1)


def _g_means_gigabytes(number: Decimal, spec: str) -> bool:
    """A bare G is gigabytes in 16G and grams in 500g: the spec tells, or else whether it is a power of two."""
    if spec in ("memory", "storage"):
        return True
    is_power_of_two = number >= 4 and number % 1 == 0 and int(number).bit_count() == 1
    return is_power_of_two and spec != "weight"


def quantity(number: Decimal, unit: str, spec: str = "") -> Quantity:
    """Convert a number and the name of its unit to a quantity. An unknown unit gives no dimension."""
    if unit == "g" and _g_means_gigabytes(number, spec):
        unit = "gb"
    dimension, size = UNITS.get(unit, NO_UNIT)
    return Quantity(number * size, dimension, size)


@lru_cache(maxsize=8192)
def read_quantity(value: str, spec: str) -> Quantity | None:
    """The quantity that a spec's value states, such as `1.42 kg` or `16GB DDR5`."""
    found = _QUANTITY.fullmatch(in_digits(value).lower())
    if not found:
        return None
    return quantity(Decimal(found[1]), found[2] or "", spec)


def usual_spec(amount: Quantity) -> str:
    """What a weight or a size in gigabytes is taken to be when nothing else tells."""
    if amount.dimension == "data":
        return "memory" if amount.amount <= 64 else "storage"
    if amount.dimension == "mass":
        return "weight"
    return ""


@cache
def spec_names() -> dict[str, str]:
    """Each known name of a spec, in either language, with the spec that it means."""
    tables = (say.entry("en", "products.specs"), say.entry("zh", "products.specs"))
    return {name.lower(): spec for table in tables for spec, names in table.items() for name in names}


def show_spec(spec: str, language: Language) -> str:
    return str(say.entry(language, "products.specs").get(spec.partition("#")[0], [spec])[0])


def recorded(variant: Variant) -> dict[str, list[str]]:
    """Each spec with the different values that the variant's sources give. Parts of its label count as specs."""
    values: dict[str, dict[object, str]] = {}

    def note(spec: str, value: str) -> None:
        amount = read_quantity(value, spec)
        meaning = (amount.amount, amount.dimension) if amount else value.lower()
        values.setdefault(spec, {}).setdefault(meaning, value)

    for source in variant.sources:
        for name, value in source.specs.items():
            note(spec_names().get(name.lower(), name.lower()), value)
    for position, part in enumerate(_LABEL_SEPARATOR.split(variant.label)):
        if not part or part in variant.specs.values():
            continue
        spec = _spec_of_label_part(part, position)
        if spec not in values:
            note(spec, part)
    return {spec: list(found.values()) for spec, found in values.items()}


def _spec_of_label_part(part: str, position: int) -> str:
    """In the label "16GB / Silver", the first part is the memory and the second only an option."""
    amount = read_quantity(part, "")
    if amount and usual_spec(amount):
        return usual_spec(amount)
    return f"option#{position}"
