"""From the classifier's scores to the intents that a message is taken to have."""

from collections.abc import Sequence
from itertools import chain
from statistics import fmean

from kefu_graphs.context import TurnContext
from kefu_graphs.middleware.small_model.arguments import record_argument
from kefu_graphs.middleware.small_model.library import Match
from kefu_graphs.toolset import is_write
from kefu_tools.contract.intents import CONDITION, Intent, Listed

# Scores of a match, and the lead over a rival that makes one sure.
POSSIBLE, _BESIDE, SOME, LIKELY, _SURE, _LEAD = 0.12, 0.2, 0.25, 0.35, 0.5, 0.28
_NEAR = 0.6  # Of the best score.
# How a score changes when the message names records and the intent is about none (or about more), is about several,
# or is a write for records in another state.
_ABOUT_NONE, _ABOUT_SEVERAL, _CANNOT_APPLY = 0.7, 1.4, 0.5
_ONLY_ASKED = 0.5


def _best_first(matches: Sequence[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: -match.score)


def is_sure(matches: Sequence[Match]) -> bool:
    best = matches[0]
    rival = next((match.score for match in matches[1:] if match.intent.call not in best.intent.tools), 0.0)
    return best.score >= _SURE and best.score - rival >= _LEAD


def needs_a_record(run: TurnContext, intent: Intent) -> bool:
    return bool(intent.prefers or record_argument(run.tools, intent.call))


def gives_up(intent: Intent) -> bool:
    return not (intent.call or intent.prefers or intent.small_talk)


def together(wordings: Sequence[Sequence[Match]]) -> list[Match]:
    """The mean score over the wordings. Restating tends to lose a condition or a sum, so there the best counts."""
    scores: dict[str, list[float]] = {}
    for match in chain(*wordings):
        scores.setdefault(match.intent.name, []).append(match.score)
    found = [Match((max if m.intent.takes_steps else fmean)(scores[m.intent.name]), m.intent) for m in wordings[0]]
    return _best_first(found)


def or_the_rest(matches: Sequence[Match]) -> list[Match]:
    """A message that is like no other is taken for the intent that catches the rest."""
    is_unlike = matches[0].score < SOME
    return _best_first([Match(SOME, m.intent) if is_unlike and m.intent.catches_the_rest else m for m in matches])


def as_a_question(run: TurnContext, matches: Sequence[Match]) -> list[Match]:
    """A question such as "If it breaks, can I return it?" makes no step depend on a result, and seldom a write."""
    found = [
        Match(match.score * (_ONLY_ASKED if is_write(run.tools.get(match.intent.call)) else 1), match.intent)
        for match in matches
        if match.intent.label != CONDITION
    ]
    return _best_first(found)


def misleads(said: Sequence[Match], restated: Sequence[Match]) -> bool:
    """Whether the restatement surely asks for something else than the customer's words do, and they are as sure."""
    own, other = said[0], restated[0]
    is_clear = own.score >= _SURE and own.score - said[1].score >= _LEAD
    is_outweighed = other.intent.call not in own.intent.tools and together([said, restated])[0].intent is own.intent
    differs = other.intent is not own.intent and not other.intent.takes_steps and other.score >= _SURE
    return differs and (is_clear or is_outweighed)


def given_records(run: TurnContext, matches: Sequence[Match], named: Sequence[Listed]) -> list[Match]:
    states = {state for entry in named for state in entry.states}
    writes = [m.intent for m in matches[:3] if m.intent.prefers and is_write(run.tools.get(m.intent.call))]
    # With no other write to mean, one that cannot apply is still what they ask for, and they must be told why not.
    has_another = any(not states.isdisjoint(intent.prefers) for intent in writes)

    def weight(intent: Intent) -> float:
        if not named or intent.takes_steps:
            return _ABOUT_SEVERAL if len(named) > 1 else _ABOUT_NONE if named and intent.when_named else 1
        if has_another and intent in writes and states.isdisjoint(intent.prefers):
            return _CANNOT_APPLY
        return 1 if needs_a_record(run, intent) else _ABOUT_NONE

    return _best_first([Match(m.score * weight(m.intent), m.intent) for m in matches])


def near_the_best(matches: Sequence[Match], *, names_a_record: bool) -> list[Intent]:
    """Giving up is the model's easiest step, so it is among them only if no reading is good or worth a search."""
    best = matches[0]
    near = [m.intent for m in matches[:3] if m.score >= _NEAR * best.score and not gives_up(m.intent)]
    if best.intent.takes_steps and not names_a_record:  # What else it sounds like says which records it is about.
        near += [match.intent for match in matches[1:2] if match.intent.prefers and match.score >= _BESIDE]
    rest = [match.intent for match in matches if match.intent.catches_the_rest]
    can_search = any(set(intent.tools) & set(best.intent.tools) for intent in rest) and not best.intent.prefers
    if best.score < LIKELY and not names_a_record and not can_search:
        near[2:] = rest
    return near


def ranked(best: Intent, others: Sequence[Intent]) -> list[Intent]:
    rest = [intent for intent in others if not (intent.small_talk or intent.continues)]
    return list({intent.name: intent for intent in [best, *rest]}.values())
