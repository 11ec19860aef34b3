"""When a turn's time is up. Work that a machine does only once, such as a first download, does not count."""

import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from langchain_core.runnables import ensure_config

from kefu_graphs.waiting.background import finish_by

T = TypeVar("T")
# LangGraph copies other keys of `configurable` into each checkpoint's metadata.
DEADLINE = "__kefu_deadline"


class Deadline:
    def __init__(self, seconds: float) -> None:
        # The time that is left, and since when it has been running down. One value, since two threads share it.
        self._clock: tuple[float, float | None] = seconds, time.monotonic()

    @property
    def at(self) -> float:
        """On the monotonic clock. It recedes during a pause."""
        left, since = self._clock
        return (time.monotonic() if since is None else since) + left

    @contextmanager
    def paused(self) -> Iterator[None]:
        left = self.at - time.monotonic()
        self._clock = left, None
        try:
            yield
        finally:
            self._clock = left, time.monotonic()

    def wait_for(self, future: Future[T]) -> T:
        """Raises `TimeoutError` when the time is up."""
        while True:
            try:
                return finish_by(self.at, future)
            except TimeoutError:
                if future.done():
                    return future.result()
                if time.monotonic() >= self.at:
                    raise


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Pause the turn that this code runs in, if it runs in one."""
    deadline: Deadline = ensure_config()["configurable"].get(DEADLINE) or Deadline(0)
    with deadline.paused():
        yield
