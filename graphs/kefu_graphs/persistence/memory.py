"""Bounded memory: old turns move from the checkpoint to the archive, and leave their facts behind."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import BaseMessage

from kefu_graphs.persistence.checkpoints import pack_messages, unpack_messages
from kefu_graphs.run import Run
from kefu_graphs.state import Messages, results_of, split_turns
from kefu_tools.contract.results import Result
from kefu_tools.store.store import Store


def latest_by_subject(facts: dict[str, dict[str, Any]], results: Sequence[Result]) -> dict[str, dict[str, Any]]:
    """The facts with newer results laid over them. The subject that came up last is last."""
    merged = dict(facts)
    for result in results:
        if result.subject and result.outcome in ("ok", "refused"):
            # A proposal says nothing that is still true later, beyond which order was meant.
            kept = Result(data={"subject": result.subject}) if result.proposal else result
            fresh = kept.model_dump(mode="json", exclude_defaults=True, include={"data", "text", "sources", "done"})
            earlier = merged.pop(result.subject, None)
            merged[result.subject] = earlier if earlier and result.proposal else fresh
    return merged


def evict(run: Run, turns: list[Messages]) -> tuple[list[Messages], dict[str, dict[str, Any]]]:
    """The turns that stay, and the facts. Half the window goes at once, so that prompts keep their prefix meanwhile."""
    if len(turns) <= run.limits.window_turns:
        return turns, run.facts
    staying = max(run.limits.window_turns // 2, 2)
    leaving = turns[:-staying]
    run.store.threads.archive(run.caller.thread, {turn[0].id or "": pack_messages(turn) for turn in leaving})
    facts = latest_by_subject(run.facts, [result for turn in leaving for result in results_of(turn)])
    return turns[-staying:], dict(list(facts.items())[-run.limits.remembered_facts :])


def whole_history(store: Store, thread: str, window: Sequence[BaseMessage]) -> list[Messages]:
    """Every turn, oldest first. After a crash or a fork a turn can be in both places; the window's copy counts."""
    recent = split_turns(window)
    recent_ids = {turn[0].id for turn in recent}
    archived = (unpack_messages(packed) for packed in store.threads.archived(thread))
    return [*(turn for turn in archived if turn[0].id not in recent_ids), *recent]


def find_turn(store: Store, thread: str, window: Sequence[BaseMessage], turn_id: str) -> Messages | None:
    if found := next((turn for turn in split_turns(window) if turn[0].id == turn_id), None):
        return found
    return next(map(unpack_messages, store.threads.archived(thread, turn_id)), None)
