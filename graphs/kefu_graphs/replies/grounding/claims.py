"""Statements that something was done, or is so. Offers, conditions, questions and general rules are not claims."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase
from typing import get_args

from kefu_graphs.replies.grounding import chinese, english
from kefu_graphs.replies.grounding.cues import ClaimKind, Cue, Mood, State, topics
from kefu_graphs.replies.grounding.sentences import Clause, read

STATES = get_args(State)

# Unlike str.lower, this keeps every character in its place.
_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_OWN_SUBJECT = re.compile(r"\W*(?:(?:and|but|so|since|as|because|while) )*(?:the|your|our) (?!request|amount|full)")
_LEANS_BACK = re.compile(
    r"\W*(?:\w+ ){0,3}(?:it|that|this|they|status|i|we)\b|\W*(?:目前|当前)?(?:状态|已)|.*\||\W*[a-z]+\W*$"
)
_STEPS = re.compile(r"steps|\bprocess\b|\bhow\b|\bnext\b|\b(?:i|you) can\b|options|流程|步骤|接下来|可以")
_GUESSES = re.compile(r"possib|\b(?:may|might|could) (?:be|mean)|可能")
_UNTICKED = re.compile(r"[⬜☐◻□○⚪]|\[ \]")
_TICKED = re.compile(r"[✅✔✓☑已了]|'ve|\b(?:has|have|was|were)\b")
_MINOR = {"staff", "amount"}


@dataclass(frozen=True, slots=True)
class Claim:
    kind: ClaimKind
    mood: Mood
    clause: Clause


@lru_cache(maxsize=256)
def claims_in(text: str, topic: str = "") -> tuple[Claim, ...]:
    """`topic` is what "it" means until the text names something."""
    claims: list[Claim] = []
    earlier, heading = {topic}, ""
    for sentence in read(text):
        lowered = sentence.text.translate(_LOWER)
        whole = topics(lowered)
        for clause in () if _is_a_procedure(lowered, heading if sentence.depth else "") else sentence.clauses:
            claims += _claims(clause, lowered, whole, earlier)
        heading = heading if sentence.depth else lowered
        earlier = whole - _MINOR or earlier
    return tuple(claims)


def _is_a_procedure(text: str, heading: str) -> bool:
    """Steps joined by arrows, or listed under a heading such as "How it works", unless one is marked as done."""
    is_a_step = _GUESSES.search(heading) or (_STEPS.search(heading) and not _TICKED.search(text))
    return bool(is_a_step or _UNTICKED.search(text)) or text.count("→") + text.count("->") > 1


def _about(text: str, whole: set[str], earlier: set[str]) -> set[str]:
    """A clause that names nothing, such as "and has been approved", is about what its sentence is, or the last one."""
    named = topics(text)
    if named - _MINOR or _OWN_SUBJECT.match(text):
        return named
    return named | (whole - {"amount"} if whole - _MINOR or not _LEANS_BACK.match(text) else earlier)


def _claims(clause: Clause, lowered: str, whole: set[str], earlier: set[str]) -> Iterator[Claim]:
    for language in (english, chinese):
        if not language.TRIGGER.search(lowered, clause.start, clause.end):
            continue
        named = _about(lowered[clause.start : clause.end], whole, earlier)
        for mood, cues in language.CUES.items():
            for kind, found in _matches([cue for cue in cues if cue.fits(named)], lowered, clause):
                if language.holds(found, clause, kind, mood) and not _is_an_alternative(found):
                    yield Claim(kind, mood, clause)


def _is_an_alternative(found: re.Match[str]) -> bool:
    """One of "shipped/delivered"."""
    return found.string.endswith("/", 0, found.start()) or found.string.startswith("/", found.end())


def _matches(cues: Sequence[Cue], lowered: str, clause: Clause) -> Iterator[tuple[ClaimKind, re.Match[str]]]:
    """Where two cues overlap, the first is taken."""
    taken: list[re.Match[str]] = []
    for cue in cues:
        for found in cue.words.finditer(lowered, clause.start, clause.end):
            if not any(
                found.start() < other.end() <= found.end() or other.start() < found.end() <= other.end()
                for other in taken
            ):
                taken.append(found)
                yield cue.kind, found
