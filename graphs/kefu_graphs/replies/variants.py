"""Catch a reply that gives one variant's price with another's measure, such as the 16 GB price for 32 GB."""

import re
from collections.abc import Sequence
from decimal import Decimal

from kefu_graphs.replies.facts import field_figures, flatten
from kefu_graphs.replies.figures import Figure, figures, sentences
from kefu_tools.contract.results import Result

# A dimension and a value in its base unit.
_Measure = tuple[str, Decimal]
# Stands for the dimension of a price. A record's price may have no currency, so it shares this with bare numbers.
_PRICE = ""
# What starts another statement within a sentence.
_CONTRAST = re.compile(r"[;；但不没]|\b(?:but|and the|not|if)\b|n't", re.IGNORECASE)


def mixed_variants(reply: str, results: Sequence[Result]) -> list[str]:
    """Each measure and price that the reply states together and no variant has together, as `32GB + ¥5999`."""
    variants = _variants_in(results)
    if not variants:
        return []
    mixed = []
    for sentence in sentences(reply):
        for statement in _CONTRAST.split(sentence):
            mixed += _mixed_in_statement(statement, variants)
    return mixed


def _variants_in(results: Sequence[Result]) -> list[set[_Measure]]:
    """The measures of each record that has a `variant` key. They are true only together."""
    variants = []
    for result in results:
        for value in result.data.values():
            if isinstance(value, list):
                variants += [_measures_of(item) for item in value if isinstance(item, dict) and "variant" in item]
    return variants


def _measures_of(record: object) -> set[_Measure]:
    measures: set[_Measure] = set()
    for name, value in flatten(record):
        measures.update(_measure(figure) for figure in field_figures(name, value) if figure.kind == "number")
    return measures


def _measure(figure: Figure) -> _Measure:
    if figure.is_money:
        return _PRICE, figure.base_value
    return figure.dimension, figure.base_value


def _mixed_in_statement(statement: str, variants: Sequence[set[_Measure]]) -> list[str]:
    by_dimension: dict[str, list[Figure]] = {}
    for figure in figures(statement):
        if figure.dimension:
            dimension, _ = _measure(figure)
            by_dimension.setdefault(dimension, []).append(figure)
    # With two prices or two sizes, nothing shows which goes with which.
    single = {dimension: found[0] for dimension, found in by_dimension.items() if len(found) == 1}
    price = single.pop(_PRICE, None)
    if price is None:
        return []
    return [f"{other.text} + {price.text}" for other in single.values() if _only_apart(price, other, variants)]


def _only_apart(price: Figure, other: Figure, variants: Sequence[set[_Measure]]) -> bool:
    """Whether one variant has the price and another has the measure, while none has both."""
    with_price = {index for index, variant in enumerate(variants) if _measure(price) in variant}
    with_other = {index for index, variant in enumerate(variants) if _measure(other) in variant}
    return bool(with_price and with_other) and with_price.isdisjoint(with_other)
