"""Whether a text is, near enough, one of the entries' own questions or titles. It needs no model and no scoring."""

import re
import unicodedata
from collections.abc import Iterable

from kefu_tools.knowledge.spelling import Speller

_LONGEST = 500
_FEWEST_WORDS_TO_MEND = 3
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_CONTRACTIONS = {
    r"\bcan'?t\b|\bcannot\b": "can not",
    r"\bwon't\b": "will not",
    r"(?<=\w)n't\b|(?<=\bdo)nt\b": " not",
    r"\b(what|where|when|how|who|it|there)'?s\b": r"\1 is",
    r"'re\b": " are",
    r"'m\b": " am",
    r"'ve\b": " have",
}
# Every other word counts. Search's stop words would not do: they tell "Can I cancel?" from "cancel", and "not".
_COURTESIES = re.compile(
    r"^\W*(?:q\d*:|问:)|\b(?:hi|hello|hey|please|pls|thanks|thank you|the|an?)\b"
    r"|[你您]好|请问一下|请问|谢谢|^\W*亲\b|[呀啊呢哈呗][\W_]*$"
)


def question_key(text: str) -> str:
    """The text's words, whatever their case, width, punctuation, contractions, articles and courtesies."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    for contraction, words in _CONTRACTIONS.items():
        plain = re.sub(contraction, words, plain)
    return " ".join(_WORD.findall(_COURTESIES.sub(" ", plain)))


class OwnQuestions:
    """`entries` gives each passage's id, title and example questions."""

    def __init__(self, entries: Iterable[tuple[str, str, list[str]]]) -> None:
        self._owners: dict[str, dict[str, str]] = {}  # By key: each passage's id, with its own spelling.
        for passage_id, title, questions in entries:
            for written in (*questions, title):
                if key := question_key(written):
                    self._owners.setdefault(key, {}).setdefault(passage_id, written)
        self._words = {word for key in self._owners for word in key.split()}
        self._by_start: dict[tuple[str, int], list[str]] = {}
        for word in self._words:
            self._by_start.setdefault((word[0], len(word)), []).append(word)
        self._speller = Speller(self._words.__contains__, self._words_like, shortest=6)

    def owners(self, text: str) -> dict[str, str]:
        """The ids of the passages that have this question or title, each with the way that it writes it."""
        if len(text) > _LONGEST:
            return {}
        key = question_key(text)
        if key in self._owners:
            return self._owners[key]
        words = key.split()
        if len(words) < _FEWEST_WORDS_TO_MEND or sum(word not in self._words for word in words) != 1:
            return {}
        return self._owners.get(self._speller.mended(key), {})

    def _words_like(self, word: str) -> list[str]:
        """Those with a letter more, a letter fewer or the same letters. Another letter often makes another word."""
        alike = [other for other in self._by_start.get((word[0], len(word)), ()) if sorted(other) == sorted(word)]
        alike += [other for other in self._by_start.get((word[0], len(word) + 1), ()) if word in _shortened(other)]
        return alike + [other for other in _shortened(word) if other in self._words]


def _shortened(word: str) -> set[str]:
    return {word[:at] + word[at + 1 :] for at in range(1, len(word))}
