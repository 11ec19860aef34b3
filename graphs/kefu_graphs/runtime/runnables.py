"""Await a LangChain model or tool, whether or not it has an async form."""

from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable, RunnableBinding, RunnableConfig, RunnableSequence
from langchain_core.tools import BaseTool, StructuredTool, Tool

from kefu_graphs.runtime.workers import user_code_in_thread

T = TypeVar("T")


async def invoke(runnable: Runnable[Any, T], given: Any, config: RunnableConfig) -> T:
    """Like `runnable.ainvoke`, which would run sync code in the loop's own few threads. A hung call never frees one."""
    try:
        if _has_async_form(runnable):
            return await runnable.ainvoke(given, config)
        return await user_code_in_thread(runnable.invoke, given, config)
    except SystemExit as error:  # Raised in a task, it would stop the caller's loop.
        raise RuntimeError("It called sys.exit().") from error


def overrides(instance: object, base: type, *methods: str) -> bool:
    """Whether the instance's class replaces any of these methods of its base class."""
    return any(getattr(type(instance), name) is not getattr(base, name) for name in methods)


def _has_async_form(runnable: Runnable[Any, Any]) -> bool:
    match runnable:
        case StructuredTool() | Tool():
            return runnable.coroutine is not None
        case BaseTool():
            return overrides(runnable, BaseTool, "ainvoke", "_arun")
        case BaseChatModel():
            return overrides(runnable, BaseChatModel, "ainvoke", "_agenerate")
        case RunnableBinding():
            return _has_async_form(runnable.bound)
        case RunnableSequence():
            return all(_has_async_form(step) for step in runnable.steps)
    return True
