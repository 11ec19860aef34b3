"""How well each of a few passages answers a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from kefu_tools.knowledge.passages import Passage
from kefu_tools.knowledge.ranker import Ranker, Texts

_VOTERS = 200
_RIDGE = 0.5
_MEANING = 0.7  # The share of likeness that comes from the model, and not from shared words.


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    saved_at: datetime
    keys: Texts


def score(question: Texts, candidates: Sequence[Candidate]) -> list[float]:
    """About 0 for a passage that has nothing to do with the question, and near 1 for one that lists it."""
    keys = Texts.joined([candidate.keys for candidate in candidates])
    starts = np.cumsum([0, *(candidate.keys.count for candidate in candidates[:-1])])
    likeness = keys.likeness(question, _MEANING)[:, 0]
    owners = np.repeat(np.arange(len(candidates)), [candidate.keys.count for candidate in candidates])
    voters = np.sort(np.argsort(-likeness, kind="stable")[:_VOTERS])
    votes = np.zeros(len(candidates))
    for standing in Ranker(keys.only(voters), owners[voters].tolist(), meaning=_MEANING, ridge=_RIDGE).rank(question):
        votes[standing.label] = standing.score
    nearest = np.maximum.reduceat(likeness, starts)
    asked = np.sort(question.codes)
    covered = (np.maximum.reduceat(keys.over(asked), starts) > 0) @ question.over(asked)[0] ** 2
    # The regression learns from example questions, so it counts for more the more of them there are.
    doubt = 2.5 / (4 + np.mean([len(candidate.passage.questions) for candidate in candidates]))
    blend = (1 - doubt) * votes + doubt * (0.75 * nearest + 0.25 * covered)
    # Any question is closer to other questions than to prose. This lets one threshold serve both.
    return list(map(float, blend / (1.25 - 0.7 * doubt)))
