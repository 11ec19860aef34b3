"""How a turn ends: with a question to confirm, with facts that code wrote, or stopped, and saying why."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import takewhile

from langchain_core.messages import AIMessage, ToolMessage

from kefu_graphs.outcomes import Pending, PendingAction, Reason, Status
from kefu_graphs.phrases import say
from kefu_graphs.replies.gathering import unfounded
from kefu_graphs.run import Run
from kefu_graphs.state import Note, result_of
from kefu_graphs.toolset import is_write
from kefu_tools.contract.foreign import as_reply
from kefu_tools.contract.results import Result, Source


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(text for text in texts if text))


def _distinct(sources: Iterable[Source]) -> tuple[Source, ...]:
    """The first of each."""
    by_reference: dict[tuple[str, str], Source] = {}
    for source in sources:
        by_reference.setdefault((source.kind, source.ref), source)
    return tuple(by_reference.values())


def _sources(results: Sequence[Result]) -> list[Source]:
    return [source for result in results for source in result.sources]


def _observed(run: Run) -> list[tuple[bool, Result]]:
    """The turn's usable results, each with whether a write gave it."""
    results = [(is_write(run.tools.get(m.name)), result_of(m)) for m in run.turn if isinstance(m, ToolMessage)]
    made_up = unfounded(run)
    results = [(writes, result) for writes, result in results if result not in made_up]
    # An invalid call is the model's to mend, unless its result is a question that the turn ends on.
    asking = [
        (writes, result.model_copy(update={"ends": "needs_input"}))
        for writes, result in results[-1:]
        if result.outcome == "invalid" and (result.ends or result.choices)
    ]
    return [(writes, result) for writes, result in results if result.outcome != "invalid"] + asking


def turn_results(run: Run) -> list[Result]:
    return [result for _, result in _observed(run)]


def told(run: Run) -> list[Result]:
    """The turn's results, whole, for when nothing picks among their lines."""
    return [result for result in map(as_reply, turn_results(run)) if result.text or result.proposal]


def _decisive(run: Run) -> list[Result]:
    return [result for writes, result in _observed(run) if writes or result.ends]


def worth_telling(run: Run) -> list[Result]:
    """For a turn that a tool ends: what decided it, and any answer to another question in the same message."""
    written = {(s.kind, s.ref) for writes, result in _observed(run) if writes for s in result.sources}
    last_step = sum(1 for _ in takewhile(lambda message: isinstance(message, ToolMessage), reversed(run.turn)))
    decisive, results = _decisive(run), turn_results(run)
    # Before a write, a look at the same record was only preparation. So was anything before a question or a hand-off.
    others = results if written else results[len(results) - last_step :]
    return [r for r in results if r in decisive or (r in others and not written & {(s.kind, s.ref) for s in r.sources})]


def _ask_to_confirm(run: Run, results: Sequence[Result], opening: str) -> AIMessage:
    proposals = list({result.proposal.key: result.proposal for result in results if result.proposal}.values())
    caller = run.caller
    expiry = caller.now + timedelta(minutes=run.store.settings.policy.confirmation_minutes)
    confirmation = run.store.confirmations.open(caller, proposals, expiry)
    actions = [PendingAction(**proposal.model_dump(include=set(PendingAction.model_fields))) for proposal in proposals]
    pending = Pending(id=confirmation.id, actions=tuple(actions), expires_at=expiry)
    question = say(run.language, "turn.confirm", actions="\n".join(f"- {action.summary}" for action in actions))
    text = _paragraphs([opening, *(result.text for result in results if not result.proposal), question])
    return run.spoken(text, Note(status="needs_confirmation", pending=pending, sources=_distinct(_sources(results))))


def rendered(run: Run, results: Sequence[Result], *, opening: str = "") -> AIMessage:
    """The results in code's own words, after the model's `opening` if it has a checked one."""
    if any(result.proposal for result in results):
        return _ask_to_confirm(run, results, opening)
    ends = {result.ends for result in results}
    status: Status = "handed_off" if "handed_off" in ends else "needs_input" if "needs_input" in ends else "answered"
    text = _paragraphs([opening, *(result.text for result in results)])
    choices = tuple(choice for result in results for choice in result.choices)
    return run.spoken(text, Note(status=status, sources=_distinct(_sources(results)), choices=choices))


def decided(run: Run, opening: str) -> AIMessage:
    results = worth_telling(run) if _decisive(run) else told(run)
    return rendered(run, results, opening=opening) if results else stopped_message(run, "format")


def answered(run: Run, text: str, sources: Sequence[Source]) -> AIMessage:
    """The model's own reply, once checked. It cannot take the place of a confirmation or of a ticket's number."""
    results = turn_results(run)
    if any(result.proposal or result.ends for result in results):
        decisive = _decisive(run)
        return rendered(run, decisive, opening=text if len(decisive) < len(results) else "")
    return run.spoken(text, Note(status="answered", sources=_distinct([*sources, *_sources(results)])), "model")


def stopped_message(run: Run, reason: Reason, detail: str = "") -> AIMessage:
    """Say why, what was verified and what is missing, and offer a person."""
    results = [result for result in turn_results(run) if result.text]
    verified = [result for result in results if result.outcome != "unavailable"]
    lines = [say(run.language, f"turn.stopped.{reason}")]
    if verified:
        lines += [say(run.language, "turn.verified"), *(result.text for result in verified)]
    lines += [result.text for result in results if result.outcome == "unavailable"]
    lines.append(say(run.language, "turn.rest_missing" if verified else "turn.all_missing"))
    ending = Note(status="stopped", reason=reason, detail=detail, sources=_distinct(_sources(verified)))
    return run.spoken(_paragraphs(lines), ending)


def stopped(run: Run, reason: Reason, detail: str = "") -> AIMessage:
    """What policy has already allowed is still put to the customer, and a blocked reply gives way to the facts."""
    results = turn_results(run)
    if any(result.proposal or result.ends for result in results):
        return rendered(run, worth_telling(run))
    if reason == "ungrounded" and any(result.text for result in results):
        return rendered(run, results)
    return stopped_message(run, reason, detail=detail)
