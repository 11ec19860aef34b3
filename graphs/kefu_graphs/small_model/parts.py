"""Dividing a message into things to decide, since a small model decides one thing at a time."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from langchain_core.messages import HumanMessage

from kefu_graphs.run import Run, say
from kefu_graphs.small_model.arguments import copied_kinds, takes_number
from kefu_graphs.small_model.library import Library, Match
from kefu_graphs.state import Messages, note, results_of
from kefu_graphs.toolset import is_write
from kefu_tools.contract.results import Caller
from kefu_tools.knowledge.terms import terms
from kefu_tools.mentions import expressions
from kefu_tools.mentions.ids import ID, ids_in

# Scores of a match. A clause that is not even likely is taken for a remark on its neighbour.
_LIKELY, _SURE = 0.3, 0.5
_MOST_CLAUSES = 12


@dataclass(frozen=True)
class Part:
    """Some of the customer's words, and the orders that they are about. Each order takes a step of its own."""

    text: str
    numbers: Sequence[str]
    matches: Sequence[Match]


@dataclass(frozen=True)
class References:
    """How to find the orders that a text gives numbers for, and the one whose goods it names."""

    numbered: Callable[[Caller, str], list[str]]
    described: Callable[[Caller, str], str | None]


@cache
def _cue(name: str) -> re.Pattern[str]:
    return re.compile(f"{say.entry('en', f'clauses.{name}')}|{say.entry('zh', f'clauses.{name}')}", re.IGNORECASE)


def _text(turn: Messages) -> str:
    return unicodedata.normalize("NFKC", str(turn[0].text)).strip()


def _orders(subjects: Iterable[str]) -> list[str]:
    return [subject.removeprefix("order ") for subject in subjects if subject.startswith("order ")]


def _clauses(text: str) -> list[str]:
    """Cut after punctuation and before a word such as "also". Together they spell the text."""
    cuts = {found.end() for found in re.finditer(r"[。!?;\n]+|,(?!\d{3}\b)|\.(?=\s)", text)}
    cuts |= {found.start() for found in _cue("joining").finditer(text)}
    edges = [0, *sorted(cuts - {0, len(text)}), len(text)]
    clauses: list[str] = []
    for piece in (text[start:end] for start, end in pairwise(edges)):
        if clauses and not re.search(r"\w", _cue("joining").sub("", clauses[-1])):
            clauses[-1] += piece
        else:
            clauses.append(piece)
    return clauses if len(clauses) <= _MOST_CLAUSES else [text]


@dataclass(frozen=True)
class Reader:
    run: Run
    library: Library
    references: References

    def parts(self) -> list[Part]:
        texts: list[str] = []
        for clause in _clauses(self._continued(len(self.run.turns) - 1)):
            if texts and not self._stands_apart(texts[-1], clause):
                texts[-1] += clause
            else:
                texts.append(clause)
        parts: list[Part] = []
        for text in texts:
            if parts and self._repeats(parts[-1], text):
                text = f"{parts.pop().text} {text}"
            matches = self._matches(text)
            wanted = any(takes_number(self.run.tools, match.nearest.tool) for match in matches[:3])
            parts.append(Part(text.strip(" ,;"), self._numbers(text, parts) if wanted else [], matches))
        return parts

    def _matches(self, text: str) -> list[Match]:
        return self.library.matches(self._without_numbers(text, "#"), self.run.language)

    def _without_numbers(self, text: str, mark: str = "") -> str:
        for number in self._numbered(text):
            text = text.replace(number, mark)
        return text

    def _continued(self, index: int) -> str:
        """A turn's message, after the one before it if it only answers a question or gives another number."""
        turns, text = self.run.turns, _text(self.run.turns[index])
        before = next((i for i in range(index - 1, -1, -1) if not note(turns[i][0]).answers), None)
        if before is None or not isinstance(turns[before][0], HumanMessage):
            return text
        best = self._matches(text)[0]
        asked = any(self.run.tools.speaks(message.name) for message in turns[before])
        is_own_request = best.score >= _SURE and not takes_number(self.run.tools, best.nearest.tool)
        if not (best.nearest.continues or (asked and not is_own_request and not _cue("question").search(text))):
            return text
        earlier = self._continued(before)
        if (
            best.nearest.continues
            and not takes_number(self.run.tools, self._matches(earlier)[0].nearest.tool)
            and not asked
        ):
            return text
        return f"{self._without_numbers(earlier) if self._numbered(text) else earlier} {text}"

    def _stands_apart(self, before: str, clause: str) -> bool:
        """Whether the clause is a request of its own, by its form and by the examples that it resembles."""
        joined, asks = _cue("joining").match(clause.lstrip()), _cue("question").search(clause)
        body = clause.lstrip()[joined.end() if joined else 0 :].lstrip()
        earlier = self._numbered(before)
        own = len(self._numbered(before + clause)) > len(earlier)
        if not (joined or asks or (own and earlier)) or not (
            terms(self._without_numbers(before)) or (earlier and asks)
        ):
            return False
        first, second = self._matches(before)[0], self._matches(body)[0]
        one, other = first.nearest, second.nearest
        is_sure = second.score >= _SURE or (own and first.score >= _SURE)
        if not (is_sure and min(first.score, second.score) >= _LIKELY and one.tool and other.tool) or other.continues:
            return False
        first_writes, second_writes = (is_write(self.run.tools.get(example.tool)) for example in (one, other))
        if one.catches_the_rest or ((first_writes or second_writes) and first.score < _SURE):
            return False
        if own and earlier:
            is_list = ID.match(body) and before.rstrip(" ,").endswith(earlier[-1])
            return not (is_list or one.continues) and one.step != other.step
        if "expression" in copied_kinds(self.run.tools, other.tool).values():
            return bool(expressions(clause)) and (one.tool != other.tool or bool(expressions(before)))
        was_asking = _cue("question").search(before)
        if takes_number(self.run.tools, other.tool) and not own:
            # It is about the same order, and one look at an order tells all about it.
            return bool(earlier and was_asking) and second_writes and not first_writes
        # A statement before a question is its background, unless it is a plain look-up.
        is_request = joined or was_asking or (earlier and not first_writes and not one.continues)
        return one.tool != other.tool and bool(is_request)

    def _repeats(self, part: Part, text: str) -> bool:
        """Whether a text that began as another request has turned out to go on with this one."""
        same = part.matches[0].nearest.step == self._matches(text)[0].nearest.step
        return same and not (expressions(part.text) and expressions(text))

    def _numbered(self, text: str) -> list[str]:
        meant = _cue("negated").sub(" ", text)
        try:
            return self.references.numbered(self.run.caller, meant)
        except Exception:  # The order system is down. The tool will find that out, and say so.
            return ids_in(meant)

    def _numbers(self, text: str, before: Sequence[Part]) -> Sequence[str]:
        """The orders that the text gives numbers for, or else names the goods of, or else those last spoken of."""
        if found := self._numbered(text):
            return found
        return self._described(text) or next((part.numbers for part in reversed(before) if part.numbers), self._last())

    def _described(self, text: str) -> list[str]:
        with suppress(Exception):
            return list(filter(None, [self.references.described(self.run.caller, text)]))
        return []

    def _last(self) -> list[str]:
        """The order last spoken of: looked up, or named by its goods in the message before this one."""
        earlier = self.run.turns[:-1]
        for turn in reversed(earlier):
            looked_up = _orders(result.subject or "" for result in results_of(turn))
            if found := looked_up or (self._described(_text(turn)) if turn is earlier[-1] else []):
                return found[-1:]
        return _orders(self.run.facts)[-1:]
