"""What the classifier makes of the customer's message: the likely intents, and the records that it refers to."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean

from kefu_graphs.nodes.questions import is_aside
from kefu_graphs.run import Run
from kefu_graphs.small_model.arguments import record_argument
from kefu_graphs.small_model.library import Library, Match
from kefu_graphs.state import Messages, note, results_of
from kefu_graphs.toolset import is_write
from kefu_tools.contract.intents import Intent, Listed, Mentions, Records
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Result
from kefu_tools.mentions.ids import ids_in

# Scores of a match, and the lead over a rival that makes one sure.
_POSSIBLE, _LIKELY, _SURE, _LEAD = 0.12, 0.35, 0.5, 0.28
_NEAR = 0.6  # Of the best score.
# How a score changes when the message names a record and the intent is about none, or several and it is about several.
_ABOUT_NONE, _ABOUT_SEVERAL = 0.7, 1.4
_CANNOT_APPLY = 0.5  # A write, where the record named is in another state.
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
    in_short: str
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
        prefers = set(next((intent for intent in self.leading if not intent.takes_steps), self.leading[0]).prefers)
        named = [entry for entry in self.listed if entry.id in self.named]
        preferred = [entry for entry in self.listed if prefers & set(entry.states)]
        if len(named) > 1:
            return named if self.leading[0].takes_steps else [entry for entry in named if entry in preferred] or named
        return preferred or list(self.listed)


def _text(turn: Messages) -> str:
    return unicodedata.normalize("NFKC", str(turn[0].text)).strip()


def _in_short(turn: Messages) -> str:
    return next(filter(None, (note(message).in_short for message in turn)), "")


def _is_sure(matches: Sequence[Match]) -> bool:
    best = matches[0]
    rival = next((match.score for match in matches[1:] if match.intent.call not in best.intent.tools), 0.0)
    return best.score >= _SURE and best.score - rival >= _LEAD


def needs_a_record(run: Run, intent: Intent) -> bool:
    return bool(intent.prefers or record_argument(run.tools, intent.call))


def _gives_up(intent: Intent) -> bool:
    return not (intent.call or intent.prefers or intent.small_talk)


def _together(wordings: Sequence[Sequence[Match]]) -> list[Match]:
    """The mean score over the wordings. Restating tends to lose a condition or a sum, so there the best counts."""
    scores: dict[str, list[float]] = {}
    for match in chain(*wordings):
        scores.setdefault(match.intent.name, []).append(match.score)
    found = [Match((max if m.intent.takes_steps else fmean)(scores[m.intent.name]), m.intent) for m in wordings[0]]
    return sorted(found, key=lambda match: -match.score)


def _given_records(run: Run, matches: Sequence[Match], named: Sequence[Listed]) -> list[Match]:
    states = {state for entry in named for state in entry.states}

    def weight(intent: Intent) -> float:
        if intent.takes_steps:
            return _ABOUT_SEVERAL if len(named) > 1 else 1
        cannot_apply = is_write(run.tools.get(intent.call)) and intent.prefers and states.isdisjoint(intent.prefers)
        return 1 if not named else _CANNOT_APPLY if cannot_apply else 1 if needs_a_record(run, intent) else _ABOUT_NONE

    return sorted((Match(m.score * weight(m.intent), m.intent) for m in matches), key=lambda match: -match.score)


def _ranked(best: Intent, others: Sequence[Intent]) -> list[Intent]:
    rest = [intent for intent in others if not (intent.small_talk or intent.continues)]
    return list({intent.name: intent for intent in [best, *rest]}.values())


@dataclass(frozen=True)
class Reader:
    library: Callable[[], Library]
    records: Records
    has_article: Callable[[Run, str], bool] = lambda run, text: False

    def read(self, run: Run) -> Reading:
        own, text, in_short = _text(run.turn), self._continued(run, len(run.turns) - 1), _in_short(run.turn)
        mentions, listed = self._mentions(run, text), self._listed(run, f"{text}\n{in_short}")
        if text != own and ((now := self._mentions(run, own)).numbered or now.described):
            mentions = now.model_copy(update={"masked": mentions.masked})  # A record named now replaces the last.
        wordings = [mentions.masked]
        if in_short:
            restated = self._mentions(run, in_short)
            wordings.append(restated.masked)
            described = () if mentions.numbered or mentions.unknown else restated.described
            mentions = mentions.model_copy(update={"described": tuple(dict.fromkeys(mentions.described + described))})
        named = [entry for entry in listed if entry.id in mentions.numbered + mentions.described]
        each = [self.library().matches(words, about_a_record=bool(named or mentions.unknown)) for words in wordings]
        by_words = _together(each)
        matches = by_words if _is_sure(by_words) else _given_records(run, by_words, named)
        if in_short and _gives_up(matches[0].intent) and self.has_article(run, f"{text}\n{in_short}"):
            found = [Match(matches[0].score, match.intent) for match in matches if match.intent.searches][:1]
            matches = [*found, *matches]
        best = next(match.intent for match in matches if text == own or not match.intent.continues)
        clauses, near = self._clauses(run, text), [match.intent for match in matches[:3]]
        asked = [part for part, found in clauses if part.intent in near and _is_sure(found)]
        questions = [(p, found) for p, found in self._clauses(run, in_short) if p.text.endswith("?")]
        if len(questions) > 1:
            asked += [part for part, found in questions if found[0].score >= _LIKELY]
        reads = [part for part in reversed(asked) if part.intent.routine and part.intent.call]
        others = list({part.intent.call: part for part in reads if part.intent.call not in best.tools}.values())
        rest = text
        for part in others:
            rest = rest.replace(part.text, "")
        votes = [*matches[:2], *(found[0] for found in each), *(m for m in matches[2:3] if m.score >= _POSSIBLE)]
        votes += [found[0] for _, found in clauses if found[0].score >= _LIKELY and not found[0].intent.continues]
        votes += [match for match in matches if len(named) >= (match.intent.when_named or math.inf)]
        dissent = any(
            found[0].score >= _LIKELY and set(part.intent.tools[:1]) - set(best.tools) for part, found in clauses
        )
        # Giving up is the model's easiest step, so it leads only as the best reading, or where none is good.
        near_best = (match.intent for match in matches[:3] if match.score >= _NEAR * matches[0].score)
        leading = [intent for intent in near_best if not _gives_up(intent)]
        if best.takes_steps and not named:  # What else it sounds like says which records it is about.
            leading += [m.intent for m in matches[1:2] if m.intent.prefers and m.score >= _POSSIBLE]
        if matches[0].score < _LIKELY and not named:
            leading[2:] = [match.intent for match in matches if match.intent.catches_the_rest]
        return Reading(
            text=text,
            in_short=in_short,
            parts=[Part(rest.strip() or text, best, self._mentions(run, rest) if others else mentions), *others],
            likely=_ranked(best, [*(p.intent for p in others), *leading, *(v.intent for v in votes)])[:_MOST_LIKELY],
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
