"""From the scores of each reading of a message to the hits for the message."""

from dataclasses import dataclass
from datetime import datetime

from kefu_tools.knowledge.index import Index
from kefu_tools.knowledge.passages import Passage
from kefu_tools.knowledge.readings import Reading, readings
from kefu_tools.language import Language, built_in

_LONGEST = 2000
_PART = 0.8  # Of several parts of a message, one may match by chance.
_SECOND_CHOICE = 0.6  # Another language's passage, or one that matches the words around an order number.
_CLEARLY = 1.3  # How far over the threshold the answer to a second question must be.
_CLOSE = 0.9  # With another article this near, the best one was right under half the time in cross-validation.


@dataclass(frozen=True)
class Hit:
    """`source` is the file and heading. `leads` is true of the best hit, and of the best for a second question.

    The best two articles have a `choice` if they are too close to tell apart. As a query, it finds that article.
    """

    title: str
    text: str
    source: str
    score: float
    saved_at: datetime
    leads: bool
    choice: str | None = None


@dataclass(frozen=True)
class _Match:
    """It fits if its `score` reaches `least`. `priority` decides where it stands."""

    passage: Passage
    saved_at: datetime
    score: float
    least: float
    priority: float


def _matches(index: Index, reading: Reading, language: Language, k: int) -> list[_Match]:
    matches = []
    for candidate, score in index.scores(reading.text, k):
        score *= 1 if reading.whole else _PART
        least = index.thresholds[candidate.passage.language].of(candidate.passage)
        needs_translation = score >= least and candidate.passage.language != language
        found = (needs_translation and index.translation(candidate.passage, language)) or candidate
        priority = score * _SECOND_CHOICE ** ((found.passage.language != language) + reading.about_an_order)
        matches.append(_Match(found.passage, found.saved_at, score, least, priority))
    return sorted(matches, key=lambda match: -match.priority)


def _fitting(matches: list[_Match], language: Language) -> list[_Match]:
    """Those over the threshold, in one language, since the others are often their translations."""
    fitting = [match for match in matches if match.score >= match.least]
    own = [match for match in fitting if match.passage.language == language]
    return own or [match for match in fitting if match.passage.language == matches[0].passage.language]


def _picked(index: Index, query: str, language: Language, found: list[_Match], owners: list[str]) -> list[_Match]:
    """The passages whose very title, source or example question the query is, ahead of all that were `found`."""
    named = index.named(query) or index.with_ids(owners)
    named = [candidate for candidate in named if candidate.passage.language == language] or named
    scores = {match.passage: match.score for match in found}
    ahead = 1 + max(scores.values(), default=0)
    return [_Match(c.passage, c.saved_at, 1, 0, ahead + scores.get(c.passage, 0)) for c in named]


def _too_close(matches: list[_Match]) -> list[Passage]:
    """The best passage and the best of another article, if they score much alike and say different things."""
    for match in matches[1:]:
        best, other = matches[0].passage, match.passage
        if other.source != best.source and other.text != best.text and other.language == best.language:
            return [best, other] if match.priority >= _CLOSE * matches[0].priority else []
    return []


def rank(index: Index, query: str, language: Language, k: int, *, abstain: bool, owners: list[str]) -> list[Hit]:
    """`owners` are the ids of the passages that have the query among their own questions."""
    language = language if language in index.thresholds else built_in(language)
    found: list[_Match] = []
    leading: list[Passage] = []
    for reading in readings(index.speller.mended(query[:_LONGEST].lower()), index.lexicon.knows):
        matches = _matches(index, reading, language, k)
        matches = _fitting(matches, language) if abstain else matches
        found += matches
        if matches and matches[0].priority >= _CLEARLY * matches[0].least and not reading.about_an_order:
            leading.append(matches[0].passage)
    picked = _picked(index, query, language, found, owners)
    best: dict[Passage, _Match] = {}
    for match in sorted(picked + found, key=lambda match: -match.priority):
        best.setdefault(match.passage, match)
    leads = {*([] if picked else leading), *list(best)[:1]}
    rivals = [match for match in best.values() if not picked or match in picked]
    choices = {passage: index.name_of(passage) for passage in _too_close(rivals)} if len(leads) == 1 else {}
    return [
        Hit(p.title, p.text, p.source, best[p].score, best[p].saved_at, p in leads, choices.get(p))
        for p in sorted(best, key=lambda passage: (passage not in leads, passage not in choices))[:k]
    ]
