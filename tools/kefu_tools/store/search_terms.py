"""The terms by which staff find a turn. They are made here, so that a search means the same on every database."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, kana, Chinese characters and Hangul.
_RUN = re.compile(rf"(?P<unspaced>[{_UNSPACED}]+)|[^\W_{_UNSPACED}]{{1,64}}")
_NUMBER = re.compile(r"\d{4,}")


@lru_cache(maxsize=65_536)
def _stem(word: str) -> str:
    from snowballstemmer.english_stemmer import EnglishStemmer

    return str(EnglishStemmer().stemWord(word))  # A stemmer holds state, so threads cannot share one.


def search_terms(text: str, *, is_query: bool = False) -> list[str]:
    """Ids, the stems of words, and the characters and pairs of characters of a script that has no spaces.

    A turn also has the parts that may be searched for alone: an id's number, and each character of a pair.
    """
    found: list[str] = []
    for match in _RUN.finditer(unicodedata.normalize("NFKC", text).casefold()):
        if run := match["unspaced"]:
            pairs = [first + second for first, second in pairwise(run)]
            found += pairs if is_query and pairs else [*run, *pairs]
        elif match[0].isalpha():
            found.append(_stem(match[0]))
        else:
            found += [match[0]] if is_query else [match[0], *_NUMBER.findall(match[0])]
    return list(dict.fromkeys(found))
