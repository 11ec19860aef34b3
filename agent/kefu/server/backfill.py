"""Read the conversations that an earlier release stored into the log of turns, so that staff can search them."""

import asyncio
import time
from contextlib import suppress

from kefu.agent import Agent
from kefu.outcomes import logged_turn
from kefu.server.problems import is_outage
from kefu.transcript import turn_of
from kefu_graphs.state import note, split_turns
from kefu_tools.contract.redact import log_failure
from kefu_tools.store.turn_log import LoggedTurn, fill_in, unread_threads

_BATCH, _BATCH_SECONDS = 200, 0.5
_SECONDS_AFTER_A_FAILURE = 60


def read_older_threads(agent: Agent, *, only: str | None = None) -> bool:
    """Read the latest that are left, for half a second at most. False if there were none."""
    database, deadline = agent.home.database, time.monotonic() + _BATCH_SECONDS
    threads = unread_threads(database, _BATCH, only=only)
    for thread in threads:
        fill_in(database, thread, _turns_of(agent, thread))
        if time.monotonic() > deadline:
            break
    return bool(threads)


async def keep_reading(agent: Agent, stopping: asyncio.Event) -> None:
    """Read them all, resting half of the time so that customers' turns come first."""
    while not stopping.is_set():
        try:
            if not await asyncio.to_thread(read_older_threads, agent):
                return
            rest = _BATCH_SECONDS
        except Exception as error:
            log_failure("Indexing older conversations", error)
            rest = _SECONDS_AFTER_A_FAILURE
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), rest)


def _turns_of(agent: Agent, thread: str) -> list[LoggedTurn]:
    """Empty for a thread that cannot be read, so that it does not hold up the others."""
    try:
        turns = split_turns(agent.history(thread, customer=agent.shop.threads.owner(thread)))
        with agent.shop.wording.in_use():
            return [logged_turn(turn_of(turn), is_notice=bool(note(turn[0]).receipts)) for turn in turns]
    except Exception as error:
        if is_outage(error):
            raise
        log_failure("Indexing an older conversation", error)
        return []
