"""An inverted index over passages: BM25 for the shortlist, and the weight of each term."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from kefu_tools.knowledge.bert import Floats
from kefu_tools.knowledge.passages import Passage
from kefu_tools.knowledge.terms import terms

_K1, _B = 1.2, 0.75
_PIECES = 0.7  # The share of a word's weight that its pieces carry.


def _code(term: str) -> int:
    return crc32(term.encode())


@lru_cache(maxsize=65_536)
def _pieces(term: str) -> tuple[int, ...]:
    """Runs of three and four letters, which a misspelt word shares with the right one."""
    if not (term.isascii() and term.isalpha()):
        return ()
    word = f" {term[:24]} "
    return tuple(_code(f"#{word[at : at + size]}") for size in (3, 4) for at in range(len(word) - size + 1))


@lru_cache(maxsize=256)
def features(passage: Passage) -> bytes:
    """What the index needs of a passage. It is stored, so a change here or in `terms` needs a migration."""
    asked = terms(" | ".join([passage.section or passage.title, *passage.questions]))
    pieces = {piece for term in asked for piece in _pieces(term)}
    return np.array([*map(_code, asked + terms(passage.text)), *pieces], "<u4").tobytes()


class Lexicon:
    def __init__(self, passages: Sequence[bytes]) -> None:
        self._size = len(passages)
        lengths = np.array([len(stored) // 4 for stored in passages], np.int64)
        pairs = np.frombuffer(b"".join(passages), "<u4").astype(np.uint64)
        pairs <<= np.uint64(32)
        pairs |= np.repeat(np.arange(self._size, dtype=np.uint32), lengths)
        pairs, counts = np.unique(pairs, return_counts=True)
        self._codes = (pairs >> np.uint64(32)).astype(np.uint32)
        self._rows = pairs.astype(np.uint32)
        damping = (_K1 * (1 - _B + _B * lengths * self._size / max(lengths.sum(), 1))).astype(np.float32)
        frequency = counts.astype(np.float32)
        self._impacts = frequency / (frequency + damping[self._rows])

    def _postings(self, feature: int) -> slice:
        needle = np.uint32(feature)
        return slice(self._codes.searchsorted(needle), self._codes.searchsorted(needle, "right"))

    def _rarity(self, postings: slice) -> float:
        # As if there were a few more passages, so that among a handful an unknown word doesn't outweigh the rest.
        return math.log(1 + (self._size + 10) / (postings.stop - postings.start + 1))

    def knows(self, term: str) -> bool:
        postings = self._postings(_code(term))
        return bool(postings.stop > postings.start)

    def _weight(self, term: str) -> float:
        # A pair of characters that no passage has is more often the end of one word and the start of the next.
        straddles = len(term) == 2 and not term.isascii() and not self.knows(term)
        return self._rarity(self._postings(_code(term))) * (0.4 if straddles else 1)

    def bm25(self, query: Iterable[str]) -> Floats:
        """Each passage's score. A word that no passage has is looked up by its pieces."""
        scores = np.zeros(self._size, np.float32)
        for term in set(query):
            lookups = (_code(term),) if self.knows(term) else _pieces(term)
            for postings in map(self._postings, lookups):
                scores[self._rows[postings]] += self._impacts[postings] * (self._rarity(postings) / len(lookups))
        return scores

    def weigh(self, text: str) -> dict[int, float]:
        """The text's terms and their pieces, weighted by rarity."""
        weights: dict[int, float] = {}
        for term in set(terms(text)):
            mass, pieces = self._weight(term) ** 2, _pieces(term)
            weights[_code(term)] = mass * (1 - _PIECES) if pieces else mass
            for piece in pieces:
                weights[piece] = weights.get(piece, 0) + mass * _PIECES / len(pieces)
        return weights
