"""Which label a text belongs to, going by labelled texts. It ranks both help articles and worked examples."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from kefu_tools.knowledge.bert import Floats
from kefu_tools.knowledge.threads import one_blas_thread

Codes = NDArray[np.uint32]
Label = TypeVar("Label", bound=Hashable)


@dataclass(frozen=True)
class Texts:
    """Short texts by their words, as a sparse matrix, and by their meaning if there is a model."""

    count: int
    rows: NDArray[np.intp]
    codes: Codes
    weights: Floats
    vectors: Floats | None

    @classmethod
    def of(cls, texts: Sequence[str], weigh: Callable[[str], Mapping[int, float]], vectors: Floats | None) -> "Texts":
        """`weigh` gives a text's features, by number, with the share of its wording that each carries."""
        features = list(map(weigh, texts))
        rows = np.repeat(np.arange(len(texts)), list(map(len, features)))
        codes = np.array([code for own in features for code in own], np.uint32)
        masses = np.array([mass for own in features for mass in own.values()], np.float32)
        weights = np.sqrt(masses / np.bincount(rows, masses)[rows]).astype(np.float32)
        return cls(len(texts), rows, codes, weights, vectors)

    @classmethod
    def joined(cls, parts: Sequence["Texts"]) -> "Texts":
        starts = np.cumsum([0, *(part.count for part in parts)])
        vectors = [part.vectors for part in parts if part.vectors is not None]
        return cls(
            starts[-1],
            np.concatenate([part.rows + start for part, start in zip(parts, starts, strict=False)]),
            np.concatenate([part.codes for part in parts]),
            np.concatenate([part.weights for part in parts]),
            np.concatenate(vectors) if vectors else None,
        )

    def only(self, chosen: NDArray[np.intp]) -> "Texts":
        """`chosen` is in ascending order."""
        kept = np.isin(self.rows, chosen)
        vectors = None if self.vectors is None else self.vectors[chosen]
        return Texts(len(chosen), chosen.searchsorted(self.rows[kept]), self.codes[kept], self.weights[kept], vectors)

    def over(self, columns: Codes) -> Floats:
        """The dense matrix of these features alone, which are in ascending order."""
        matrix = np.zeros((self.count, len(columns)), np.float32)
        places = columns.searchsorted(self.codes)
        kept = np.append(columns, -1)[places] == self.codes
        matrix[self.rows[kept], places[kept]] = self.weights[kept]
        return matrix

    def likeness(self, others: "Texts", meaning: float) -> Floats:
        """The cosine between each of these and each of the others. `meaning` is the model's share in it."""
        columns = np.unique(others.codes)
        words = self.over(columns) @ others.over(columns).T
        if self.vectors is None or others.vectors is None:
            return words
        return np.asarray(meaning * self.vectors @ others.vectors.T + (1 - meaning) * words)


@dataclass(frozen=True)
class Standing(Generic[Label]):
    """`score` is near 1 for a sure match and near 0 for none. `nearest` has each text's row and its likeness."""

    label: Label
    score: float
    nearest: list[tuple[int, float]]


class Ranker(Generic[Label]):
    """Kernel ridge regression: a label's score is a weighted sum of the question's likeness to every text.

    Unlike nearness, this discounts what many labels have in common, such as the name of the shop's one product.
    """

    def __init__(self, texts: Texts, labels: Sequence[Label], *, meaning: float, ridge: float) -> None:
        self._texts, self._meaning = texts, meaning
        numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
        self._labels = list(numbers)
        self._numbers = np.array([numbers[label] for label in labels])
        self._wanted = np.eye(len(numbers))[self._numbers]
        with one_blas_thread():
            self.likeness = texts.likeness(texts, meaning)
            self._damped = self.likeness + ridge * np.eye(texts.count)
            self._weights = np.linalg.solve(self._damped, self._wanted)

    @cached_property
    def _inverse(self) -> NDArray[np.floating]:
        return np.linalg.inv(self._damped)

    def held_out(self, rows: NDArray[np.intp]) -> NDArray[np.floating]:
        """What these texts would score had they all been left out. Labels are in the order of their first texts."""
        with one_blas_thread():
            errors = np.linalg.solve(self._inverse[np.ix_(rows, rows)], self._weights[rows])
        return np.asarray(self._wanted[rows] - errors)

    def rank(self, question: Texts) -> list[Standing[Label]]:
        """Every label, best first, with all its texts, nearest first."""
        with one_blas_thread():
            likeness = self._texts.likeness(question, self._meaning)[:, 0]
            scores = likeness @ self._weights
        standings = [Standing(label, float(score), []) for label, score in zip(self._labels, scores, strict=True)]
        for row in np.argsort(-likeness, kind="stable").tolist():
            standings[self._numbers[row]].nearest.append((row, float(likeness[row])))
        return sorted(standings, key=lambda standing: -standing.score)
