"""Which intents a message resembles, going by their example messages."""

import hashlib
import math
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from kefu_tools.contract.intents import Intent
from kefu_tools.knowledge.bert import Floats
from kefu_tools.knowledge.embeddings import Embedder
from kefu_tools.knowledge.ranker import Ranker, Texts
from kefu_tools.knowledge.spelling import Speller

_PIECE = re.compile(r"[a-z']+|[\u3400-\u9fff]+|[#?+*/×÷]|\d+")
_RIDGE = 0.3
_FEW = 3


@dataclass(frozen=True)
class Match:
    """A `score` near 1 is a sure match, and one near 0 is none."""

    score: float
    intent: Intent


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
    """Likeness is half meaning and half wording, or wording alone with no embedding model."""

    def __init__(self, intents: Sequence[Intent], embedder: Embedder | None = None, cache: Path = Path()) -> None:
        self._intents = {intent.name: intent for intent in intents}
        self._embedder = embedder
        texts = [unicodedata.normalize("NFKC", text) for intent in intents for text in intent.messages]
        counts = Counter(feature for text in texts for feature in _features(text))
        self._rarity = {
            feature: (number, math.log((len(texts) + 1) / count))
            for number, (feature, count) in enumerate(counts.items())
        }
        words = Counter(word for text in texts for word in re.findall("[a-z']{4,}", text.casefold()))
        common = [word for word, count in words.items() if count > _FEW]
        self._speller = Speller(
            lambda word: word in counts or bool(embedder and embedder.knows(word)), lambda _: common
        )
        known = Texts.of(texts, self._weighed, _vectors(embedder, texts, cache) if embedder else None)
        labels = [intent.name for intent in intents for _ in intent.messages]
        self._ranker = Ranker(known, labels, meaning=0.5, ridge=_RIDGE)

    def _weighed(self, text: str) -> dict[int, float]:
        return dict(self._rarity[feature] for feature in _features(text) if feature in self._rarity)

    def matches(self, text: str) -> list[Match]:
        """Every intent, best first. In the text, # is a record's number."""
        text = self._speller.mended(unicodedata.normalize("NFKC", text))
        asked = Texts.of([text], self._weighed, self._embedder.embed([text]) if self._embedder else None)
        found = []
        for standing in self._ranker.rank(asked):
            intent, score = self._intents[standing.label], standing.score
            # A user's tool may have only its description, which regression underrates.
            if len(intent.messages) <= _FEW:
                score = max(score, standing.nearest[0][1])
            found.append(Match(score, intent))
        return sorted(found, key=lambda match: -match.score)
