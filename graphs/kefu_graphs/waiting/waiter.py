"""A node is written once, as a coroutine that waits only through a `Waiter`.

Under `ainvoke` it waits on the caller's loop. Under `invoke` the waiter blocks instead, so the coroutine never
suspends and `run_blocking` needs no loop.
"""

import asyncio
import time
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, Protocol, TypeVar

from langchain_core.runnables import Runnable, RunnableConfig

from kefu_graphs.waiting.background import start
from kefu_graphs.waiting.deadline import Deadline

T = TypeVar("T")


class OutOfTime(Exception):
    """The deadline passed. A `TimeoutError`, by contrast, is the call's own."""


class Waiter(Protocol):
    async def invoke(self, runnable: Runnable[Any, T], given: Any, config: RunnableConfig, deadline: Deadline) -> T:
        """Call a model or a tool. Raises `OutOfTime`."""

    async def blocking(self, work: Callable[[], T]) -> T:
        """Do work that has no async form, such as a query."""


class BlockingWaiter:
    async def invoke(self, runnable: Runnable[Any, T], given: Any, config: RunnableConfig, deadline: Deadline) -> T:
        call = start(partial(runnable.invoke, given, config))
        try:
            return deadline.wait_for(call)
        except TimeoutError:
            if call.done():
                raise
            raise OutOfTime from None

    async def blocking(self, work: Callable[[], T]) -> T:
        return work()


class LoopWaiter:
    async def invoke(self, runnable: Runnable[Any, T], given: Any, config: RunnableConfig, deadline: Deadline) -> T:
        call = asyncio.create_task(runnable.ainvoke(given, config))
        try:
            # The deadline recedes while it is paused.
            while not call.done() and (left := deadline.at - time.monotonic()) > 0:
                await asyncio.wait([call], timeout=left)
            if not call.done():
                raise OutOfTime
            return call.result()
        finally:
            call.cancel()

    async def blocking(self, work: Callable[[], T]) -> T:
        return await asyncio.to_thread(work)


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine that waits only through a `BlockingWaiter`."""
    try:
        work.send(None)
    except StopIteration as finished:
        result: T = finished.value
        return result
    work.close()
    raise RuntimeError("A node awaited something other than its waiter.")
