"""A price and a spec that are each on record, but belong to different variants."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from kefu_graphs.replies.grounding.evidence import Lookup
from kefu_graphs.replies.grounding.figures import Figure
from kefu_graphs.replies.grounding.quoting import attributes, denies
from kefu_graphs.replies.grounding.sentences import Clause, Sentence

_CONTRAST = re.compile(r"\W*(?:but|while|whereas|但|不过|而)|;")
_HAS = re.compile(r"\b(?:has|comes with|meets|includes|offers)\b|[有配]|满足|符合")


def _key(figure: Figure) -> tuple[object, ...]:
    """A price may be written with no currency."""
    return figure.numbers, figure.unit if figure.kind == "measure" else ""


def mixed_variants(sentences: Sequence[Sentence], lookup: Lookup) -> Iterator[str]:
    """Each spec is judged by the prices nearest to it: in its clause, or else its sentence, line or paragraph."""
    variants = [
        (owner, {_key(figure) for figure in figures if figure.kind in ("money", "measure")})
        for sheet in lookup.with_variants
        for owner, figures in sheet.variants
    ]
    if not variants:
        return

    def priced(figures: Iterable[Figure]) -> list[tuple[Figure, int]]:
        prices = (figure for figure in figures if figure.kind in ("money", "number"))
        return [(price, index) for price in prices for index, (_, keys) in enumerate(variants) if _key(price) in keys]

    for sentence in sentences:
        for clause in sentence.clauses:
            for spec in (figure for figure in clause.figures if figure.kind == "measure"):
                holders = {index for index, (_, keys) in enumerate(variants) if _key(spec) in keys}
                if (
                    not holders
                    or denies(clause)
                    or (attributes(clause) and not _HAS.search(clause.text) and not priced(clause.figures))
                ):
                    continue
                prices = priced(_column(spec, sentence, sentences)) or next(
                    filter(None, (priced(_figures(near)) for near in _surroundings(spec, clause, sentence, sentences))),
                    [],
                )
                siblings = [price for price, index in prices if variants[index][0] in {variants[i][0] for i in holders}]
                if siblings and not any(index in holders for _, index in prices):
                    yield f"{spec.text} + {siblings[0].text}"


def _figures(clauses: Sequence[Clause]) -> Iterator[Figure]:
    return (figure for clause in clauses for figure in clause.figures)


def _column(spec: Figure, row: Sentence, sentences: Sequence[Sentence]) -> Iterator[Figure]:
    """The figures above and below a spec, in a table that gives each variant a column."""
    if (
        "|" in row.text
        and sum(figure.unit == spec.unit for figure in row.figures) > 1
        and not any(figure.kind == "money" for figure in row.figures)
    ):
        column = row.text.count("|", 0, spec.start)
        for other in (other for other in sentences if other.paragraph == row.paragraph):
            yield from (figure for figure in other.figures if other.text.count("|", 0, figure.start) == column)


def _surroundings(
    spec: Figure, clause: Clause, sentence: Sentence, sentences: Sequence[Sentence]
) -> Iterator[Sequence[Clause]]:
    yield [clause]
    sides = list(accumulate(1 if _CONTRAST.match(one.text) else 0 for one in sentence.clauses))
    own = sides[sentence.clauses.index(clause)]
    yield [one for one, side in zip(sentence.clauses, sides, strict=True) if side == own]
    yield sentence.clauses
    line = [one for other in sentences if other.line == sentence.line for one in other.clauses]
    yield line
    # A line that gives three specs or more describes a variant by itself. "Memory: 16 GB" needs the lines around it.
    if sum(figure.kind == "measure" for one in line for figure in one.figures) < 3:
        rivals = {other.line for other in sentences if any(one.unit == spec.unit for one in other.figures)}
        around = (other for other in sentences if other.paragraph == sentence.paragraph and other.line not in rivals)
        yield [one for other in around for one in other.clauses]
