"""Time limits for a turn and for a tool call."""

import asyncio
import time
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
_current: ContextVar["Deadline | None"] = ContextVar("kefu_deadline", default=None)


class OutOfTime(Exception):
    """A deadline passed. A `TimeoutError`, by contrast, was raised by the call itself."""


class Deadline:
    """A countdown that can be paused for work that a machine does only once, such as a first download."""

    def __init__(self, seconds: float) -> None:
        # The seconds that were left, and since when they have been running down. One value, as threads share it.
        self._clock: tuple[float, float | None] = seconds, time.monotonic()

    @property
    def seconds_left(self) -> float:
        left, since = self._clock
        if since is None:
            return left
        return left - (time.monotonic() - since)

    @property
    def has_passed(self) -> bool:
        return self.seconds_left <= 0

    @contextmanager
    def paused(self) -> Iterator[None]:
        left = self.seconds_left
        self._clock = left, None
        try:
            yield
        finally:
            self._clock = left, time.monotonic()

    async def wait_for(self, coroutine: Coroutine[Any, Any, T]) -> T:
        """Return the coroutine's result. When the time is up, cancel it and raise `OutOfTime`."""
        token = _current.set(self)
        task = asyncio.create_task(coroutine)
        _current.reset(token)
        try:
            while not task.done():
                if self.has_passed:
                    raise OutOfTime
                await asyncio.wait([task], timeout=self.seconds_left)
            return task.result()
        finally:
            task.cancel()


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Pause the deadline that this code runs under, if there is one."""
    with (_current.get() or Deadline(0)).paused():
        yield
