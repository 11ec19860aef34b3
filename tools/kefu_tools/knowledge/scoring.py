"""How well each of a few passages answers a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from kefu_tools.knowledge.passages import Passage
from kefu_tools.knowledge.ranker import Ranker, Texts

Scores = NDArray[np.floating]
_VOTERS = 200
_RIDGE = 0.5
_MEANING = 0.8  # The share of likeness that comes from the model, and not from shared words.


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    saved_at: datetime
    keys: Texts


def _keys(candidates: Sequence[Candidate]) -> tuple[Texts, NDArray[np.intp], NDArray[np.intp]]:
    """All their keys, the candidate that each belongs to, and where each candidate's start."""
    counts = [candidate.keys.count for candidate in candidates]
    keys = Texts.joined([candidate.keys for candidate in candidates])
    return keys, np.repeat(np.arange(len(counts)), counts), np.cumsum([0, *counts[:-1]])


def _blend(candidates: Sequence[Candidate], votes: Scores, nearest: Scores, covered: Scores) -> Scores:
    """The regression's votes, the nearest key's likeness, and the share of the question's words that any key has."""
    # The regression learns from example questions, so it counts for more the more of them there are.
    doubt = 2.5 / (4 + np.mean([len(candidate.passage.questions) for candidate in candidates]))
    blend = (1 - doubt) * votes + doubt * (0.75 * nearest + 0.25 * covered)
    # Any question is closer to other questions than to prose. This keeps both on one scale.
    return np.asarray(blend / (1.25 - 0.7 * doubt))


def score(question: Texts, candidates: Sequence[Candidate]) -> list[float]:
    """About 0 for a passage that has nothing to do with the question, and near 1 for one that lists it."""
    keys, owners, starts = _keys(candidates)
    likeness = keys.likeness(question, _MEANING)[:, 0]
    voters = np.sort(np.argsort(-likeness, kind="stable")[:_VOTERS])
    votes = np.zeros(len(candidates))
    for standing in Ranker(keys.only(voters), owners[voters].tolist(), meaning=_MEANING, ridge=_RIDGE).rank(question):
        votes[standing.label] = standing.score
    asked = np.sort(question.codes)
    covered = (np.maximum.reduceat(keys.over(asked), starts) > 0) @ question.over(asked)[0] ** 2
    return list(map(float, _blend(candidates, votes, np.maximum.reduceat(likeness, starts), covered)))


def held_out_scores(candidates: Sequence[Candidate]) -> tuple[list[float], list[float]]:
    """For each example question: its own passage's score without it, and the best score without its whole article."""
    keys, owners, starts = _keys(candidates)
    ranker = Ranker(keys, owners.tolist(), meaning=_MEANING, ridge=_RIDGE)
    words = keys.over(np.unique(keys.codes))
    uses = np.add.reduceat(words > 0, starts, dtype=np.int32)
    sources = np.array([candidate.passage.source for candidate in candidates])
    right, wrong = [], []
    for number, candidate in enumerate(candidates):
        if not (rows := starts[number] + np.array(candidate.passage.question_keys, np.intp)).size:
            continue
        others = sources != sources[number]
        article = np.flatnonzero(~others[owners])
        for row, without_article in zip(rows, ranker.held_out(article)[article.searchsorted(rows)], strict=True):
            nearest = np.maximum.reduceat(np.where(np.arange(keys.count) == row, 0, ranker.likeness[row]), starts)
            own = np.flatnonzero(words[row])
            covered = (uses[:, own] > ~others[:, None]) @ words[row, own] ** 2
            right.append(float(_blend(candidates, ranker.held_out(np.array([row]))[0], nearest, covered)[number]))
            wrong.append(float(_blend(candidates, without_article, nearest, covered)[others].max()))
    return right, wrong
