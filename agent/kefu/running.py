"""Start an agent's turns, see each through to its end, and wait for them when the agent closes."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from kefu_graphs.runtime.sync import run_in_background, run_sync
from kefu_graphs.runtime.workers import start_thread
from kefu_graphs.threads.locks import ThreadLock
from kefu_tools.contract.errors import KefuError

T = TypeVar("T")


@dataclass(frozen=True)
class TurnJob(Generic[T]):
    """A turn that is ready to run. `work` may be called again, and `lock` is released once it has ended."""

    work: Callable[[], Coroutine[Any, Any, T]]
    lock: ThreadLock


class RunningWork:
    """Counts the work that an agent has under way."""

    def __init__(self) -> None:
        self._count = 0
        self._is_closed = False
        self._changed = threading.Condition()
        self._jobs_by_task: dict[asyncio.Task[Any], TurnJob[Any]] = {}

    @contextmanager
    def counted(self) -> Iterator[None]:
        """Keep `close` waiting meanwhile. Raises `KefuError` if the agent is closed."""
        self._add(1)
        try:
            yield
        finally:
            self._add(-1)

    def run(self, job: TurnJob[T]) -> T:
        """Run a turn for a sync caller. Ctrl+C cuts it short, and the thread's next message closes it."""
        with self.counted():
            try:
                return run_sync(job.work())
            finally:
                job.lock.release()

    def start_in_background(self, job: TurnJob[T]) -> Future[T]:
        """Run a turn on kefu's own event loop."""
        self._add(1)
        future = run_in_background(_run_and_release(job))
        future.add_done_callback(lambda _: self._add(-1))
        return future

    def start_task(self, job: TurnJob[T]) -> asyncio.Task[T]:
        """Run a turn on the caller's event loop. Should that loop end first, kefu's own finishes the turn."""
        self._add(1)
        task = asyncio.create_task(_run_and_release(job))
        self._jobs_by_task[task] = job
        task.add_done_callback(self._finish_or_take_over)
        return task

    def start_thread(self, work: Callable[[], object]) -> None:
        """Run blocking work that nobody waits for, such as delivering webhooks."""
        self._add(1)
        start_thread(work).add_done_callback(lambda _: self._add(-1))

    def close(self, *, wait: bool = True) -> None:
        """Refuse new work, after waiting for what is running."""
        this_loop = None
        with suppress(RuntimeError):
            this_loop = asyncio.get_running_loop()
        for task in list(self._jobs_by_task):
            is_stuck = task.get_loop() is this_loop or not task.get_loop().is_running()
            if wait and is_stuck:  # It could not go on while this call waits for it.
                self._finish_or_take_over(task)
        with self._changed:
            if wait:
                self._changed.wait_for(lambda: self._is_closed or self._count == 0)
            self._is_closed = True

    def _add(self, count: int) -> None:
        with self._changed:
            if self._is_closed and count > 0:
                raise KefuError("The agent is closed.")
            self._count += count
            self._changed.notify_all()

    def _finish_or_take_over(self, task: asyncio.Task[Any]) -> None:
        job = self._jobs_by_task.pop(task, None)
        if job is None:
            return
        if task.done() and not task.cancelled():
            task.exception()  # Its caller may have stopped waiting, and asyncio would log the error.
        else:
            with suppress(RuntimeError, KefuError):  # Its loop, or the agent, is closed.
                self.start_in_background(job)
                task.cancel()
        self._add(-1)


async def _run_and_release(job: TurnJob[T]) -> T:
    """If this is cancelled, the lock stays with the job, for whoever takes it over."""
    try:
        reply = await job.work()
    except Exception:
        await job.lock.arelease()
        raise
    await job.lock.arelease()
    return reply
