"""Allow one turn at a time on a thread, and only so many turns at once in a process."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from kefu_graphs.limits import Limits
from kefu_graphs.runtime.deadline import Deadline
from kefu_graphs.runtime.sync import run_sync
from kefu_graphs.runtime.workers import in_thread
from kefu_tools.contract.errors import ThreadBusyError, TooManyTurnsError
from kefu_tools.store.locks import AdvisoryLocks, FileLocks, Release

T = TypeVar("T")
_POLL_SECONDS = 0.02


class ThreadLocks:
    """Makes an agent's locks, and counts the turns that hold or wait for one."""

    def __init__(self, backend: FileLocks | AdvisoryLocks, limits: Limits) -> None:
        self.backend = backend
        self.limits = limits
        self._running: set[ThreadLock] = set()
        self._guard = threading.Lock()

    def new(self, thread: str) -> "ThreadLock":
        """A lock on the thread, not yet acquired."""
        return ThreadLock(thread, self)

    @contextmanager
    def holding(self, thread: str) -> Iterator[None]:
        """Lock a thread for sync work that is no turn, such as erasing it."""
        lock = self.new(thread)
        try:
            run_sync(lock.acquire())
            yield
        finally:
            lock.release()

    def add_turn(self, lock: "ThreadLock") -> None:
        """Count a turn until its lock is released. Raises `TooManyTurnsError` beyond `limits.running_turns`."""
        most = self.limits.running_turns
        with self._guard:
            if lock not in self._running and len(self._running) >= most:
                raise TooManyTurnsError(f"Too many turns are running: the limit is {most:,}. Send this one again.")
            self._running.add(lock)

    def remove_turn(self, lock: "ThreadLock") -> None:
        with self._guard:
            self._running.discard(lock)


class ThreadLock:
    """One caller's lock on one thread, across processes. Whoever makes it must release it."""

    def __init__(self, thread: str, locks: ThreadLocks) -> None:
        self._thread = thread
        self._locks = locks
        self._release: Release | None = None
        self._guard = threading.Lock()

    def try_acquire(self) -> bool:
        """Take the lock if it is free. True also if this caller has it already."""
        with self._guard:
            self._release = self._release or self._locks.backend.attempt(self._thread)
            return self._release is not None

    async def acquire(self, unless: Callable[[], T | None] | None = None) -> T | None:
        """Wait for as long as two turns may take, and then raise `ThreadBusyError`.

        While the thread is busy, `unless` is called each second. If it returns something, so does this, with no lock.
        """
        patience, next_look = Deadline(2 * self._locks.limits.turn_seconds + 30), Deadline(0)
        while not await in_thread(self.try_acquire):
            if unless and next_look.has_passed:
                if (instead := await in_thread(unless)) is not None:
                    return instead
                next_look = Deadline(1)
            if patience.has_passed:
                raise ThreadBusyError(f"Thread {self._thread} is busy with another message. Send this one again.")
            await asyncio.sleep(_POLL_SECONDS)
        return None

    def release(self) -> None:
        """Safe to repeat."""
        self._locks.remove_turn(self)
        with self._guard:
            release, self._release = self._release, None
        if release:
            release()

    async def arelease(self) -> None:
        """Release it off the event loop, or on it if the caller is cancelled meanwhile."""
        try:
            await in_thread(self.release)
        finally:
            self.release()
