"""Trace each link, id and figure of a reply to the evidence, and report those that lead nowhere.

Each fact is indexed under the keys of all that it supports. A figure of the reply is then looked up under the keys of
all that would support it. One that is not found may still follow from the facts in one step (`derived.py`).
"""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from kefu_graphs.replies.derived import DerivedFigures
from kefu_graphs.replies.evidence import Evidence
from kefu_graphs.replies.facts import Fact
from kefu_graphs.replies.figures import NO_YEAR, Figure, figures, id_key, link_key
from kefu_graphs.replies.variants import mixed_variants
from kefu_tools.contract.results import Source
from kefu_tools.mentions.units import DURATION, MONTHS, PERCENT

ProblemKind = Literal["id", "link", "amount", "number", "date", "duration", "variant"]

# An index key is a label and a value. The label is a dimension, "date", "time", "link", or one of these:
_Key = tuple[str, object]
_ANY_NUMBER = "any"  # Any number on record. It supports one with no known unit, such as the 28 of "28 de junio".
_UNITLESS = "unitless"  # A number on record with no unit. It supports the same number in any unit.
_ID_ENDING = "id ending"  # An id, or its last few characters, as in "the card ending 4242".

_EXAMPLE_WORDS = r"e\.g\.|example|such as|(?<!'d )(?<!would )\blike|[例比形式(]如|类似"
_EXAMPLE_WORDS += r"|ejemplo|exempl[eo]|beispiel|\be[jx]\.|\bz\. ?b\.|例えば|例:"
_INTRODUCES_EXAMPLE = re.compile(rf"(?:{_EXAMPLE_WORDS})[^\d.;。]{{0,12}}$", re.IGNORECASE)


@dataclass(frozen=True)
class Problem:
    """A figure that nothing supports. `text` has it in digits. An `exact` one is wrong whatever the sentence says."""

    kind: ProblemKind
    text: str
    exact: bool = False


@dataclass(frozen=True)
class Traced:
    """What came of tracing a reply. `used` pairs each of its figures that is on record with the fact behind it."""

    problems: tuple[Problem, ...]
    used: tuple[tuple[Figure, Fact], ...]

    @property
    def sources(self) -> tuple[Source, ...]:
        """The sources that the reply drew on, each with the figures that it took from there."""
        taken: dict[Source, list[str]] = {}
        for figure, fact in self.used:
            for source in _sources_behind(figure, fact):
                texts = taken.setdefault(source, [])
                if figure.text not in texts:
                    texts.append(figure.text)
        return tuple(source.model_copy(update={"facts": tuple(texts)}) for source, texts in taken.items())


def trace(reply: str, evidence: Evidence) -> Traced:
    """Look for each figure of the reply in the evidence."""
    stated = figures(reply)
    if not stated:
        return Traced((), ())
    index = _index_facts(evidence)
    found = [(figure, _find_fact(figure, index, evidence)) for figure in stated]
    used = tuple((figure, fact) for figure, fact in found if fact)
    derived = DerivedFigures(evidence, stated, repeated=[figure for figure, _ in used])

    problems = []
    for figure, fact in found:
        if _uses_id_as_amount(figure, fact, evidence):
            problems.append(Problem("amount", figure.text, exact=True))
        elif fact is None and not derived.includes(figure) and not _is_example_id(figure):
            problems.append(_unsupported(figure))
    problems += [Problem("variant", text) for text in mixed_variants(reply, evidence.results)]
    return Traced(tuple(dict.fromkeys(problems)), used)


def _index_facts(evidence: Evidence) -> dict[_Key, Fact]:
    """The newest fact for each key. A reply may also give the time now, and the end of a day."""
    clock = [Fact(figure) for figure in figures(f"{evidence.now:%Y-%m-%d %H:%M}, 23:59, 24:00")]
    index: dict[_Key, Fact] = {}
    for fact in (*evidence.facts, *clock):
        for key in _index_keys(fact.figure):
            index.setdefault(key, fact)
    return index


def _index_keys(figure: Figure) -> list[_Key]:
    """The keys of all that a figure on record supports."""
    keys: list[_Key] = []
    if figure.kind == "date":
        for day in figure.days:
            keys += _date_keys(day)
    elif figure.kind == "time":
        for minutes in figure.values:
            keys += _time_keys(minutes)
    elif figure.kind == "link":
        host = figure.key.partition("/")[0]
        keys += [("link", figure.key), ("link", host)]
    else:
        if figure.kind == "id":
            keys.append((_ID_ENDING, figure.key))
            keys += [(_ID_ENDING, figure.key[-length:]) for length in (4, 5, 6)]
        for value in figure.values:
            keys += [(figure.dimension or _UNITLESS, value * figure.size), (_ANY_NUMBER, value)]
            if figure.dimension == PERCENT:  # 10% off is 90% of the price.
                keys.append((PERCENT, 100 - value))
    return keys


def _date_keys(day: date) -> list[_Key]:
    return [
        ("date", (day.year, day.month, day.day)),
        ("date", (NO_YEAR, day.month, day.day)),
        (_ANY_NUMBER, day.year),
        (_ANY_NUMBER, day.month),
        (_ANY_NUMBER, day.day),
        # Written as 6.22 or 22.06, a date is read as a number.
        (_ANY_NUMBER, Decimal(f"{day.month}.{day.day}")),
        (_ANY_NUMBER, Decimal(f"{day.day}.{day.month:02}")),
    ]


def _time_keys(minutes: Decimal) -> list[_Key]:
    keys: list[_Key] = [("time", minutes), (_ANY_NUMBER, minutes // 60), (_ANY_NUMBER, minutes % 60)]
    if minutes >= 22 * 60:  # "10:30 at night" is read as 10:30 only, where "9:30" is also read as 21:30.
        keys.append(("time", minutes - 12 * 60))
    return keys


def _lookup_keys(figure: Figure, this_year: int) -> list[_Key]:
    """The keys of all that would support a figure of the reply, the closest match first."""
    if figure.kind == "link":
        return [("link", figure.key)]
    if figure.kind == "time":
        return [("time", minutes) for minutes in figure.values]
    keys: list[_Key] = []
    if figure.kind == "date":
        for day in figure.days:
            keys.append(("date", (day.year, day.month, day.day)))
            if day.year == this_year:
                keys.append(("date", (NO_YEAR, day.month, day.day)))
        return keys
    for value in figure.values:
        keys += [(figure.dimension or _ANY_NUMBER, value * figure.size), (_UNITLESS, value)]
    if not figure.dimension:
        keys.append((_ID_ENDING, figure.key or figure.text))
    if figure.text.startswith("+"):  # A phone number may be on record without its country code.
        keys += [(_ID_ENDING, figure.key[code_length:]) for code_length in (1, 2, 3)]
    return keys


def _find_fact(figure: Figure, index: dict[_Key, Fact], evidence: Evidence) -> Fact | None:
    """The fact that supports a figure. A result's is preferred to the customer's, since it has sources."""
    if figure.kind == "id" and figure.key in evidence.spellings:
        return Fact(figure, evidence.spellings[figure.key])
    facts = [index[key] for key in _lookup_keys(figure, evidence.now.year) if key in index]
    for fact in facts:
        if fact.result:
            return fact
    return facts[0] if facts else None


def _uses_id_as_amount(figure: Figure, fact: Fact | None, evidence: Evidence) -> bool:
    """Whether the figure is an id with a currency sign, or was calculated from ids."""
    if fact and fact.result and fact.figure.kind == "number":  # A result really has this amount.
        return False
    if evidence.made_of_ids.intersection(figure.values):
        return True
    return figure.is_money and evidence.is_id(figure.values[0])


def _is_example_id(figure: Figure) -> bool:
    """Whether an id only shows a format, as in "your order number, such as 12345"."""
    return figure.kind == "id" and bool(_INTRODUCES_EXAMPLE.search(figure.before))


def _unsupported(figure: Figure) -> Problem:
    if figure.kind == "id" or figure.kind == "link":
        return Problem(figure.kind, figure.text, exact=True)
    if figure.kind in ("date", "time"):
        return Problem("date", figure.text)
    if figure.is_money or figure.dimension == PERCENT:
        return Problem("amount", figure.text)
    if figure.dimension in (DURATION, MONTHS):
        return Problem("duration", figure.text)
    return Problem("number", figure.text)


def _sources_behind(figure: Figure, fact: Fact) -> tuple[Source, ...]:
    """An id or a link picks its own source. Any other figure goes to all of its result's."""
    if fact.result is None:
        return ()
    sources = fact.result.sources
    if not figure.key:
        return sources
    own = tuple(source for source in sources if figure.key in (id_key(source.ref), link_key(source.url or "")))
    return own or sources
