"""One coroutine as a LangGraph node, with a sync and an async form."""

from collections.abc import Callable
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig, ensure_config

from kefu_graphs.persistence.gate import Gate
from kefu_graphs.run import Run
from kefu_graphs.state import State, split_turns
from kefu_graphs.toolset import Toolset
from kefu_graphs.waiting.waiter import BlockingWaiter, LoopWaiter, Waiter, Work, run_blocking


class Node(Runnable[State, Any]):
    """A `RunnableLambda` would do too, but it would show in each trace as a run of its own."""

    def __init__(self, work: Callable[[Run], Work[object]], toolset: Toolset, gate: Gate) -> None:
        self.name = work.__name__
        self._work = work
        self._toolset = toolset
        self._gate = gate

    def invoke(self, input: State, config: RunnableConfig | None = None, **_: Any) -> Any:
        return run_blocking(self._run(input, config or ensure_config(), BlockingWaiter()))

    async def ainvoke(self, input: State, config: RunnableConfig | None = None, **_: Any) -> Any:
        return await self._run(input, config or ensure_config(), LoopWaiter())

    async def _run(self, state: State, config: RunnableConfig, waiter: Waiter) -> object:
        store, turns, facts = self._gate.store, split_turns(state["messages"]), state.get("facts", {})
        with store.wording.in_use():
            return await self._work(Run(store, self._toolset, self._gate.limits, config, turns, facts, waiter))
