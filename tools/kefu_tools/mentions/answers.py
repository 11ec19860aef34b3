"""Read the answer to a question such as "What name should be on the invoice?" or "Which colour?"."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from kefu_tools.mentions import numbers

_LEAD_IN = re.compile(
    r"^(?:(?:sure|ok(?:ay)?|yes|yeah|yep|oh|ah|um|so|sorry|please|it'?s|it is|that'?s|that is|use|put|make it)\b"
    r"|好的?|嗯+|哦+|就是|就写|就填|是|写|填|[\s,.:，。：])+",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(?:\b(?:please|pls|plz|instead|thanks?(?: you)?|thx|cheers|ta)"
    r"|谢谢|麻烦了?|就行了?|就好了?|就可以了?|吧|哈|哦|[\s,.!，。！])+$",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"[?？]|(?:^\W*|[.!:–—-] )"
    r"(?:what|whats|where|wheres|when|whens|who|why|how|which|can|could|do|does|did|is|are|will|has|have)\b"
    r"|吗|么|呢|哪|啥|谁|多久|多少|几天|几点|能不能|可不可以|是不是|有没有|[没不]\W*$",
    re.IGNORECASE,
)
_ALL = re.compile(r"\b(?:all|both|everything|whole)\b|全部|全都|都|整单", re.IGNORECASE)
_ONE = re.compile(r"\bone of\b|\b(?:just|only) one\b|其中一|一[个件只条双台盒瓶]", re.IGNORECASE)


def bare_answer(text: str) -> str:
    """The text without the words that only lead in and sign off, as in "sure, it's Northwind Ltd, thanks"."""
    return _SIGN_OFF.sub("", _LEAD_IN.sub("", text.strip()[:2000]))


def is_a_question(text: str) -> bool:
    return bool(_QUESTION.search(text))


def any_answer(text: str, was_asked: bool) -> str | None:
    """A slot's `find` for free text: whatever is said in answer, unless it is a question."""
    if was_asked and not is_a_question(text):
        return bare_answer(text) or None
    return None


def says_all(text: str) -> bool:
    return bool(_ALL.search(text))


def find_count(text: str, most: int, was_asked: bool) -> int | None:
    """How many of `most` units the text means."""
    if _ONE.search(text):
        return 1
    if says_all(text):
        return most
    counts = [int(number) for number in numbers(text) if number.isdecimal() and 0 < int(number) <= most]
    if counts and (was_asked or re.search(r"\bof\b|[个件只条双台盒瓶]", text)):
        return min(counts)
    return None


def find_option(text: str, options: Mapping[str, Any]) -> Any:
    """The value whose label the text names best. A label such as "Black / L" is named by any of its parts."""
    text = _spaced(text)
    scores = {}
    for label in options:
        parts = [_spaced(part).strip() for part in re.split(r"[/,，、]", label)]
        scores[label] = sum(_is_in(part, text) for part in parts if part)
    best = max(scores.values(), default=0)
    winners = [label for label, score in scores.items() if score == best]
    return options[winners[0]] if best and len(winners) == 1 else None


def _is_in(part: str, text: str) -> bool:
    if size := re.fullmatch(r"([\d.]+) ([a-z])[a-z]*", part):  # People cut a unit short, as in 16G for 16 GB.
        return f" {size[1]} {size[2]}" in text
    if part.isascii():
        return f" {part} " in text
    return part.removesuffix("色") in text


def _spaced(text: str) -> str:
    """Lower case, with single spaces around words and between a number and its unit. "I'm" stays one word."""
    text = re.sub(r"['’]", "", unicodedata.normalize("NFKC", text).casefold())
    return " " + " ".join(re.findall(r"\d+(?:\.\d+)?|[a-z]+|[^\W\d_a-z]+", text)) + " "
