"""Trace each link, id and figure of a reply to the evidence, and report those that lead nowhere."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import permutations
from typing import Literal

from kefu_graphs.replies.evidence import Evidence, Fact, field_figures, leaves
from kefu_graphs.replies.figures import NO_YEAR, Figure, figures, id_key, link_key, sentences
from kefu_graphs.replies.working import Working
from kefu_tools.contract.results import Result, Source

ProblemKind = Literal["id", "link", "amount", "number", "date", "duration", "variant"]
_Key = tuple[str, object]

_CONTRAST = re.compile(r"[;；但不没]|\b(?:but|and the|not|if)\b|n't", re.I)
_SAMPLE = re.compile(r"(?:e\.g\.|example|such as|(?<!'d )(?<!would )\blike|[例比形式(]如|类似)[^\d.;。]{0,12}$", re.I)


@dataclass(frozen=True)
class Problem:
    """`text` is the figure that nothing supports, in digits. An `exact` one is wrong whatever the sentence says."""

    kind: ProblemKind
    text: str
    exact: bool = False


@dataclass(frozen=True)
class Traced:
    """`used` pairs each figure of the reply that is on record with its fact."""

    problems: tuple[Problem, ...]
    used: tuple[tuple[Figure, Fact], ...]

    @property
    def sources(self) -> tuple[Source, ...]:
        """An id or a link picks its own source. Any other figure goes to all of its result's."""
        drawn: dict[Source, dict[str, None]] = {}
        for figure, fact in self.used:
            sources = fact.result.sources if fact.result else ()
            own = [one for one in sources if figure.key and figure.key in (id_key(one.ref), link_key(one.url or ""))]
            for source in own or sources:
                drawn.setdefault(source, {})[figure.text] = None
        return tuple(source.model_copy(update={"facts": tuple(facts)}) for source, facts in drawn.items())


def _held(figure: Figure) -> Iterator[_Key]:
    """What a figure on record supports. `any` is for a number with no known unit, such as the 28 of "28 de junio"."""
    for day in figure.days:
        yield from (("date", (year, day.month, day.day)) for year in (day.year, NO_YEAR))
        yield from (("any", part) for part in (day.year, day.month, day.day))
        yield from (("any", Decimal(part)) for part in (f"{day.month}.{day.day}", f"{day.day}.{day.month:02}"))
    if figure.kind == "link":
        yield from (("link", figure.key), ("link", figure.key.partition("/")[0]))
    if figure.kind == "id":
        yield from (("part", part) for part in (figure.key, *(figure.key[-digits:] for digits in (4, 5, 6))))
    for value in figure.values:
        if figure.kind == "time":
            yield from (("time", value), ("time", value - 720 * (value >= 22 * 60)))
            yield from (("any", value // 60), ("any", value % 60))
        else:
            yield from ((figure.unit or "bare", value * figure.size), ("any", value))
            yield from (("%", 100 - value),) if figure.unit == "%" else ()


def _wanted(figure: Figure, this_year: int) -> Iterator[_Key]:
    """What would support a figure of the reply."""
    for day in figure.days:
        yield "date", (day.year, day.month, day.day)
        yield from (("date", (NO_YEAR, day.month, day.day)),) if day.year == this_year else ()
    if figure.kind == "link":
        yield "link", figure.key
    for value in figure.values:
        yield "time" if figure.kind == "time" else figure.unit or "any", value * figure.size
        yield from (("bare", value),) if figure.kind != "time" else ()
    if figure.kind in ("id", "number") and not figure.unit:
        yield "part", figure.key or figure.text
    if figure.text.startswith("+"):
        yield from (("part", figure.key[country_code:]) for country_code in (1, 2, 3))


def _index(evidence: Evidence) -> dict[_Key, Fact]:
    """The newest fact for each key. A reply may also give the time now, and the end of a day."""
    clock = [Fact(figure) for figure in figures(f"{evidence.now:%Y-%m-%d %H:%M}, 23:59, 24:00")]
    index: dict[_Key, Fact] = {}
    for fact in (*evidence.facts, *clock):
        for key in _held(fact.figure):
            index.setdefault(key, fact)
    return index


def _find(figure: Figure, index: dict[_Key, Fact], evidence: Evidence) -> Fact | None:
    if figure.kind == "id" and figure.key in evidence.spellings:
        return Fact(figure, evidence.spellings[figure.key])
    found = [index[key] for key in _wanted(figure, evidence.now.year) if key in index]
    return next((fact for fact in found if fact.result), found[0] if found else None)


def _is_id_as_amount(figure: Figure, fact: Fact | None, evidence: Evidence) -> bool:
    if fact and fact.result and fact.figure.kind == "number":
        return False
    return bool(evidence.made_of_ids.intersection(figure.values)) or (
        figure.is_money and evidence.is_id(figure.values[0])
    )


def _variants(results: Sequence[Result]) -> list[set[tuple[str, Decimal]]]:
    """The figures that are true only together."""
    records = (one for result in results for value in result.data.values() if isinstance(value, list) for one in value)
    variants = (record for record in records if isinstance(record, dict) and "variant" in record)
    held = (
        [one for leaf in leaves(record) for one in field_figures(*leaf) if one.kind == "number"] for record in variants
    )
    return [{("" if one.is_money else one.unit, one.values[0] * one.size) for one in each} for each in held]


def _mixed(sentence: str, variants: Sequence[set[tuple[str, Decimal]]]) -> Iterator[Problem]:
    """A statement with one price, and one measure of its kind, which only other variants have."""
    for statement in _CONTRAST.split(sentence) if variants else ():
        by_unit: dict[str, list[Figure]] = {}
        for one in (one for one in figures(statement) if one.unit):
            by_unit.setdefault("" if one.is_money else one.unit, []).append(one)
        alone = {(unit, one.values[0] * one.size): one for unit, (one, *others) in by_unit.items() if not others}
        for price, measure in permutations(alone, 2):
            held = [{price, measure} & variant for variant in variants]
            if not price[0] and {price} in held and {measure} in held and {price, measure} not in held:
                yield Problem("variant", f"{alone[measure].text} + {alone[price].text}")


def _problem(figure: Figure) -> Problem:
    if figure.kind == "id" or figure.kind == "link":
        return Problem(figure.kind, figure.text, exact=True)
    if figure.kind != "number":
        return Problem("date", figure.text)
    is_amount, is_span = figure.is_money or figure.unit == "%", figure.unit in ("minute", "month")
    return Problem("amount" if is_amount else "duration" if is_span else "number", figure.text)


def trace(reply: str, evidence: Evidence) -> Traced:
    stated = figures(reply)
    if not stated:
        return Traced((), ())
    index = _index(evidence)
    found = [(figure, _find(figure, index, evidence)) for figure in stated]
    used = tuple((figure, fact) for figure, fact in found if fact)
    working = Working(evidence, stated, [figure for figure, _ in used])
    problems = []
    for figure, fact in found:
        if _is_id_as_amount(figure, fact, evidence):
            problems.append(Problem("amount", figure.text, exact=True))
        elif not (fact or working.reaches(figure) or (figure.kind == "id" and _SAMPLE.search(figure.before))):
            problems.append(_problem(figure))
    variants = _variants(evidence.results)
    problems += [problem for sentence in sentences(reply) for problem in _mixed(sentence, variants)]
    return Traced(tuple(dict.fromkeys(problems)), used)
