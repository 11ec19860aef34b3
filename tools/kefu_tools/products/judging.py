"""Each variant, with its own offer, against each condition."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Literal

from kefu_tools.products.catalog import Catalog
from kefu_tools.products.conditions import Condition, read_conditions
from kefu_tools.products.cues import ROUGHLY
from kefu_tools.products.measures import Quantity, read_quantity, recorded
from kefu_tools.products.records import Offer, Product, Variant
from kefu_tools.products.stated import Stated

Check = Literal["met", "missed", "disputed", "unrecorded"]
Fit = Literal["fits", "unverified", "stock_unknown", "sold_out", "misses_preference", "misses"]

MAX_QUOTES = 12
_HOLDS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
    "~": lambda amount, bound: abs(amount - bound) <= bound * ROUGHLY,
}


@dataclass(frozen=True)
class Candidate:
    """`quote` is None if it failed."""

    product: Product
    variant: Variant
    quote: Offer | None
    conditions: Sequence[Condition] = ()

    @cached_property
    def offer(self) -> Offer:
        """With no quote, the listed price still stands with its own time, but the stock may have changed."""
        return self.quote or self.variant.model_copy(update={"stock": None})

    @cached_property
    def specs(self) -> dict[str, list[str]]:
        return recorded(self.variant)

    @cached_property
    def checks(self) -> dict[Condition, Check]:
        return {condition: self._check(condition) for condition in self.conditions}

    def having(self, *checks: Check) -> list[Condition]:
        return [condition for condition, check in self.checks.items() if check in checks]

    def amounts(self, spec: str) -> list[Quantity]:
        if spec == "price":
            return [Quantity(self.offer.price, self.offer.currency)]
        return [amount for value in self.specs.get(spec, ()) if (amount := read_quantity(value, spec))]

    @property
    def fit(self) -> Fit:
        if missed := self.having("missed"):
            return "misses_preference" if all(condition.preferred for condition in missed) else "misses"
        if self.offer.sold_out:
            return "sold_out"
        if self.having("disputed", "unrecorded"):
            return "unverified"
        return "stock_unknown" if self.offer.stock is None else "fits"

    @property
    def exact(self) -> bool:
        """Whether it has the very figures that were named, and not merely better ones."""
        named = [condition for condition in self.conditions if condition.implied and condition.spec != "price"]
        return all(c.bound and c.bound.amount in [a.amount for a in self.amounts(c.spec)] for c in named)

    def _check(self, condition: Condition) -> Check:
        if bound := condition.bound:
            amounts = [found.amount for found in self.amounts(condition.spec) if found.dimension == bound.dimension]
            holds = [_HOLDS[condition.relation](amount, bound.amount) for amount in amounts]
        else:
            wanted = condition.relation == "like"
            holds = [(value in condition.choices) == wanted for value in self.specs.get(condition.spec, ())]
        if not holds:
            return "unrecorded"
        return "missed" if not any(holds) else "disputed" if len(holds) > 1 else "met"


def listed(products: Sequence[Product], message: str = "", stated: Sequence[Stated] = ()) -> list[Candidate]:
    """Every variant at its listed offer. What is `stated` of a spec replaces what the message seems to say of it."""
    if not products:
        return []
    pairs = [(product, variant) for product in products for variant in product.variants]
    specs: dict[str, dict[str, None]] = {}
    for _, variant in pairs:
        for spec, values in recorded(variant).items():
            specs.setdefault(spec, {}).update(dict.fromkeys(values))
    names = [name for product in products for name in (product.name, product.name_en)]
    known = {spec: list(values) for spec, values in specs.items()}
    currency = pairs[0][1].currency
    conditions = [comparison.condition(known, currency) for comparison in stated]
    settled = {condition.spec for condition in conditions}
    conditions += [read for read in read_conditions(message, known, currency, names) if read.spec not in settled]
    return [Candidate(product, variant, variant, conditions) for product, variant in pairs]


def quoted(catalog: Catalog, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates at their current offers."""
    offers = catalog.offers([candidate.variant for candidate in candidates])
    return [replace(candidate, quote=offer) for candidate, offer in zip(candidates, offers, strict=True)]


def ranked(candidates: Sequence[Candidate], least: str | None = None) -> list[Candidate]:
    """Best first: by what is missed, then by what is in doubt, then by the `least` spec and the price."""

    def rank(candidate: Candidate) -> tuple[int | Decimal, ...]:
        missed = candidate.having("missed")
        lowest = max((found.amount for found in candidate.amounts(least or "")), default=Decimal("Infinity"))
        return (
            sum(not condition.preferred for condition in missed),
            len(missed),
            len(candidate.having("unrecorded")),
            candidate.offer.sold_out,
            lowest,
            candidate.fit != "fits",
            not candidate.exact,
            candidate.offer.price,
        )

    return sorted(candidates, key=rank)
