"""Run async code from sync code, on one event loop that kefu keeps in a background thread."""

import asyncio
import os
import threading
from collections.abc import AsyncGenerator, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from kefu_graphs.runtime.workers import start_thread

T = TypeVar("T")
_THREAD_NAME = "kefu-loop"
_starting = threading.Lock()


def run_sync(coroutine: Coroutine[Any, Any, T]) -> T:
    """Wait for the coroutine and return its result. Ctrl+C cancels it."""
    future = run_in_background(coroutine)
    try:
        return future.result()
    finally:
        future.cancel()


def run_in_background(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    """Start the coroutine, with the caller's context variables."""
    if threading.current_thread().name == _THREAD_NAME:
        # An async tool is making a sync call, so the shared loop is blocked until that call returns.
        return start_thread(asyncio.run, coroutine)
    with _starting:
        loop = _loop_of(os.getpid())
    return asyncio.run_coroutine_threadsafe(coroutine, loop)


def iterate_sync(items: AsyncGenerator[T, None]) -> Iterator[T]:
    """Iterate over an async generator. It advances only when asked, and is closed when the caller stops."""

    async def next_item() -> list[T]:
        async for item in items:
            return [item]
        return []

    try:
        while found := run_sync(next_item()):
            yield found[0]
    except GeneratorExit:
        run_sync(items.aclose())
        raise


@cache
def _loop_of(process_id: int) -> asyncio.AbstractEventLoop:
    """Each process starts its own, because a thread does not survive a fork."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=_run_forever, args=[loop], name=_THREAD_NAME, daemon=True).start()
    return loop


def _run_forever(loop: asyncio.AbstractEventLoop) -> None:
    while True:
        # asyncio stops the loop when a task raises one of these. The task's own caller gets it too.
        with suppress(KeyboardInterrupt, SystemExit):
            loop.run_forever()
