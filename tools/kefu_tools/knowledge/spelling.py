"""Mending English typos, which throw both word matching and the embedding model off."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches

_WORD = re.compile(r"(?<![a-z0-9'])[a-z']{4,24}(?![a-z0-9'])", re.IGNORECASE | re.ASCII)
_MOST_MENDED = 12
_CLOSE = 0.8


@dataclass(frozen=True)
class Speller:
    """`knows` says whether a lower-case word is right as it is. `candidates` gives words that it may be a slip for."""

    knows: Callable[[str], bool]
    candidates: Callable[[str], Iterable[str]]
    shortest: int = 4

    def mended(self, text: str) -> str:
        words = dict.fromkeys(word.lower() for word in _WORD.findall(text) if len(word) >= self.shortest)
        unknown = [word for word in words if not self.knows(word)]
        slips = {word: right for word in unknown[-_MOST_MENDED:] for right in self._closest(word)}
        return _WORD.sub(lambda word: slips.get(word[0].lower(), word[0]), text)

    def _closest(self, word: str) -> list[str]:
        near = {other for other in self.candidates(word) if other[0] == word[0] and abs(len(other) - len(word)) < 2}
        return get_close_matches(word, near, 1, _CLOSE)
