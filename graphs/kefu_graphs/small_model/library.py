"""Finding the worked examples that are most like a message."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kefu_tools.contract.declare import Example
from kefu_tools.knowledge.embeddings import Embedder
from kefu_tools.knowledge.threads import one_blas_thread
from kefu_tools.language import Language

Floats = NDArray[np.float32]
_PIECE = re.compile(r"[a-z']+|[\u3400-\u9fff]+|[#?+*/×÷]|\d+")
_NUMBER_LIST = re.compile(r"#(?:(?:[\s,、和与跟及&]|and\b)*#)+")
_RIDGE = 0.3
_FEW = 3
_UNLIKE_ANY = 0.31
_TYPO = 0.8


@dataclass(frozen=True)
class Match:
    """A group of examples, nearest first. A `score` near 1 is a sure match, and one near 0 is none."""

    score: float
    examples: Sequence[Example]

    @property
    def nearest(self) -> Example:
        return self.examples[0]


def _masked(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).replace("[", "").replace("]", "")
    return _NUMBER_LIST.sub("#", plain)


def _features(text: str) -> set[str]:
    """Words, pairs of words, and stretches of characters, which survive a typo."""
    found: set[str] = set()
    pieces = _PIECE.findall(text.casefold())
    for piece in pieces:
        if piece[0].isdigit():
            found.add("0")
        elif piece.isascii():
            found |= {piece, *(f" {piece} "[at : at + 4] for at in range(len(piece) - 1))}
        else:
            found |= {*piece, *map("".join, pairwise(piece))}
    return found | {"_".join(pair) for pair in pairwise(piece for piece in pieces if piece.isascii())}


def _vectors(embedder: Embedder, texts: list[str], cache: Path) -> Floats:
    path = cache / f"{hashlib.sha256(repr((embedder.name, texts)).encode()).hexdigest()[:24]}.npy"
    with suppress(OSError, ValueError, EOFError):
        stored: Floats = np.load(path)
        return stored
    vectors = embedder.embed(texts)
    with suppress(OSError):
        cache.mkdir(parents=True, exist_ok=True)
        np.save(draft := path.with_suffix(f".{os.getpid()}.npy"), vectors)
        draft.replace(path)
    return vectors


class Library:
    """Similarity is half meaning and half wording, or wording alone with no embedding model.

    A group's score is a weighted sum of the message's similarity to every example (kernel ridge regression), so
    that what tells two groups apart counts for more than what they share.
    """

    def __init__(self, examples: Sequence[Example], embedder: Embedder | None, cache: Path) -> None:
        self.examples = examples
        self._embedder = embedder
        texts = [_masked(example.text) for example in examples]
        counts = Counter(feature for text in texts for feature in _features(text))
        self._columns = {feature: column for column, feature in enumerate(counts)}
        words = Counter(word for text in texts for word in re.findall("[a-z']{4,}", text.casefold()))
        self._common = [word for word, count in words.items() if count > _FEW]
        self._rarity = np.sqrt(np.log((len(texts) + 1) / np.array(list(counts.values()), np.float32)))
        self._wording = np.array([self._worded(text) for text in texts])
        self._meaning = _vectors(embedder, texts, cache) if embedder else None
        groups = list(dict.fromkeys(example.group for example in examples))
        self._members = np.array([[example.group == group for group in groups] for example in examples])
        with one_blas_thread():
            similarity = self._similarity(self._wording, self._meaning)
            self._weights = np.linalg.solve(similarity + _RIDGE * np.eye(len(texts)), self._members)

    def _worded(self, text: str) -> Floats:
        row = np.zeros(len(self._columns), np.float32)
        columns = [self._columns[feature] for feature in _features(text) if feature in self._columns]
        row[columns] = self._rarity[columns]
        return row / (np.linalg.norm(row) or np.float32(1))

    def _respelt(self, word: re.Match[str]) -> str:
        """A word that no example has is read as a common one, if it is a slip of the finger away."""
        typed = word[0].casefold()
        near = [known for known in self._common if known[0] == typed[0] and abs(len(known) - len(typed)) < 2]
        return word[0] if typed in self._columns else next(iter(get_close_matches(typed, near, 1, _TYPO)), word[0])

    def _similarity(self, wording: Floats, meaning: Floats | None) -> Floats:
        by_wording = wording @ self._wording.T
        return by_wording if meaning is None or self._meaning is None else (by_wording + meaning @ self._meaning.T) / 2

    def matches(self, text: str, language: Language) -> list[Match]:
        """Every group, best first, with the language's own examples first. In the text, # is an order number."""
        text = re.sub(r"[A-Za-z']{4,}", self._respelt, _masked(text))
        with one_blas_thread():
            similarity = self._similarity(
                self._worded(text), self._embedder.embed([text])[0] if self._embedder else None
            )
            scores = similarity @ self._weights
        found = []
        for score, members in zip(scores, self._members.T, strict=True):
            rows = sorted(
                np.flatnonzero(members).tolist(), key=lambda r: (self.examples[r].language != language, -similarity[r])
            )
            # A user's tool may come with only its description, which the regression would underrate.
            score = max(score, similarity[rows[0]]) if len(rows) <= _FEW else score
            if self.examples[rows[0]].catches_the_rest and "#" not in text:
                score = max(score, _UNLIKE_ANY)
            found.append(Match(float(score), [self.examples[row] for row in rows[:_FEW]]))
        return sorted(found, key=lambda match: -match.score)
