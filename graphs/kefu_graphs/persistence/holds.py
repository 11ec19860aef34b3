"""One turn at a time on a thread, and only so many at once."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime
from langgraph.types import Command

from kefu_graphs.limits import Limits
from kefu_graphs.waiting.waiter import BlockingWaiter, Waiter, run_blocking
from kefu_tools.contract.errors import ThreadBusyError, TooManyTurnsError
from kefu_tools.store.locks import AdvisoryLocks, FileLocks, Release

# LangGraph copies keys of `configurable` into each checkpoint's metadata, unless they begin like this.
HOLD = "__kefu_hold"
_POLL_SECONDS = 0.02


@dataclass(eq=False)
class Hold:
    """One call's hold on a thread, and what the graph leaves there for the caller.

    kept: the caller lets go of the thread, not the graph.
    parent: the runtime of the graph that this one is a node of.
    key: the thread's id in the checkpointer.
    fork: the earlier checkpoint that the caller chose to go on from.
    admitted: the input as the graph got it, with an id on each message.
    saved: the messages of the last checkpoint that was stored.
    commands: what tools returned for a parent graph.
    """

    thread: str
    customer: str
    kept: bool = False
    parent: Runtime[Any] | None = None
    release: Release | None = None
    key: str = ""
    fork: str | None = None
    admitted: Any = None
    saved: list[BaseMessage] = field(default_factory=list)
    commands: list[Command[Any]] = field(default_factory=list)


def hold_of(config: RunnableConfig | None) -> Hold | None:
    hold: Hold | None = (config or {}).get("configurable", {}).get(HOLD)
    return hold


class Holds:
    def __init__(self, locks: FileLocks | AdvisoryLocks, limits: Limits) -> None:
        self._locks = locks
        self._limits = limits
        self._counted: set[Hold] = set()
        self._guard = threading.Lock()

    def count(self, hold: Hold) -> None:
        """Count it as a running turn, or raise at once."""
        with self._guard:
            if hold not in self._counted and len(self._counted) >= (most := self._limits.running_turns):
                raise TooManyTurnsError(f"Too many turns are running: the limit is {most:,}. Send this one again.")
            self._counted.add(hold)

    async def lock(self, hold: Hold, waiter: Waiter) -> None:
        """Waits for as long as two turns may take."""
        give_up = time.monotonic() + 2 * self._limits.turn_seconds + 30
        while not await waiter.blocking(partial(self.attempt, hold)):
            if time.monotonic() > give_up:
                raise ThreadBusyError(f"Thread {hold.thread} is busy with another message. Send this one again.")
            await waiter.sleep(_POLL_SECONDS)

    def attempt(self, hold: Hold) -> bool:
        hold.release = hold.release or self._locks.attempt(hold.thread)
        return hold.release is not None

    def let_go(self, hold: Hold) -> None:
        """Safe to repeat."""
        with self._guard:
            self._counted.discard(hold)
            release, hold.release = hold.release, None
        if release:
            release()

    @contextmanager
    def holding(self, thread: str) -> Iterator[None]:
        """For work that is no turn, such as erasing."""
        hold = Hold(thread, customer="")
        try:
            run_blocking(self.lock(hold, BlockingWaiter()))
            yield
        finally:
            self.let_go(hold)
