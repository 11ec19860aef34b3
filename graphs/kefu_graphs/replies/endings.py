"""Write the message that ends a turn: results in code's words, a confirmation to ask, or why the turn stopped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from langchain_core.messages import AIMessage

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.confirmations import confirmation_question
from kefu_graphs.outcomes import Pending, PendingAction, Reason, Status
from kefu_graphs.phrases import say
from kefu_graphs.replies.gathering import unfounded_results
from kefu_graphs.state import Note, latest_results, result_of, tool_messages
from kefu_tools.contract.results import Proposal, Result, Source
from kefu_tools.contract.user_tools import as_reply


@dataclass(frozen=True)
class _Observed:
    """A result of this turn, and whether a write gave it."""

    result: Result
    is_write: bool

    @property
    def is_decisive(self) -> bool:
        """Whether the customer must be told: it is what a write came to, a question, or a hand-off."""
        return self.is_write or self.result.ends is not None


def turn_results(context: TurnContext) -> list[Result]:
    """The turn's results that may be shown to the customer."""
    return [each.result for each in _observed(context)]


def whole_results(context: TurnContext) -> list[Result]:
    """The same, each with its full text, for when nothing picks among their lines."""
    results = [as_reply(result) for result in turn_results(context)]
    return [result for result in results if result.text or result.proposal]


def render(context: TurnContext, results: Sequence[Result], *, opening: str = "") -> AIMessage:
    """The results in code's words, after the model's checked `opening`. Any proposals become one confirmation."""
    paragraphs = [opening, *(result.text for result in results if not result.proposal)]
    sources = _distinct(source for result in results for source in result.sources)
    if proposals := {result.proposal.key: result.proposal for result in results if result.proposal}:
        pending = _open_confirmation(context, list(proposals.values()))
        text = _join([*paragraphs, confirmation_question(pending, context.language)])
        return context.reply_message(text, Note(status="needs_confirmation", pending=pending, sources=sources))
    choices = tuple(choice for result in results for choice in result.choices)
    return context.reply_message(_join(paragraphs), Note(status=_status(results), sources=sources, choices=choices))


def decided(context: TurnContext, opening: str) -> AIMessage:
    """End a turn that its results have decided. With an `opening`, the model has already told of its lookups."""
    decisive = [each.result for each in _observed(context) if each.is_decisive]
    if not decisive:
        results = whole_results(context)
    elif opening:
        results = decisive
    else:
        results = _worth_telling(context)
    if not results:
        return stopped_message(context, "format")
    return render(context, results, opening=opening)


def answered(context: TurnContext, text: str, sources: Sequence[Source]) -> AIMessage:
    """End with the model's own reply, once checked. It cannot take the place of a confirmation or a ticket's number."""
    observed = _observed(context)
    if any(each.result.proposal or each.result.ends for each in observed):
        decisive = [each.result for each in observed if each.is_decisive]
        has_lookups_to_tell = len(decisive) < len(observed)
        return render(context, decisive, opening=text if has_lookups_to_tell else "")
    sources = _distinct([*sources, *(source for each in observed for source in each.result.sources)])
    return context.reply_message(text, Note(status="answered", sources=sources), actor="model")


def stopped(context: TurnContext, reason: Reason, detail: str = "") -> AIMessage:
    """End a turn that cannot go on. A proposal is still put to the customer, and a blocked reply gives way to facts."""
    results = turn_results(context)
    if any(result.proposal or result.ends for result in results):
        return render(context, _worth_telling(context))
    if reason == "ungrounded" and any(result.text for result in results):
        return render(context, results)
    return stopped_message(context, reason, detail)


def stopped_message(context: TurnContext, reason: Reason, detail: str = "") -> AIMessage:
    """Say why the turn stopped, what was verified and what was not, and offer a person."""
    language = context.language
    results = [result for result in turn_results(context) if result.text]
    verified = [result for result in results if result.outcome != "unavailable"]
    lines = [say(language, f"turn.stopped.{reason}")]
    if verified:
        lines += [say(language, "turn.verified"), *(result.text for result in verified)]
    lines += [result.text for result in results if result.outcome == "unavailable"]
    lines.append(say(language, "turn.rest_missing" if verified else "turn.all_missing"))
    sources = _distinct(source for result in verified for source in result.sources)
    return context.reply_message(_join(lines), Note(status="stopped", reason=reason, detail=detail, sources=sources))


def _observed(context: TurnContext) -> list[_Observed]:
    """An invalid call is the model's to mend, so it is left out, unless it is the last and asks the customer back."""
    unfounded = unfounded_results(context)
    everything = [
        _Observed(result_of(message), context.tools.is_write(message.name)) for message in tool_messages(context.turn)
    ]
    everything = [each for each in everything if each.result not in unfounded]
    observed = [each for each in everything if each.result.outcome != "invalid"]
    if everything:
        last = everything[-1]
        if last.result.outcome == "invalid" and (last.result.ends or last.result.choices):
            observed.append(_Observed(last.result.model_copy(update={"ends": "needs_input"}), last.is_write))
    return observed


def _worth_telling(context: TurnContext) -> list[Result]:
    """What decided the turn, and any lookup that answers another question in the same message.

    A lookup of the record that was then written to was only preparation. So was any before a question or a hand-off.
    """
    observed = _observed(context)
    written = {_key(source) for each in observed if each.is_write for source in each.result.sources}
    first_answer = 0 if written else len(observed) - len(latest_results(context.turn))
    told = []
    for index, each in enumerate(observed):
        is_preparation = index < first_answer or any(_key(source) in written for source in each.result.sources)
        if each.is_decisive or not is_preparation:
            told.append(each.result)
    return told


def _open_confirmation(context: TurnContext, proposals: list[Proposal]) -> Pending:
    caller = context.caller
    expiry = caller.now + timedelta(minutes=context.store.settings.policy.confirmation_minutes)
    confirmation = context.store.confirmations.open(caller, proposals, expiry)
    shown = set(PendingAction.model_fields)
    actions = tuple(PendingAction(**proposal.model_dump(include=shown)) for proposal in proposals)
    return Pending(id=confirmation.id, actions=actions, expires_at=expiry)


def _status(results: Sequence[Result]) -> Status:
    ends = {result.ends for result in results}
    if "handed_off" in ends:
        return "handed_off"
    if "needs_input" in ends:
        return "needs_input"
    return "answered"


def _join(paragraphs: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(text for text in paragraphs if text))


def _key(source: Source) -> tuple[str, str]:
    return source.kind, source.ref


def _distinct(sources: Iterable[Source]) -> tuple[Source, ...]:
    """The first of each."""
    by_key: dict[tuple[str, str], Source] = {}
    for source in sources:
        by_key.setdefault(_key(source), source)
    return tuple(by_key.values())
