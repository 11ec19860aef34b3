"""Write the message that ends a turn: results in code's words, a confirmation to ask, or why the turn stopped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal

from langchain_core.messages import AIMessage

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.confirmations import confirmation_question
from kefu_graphs.outcomes import Pending, PendingAction, Reason, Status
from kefu_graphs.phrases import say
from kefu_graphs.replies.facts import fields_of, flatten, is_id_field
from kefu_graphs.replies.gathering import unfounded_results
from kefu_graphs.state import Note, latest_results, result_of, tool_messages
from kefu_tools.contract.results import Proposal, Result, Source
from kefu_tools.contract.user_tools import as_reply
from kefu_tools.language import Language, show_money


@dataclass(frozen=True)
class _Observed:
    """A result of this turn, whether a write gave it, and whether it came of the latest step."""

    result: Result
    is_write: bool
    is_latest: bool

    @property
    def must_be_added(self) -> bool:
        """Whether no words of a model can take its place: it is a proposal, a question or a hand-off."""
        return self.result.proposal is not None or self.result.ends is not None

    @property
    def is_news(self) -> bool:
        """Whether it goes beyond what the model could say beside its latest calls."""
        return self.is_latest or self.must_be_added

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
        paragraphs.append(_total_back(list(proposals.values()), context.language))
        text = _join([*paragraphs, confirmation_question(pending, context.language)])
        return context.reply_message(text, Note(status="needs_confirmation", pending=pending, sources=sources))
    choices = tuple(choice for result in results for choice in result.choices)
    return context.reply_message(_join(paragraphs), Note(status=_status(results), sources=sources, choices=choices))


def decided(context: TurnContext, opening: str) -> AIMessage:
    """End a turn that its results have decided.

    An `opening` was written beside the last calls, so it tells of all that came before them. Code adds only what
    those calls came to, and any confirmation.
    """
    if any(each.is_decisive for each in _observed(context)):
        results = [each.result for each in _worth_telling(context) if not opening or each.is_news]
    else:
        results = whole_results(context)
    if not results:
        return stopped_message(context, "format")
    return render(context, results, opening=opening)


def answered(context: TurnContext, text: str, sources: Sequence[Source]) -> AIMessage:
    """End with the model's own reply, once checked. It cannot take the place of a confirmation or a ticket's number."""
    observed = _observed(context)
    if added := [each.result for each in observed if each.must_be_added]:
        return render(context, added, opening=text)
    sources = _distinct([*sources, *(source for each in observed for source in each.result.sources)])
    return context.reply_message(text, Note(status="answered", sources=sources), actor="model")


def has_lookups(context: TurnContext) -> bool:
    return not all(each.is_decisive for each in _observed(context))


def has_lookups_to_tell(context: TurnContext, *, after_opening: bool) -> bool:
    """Whether `decided` would have to quote a lookup, which answers another question in the customer's message."""
    lookups = [each for each in _worth_telling(context) if not each.is_decisive]
    return any(each.is_news or not after_opening for each in lookups)


def stopped(context: TurnContext, reason: Reason, detail: str = "") -> AIMessage:
    """End a turn that cannot go on. A proposal is still put to the customer, and a blocked reply gives way to facts."""
    results = turn_results(context)
    if any(result.proposal or result.ends for result in results):
        return render(context, [each.result for each in _worth_telling(context)])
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
    latest = {message.id for message in latest_results(context.turn)}
    everything = [
        _Observed(result_of(message), context.tools.is_write(message.name), is_latest=message.id in latest)
        for message in tool_messages(context.turn)
    ]
    everything = [each for each in everything if each.result not in unfounded]
    observed = [each for each in everything if each.result.outcome != "invalid"]
    if everything:
        last = everything[-1]
        if last.result.outcome == "invalid" and (last.result.ends or last.result.choices):
            observed.append(replace(last, result=last.result.model_copy(update={"ends": "needs_input"})))
    return observed


def _worth_telling(context: TurnContext) -> list[_Observed]:
    """What decided the turn, and any lookup that answers another question in the same message."""
    observed = _observed(context)
    written = {_key(source) for each in observed if each.is_write for source in each.result.sources}
    browsed = _kinds_chosen_from(observed)

    def is_preparation(lookup: _Observed) -> bool:
        if not written:  # What was looked up before a question or a hand-off led to it.
            return not lookup.is_latest
        return any(_key(source) in written or source.kind in browsed for source in lookup.result.sources)

    return [each for each in observed if each.is_decisive or not is_preparation(each)]


def _kinds_chosen_from(observed: Sequence[_Observed]) -> set[str]:
    """The kinds of source in which a proposal's arguments were found, such as the catalogue for an exchange's SKU.

    The kinds that are written to do not count: a lookup of another order may well answer another question.
    """
    proposals = [each.result.proposal for each in observed if each.result.proposal]
    arguments = {value for proposal in proposals for _, value in flatten(proposal.args)}
    kinds: set[str] = set()
    for each in observed:
        if any(is_id_field(name) and value in arguments for name, value in fields_of(each.result)):
            kinds.update(source.kind for source in each.result.sources)
    return kinds - {source.kind for each in observed if each.is_write for source in each.result.sources}


def _total_back(proposals: Sequence[Proposal], language: Language) -> str:
    """What several writes pay back together. Nothing is said if one costs more, since that is collected apart."""
    amounts = [-each.amount if each.is_charge else each.amount for each in proposals if each.amount]
    currencies = {each.currency or "" for each in proposals if each.amount}
    if len(amounts) < 2 or len(currencies) > 1 or min(amounts) < 0:
        return ""
    return say(language, "questions.total", amount=show_money(sum(amounts, Decimal(0)), currencies.pop(), language))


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
