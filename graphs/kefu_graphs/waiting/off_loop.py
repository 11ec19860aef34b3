"""Blocking work for async code, on a bounded number of threads."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from kefu_graphs.waiting.background import start

T = TypeVar("T")
_PATIENCE_SECONDS = 1.0


class Places:
    """So many calls at a time. One that takes long gives up its place, so calls that hang never starve the rest."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._by_loop: dict[asyncio.AbstractEventLoop, asyncio.Semaphore] = {}

    def _semaphore(self) -> asyncio.Semaphore:
        if (loop := asyncio.get_running_loop()) not in self._by_loop:
            for known in [*self._by_loop]:
                if known.is_closed():
                    self._by_loop.pop(known, None)
            self._by_loop[loop] = asyncio.Semaphore(self._count)
        return self._by_loop[loop]

    async def run(self, work: Callable[[], T], *, settles: bool = False) -> T:
        """With `settles`, a caller that is cancelled first gives work that has begun a moment to end."""
        call = None
        try:
            async with self._semaphore():
                call = asyncio.wrap_future(start(work))
                await asyncio.wait([call], timeout=_PATIENCE_SECONDS)
            return await asyncio.shield(call)
        except asyncio.CancelledError:
            if call and settles:
                await asyncio.wait([call], timeout=5 * _PATIENCE_SECONDS)
            raise
        finally:
            if call:
                call.cancel()  # Or asyncio would log the error of a call that was left behind.


_for_queries = Places(8)
for_calls = Places(16)


async def off_loop(work: Callable[[], T]) -> T:
    """For kefu's own work, such as a query. Models and tools that block have places of their own, `for_calls`."""
    return await _for_queries.run(work, settles=True)
