"""The conditions in a customer's message: a budget, limits on specs and choices such as a colour.

A bare figure is a ceiling for price, weight, noise and thickness, an exact value for other lengths and for counts, and
otherwise a floor. An approximate budget, such as 五千左右, allows 10% more. These rules do not read needs ("good for
gaming"), alternatives ("cheap or else light") or earlier messages. A model can state those: see `stated.py`.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from kefu_tools.importers.values import currencies
from kefu_tools.mentions.numerals import NUMBER, in_digits
from kefu_tools.products import cues
from kefu_tools.products.cues import Relation
from kefu_tools.products.measures import UNIT, Quantity, quantity, read_quantity, spec_names, usual_spec

Specs = Mapping[str, Sequence[str]]
"""Each spec of the products under discussion, with the values that it takes."""

_MONEY = r"(?:yuan|rmb|cny|usd|eur|gbp|dollars?|bucks|euros?)(?![a-z])|[美欧日港]?元|块|人民币"
_SIGN = r"[¥$€£]|rmb ?|cny ?|usd ?"
_FIGURE = re.compile(
    rf"(?P<sign>{_SIGN})?(?:(?<=[a-z])(?<=rmb|cny)|(?<![a-z\d.])(?<![a-z]-)) ?"
    rf"(?:(?P<start>{NUMBER}) ?(?:{_MONEY}|{UNIT})? ?(?:[-–~到至]|to) ?(?:{_SIGN})?)?"
    rf"(?P<number>{NUMBER})(?!\.?\d)(?:[ -]?(?:(?P<money>{_MONEY})|(?P<unit>{UNIT}))|(?![a-z]))"
)
_SPOKEN_CURRENCIES = {"yuan": "元", "dollar": "$", "buck": "$", "euro": "€"}
_CLAUSE = re.compile(r"[,;!?。、()]|\.(?!\d)|\bbut\b|但是?|不过")
_REWRITES = (
    (r"(?<![\d.])(\d{1,2}) ?(?:gb?)? ?[+/] ?(128|256|512) ?(?:gb?)?(?![a-z\d])", r"\1gb \2gb"),
    (r"(?<![\d.])(\d{1,2}) ?(?:gb?)? ?[+/] ?(\d ?tb?)(?![a-z\d])", r"\1gb \2"),
    (r"(\d) ?(公?斤)半", r"\1.5\2"),
    (r"(?<![\d个])半(?=公?斤|小时|升)", "0.5"),
    (r"\ba (kilo(?:gram)?) and a half", r"1.5 \1"),
    (r"(between [^,;]{1,15}?) and ", r"\1 to "),
)
_LESS_IS_BETTER = ("price", "weight", "noise", "thickness")


@dataclass(frozen=True)
class Condition:
    """A `bound` on a spec or the price, or the `choices` that a spec must be among (or, with `unlike`, not)."""

    spec: str
    relation: Relation | Literal["like", "unlike"]
    bound: Quantity | None = None
    choices: tuple[str, ...] = ()
    preferred: bool = False
    implied: bool = False
    """The message gave only the figure, as in "16 GB", and the relation is the usual one for that spec."""


def _normalised(message: str) -> str:
    # 4K and 1w are amounts only beside a word about money: 4K is a resolution, and 65w is watts.
    message = re.sub(rf"(?i)((?:{cues.MONEY}|¥)\D{{0,25}}{NUMBER})([kw])(?![a-z])", _scaled, message)
    text = in_digits(re.sub(r"(?<=\d)(?<!(?<![\d.])[248])K|(?<=\d)K(?=以[内下]|左右|元|块)", "k", message)).lower()
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def _scaled(found: re.Match[str]) -> str:
    watts = found[2] in "wW" and re.search(r"\d\d$", found[1])
    return found[0] if watts else found[1] + ("千" if found[2] in "kK" else "万")


def _whole(name: str) -> str:
    return rf"(?<![a-z\d'’]){re.escape(name)}(?![a-z\d])" if name.isascii() else re.escape(name)


def _any_of(names: Mapping[str, str]) -> str:
    return "|".join(_whole(name).replace(r"\d", "") for name in sorted(names, key=len, reverse=True))


def without_specs(message: str) -> str:
    """The message less the names of specs, so that "16 GB of memory" does not find a memory card."""
    return re.sub(_any_of(spec_names()), " ", message, flags=re.IGNORECASE) if re.search(r"\d", message) else message


class _Reader:
    def __init__(self, specs: Specs, currency: str) -> None:
        self._currency = currency
        self._amounts = {
            spec: found for spec in specs if (found := [a for v in specs[spec] if (a := read_quantity(v, spec))])
        }
        self._names = {spec: spec for spec in specs} | spec_names()
        self._name = _any_of(self._names)

    def clause(self, text: str) -> Iterator[Condition]:
        """Words between two figures go to the first only if they are of a kind that follows a figure."""
        figures, position, preferred = list(_FIGURE.finditer(text)), 0, False
        relation: Relation | None = None
        for figure, following in zip(figures, [*figures[1:], None], strict=False):
            before, after = text[position : figure.start()], text[figure.end() : following and following.start()]
            position = figure.end()
            named = [self._names[name] for name in re.findall(self._name, before)]
            spec = next((name for name in reversed(named) if self._suits(name, figure)), "")
            trailing = re.match(rf" ?(?:of |的|in )?({self._name})", after)
            if trailing and not spec and self._suits(self._names[trailing[1]], figure):
                spec, after, position = self._names[trailing[1]], after[trailing.end() :], position + trailing.end()
            relation, used = cues.relation(before, after, relation, last=following is None)
            position += used
            relation = relation or ("<=" if spec == "price" and cues.BUDGET.search(before) else None)
            leaning = cues.preference(before if following else f"{before} {after}")
            preferred = preferred if leaning is None else leaning
            for condition in self._conditions(figure, spec, relation, after):
                # A preference runs on to the next figure, but not to a budget.
                yield replace(condition, preferred=bool(leaning) if condition.spec == "price" else preferred)

    def _suits(self, spec: str, figure: re.Match[str]) -> bool:
        if figure["sign"] or figure["money"] or spec == "price":
            return spec == "price" and not figure["unit"]
        amount = quantity(Decimal(figure["number"]), figure["unit"] or "", spec)
        if spec not in self._amounts:
            rivals = any(known[0].dimension == amount.dimension for known in self._amounts.values())
            return bool(figure["unit"]) and (not rivals or spec in ("memory", "storage", "weight"))
        if not figure["unit"]:
            return any(Decimal("0.05") < amount.amount * a.size / (a.amount or 1) < 20 for a in self._amounts[spec])
        return any(known.dimension == amount.dimension for known in self._amounts[spec])

    def _nearest_spec(self, amount: Quantity) -> str:
        """16 GB is memory and 512 GB is storage because those specs have values of about that size."""
        distances = [
            (abs(math.log((known.amount + 1) / (amount.amount + 1))), spec)
            for spec, amounts in self._amounts.items()
            for known in amounts
            if known.dimension == amount.dimension
        ]
        return min(distances)[1] if distances else usual_spec(amount)

    def _measure(self, figure: re.Match[str], number: str, spec: str) -> Quantity:
        if spec == "price":
            sign = (figure["sign"] or figure["money"] or "").strip()
            codes = currencies(_SPOKEN_CURRENCIES.get(sign.removesuffix("s"), sign))
            return Quantity(Decimal(number), codes[0] if codes and self._currency not in codes else self._currency)
        if figure["unit"]:
            return quantity(Decimal(number), figure["unit"], spec)
        known = self._amounts[spec][0]
        return replace(known, amount=Decimal(number) * known.size)

    def _unnamed_spec(self, figure: re.Match[str], relation: Relation | None, after: str) -> str:
        number = Decimal(figure["number"])
        if figure["unit"]:
            is_network = figure["unit"] == "g" and number == 5
            return "" if is_network else self._nearest_spec(quantity(number, figure["unit"]))
        bounded = (relation or figure["start"]) and number >= 10
        is_budget = (bounded or (number >= 100 and int(number) % 100 in (0, 99))) and not cues.COUNTED.match(after)
        return "price" if figure["sign"] or figure["money"] or is_budget else ""

    def _conditions(self, figure: re.Match[str], spec: str, relation: Relation | None, after: str) -> list[Condition]:
        bare = not (figure["sign"] or figure["money"] or figure["unit"])
        if spec == "price" and bare and (cues.COUNTED.match(after) or Decimal(figure["number"]) < 10):
            return []
        if not (spec := spec or self._unnamed_spec(figure, relation, after)):
            return []
        bound = self._measure(figure, figure["number"], spec)
        if figure["start"]:
            low = self._measure(figure, figure["start"], spec)
            return [Condition(spec, ">=", low), Condition(spec, "<=", bound)] if low.amount < bound.amount else []
        if relation == "~" and spec in _LESS_IS_BETTER:
            return [Condition(spec, "<=", replace(bound, amount=bound.amount * (1 + cues.ROUGHLY)))]
        usual: Relation = "<=" if spec in _LESS_IS_BETTER else "=" if bound.dimension in ("length", "") else ">="
        return [Condition(spec, relation or usual, bound, implied=relation is None)]


def _choices(clause: str, specs: Specs) -> Iterator[Condition]:
    for spec, values in specs.items():
        wanted: dict[bool, list[str]] = {}
        for value in values if len(values) > 1 else ():
            word = _normalised(value)
            if read_quantity(value, spec) or word in cues.YES_OR_NO:
                continue
            # 白色 is also asked for as 白的.
            pattern = _whole(word) + (f"|{re.escape(word[:-1])}的" if len(word) > 1 and word.endswith("色") else "")
            if found := re.search(pattern, clause):
                wanted.setdefault(cues.refused(clause[: found.start()]), []).append(value)
        for refused, named in wanted.items():
            preferred = bool(cues.preference(clause))
            yield Condition(spec, "unlike" if refused else "like", choices=tuple(named), preferred=preferred)


def _other_colour(clause: str, specs: Specs) -> Iterator[Condition]:
    """A colour that no variant is called by exactly. It is a shade's, as in navy blue, or else not to be had."""
    if not (found := cues.COLOUR.search(clause)) or cues.refused(clause[: found.start()]):
        return
    coloured = (spec for spec, values in specs.items() if any(cues.COLOUR.search(value.lower()) for value in values))
    spec = next(coloured, "colour")
    shades = tuple(value for value in specs.get(spec, ()) if found[0] in value.lower())
    yield Condition(spec, "like", choices=shades or (found[0],), preferred=bool(cues.preference(clause)))


def read_conditions(message: str, specs: Specs, currency: str, names: Sequence[str] = ()) -> list[Condition]:
    """`names` are those of the products, whose own figures and colours are no conditions."""
    text = re.sub(r"https?://\S+", " ", _normalised(message))
    for name in names:
        text = re.sub(_whole(word), " ", text) if (word := _normalised(name)) and word in text else text
    reader, found, last = _Reader(specs, currency), list[Condition](), 0
    for clause in _CLAUSE.split(text):
        if cues.AFTERTHOUGHT.fullmatch(clause.strip()):
            found[last:] = [replace(condition, preferred=True) for condition in found[last:]]
        else:
            choices = list(_choices(clause, specs))
            names_a_colour = any(cues.COLOUR.search(name.lower()) for choice in choices for name in choice.choices)
            found += [*reader.clause(clause), *choices, *(() if names_a_colour else _other_colour(clause, specs))]
            last = max(len(found) - 1, 0) if _FIGURE.search(clause) else len(found)
    # Beside a budget, another amount is only mentioned, like the price of the customer's last laptop.
    if any(condition.spec == "price" and not (condition.implied or condition.preferred) for condition in found):
        found = [c for c in found if c.spec != "price" or c.preferred or not c.implied]
    return list(dict.fromkeys(found))
