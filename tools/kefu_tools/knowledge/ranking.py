"""From the scores of each reading of a message to the hits for the message."""

from dataclasses import dataclass
from datetime import datetime

from kefu_tools.knowledge.index import Index
from kefu_tools.knowledge.passages import Passage
from kefu_tools.knowledge.readings import Reading, readings
from kefu_tools.language import Language

_LONGEST = 2000
_PART = 0.8  # Of several parts of a message, one may match by chance.
_SECOND_CHOICE = 0.6  # Another language's passage, or one that matches the words around an order number.
_CLEARLY = 1.3  # How far over the threshold the answer to a second question must be.


@dataclass(frozen=True)
class Hit:
    """`source` is the file and heading. `leads` is true of the best hit, and of the best for a second question."""

    title: str
    text: str
    source: str
    score: float
    saved_at: datetime
    leads: bool


@dataclass(frozen=True)
class _Match:
    """`score` decides whether it fits, and `priority` where it stands."""

    passage: Passage
    saved_at: datetime
    score: float
    priority: float


def _matches(index: Index, reading: Reading, language: Language, k: int) -> list[_Match]:
    matches = []
    for candidate, score in index.scores(reading.text, k):
        score *= 1 if reading.whole else _PART
        priority = score * _SECOND_CHOICE ** ((candidate.passage.language != language) + reading.about_an_order)
        matches.append(_Match(candidate.passage, candidate.saved_at, score, priority))
    return sorted(matches, key=lambda match: -match.priority)


def _fitting(matches: list[_Match], language: Language, least: float) -> list[_Match]:
    """Those over the threshold, in one language, since the others are often their translations."""
    fitting = [match for match in matches if match.score >= least]
    own = [match for match in fitting if match.passage.language == language]
    return own or [match for match in fitting if match.passage.language == matches[0].passage.language]


def rank(index: Index, query: str, language: Language, k: int, least: float, *, abstain: bool) -> list[Hit]:
    found: list[_Match] = []
    leading: list[Passage] = []
    for reading in readings(index.speller.mended(query[:_LONGEST].lower()), index.lexicon.knows):
        matches = _matches(index, reading, language, k)
        matches = _fitting(matches, language, least) if abstain else matches
        found += matches
        if matches and matches[0].priority >= _CLEARLY * least and not reading.about_an_order:
            leading.append(matches[0].passage)
    best: dict[Passage, _Match] = {}
    for match in sorted(found, key=lambda match: -match.priority):
        best.setdefault(match.passage, match)
    leading += list(best)[:1]
    return [
        Hit(
            passage.title, passage.text, passage.source, best[passage].score, best[passage].saved_at, passage in leading
        )
        for passage in sorted(best, key=lambda passage: passage not in leading)[:k]
    ]
