"""Call the hooks of a list of `AgentMiddleware`, sync or async, and keep the state that they declare."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, cast, get_args, get_type_hints

from langchain.agents.middleware import AgentMiddleware, AgentState, HumanInTheLoopMiddleware, SummarizationMiddleware
from langchain_core.tools import BaseTool
from langgraph.channels import UntrackedValue
from langgraph.graph.message import add_messages

from kefu_graphs.context import TurnContext
from kefu_graphs.runtime.runnables import overrides
from kefu_graphs.runtime.workers import user_code_in_thread
from kefu_graphs.state import Messages
from kefu_tools.contract.errors import SettingsError

Middleware = AgentMiddleware[Any, Any, Any]
Handler = Callable[[Any], Coroutine[Any, Any, Any]]

_STATE_HOOKS = ("before_agent", "before_model", "after_model", "after_agent")
_UNSUPPORTED = {
    HumanInTheLoopMiddleware: "only kefu's confirm node may interrupt. Mark the tool as a write to have it confirmed",
    SummarizationMiddleware: "kefu keeps the history whole, and bounds the prompt by limits.window_turns",
}


@dataclass(frozen=True)
class HookOutcome:
    """The messages as the hooks left them, and where one of them asked to go: "end", "model", or nowhere."""

    messages: Messages
    jump_to: str | None = None


class MiddlewareStack:
    """The user's middleware. As in `create_agent`, the first is outermost, and `after_` hooks run in reverse.

    Raises:
        SettingsError: One of them needs something that kefu cannot give it.
    """

    def __init__(self, middleware: Sequence[Middleware]) -> None:
        self._middleware = list(middleware)
        self._hints: dict[str, Any] = {}
        for each in self._middleware:
            _check_supported(each)
            self._hints |= get_type_hints(each.state_schema, include_extras=True)
        for name in AgentState.__annotations__:
            self._hints.pop(name, None)

    @property
    def tools(self) -> list[BaseTool]:
        return [tool for each in self._middleware for tool in getattr(each, "tools", ())]

    @property
    def state_keys(self) -> list[str]:
        return list(self._hints)

    def has(self, hook: str) -> bool:
        return any(_defines(each, hook) for each in self._middleware)

    def state(self, context: TurnContext, messages: Messages) -> dict[str, Any]:
        """What a hook is given. The messages are copies, so changing one in place changes nothing stored."""
        copies = [message.model_copy(deep=True) for message in messages]
        return {**context.middleware_state, **context.call.untracked, "messages": copies}

    def apply(self, context: TurnContext, update: dict[str, Any]) -> None:
        """Keep an update's values for the keys that middleware has declared. No other part of the state is open."""
        for key in update.keys() & self._hints.keys():
            marks = _marks(self._hints[key])
            values = context.call.untracked if UntrackedValue in marks else context.middleware_state
            reducers = [mark for mark in marks if callable(mark) and not isinstance(mark, type)]
            if reducers and key in values:
                values[key] = reducers[-1](values[key], update[key])
            else:
                values[key] = update[key]

    async def run(self, hook: str, context: TurnContext, messages: Messages) -> HookOutcome:
        """Run one of the hooks that take the state, in each middleware that has it."""
        in_order = self._middleware[::-1] if hook.startswith("after_") else self._middleware
        for each in in_order:
            if not _defines(each, hook):
                continue
            state = self.state(context, messages)
            if overrides(each, AgentMiddleware, f"a{hook}"):
                call = getattr(each, f"a{hook}")(state, context.runtime)
            else:
                call = user_code_in_thread(getattr(each, hook), state, context.runtime)
            update = await context.call.deadline.wait_for(call) or {}
            self.apply(context, update)
            messages = cast(Messages, add_messages(state["messages"], update.get("messages", [])))
            if update.get("jump_to"):
                return HookOutcome(messages, update["jump_to"])
        return HookOutcome(messages)

    def wrap(self, hook: str, handler: Handler) -> Handler:
        """The handler inside `wrap_model_call` or `wrap_tool_call` of each middleware that has it."""
        for each in reversed(self._middleware):
            if overrides(each, AgentMiddleware, f"a{hook}"):
                handler = partial(_call_async_wrapper, getattr(each, f"a{hook}"), handler)
            elif overrides(each, AgentMiddleware, hook):
                handler = partial(_call_sync_wrapper, getattr(each, hook), handler)
        return handler


async def _call_async_wrapper(wrapper: Callable[..., Any], handler: Handler, request: Any) -> Any:
    return await wrapper(request, handler)


async def _call_sync_wrapper(wrapper: Callable[..., Any], handler: Handler, request: Any) -> Any:
    """The wrapper blocks a worker thread, and its handler runs back on this event loop."""
    loop = asyncio.get_running_loop()

    def blocking_handler(inner_request: Any) -> Any:
        return asyncio.run_coroutine_threadsafe(handler(inner_request), loop).result()

    return await user_code_in_thread(wrapper, request, blocking_handler)


def _defines(middleware: Middleware, hook: str) -> bool:
    return overrides(middleware, AgentMiddleware, hook, f"a{hook}")


def _marks(hint: Any) -> list[Any]:
    """The annotations of a state key, such as its reducer, also from inside `NotRequired`."""
    if hasattr(hint, "__metadata__"):
        return list(hint.__metadata__)
    return [mark for inner in get_args(hint) for mark in _marks(inner)]


def _check_supported(middleware: object) -> None:
    if not isinstance(middleware, AgentMiddleware):
        raise SettingsError(f"middleware takes LangChain AgentMiddleware objects, not {middleware!r}.")
    for kind, reason in _UNSUPPORTED.items():
        if isinstance(middleware, kind):
            raise SettingsError(f"{middleware.name} cannot be used: {reason}.")
    for hook in _STATE_HOOKS:
        for method in (getattr(middleware, hook), getattr(middleware, f"a{hook}")):
            if "tools" in getattr(method, "__can_jump_to__", ()):
                raise SettingsError(f"{middleware.name} cannot be used: only kefu may route to the tools.")
