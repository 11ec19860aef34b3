"""Reading a shop's own system without asking it the same thing again and again, or while holding a lock."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

_pinned: ContextVar[dict[Hashable, Any] | None] = ContextVar("kefu_pinned_reads", default=None)


class LiveReads:
    """Keeps each answer for `cache_seconds`. It keeps neither a failure nor a None."""

    def __init__(self, cache_seconds: float = 0, timer: Callable[[], float] = time.monotonic) -> None:
        self._cache_seconds = cache_seconds
        self._timer = timer
        self._cache: dict[Hashable, tuple[float, Any]] = {}
        self._guard = threading.Lock()

    def get(self, key: Hashable, read: Callable[[], T]) -> T:
        pinned = _pinned.get()
        if pinned is None:
            return self._cached(key, read)
        if (self, key) not in pinned:
            try:
                pinned[self, key] = read()
            except Exception as error:
                pinned[self, key] = error
        if isinstance(pinned[self, key], Exception):
            raise pinned[self, key]
        answer: T = pinned[self, key]
        return answer

    @contextmanager
    def pinned(self) -> Iterator[None]:
        """For a write. No read comes from the cache, and each is made once: its answer, or its error, then stands.

        So whatever is read before a transaction begins costs that transaction no time.
        """
        if _pinned.get() is not None:
            yield
            return
        token = _pinned.set({})
        try:
            yield
        finally:
            _pinned.reset(token)
            self.forget()

    def forget(self) -> None:
        with self._guard:
            self._cache = {}

    def _cached(self, key: Hashable, read: Callable[[], T]) -> T:
        now = self._timer()
        # An answer that arrives after `forget` goes into the dictionary that was thrown away.
        with self._guard:
            cache = self._cache
            for expired in [old for old, (until, _) in cache.items() if until <= now]:
                del cache[expired]
            if key in cache:
                kept: T = cache[key][1]
                return kept
        answer = read()
        if answer is not None and self._cache_seconds:
            with self._guard:
                cache[key] = (now + self._cache_seconds, answer)
        return answer
