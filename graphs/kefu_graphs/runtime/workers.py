"""Run blocking calls in worker threads, so that the event loop stays free and a hung call can be left behind."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import ClassVar, ParamSpec, TypeVar

T = TypeVar("T")
P = ParamSpec("P")
_MOST_IDLE_WORKERS = 32
_SLOT_SECONDS = 1.0


class _Worker(threading.Thread):
    """A reusable daemon thread. Those of a `ThreadPoolExecutor` would keep the process from exiting."""

    idle: ClassVar[list["_Worker"]] = []

    def __init__(self) -> None:
        super().__init__(name="kefu-worker", daemon=True)
        self.jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self.start()

    @classmethod
    def idle_or_new(cls) -> "_Worker":
        with suppress(IndexError):
            worker = cls.idle.pop()
            if worker.is_alive():  # None survives a fork.
                return worker
        return cls()

    def run(self) -> None:
        while True:
            self.jobs.get()()
            if len(self.idle) >= _MOST_IDLE_WORKERS:
                return
            self.idle.append(self)


def start_thread(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    """Call the function in a worker thread at once, with the caller's context variables."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(function(*args, **kwargs))
        except BaseException as error:
            future.set_exception(error)

    _Worker.idle_or_new().jobs.put(partial(contextvars.copy_context().run, work))
    return future


class ThreadLimiter:
    """Limit concurrent blocking calls. A call frees its slot after one second, so hung calls cannot block the rest.

    A caller that is cancelled first gives a running call `grace_seconds` to end.
    """

    def __init__(self, slots: int, grace_seconds: float = 0) -> None:
        self._slots = slots
        self._grace_seconds = grace_seconds
        self._semaphores: dict[asyncio.AbstractEventLoop, asyncio.Semaphore] = {}

    async def run(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        call = None
        try:
            async with self._semaphore():
                call = asyncio.wrap_future(start_thread(function, *args, **kwargs))
                await asyncio.wait([call], timeout=_SLOT_SECONDS)
            return await asyncio.shield(call)
        except asyncio.CancelledError:
            if call and self._grace_seconds:
                await asyncio.wait([call], timeout=self._grace_seconds)
            raise
        finally:
            if call:
                call.cancel()  # Or asyncio would log the error of a call that was left behind.

    def _semaphore(self) -> asyncio.Semaphore:
        """A semaphore belongs to one event loop."""
        loop = asyncio.get_running_loop()
        if loop not in self._semaphores:
            for known in list(self._semaphores):
                if known.is_closed():
                    self._semaphores.pop(known, None)
            self._semaphores[loop] = asyncio.Semaphore(self._slots)
        return self._semaphores[loop]


# kefu's own blocking work, such as a query.
in_thread = ThreadLimiter(8, grace_seconds=5).run
# Models, tools and middleware that block. They have their own slots, so that they never delay a query.
user_code_in_thread = ThreadLimiter(16).run
