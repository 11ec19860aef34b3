"""Bounded memory: old turns move from the checkpoint to the archive, and leave their facts behind."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from langchain_core.messages import BaseMessage

from kefu_graphs.nodes.questions import last_exchange
from kefu_graphs.persistence.checkpoints import pack_messages, unpack_messages
from kefu_graphs.run import Run
from kefu_graphs.state import Facts, Messages, note, results_of, split_turns
from kefu_tools.contract.results import Result
from kefu_tools.store.store import Store


def latest_by_subject(facts: dict[str, dict[str, Any]], results: Sequence[Result]) -> dict[str, dict[str, Any]]:
    """The facts with newer results laid over them. The subject that came up last is last."""
    merged = dict(facts)
    for result in results:
        if result.subject and result.outcome in ("ok", "refused"):
            # A proposal says nothing that is still true later, beyond which order was meant.
            kept = Result(data={"subject": result.subject}) if result.proposal else result
            fresh = kept.model_dump(mode="json", exclude_defaults=True, include={"data", "text", "sources"})
            earlier = merged.pop(result.subject, None)
            merged[result.subject] = earlier if earlier and result.proposal else fresh
    return merged


async def evict(run: Run, turns: list[Messages]) -> tuple[list[Messages], Facts]:
    """The turns that stay, and the facts. Half the window goes at once, so that prompts keep their prefix meanwhile."""
    if len(turns) <= run.limits.window_turns:
        return turns, run.facts
    cut = len(turns) - max(run.limits.window_turns // 2, 2)
    # However much is said to staff meanwhile, a question stays for as long as it can be answered.
    asking = last_exchange(turns[:-1])
    if asking and (asked := note(asking[-1]).pending) and asked.expires_at > run.store.now():
        cut = min(cut, turns.index(asking))
    if not (leaving := turns[:cut]):
        return turns, run.facts
    packed = {turn[0].id or "": pack_messages(turn) for turn in leaving}
    await run.waiter.blocking(partial(run.store.threads.archive, run.caller.thread, packed))
    facts = latest_by_subject(run.facts, [result for turn in leaving for result in results_of(turn)])
    return turns[cut:], dict(list(facts.items())[-run.limits.remembered_facts :])


def posted_turns(store: Store, thread: str) -> list[Messages]:
    return [unpack_messages(packed) for packed in store.threads.posted(thread)]


def whole_history(store: Store, thread: str, read_window: Callable[[], Sequence[BaseMessage]]) -> list[Messages]:
    """Every turn, oldest first. A turn can be in more than one place; the window's copy counts."""
    # In the order that turns move, so that one which moves meanwhile is still found.
    posted = posted_turns(store, thread)
    recent = split_turns(read_window())
    archived = [unpack_messages(packed) for packed in store.threads.archived(thread)]
    recent_ids = {turn[0].id for turn in recent}
    stored_ids = recent_ids | {turn[0].id for turn in archived}
    waiting = [turn for turn in posted if turn[0].id not in stored_ids]
    return [*(turn for turn in archived if turn[0].id not in recent_ids), *recent, *waiting]


def find_turn(store: Store, thread: str, window: Sequence[BaseMessage], turn_id: str) -> Messages | None:
    if found := next((turn for turn in split_turns(window) if turn[0].id == turn_id), None):
        return found
    posted = [turn for turn in posted_turns(store, thread) if turn[0].id == turn_id]
    return next(iter(posted or map(unpack_messages, store.threads.archived(thread, turn_id))), None)
