"""A thread's turns, which are in three places: the archive, the checkpoint's window, and the posts beside it.

A post is a turn that was stored without running the graph, such as a message from staff. The next run takes it in.
"""

import json
from collections.abc import Callable, Sequence

import zstandard
from langchain_core.messages import BaseMessage, messages_from_dict, messages_to_dict

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.confirmations import last_exchange
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Facts, Messages, join_turns, note, results_of, split_turns
from kefu_tools.contract.results import Result
from kefu_tools.store.store import Store


def pack_messages(messages: Sequence[BaseMessage]) -> bytes:
    """The stored form of an archived or posted turn: LangChain's own JSON for messages, compressed."""
    return zstandard.compress(json.dumps(messages_to_dict(messages), ensure_ascii=False, default=str).encode())


def unpack_messages(packed: bytes) -> Messages:
    return messages_from_dict(json.loads(zstandard.decompress(packed)))


async def archive_old_turns(context: TurnContext) -> None:
    """Move old turns from a full window to the archive, and keep their facts.

    Half of the window goes at once, so that prompts keep their cached prefix in between.
    """
    turns, limits = context.turns, context.limits
    if len(turns) <= limits.window_turns:
        return
    cut = len(turns) - max(limits.window_turns // 2, 2)
    asking = last_exchange(turns[:-1])
    if asking is not None and (pending := note(turns[asking][-1]).pending) and pending.expires_at > context.store.now():
        cut = min(cut, asking)  # However much is said to staff, a confirmation stays while it can be answered.
    if cut == 0:
        return
    packed = {turn[0].id or "": pack_messages(turn) for turn in turns[:cut]}
    await in_thread(context.store.threads.archive, context.call.thread, packed)
    facts = latest_by_subject(context.facts, results_of(join_turns(turns[:cut])))
    context.facts = dict(list(facts.items())[-limits.remembered_facts :])
    context.turns = turns[cut:]


def latest_by_subject(facts: Facts, results: Sequence[Result]) -> Facts:
    """The facts, updated with newer results. The subject that came up last is last."""
    merged = dict(facts)
    for result in results:
        if not result.subject or result.outcome not in ("ok", "refused"):
            continue
        earlier = merged.pop(result.subject, None)
        if result.proposal:  # It says nothing that is still true later, beyond which order was meant.
            merged[result.subject] = earlier or {"data": {"subject": result.subject}}
        else:
            kept = {"data", "text", "sources"}
            merged[result.subject] = result.model_dump(mode="json", exclude_defaults=True, include=kept)
    return merged


def posted_turns(store: Store, thread: str) -> list[Messages]:
    return [unpack_messages(packed) for packed in store.threads.posted(thread)]


def not_yet_in(window: Sequence[BaseMessage], posted: Sequence[Messages]) -> Messages:
    """The messages of the posted turns that the window has not taken in."""
    taken = {message.id for message in window}
    return join_turns(turn for turn in posted if turn[0].id not in taken)


def whole_history(store: Store, thread: str, read_window: Callable[[], Sequence[BaseMessage]]) -> list[Messages]:
    """Every turn, oldest first. A turn can be in more than one place, and then the window's copy counts."""
    # Read in the order in which turns move, so that one which moves meanwhile is still found.
    posted = posted_turns(store, thread)
    recent = split_turns(read_window())
    archived = [unpack_messages(packed) for packed in store.threads.archived(thread)]

    recent_ids = {turn[0].id for turn in recent}
    stored_ids = recent_ids | {turn[0].id for turn in archived}
    older = [turn for turn in archived if turn[0].id not in recent_ids]
    return older + recent + [turn for turn in posted if turn[0].id not in stored_ids]


def find_turn(store: Store, thread: str, window: Sequence[BaseMessage], turn_id: str) -> Messages | None:
    """The turn that opens with the message of this id, wherever it is."""
    for turn in split_turns(window):
        if turn[0].id == turn_id:
            return turn
    for turn in posted_turns(store, thread):
        if turn[0].id == turn_id:
            return turn
    archived = store.threads.archived(thread, turn_id)
    return unpack_messages(archived[0]) if archived else None
