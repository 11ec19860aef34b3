"""How a turn ends: with a question to confirm, with facts that code wrote, or stopped, and saying why."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import takewhile
from typing import Any

from langchain_core.messages import AIMessage, ToolMessage

from kefu_graphs.outcomes import Pending, PendingAction, Reason
from kefu_graphs.run import Run, say
from kefu_graphs.state import result_of
from kefu_graphs.toolset import is_write
from kefu_tools.contract.results import Result, Source


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(text for text in texts if text))


def _dump(sources: Iterable[Source]) -> list[dict[str, Any]]:
    """The first of each."""
    by_reference = {(source.kind, source.ref): source for source in reversed(list(sources))}
    return [source.model_dump(mode="json", exclude_defaults=True) for source in reversed(by_reference.values())]


def _sources(results: Sequence[Result]) -> list[Source]:
    return [source for result in results for source in result.sources]


def _observed(run: Run) -> list[tuple[bool, Result]]:
    """The turn's usable results, each with whether a write gave it."""
    results = [(is_write(run.tools.get(m.name)), result_of(m)) for m in run.turn if isinstance(m, ToolMessage)]
    return [(writes, result) for writes, result in results if result.outcome != "invalid"]


def turn_results(run: Run) -> list[Result]:
    return [result for _, result in _observed(run)]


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


def _ask_to_confirm(run: Run, results: Sequence[Result], opening: str, notes: dict[str, Any]) -> AIMessage:
    proposals = list({result.proposal.key: result.proposal for result in results if result.proposal}.values())
    caller = run.caller
    expiry = caller.now + timedelta(minutes=run.store.settings.policy.confirmation_minutes)
    confirmation = run.store.confirmations.open(caller, proposals, expiry)
    actions = [PendingAction(**proposal.model_dump(include=set(PendingAction.model_fields))) for proposal in proposals]
    pending = Pending(id=confirmation.id, actions=tuple(actions), expires_at=expiry)
    question = say(run.language, "turn.confirm", actions="\n".join(f"- {action.summary}" for action in actions))
    text = _paragraphs([opening, *(result.text for result in results if not result.proposal), question])
    waiting: dict[str, Any] = {"status": "needs_confirmation", "pending": pending.model_dump(mode="json")}
    return run.spoken(text, **waiting, sources=_dump(_sources(results)), **notes)


def rendered(run: Run, results: Sequence[Result], *, opening: str = "", **notes: Any) -> AIMessage:
    """The results in code's own words, after the model's `opening` if it has a checked one."""
    if any(result.proposal for result in results):
        return _ask_to_confirm(run, results, opening, notes)
    ends = {result.ends for result in results}
    status = next((end for end in ("handed_off", "needs_input") if end in ends), "answered")
    text = _paragraphs([opening, *(result.text for result in results)])
    return run.spoken(text, status=status, sources=_dump(_sources(results)), **notes)


def answered(run: Run, text: str, sources: Sequence[Source], **notes: Any) -> AIMessage:
    """The model's own reply, once checked. It cannot take the place of a confirmation or of a ticket's number."""
    results = turn_results(run)
    if any(result.proposal or result.ends for result in results):
        decisive = _decisive(run)
        return rendered(run, decisive, opening=text if len(decisive) < len(results) else "", **notes)
    return run.spoken(text, "model", status="answered", sources=_dump([*sources, *_sources(results)]), **notes)


def stopped_message(run: Run, reason: Reason, **notes: Any) -> AIMessage:
    """Say why, what was verified and what is missing, and offer a person."""
    results = [result for result in turn_results(run) if result.text]
    verified = [result for result in results if result.outcome != "unavailable"]
    lines = [say(run.language, f"turn.stopped.{reason}")]
    if verified:
        lines += [say(run.language, "turn.verified"), *(result.text for result in verified)]
    lines += [result.text for result in results if result.outcome == "unavailable"]
    lines.append(say(run.language, "turn.rest_missing" if verified else "turn.all_missing"))
    return run.spoken(_paragraphs(lines), status="stopped", reason=reason, sources=_dump(_sources(verified)), **notes)


def stopped(run: Run, reason: Reason, detail: str = "", **notes: Any) -> AIMessage:
    """What policy has already allowed is still put to the customer, and a blocked reply gives way to the facts."""
    results = turn_results(run)
    if any(result.proposal or result.ends for result in results):
        return rendered(run, worth_telling(run), **notes)
    if reason == "ungrounded" and any(result.text for result in results):
        return rendered(run, results, **notes)
    return stopped_message(run, reason, detail=detail, **notes)
