"""A message as a classifier sees it: its words, their pairs, and stretches of their letters."""

import re
import unicodedata
from itertools import pairwise

from kefu_tools.contract.references import GOODS_MASK

_HAN = re.compile(r"[\u3400-\u9fff]")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|[#@?]")
_LONGEST_TEXT = 600


def script_of(text: str) -> str:
    """`zh` for a text with Chinese characters, and `en` for any other."""
    return "zh" if _HAN.search(text) else "en"


def words_of(text: str) -> list[str]:
    """Words, Chinese characters and masks. Every number is 0."""
    text = unicodedata.normalize("NFKC", text[:_LONGEST_TEXT]).casefold().replace(GOODS_MASK, "@")
    return _WORD.findall(re.sub(r"\d+", "0", re.sub("['’]", "", text)))


def features_of(text: str) -> list[str]:
    """Words and pairs of them. A spelled word adds its stretches of letters, which survive a typo or an ending."""
    words = words_of(text)
    padded = ["^", *words, "$"]
    features = words + [f"{one} {two}" for one, two in pairwise(padded)]
    for word in words:
        if len(word) > 2:
            marked = f"<{word}>"
            features += [marked[start : start + size] for size in (3, 4) for start in range(len(marked) - size + 1)]
    return features
