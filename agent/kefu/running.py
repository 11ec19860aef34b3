"""Keeping count of running work, so that closing the agent can wait for it."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from kefu_graphs.waiting.background import start
from kefu_tools.contract.errors import KefuError

T = TypeVar("T")


class Running:
    def __init__(self) -> None:
        self._count = 0
        self._closed = False
        self._changed = threading.Condition()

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
        """Run it on a thread of its own, so that no pool's size caps the conversations."""
        self._add(1)
        future = start(work)
        future.add_done_callback(lambda _: self._add(-1))
        return future

    def close(self, *, wait: bool = True) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or not (wait and self._count))
            self._closed = True
