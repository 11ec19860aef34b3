"""Keeping count of running work, so that closing the agent can wait for it."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from kefu_graphs.waiting.background import start
from kefu_graphs.waiting.waiter import Work
from kefu_tools.contract.errors import KefuError

T = TypeVar("T")


class Running:
    def __init__(self) -> None:
        self._count = 0
        self._closed = False
        self._changed = threading.Condition()
        self._tasks: dict[asyncio.Task[Any], Callable[[], object]] = {}

    def _add(self, count: int) -> None:
        with self._changed:
            if self._closed and count > 0:
                raise KefuError("The agent is closed.")
            self._count += count
            self._changed.notify_all()

    @contextmanager
    def counted(self) -> Iterator[None]:
        self._add(1)
        try:
            yield
        finally:
            self._add(-1)

    def start(self, work: Callable[[], T]) -> Future[T]:
        """Run it on a thread of its own."""
        self._add(1)
        future = start(work)
        future.add_done_callback(lambda _: self._add(-1))
        return future

    def start_task(self, work: Callable[[], Work[T]], instead: Callable[[], object]) -> asyncio.Task[T]:
        """Run it on the caller's loop. Should the loop end first, `instead` finishes the job on a thread."""
        self._add(1)
        task = asyncio.create_task(work())
        self._tasks[task] = instead
        task.add_done_callback(self._take_over)
        return task

    def _take_over(self, task: asyncio.Task[Any]) -> None:
        if (instead := self._tasks.pop(task, None)) is None:
            return
        with suppress(RuntimeError, KefuError):  # Its loop, or the agent, is closed.
            if task.cancelled() or not task.done():
                self.start(instead)
                task.cancel()
            else:
                task.exception()  # Its caller may have stopped waiting.
        self._add(-1)

    def close(self, *, wait: bool = True) -> None:
        here = None
        with suppress(RuntimeError):
            here = asyncio.get_running_loop()
        for task in [*self._tasks]:
            if wait and (task.get_loop() is here or not task.get_loop().is_running()):
                self._take_over(task)  # It could not go on while this call waits for it.
        with self._changed:
            self._changed.wait_for(lambda: self._closed or not (wait and self._count))
            self._closed = True
