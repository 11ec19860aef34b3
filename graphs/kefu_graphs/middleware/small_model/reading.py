"""What the classifier makes of the customer's message: the likely intents, and the records that it refers to."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kefu_graphs.context import TurnContext
from kefu_graphs.middleware.small_model.library import Library, Match
from kefu_graphs.middleware.small_model.weighing import (
    LIKELY,
    POSSIBLE,
    SOME,
    as_a_question,
    given_records,
    gives_up,
    is_sure,
    misleads,
    near_the_best,
    or_the_rest,
    ranked,
    together,
)
from kefu_graphs.state import Messages, note, results_of
from kefu_tools.contract.intents import Intent, Listed, Mentions, Records
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Result
from kefu_tools.mentions.ids import ids_in

_MOST_CLAUSES, _MOST_LIKELY, _MOST_CHOICES = 8, 6, 4
_CLAUSE = re.compile(r".+?(?:[。!?;\n]+|,(?!\d{3}\b)|\.(?=\s)|$)", re.DOTALL)


@dataclass(frozen=True)
class Part:
    """One request, in the customer's words."""

    text: str
    intent: Intent
    mentions: Mentions


_Clause = tuple[Part, list[Match]]


@dataclass(frozen=True)
class Reading:
    """text: the message, after the one before it if it only goes on with that.

    in_short: the model's restatement of it, if there is one that does not mislead.
    parts: the message's best intent, and any clause that surely asks for something else.
    likely: the intents that it may have, best first. leading: those of them that come near the best.
    restated: those of the named records that the restatement names too.
    earlier: the records that the last reply was about.
    is_sure: it is one request, with one reading.
    is_an_answer: it answers a question of the agent's, or goes on with the message before.
    """

    text: str
    in_short: str
    parts: Sequence[Part]
    likely: Sequence[Intent]
    leading: Sequence[Intent]
    mentions: Mentions
    listed: Sequence[Listed]
    restated: Sequence[str]
    earlier: Sequence[str]
    is_sure: bool
    is_an_answer: bool

    @property
    def named(self) -> tuple[str, ...]:
        return (*self.mentions.numbered, *self.mentions.described)

    @property
    def candidates(self) -> list[Listed]:
        """The records that the customer most likely means."""
        prefers = next((intent for intent in self.leading if not intent.takes_steps), self.leading[0]).prefers
        named = [entry for entry in self.listed if entry.id in self.named]
        preferred = [entry for state in prefers for entry in self.listed if state in entry.states]
        if len(named) < 2:
            return preferred or list(self.listed)
        return [entry for entry in named if entry in preferred and not self.leading[0].takes_steps] or named


def _text(turn: Messages) -> str:
    return unicodedata.normalize("NFKC", str(turn[0].text)).strip()


def _in_short(turn: Messages) -> str:
    return next(filter(None, (note(message).in_short for message in turn)), "")


def _last_question(turns: Sequence[Messages]) -> str:
    """The phrase that the customer is answering, if any. It is not asked twice."""
    return note(turns[-2][-1]).picks if len(turns) > 1 else ""


def _further_reads(
    matches: Sequence[Match], best: Intent, said: Sequence[_Clause], restated: Sequence[_Clause], in_short: str
) -> list[Part]:
    """Clauses that surely ask for another read than `best` does, and questions that the model has set apart."""
    near = [match.intent for match in matches[:3]]
    asked = [part for part, found in said if part.intent in near and is_sure(found)]
    if in_short and not restated:  # The model found one request, so what only leads up to it is background.
        asked = [part for part in asked if not part.text.endswith(",")]
    if len(questions := [(part, found) for part, found in restated if part.text.endswith("?")]) > 1:
        asked += [part for part, found in questions if found[0].score >= SOME]
    reads = [part for part in reversed(asked) if part.intent.searches or (part.intent.routine and part.intent.call)]
    return list({part.intent.call: part for part in reads if part.intent.call not in best.tools}.values())


@dataclass(frozen=True)
class Reader:
    """`has_article` says whether one of the shop's articles fits a text."""

    library: Callable[[], Library]
    records: Records
    has_article: Callable[[TurnContext, str], bool]

    def read(self, run: TurnContext) -> Reading:
        turns, own, in_short = self._continued(run, len(run.turns) - 1), _text(run.turn), _in_short(run.turn)
        text, restated = "\n".join(map(_text, turns)), "\n".join(_in_short(turn) or _text(turn) for turn in turns)
        latest = self._mentions(run, in_short) if in_short else Mentions(masked="")
        mentions, wordings = self._meant(run, own, text, in_short and restated, latest)
        listed = self._listed(run, f"{text}\n{in_short}")
        named = [entry for entry in listed if entry.id in mentions.numbered + mentions.described]
        asked = _last_question(turns)
        each = [[m for m in self.library().matches(w) if m.intent.call or m.intent.label != asked] for w in wordings]
        if in_short.endswith("?"):
            each[1] = as_a_question(run, each[1])
        if in_short and misleads(*each):
            each, in_short = each[:1], ""
        by_words = together(each) if named or mentions.unknown else or_the_rest(together(each))
        matches = by_words if is_sure(by_words) else given_records(run, by_words, named)
        if in_short and gives_up(matches[0].intent) and self.has_article(run, f"{text} {in_short}"):
            matches[:0] = [Match(matches[0].score, match.intent) for match in matches if match.intent.searches][:1]
        best = next(match.intent for match in matches if text == own or not match.intent.continues)
        clauses = self._clauses(run, text)
        others, rest = _further_reads(matches, best, clauses, self._clauses(run, in_short), in_short), text
        for part in others:
            rest = rest.replace(part.text, "")
        leading = [*(part.intent for part in others), *near_the_best(matches, names_a_record=bool(named))]
        of_clauses = [found[0] for _, found in clauses if found[0].score >= LIKELY]
        votes = [*matches[:2], *(found[0] for found in each), *(m for m in matches[2:3] if m.score >= POSSIBLE)]
        votes += [*of_clauses, *(match for match in matches if len(named) >= (match.intent.when_named or math.inf))]
        dissent = any(set(match.intent.tools[:1]) - set(best.tools) for match in of_clauses)
        again = latest.numbered + latest.described if in_short else ()
        return Reading(
            text=text,
            in_short=in_short,
            parts=[Part(rest.strip() or text, best, self._mentions(run, rest) if others else mentions), *others],
            likely=ranked(best, [*leading, *(vote.intent for vote in votes)])[:_MOST_LIKELY],
            leading=ranked(best, leading),
            mentions=mentions,
            listed=listed,
            restated=[record for record in again if any(record == entry.id for entry in named)],
            earlier=self._earlier(run),
            is_sure=text == own and is_sure(by_words) and not dissent,
            is_an_answer=text != own,
        )

    def ask_which(self, run: TurnContext) -> Result:
        return self.records.ask_which(run.caller, self.read(run).candidates[:_MOST_CHOICES])

    def _meant(
        self, run: TurnContext, own: str, text: str, restated: str, latest: Mentions
    ) -> tuple[Mentions, list[str]]:
        """The records meant, and each wording with their numbers masked. Only the customer can give a number.

        `latest` has those that this turn's restatement names.
        """
        mentions = self._mentions(run, text)
        if text != own and ((now := self._mentions(run, own)).numbered or now.described):
            mentions = now.model_copy(update={"masked": mentions.masked})  # A record named now replaces the last.
        if not restated:
            return mentions, [mentions.masked]
        described = mentions.described + (() if mentions.numbered or mentions.unknown else latest.described)
        both = mentions.model_copy(update={"described": tuple(dict.fromkeys(described))})
        return both, [mentions.masked, self._mentions(run, restated).masked]

    def _clauses(self, run: TurnContext, text: str) -> list[_Clause]:
        clauses = [clause for clause in _CLAUSE.findall(text) if re.search(r"\w", clause)]
        found = []
        for clause in clauses[-_MOST_CLAUSES:] if len(clauses) > 1 else ():
            mentions = self._mentions(run, clause)
            matches = self.library().matches(mentions.masked)
            found.append((Part(clause.strip(), matches[0].intent, mentions), matches))
        return found

    def _continued(self, run: TurnContext, index: int) -> list[Messages]:
        """A turn, after the one before it if it answers a question or only names another record."""
        text = _text(turn := run.turns[index])
        asked = (
            i
            for i in range(index - 1, -1, -1)
            if note(run.turns[i][-1]).status != "handed_off" and run.turns[i][0].type == "human"
        )
        before = next((i for i in asked if not note(run.turns[i][0]).answers), None)
        if before is None:
            return [turn]
        matches = self.library().matches(self._mentions(run, text).masked)
        is_own_request = matches[0].intent.routine and is_sure(matches)
        was_asked = note(run.turns[before][-1]).status == "needs_input"
        if (matches[0].intent.continues and matches[0].score >= SOME) or (was_asked and not is_own_request):
            return [*self._continued(run, before), turn]
        return [turn]

    def _mentions(self, run: TurnContext, text: str) -> Mentions:
        try:
            return self.records.mentions(run.caller, text)
        except Exception as error:  # The shop's system is down. A tool will find that out, and say so.
            log_failure("Finding the records in a message", error)
            return Mentions(unknown=tuple(ids_in(text)), masked=text)

    def _listed(self, run: TurnContext, text: str) -> Sequence[Listed]:
        try:
            return self.records.listed(run.caller, text)
        except Exception as error:
            log_failure("Listing the customer's records", error)
            return ()

    def _earlier(self, run: TurnContext) -> list[str]:
        for turn in reversed(run.turns[:-1]):
            subjects = [f"{source.kind} {source.ref}" for source in note(turn[-1]).sources]
            subjects += [result.subject for result in results_of(turn) if result.subject]
            if found := [*filter(None, map(self.records.subject_of, subjects))]:
                return list(dict.fromkeys(found))
            if found := list(self._mentions(run, _text(turn)).numbered):
                return found
        return [*filter(None, map(self.records.subject_of, run.facts))][-1:]
