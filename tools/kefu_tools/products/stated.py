"""Conditions that a model states as arguments, such as `weight<=1.5kg, colour=silver`."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import cast

from kefu_tools.importers.values import parse_money, split_money
from kefu_tools.mentions.numerals import half_width
from kefu_tools.products.conditions import Condition, Specs
from kefu_tools.products.cues import Relation
from kefu_tools.products.measures import Quantity, read_quantity, spec_names

_BETWEEN = re.compile(r"[;\n]|,(?!\d{3})")
_COMPARISON = re.compile(r"([^<>=!:]+?) *(<=|>=|!=|<|>|==?|:) *([^<>=!]+)")


@dataclass(frozen=True)
class Stated:
    """A comparison as it was written. What it means depends on the products that it is applied to."""

    spec: str
    sign: str
    value: str
    preferred: bool = False

    def condition(self, specs: Specs, currency: str) -> Condition:
        if self.sign != "!=" and (bound := self._bound(specs, currency)):
            return Condition(self.spec, cast(Relation, self.sign), bound, preferred=self.preferred)
        wanted = [choice.strip().casefold() for choice in self.value.split("|")]
        # A part of a label, such as the L of "black/L", is recorded under no name of its own.
        names = [self.spec] if self.spec in specs else [name for name in specs if name.startswith("option#")]
        spec = next((name for name in names if any(value.casefold() in wanted for value in specs[name])), self.spec)
        choices = tuple(value for value in specs.get(spec, ()) if value.casefold() in wanted)
        return Condition(spec, "unlike" if self.sign == "!=" else "like", choices=choices, preferred=self.preferred)

    def _bound(self, specs: Specs, currency: str) -> Quantity | None:
        if self.spec == "price":
            codes = split_money(self.value)[1]
            return Quantity(parse_money(self.value, "."), codes[0] if codes and currency not in codes else currency)
        if self.sign == "=" and self.spec not in specs:
            return None
        bound = read_quantity(self.value, self.spec)
        known = next(filter(None, (read_quantity(value, self.spec) for value in specs.get(self.spec, ()))), None)
        # A bare figure is in the unit that the shop uses.
        return replace(known, amount=bound.amount * known.size) if bound and known and not bound.dimension else bound


def _comparisons(text: str, *, preferred: bool) -> list[Stated]:
    found = []
    for part in filter(None, map(str.strip, _BETWEEN.split(half_width(text).replace("≤", "<=").replace("≥", ">=")))):
        if not (match := _COMPARISON.fullmatch(part)):
            raise ValueError(f'Write "{part}" as a comparison, like weight<=1.5kg or colour=red.')
        name, sign, value = match[1].lower().replace("_", " "), match[2].replace(":", "=").replace("==", "="), match[3]
        spec = spec_names().get(name, name)
        if spec == "price":
            try:
                parse_money(value, ".")
            except ValueError as error:
                raise ValueError(f'In "{part}", {value} {error}.') from None
        elif sign[0] in "<>" and not read_quantity(value, spec):
            raise ValueError(f'In "{part}", {value} is not a figure.')
        found.append(Stated(spec, sign, value, preferred))
    return found


def stated(max_price: float | None, must: str, prefer: str) -> list[Stated]:
    """Raises ValueError, in words for the model, for what is no comparison. Models write 0 for no budget."""
    budget = [Stated("price", "<=", f"{Decimal(str(max_price)):f}")] if max_price else []
    return [*budget, *_comparisons(must, preferred=False), *_comparisons(prefer, preferred=True)]
