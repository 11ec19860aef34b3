"""What the classifier makes of the customer's message: the likely intents, and the records that it refers to."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kefu_graphs.nodes.questions import is_aside
from kefu_graphs.run import Run
from kefu_graphs.small_model.arguments import record_argument
from kefu_graphs.small_model.library import Library, Match
from kefu_graphs.state import Messages, note, results_of
from kefu_tools.contract.intents import Intent, Listed, Mentions, Records
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Result
from kefu_tools.mentions.ids import ids_in

# Scores of a match, and the lead over a rival that makes one sure.
_POSSIBLE, _LIKELY, _SURE, _LEAD = 0.12, 0.35, 0.5, 0.28
_NEAR = 0.6  # Of the best score.
# How a score changes when the message names a record and the intent is about none, or several and it is about several.
_ABOUT_NONE, _ABOUT_SEVERAL = 0.7, 1.4
_MOST_CLAUSES, _MOST_LIKELY, _MOST_CHOICES = 8, 6, 4
_CLAUSE = re.compile(r".+?(?:[。!?;\n]+|,(?!\d{3}\b)|\.(?=\s)|$)", re.DOTALL)


@dataclass(frozen=True)
class Part:
    """One request, in the customer's words."""

    text: str
    intent: Intent
    mentions: Mentions


@dataclass(frozen=True)
class Reading:
    """text: the message, after the one before it if it only goes on with that.

    parts: the message's best intent, and any clause that surely asks for something else.
    likely: the intents that it may have, best first. leading: those of them that come near the best.
    earlier: the records that the last reply was about.
    is_sure: it is one request, with one reading.
    """

    text: str
    parts: Sequence[Part]
    likely: Sequence[Intent]
    leading: Sequence[Intent]
    mentions: Mentions
    listed: Sequence[Listed]
    earlier: Sequence[str]
    is_sure: bool

    @property
    def named(self) -> tuple[str, ...]:
        return (*self.mentions.numbered, *self.mentions.described)

    @property
    def candidates(self) -> list[Listed]:
        """The records that the customer most likely means."""
        prefers = set(self.parts[0].intent.prefers)
        named = [entry for entry in self.listed if entry.id in self.named]
        preferred = [entry for entry in self.listed if prefers & set(entry.states)]
        return named if len(named) > 1 else preferred or list(self.listed)


def _text(turn: Messages) -> str:
    return unicodedata.normalize("NFKC", str(turn[0].text)).strip()


def _is_sure(matches: Sequence[Match]) -> bool:
    best = matches[0]
    rival = next((match.score for match in matches[1:] if match.intent.call not in best.intent.tools), 0.0)
    return best.score >= _SURE and best.score - rival >= _LEAD


def needs_a_record(run: Run, intent: Intent) -> bool:
    return bool(intent.prefers or record_argument(run.tools, intent.call))


def _given_records(run: Run, matches: Sequence[Match], named: int) -> list[Match]:
    def weight(intent: Intent) -> float:
        if intent.takes_steps:
            return _ABOUT_SEVERAL if named > 1 else 1
        return _ABOUT_NONE if named and not needs_a_record(run, intent) else 1

    return sorted((Match(m.score * weight(m.intent), m.intent) for m in matches), key=lambda match: -match.score)


def _ranked(best: Intent, others: Sequence[Intent]) -> list[Intent]:
    rest = [intent for intent in others if not (intent.small_talk or intent.continues)]
    return list({intent.name: intent for intent in [best, *rest]}.values())


@dataclass(frozen=True)
class Reader:
    library: Callable[[], Library]
    records: Records

    def read(self, run: Run) -> Reading:
        own, text = _text(run.turn), self._continued(run, len(run.turns) - 1)
        mentions, listed = self._mentions(run, text), self._listed(run, text)
        if text != own and ((now := self._mentions(run, own)).numbered or now.described):
            mentions = now.model_copy(update={"masked": mentions.masked})  # A record named now replaces the last.
        named = len(mentions.numbered) + len(mentions.described)
        by_words = self.library().matches(mentions.masked, about_a_record=bool(named or mentions.unknown))
        matches = by_words if _is_sure(by_words) else _given_records(run, by_words, named)
        best = next(match.intent for match in matches if text == own or not match.intent.continues)
        clauses = self._clauses(run, text)
        near = [match.intent for match in matches[:3] if match.intent.routine and match.intent.call]
        others = [
            part
            for part, found in clauses
            if part.intent in near and part.intent.call not in best.tools and _is_sure(found)
        ]
        others = list({part.intent.call: part for part in others}.values())
        rest = text
        for part in others:
            rest = rest.replace(part.text, "")
        votes = [*matches[:2], *(match for match in matches[2:3] if match.score >= _POSSIBLE)]
        votes += [found[0] for _, found in clauses if found[0].score >= _LIKELY and not found[0].intent.continues]
        votes += [match for match in matches if named >= (match.intent.when_named or math.inf)]
        dissent = any(
            found[0].score >= _LIKELY and set(part.intent.tools[:1]) - set(best.tools) for part, found in clauses
        )
        # Giving up is the model's easiest step, so it leads only as the best reading, or where none is good.
        near_best = (match.intent for match in matches[:3] if match.score >= _NEAR * matches[0].score)
        leading = [intent for intent in near_best if intent.call or intent.prefers]
        if matches[0].score < _LIKELY and not named:
            leading[2:] = [match.intent for match in matches if match.intent.catches_the_rest]
        return Reading(
            text=text,
            parts=[Part(rest.strip() or text, best, self._mentions(run, rest) if others else mentions), *others],
            likely=_ranked(best, [*leading, *(vote.intent for vote in votes)])[:_MOST_LIKELY],
            leading=_ranked(best, [*(part.intent for part in others), *leading]),
            mentions=mentions,
            listed=listed,
            earlier=self._earlier(run),
            is_sure=text == own and _is_sure(by_words) and not dissent,
        )

    def ask_which(self, run: Run) -> Result:
        return self.records.ask_which(run.caller, self.read(run).candidates[:_MOST_CHOICES])

    def _clauses(self, run: Run, text: str) -> list[tuple[Part, list[Match]]]:
        clauses = [clause for clause in _CLAUSE.findall(text) if re.search(r"\w", clause)]
        found = []
        for clause in clauses[-_MOST_CLAUSES:] if len(clauses) > 1 else ():
            mentions = self._mentions(run, clause)
            matches = self.library().matches(mentions.masked)
            found.append((Part(clause.strip(), matches[0].intent, mentions), matches))
        return found

    def _continued(self, run: Run, index: int) -> str:
        """A turn's message, after the one before it if it answers a question or only names another record."""
        text = _text(run.turns[index])
        asked = (i for i in range(index - 1, -1, -1) if not is_aside(run.turns[i]))
        before = next((i for i in asked if not note(run.turns[i][0]).answers), None)
        if before is None:
            return text
        matches = self.library().matches(self._mentions(run, text).masked)
        is_own_request = matches[0].intent.routine and _is_sure(matches)
        was_asked = note(run.turns[before][-1]).status == "needs_input"
        if matches[0].intent.continues or (was_asked and not is_own_request):
            return f"{self._continued(run, before)}\n{text}"
        return text

    def _mentions(self, run: Run, text: str) -> Mentions:
        try:
            return self.records.mentions(run.caller, text)
        except Exception as error:  # The shop's system is down. A tool will find that out, and say so.
            log_failure("Finding the records in a message", error)
            return Mentions(unknown=tuple(ids_in(text)), masked=text)

    def _listed(self, run: Run, text: str) -> Sequence[Listed]:
        try:
            return self.records.listed(run.caller, text)
        except Exception as error:
            log_failure("Listing the customer's records", error)
            return ()

    def _earlier(self, run: Run) -> list[str]:
        for turn in reversed(run.turns[:-1]):
            subjects = [f"{source.kind} {source.ref}" for source in note(turn[-1]).sources]
            subjects += [result.subject for result in results_of(turn) if result.subject]
            if found := [*filter(None, map(self.records.subject_of, subjects))]:
                return list(dict.fromkeys(found))
            if found := list(self._mentions(run, _text(turn)).numbered):
                return found
        return [*filter(None, map(self.records.subject_of, run.facts))][-1:]
