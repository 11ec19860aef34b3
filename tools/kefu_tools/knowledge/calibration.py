"""The score under which one shop's passages are no answer.

Scores run higher the more example questions an article has and the more alike a shop's articles are, so no one
threshold serves every shop. Each example question is therefore asked twice: of all the other texts, which shows what a
right article scores, and of the other articles alone, which shows what is scored when no article fits.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from kefu_tools.knowledge.passages import Passage
from kefu_tools.knowledge.scoring import Candidate, held_out_scores

# Customers' words are further from the examples than the examples are from each other, so this is under a half.
_TOWARDS_RIGHT = 0.4
_MOST_OF_RIGHT = 0.8  # Where the two scores are alike, most right answers must still pass.
_TRUSTED = 15  # With this many example questions, they count as much as the usual threshold does.
_FOR_BREADTH = 0.05


def _breadth(passage: Passage) -> float:
    return math.log(2 + len(passage.questions))


@dataclass(frozen=True)
class Threshold:
    """`questions` is how many it was calibrated on. `breadth` is that of their articles, on average."""

    score: float
    questions: int = 0
    breadth: float | None = None

    def of(self, passage: Passage) -> float:
        """Higher for an article with many examples, since it draws more of the questions that nothing answers."""
        return self.score if self.breadth is None else self.score + _FOR_BREADTH * (_breadth(passage) - self.breadth)


def calibrated(candidates: Sequence[Candidate], usual: float) -> Threshold:
    """Never under `usual`, which stands where there are too few example questions to tell."""
    asked = [candidate.passage for candidate in candidates if candidate.passage.question_keys]
    if not asked or len({candidate.passage.source for candidate in candidates}) < 2:
        return Threshold(usual)
    right, wrong = held_out_scores(candidates)
    own = median(wrong) + _TOWARDS_RIGHT * (median(right) - median(wrong))
    own = max(min(own, _MOST_OF_RIGHT * median(right)), usual)
    score = (len(right) * own + _TRUSTED * usual) / (len(right) + _TRUSTED)
    return Threshold(score, len(right), fmean(map(_breadth, asked)))
