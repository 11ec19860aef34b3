"""Running a call on a thread of its own, so that one which hangs can be left behind."""

import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import ClassVar, TypeVar

T = TypeVar("T")
_MOST_IDLE = 32


class _Worker(threading.Thread):
    """A daemon, unlike a `ThreadPoolExecutor`'s, which would keep the process from exiting."""

    idle: ClassVar[list["_Worker"]] = []

    def __init__(self) -> None:
        super().__init__(name="kefu-worker", daemon=True)
        self.jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self.start()

    @classmethod
    def free(cls) -> "_Worker":
        with suppress(IndexError):
            if (worker := cls.idle.pop()).is_alive():  # None survives a fork.
                return worker
        return cls()

    def run(self) -> None:
        while True:
            self.jobs.get()()
            if len(self.idle) >= _MOST_IDLE:
                return
            self.idle.append(self)


def start(function: Callable[[], T]) -> Future[T]:
    """It begins at once: when no thread is free, a new one is started."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    _Worker.free().jobs.put(partial(contextvars.copy_context().run, work))
    return future


def finish_by(deadline: float, future: Future[T]) -> T:
    """Raises `TimeoutError` once the monotonic clock passes the deadline."""
    return future.result(max(deadline - time.monotonic(), 0))
