"""The compiled graph, with the gate's rules holding however it is called."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import nullcontext
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph._internal._config import ensure_config
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, StateSnapshot

from kefu_graphs.persistence.gate import Gate
from kefu_graphs.persistence.sqlite_saver import PartsSaver
from kefu_graphs.state import State
from kefu_graphs.waiting.deadline import DEADLINE, Deadline


class GuardedGraph(CompiledStateGraph[State, None, State, State]):
    """`invoke` and `ainvoke` go through `stream` and `astream`."""

    def __init__(self, *, gate: Gate, **fields: Any) -> None:
        super().__init__(**fields)
        self.gate = gate

    def _prepared(self, input: Any, config: RunnableConfig | None) -> tuple[Any, RunnableConfig, str]:
        config = ensure_config(self.config, config)
        thread, customer = self.gate.identify(config)
        self.gate.store.threads.check(thread, customer)
        config["configurable"] = config["configurable"] | {"thread_id": thread, "customer_id": customer}
        return (input if input is None or isinstance(input, Command) else self.gate.new_messages(input)), config, thread

    def _needs_window(self, input: Any) -> bool:
        return input.resume is not None if isinstance(input, Command) else any(m.id for m in input or ())

    def _admitted(self, input: Any, config: RunnableConfig, window: list[BaseMessage]) -> Any:
        given = config["configurable"]
        if isinstance(input, list):
            input = self.gate.unseen(given["thread_id"], input, window)
        elif input is not None and input.resume is not None:
            input = self.gate.resumed(input, given["customer_id"], window)
        self.gate.store.threads.claim(given["thread_id"], given["customer_id"])
        given[DEADLINE] = Deadline(self.gate.limits.turn_seconds)
        return input

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        input, config, thread = self._prepared(input, config)
        options["durability"] = options.get("durability") or "sync"
        saver = self.checkpointer
        saving = saver.one_commit_a_step(thread) if isinstance(saver, PartsSaver) else nullcontext()
        with self.gate.holding(thread), saving:
            window = super().get_state(config).values.get("messages", []) if self._needs_window(input) else []
            yield from super().stream(self._admitted(input, config, window), config, **options)

    async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> AsyncIterator[Any]:
        input, config, thread = await asyncio.to_thread(self._prepared, input, config)
        options["durability"] = options.get("durability") or "sync"
        async with self.gate.aholding(thread):
            window = (await super().aget_state(config)).values.get("messages", []) if self._needs_window(input) else []
            input = await asyncio.to_thread(self._admitted, input, config, window)
            async for chunk in super().astream(input, config, **options):
                yield chunk

    def get_state(self, config: RunnableConfig, **options: Any) -> StateSnapshot:
        return super().get_state(self.gate.allowed(config), **options)

    async def aget_state(self, config: RunnableConfig, **options: Any) -> StateSnapshot:
        return await super().aget_state(await asyncio.to_thread(self.gate.allowed, config), **options)

    def get_state_history(self, config: RunnableConfig, **options: Any) -> Iterator[StateSnapshot]:
        return super().get_state_history(self.gate.allowed(config), **options)

    async def aget_state_history(self, config: RunnableConfig, **options: Any) -> AsyncIterator[StateSnapshot]:
        async for snapshot in super().aget_state_history(await asyncio.to_thread(self.gate.allowed, config), **options):
            yield snapshot

    def bulk_update_state(self, config: RunnableConfig, supersteps: Any) -> RunnableConfig:
        with self.gate.holding(str(config["configurable"]["thread_id"])):
            return super().bulk_update_state(self.gate.allowed(config, claim=True), supersteps)

    async def abulk_update_state(self, config: RunnableConfig, supersteps: Any) -> RunnableConfig:
        async with self.gate.aholding(str(config["configurable"]["thread_id"])):
            allowed = await asyncio.to_thread(self.gate.allowed, config, claim=True)
            return await super().abulk_update_state(allowed, supersteps)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        # LangGraph's own picture comes from an online renderer.
        return {"text/plain": self.get_graph().draw_mermaid()}
