"""A node is written once, as a coroutine that waits only through a `Waiter`.

Under `ainvoke` it waits on the caller's loop. Under `invoke` the waiter blocks instead, so the coroutine never
suspends and `run_blocking` needs no loop.
"""

import asyncio
import time
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any, Protocol, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable, RunnableBinding, RunnableConfig, RunnableSequence
from langchain_core.tools import BaseTool, StructuredTool, Tool

from kefu_graphs.waiting.background import start
from kefu_graphs.waiting.deadline import Deadline
from kefu_graphs.waiting.off_loop import for_calls, off_loop

__all__ = ["BlockingWaiter", "LoopWaiter", "OutOfTime", "Waiter", "Work", "off_loop", "run_blocking"]

T = TypeVar("T")
Work = Coroutine[Any, Any, T]


class OutOfTime(Exception):
    """The deadline passed. A `TimeoutError`, by contrast, is the call's own."""


class Waiter(Protocol):
    async def invoke(self, runnable: Runnable[Any, T], given: Any, config: RunnableConfig, deadline: Deadline) -> T:
        """Call a model or a tool. Raises `OutOfTime`."""

    async def blocking(self, work: Callable[[], T]) -> T:
        """Do work that has no async form, such as a query."""

    async def together(self, works: Sequence[Work[T]]) -> list[T]:
        """Run them side by side."""

    async def sleep(self, seconds: float) -> None: ...


def _has_async_form(runnable: Runnable[Any, Any]) -> bool:
    """Without one, LangChain would use the loop's own few threads, which a call that hangs never gives back."""
    match runnable:
        case StructuredTool() | Tool():
            return runnable.coroutine is not None
        case BaseTool():
            return _overrides(runnable, BaseTool, "ainvoke", "_arun")
        case BaseChatModel():
            return _overrides(runnable, BaseChatModel, "ainvoke", "_agenerate")
        case RunnableBinding():
            return _has_async_form(runnable.bound)
        case RunnableSequence():
            return all(map(_has_async_form, runnable.steps))
    return True


def _overrides(instance: object, base: type, *methods: str) -> bool:
    return any(getattr(type(instance), name) is not getattr(base, name) for name in methods)


def _invoke(runnable: Runnable[Any, T], given: Any, config: RunnableConfig) -> T:
    only_async = isinstance(runnable, StructuredTool | Tool) and runnable.func is None
    return asyncio.run(runnable.ainvoke(given, config)) if only_async else runnable.invoke(given, config)


class BlockingWaiter:
    async def invoke(self, runnable: Runnable[Any, T], given: Any, config: RunnableConfig, deadline: Deadline) -> T:
        call = start(partial(_invoke, runnable, given, config))
        try:
            return deadline.wait_for(call)
        except TimeoutError:
            if call.done():
                raise
            raise OutOfTime from None

    async def blocking(self, work: Callable[[], T]) -> T:
        return work()

    async def together(self, works: Sequence[Work[T]]) -> list[T]:
        others = [start(partial(run_blocking, work)) for work in works[1:]]
        return [*map(run_blocking, works[:1]), *(other.result() for other in others)]

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class LoopWaiter:
    async def invoke(self, runnable: Runnable[Any, T], given: Any, config: RunnableConfig, deadline: Deadline) -> T:
        call = asyncio.create_task(self._invoke(runnable, given, config))
        try:
            # The deadline recedes while it is paused.
            while not call.done() and (left := deadline.at - time.monotonic()) > 0:
                await asyncio.wait([call], timeout=left)
            if not call.done():
                raise OutOfTime
            return call.result()
        finally:
            call.cancel()

    async def _invoke(self, runnable: Runnable[Any, T], given: Any, config: RunnableConfig) -> T:
        try:
            if _has_async_form(runnable):
                return await runnable.ainvoke(given, config)
            return await for_calls.run(partial(runnable.invoke, given, config))
        except SystemExit as error:  # Out of a task, it would stop the caller's loop.
            raise RuntimeError("It called sys.exit().") from error

    async def blocking(self, work: Callable[[], T]) -> T:
        return await off_loop(work)

    async def together(self, works: Sequence[Work[T]]) -> list[T]:
        return await asyncio.gather(*works)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


def run_blocking(work: Work[T]) -> T:
    """Run a coroutine that waits only through a `BlockingWaiter`."""
    try:
        work.send(None)
    except StopIteration as finished:
        result: T = finished.value
        return result
    work.close()
    raise RuntimeError("A node awaited something other than its waiter.")
