"""The compiled graph, with the gate in front of it however it is called.

LangGraph reads a thread's checkpoint before any node runs, so a node would lock the thread too late.
"""

from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from functools import partial
from typing import Any, cast

from langchain_core.runnables import RunnableConfig, ensure_config
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph.state import CompiledStateGraph
from typing_extensions import TypedDict

from kefu_graphs.call import CALL_KEY, GraphCall, with_configurable
from kefu_graphs.runtime.deadline import Deadline
from kefu_graphs.runtime.sync import iterate_sync, run_sync
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Messages, State
from kefu_graphs.threads.gate import OPTIONS_KEY, CallOptions, Gate
from kefu_graphs.threads.locks import ThreadLock
from kefu_graphs.threads.subgraph import SubgraphCall, customer_in, detached, is_nested
from kefu_tools.contract.errors import MessageError
from kefu_tools.contract.inputs import check_id


class RunContext(TypedDict, total=False):
    """LangGraph's `context` for a run. `customer_id` may stand in `configurable` instead."""

    customer_id: str


class GuardedGraph(CompiledStateGraph[State, RunContext, State, State]):
    """Every way to run the graph leads to `astream`. Reads, such as `get_state`, are guarded by the checkpointer."""

    gate: Gate

    def invoke(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        return run_sync(self.ainvoke(input, config, **options))

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        return iterate_sync(self.astream(input, config, **options))

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        merged = self._merged_config(config, options)
        if is_nested(merged):
            return await SubgraphCall(self, self.gate, merged).answer(input)
        return await super().ainvoke(input, config, **options)

    async def astream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> AsyncGenerator[Any, None]:
        config = self._merged_config(config, options)
        if is_nested(config):
            if not options.get("stream_mode"):  # A parent graph that streams events runs its nodes this way.
                yield await self.ainvoke(input, config)
                return
            config = detached(config)
        call_options = config["configurable"].get(OPTIONS_KEY, CallOptions())
        if "thread_id" not in config["configurable"]:
            raise MessageError('The graph needs a config: {"configurable": {"thread_id": …, "customer_id": …}}.')
        thread = check_id("thread_id", config["configurable"]["thread_id"])
        lock = call_options.lock or self.gate.locks.new(thread)
        try:
            input, config = await self._pass_gate(input, config, thread, lock, call_options)
            options["durability"] = options.get("durability") or "sync"
            async with aclosing(cast(Any, super().astream(input, config, **options))) as chunks:
                async for chunk in chunks:
                    yield chunk
        finally:
            if call_options.lock is None:
                await lock.arelease()

    def bulk_update_state(self, config: RunnableConfig, supersteps: Any) -> RunnableConfig:
        with self.gate.locks.holding(str(config["configurable"]["thread_id"])):
            return super().bulk_update_state(config, supersteps)

    async def abulk_update_state(self, config: RunnableConfig, supersteps: Any) -> RunnableConfig:
        lock = self.gate.locks.new(str(config["configurable"]["thread_id"]))
        try:
            await lock.acquire()
            return await super().abulk_update_state(config, supersteps)
        finally:
            await lock.arelease()

    def copy(self, update: dict[str, Any] | None = None) -> "GuardedGraph":
        return guard(super().copy(update), self.gate)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        # LangGraph's own picture comes from an online renderer.
        return {"text/plain": self.get_graph().draw_mermaid()}

    def _merged_config(self, config: RunnableConfig | None, options: dict[str, Any]) -> RunnableConfig:
        """Merge the bound, context, inherited and call configs. Later ones win."""
        merged = dict((self.config or {}).get("configurable", {}))
        if (customer := customer_in(options.get("context"))) is not None:
            merged["customer_id"] = customer
        given = ensure_config(config)["configurable"]
        if "thread_id" not in given:  # As in LangGraph, a call that names its thread inherits nothing.
            merged |= ensure_config()["configurable"]
        return {**(config or {}), "configurable": merged | given}

    async def _pass_gate(
        self, graph_input: Any, config: RunnableConfig, thread: str, lock: ThreadLock, options: CallOptions
    ) -> tuple[Any, RunnableConfig]:
        """Return the input to run on, and a config that holds the `GraphCall`."""
        gate, given = self.gate, config["configurable"]
        customer, forked_from = given.get("customer_id"), given.get("checkpoint_id")
        if customer is None and forked_from:  # A snapshot's config names no customer.
            customer = await in_thread(gate.store.threads.owner, thread)
        customer = check_id("customer_id", customer)
        checked = gate.check_input(graph_input)
        may_begin = checked is not None and getattr(checked, "resume", None) is None
        claimed = await gate.claim(lock, thread, customer, may_begin=may_begin)

        deadline = Deadline(gate.limits.turn_seconds)
        call = GraphCall(thread, customer, deadline, claimed.saver_key, forked_from, options.parent)
        config = with_configurable(config, thread_id=thread, customer_id=customer, **{CALL_KEY: call})
        return await gate.admit(checked, claimed, partial(self._window, config), options), config

    async def _window(self, config: RunnableConfig) -> Messages:
        """The messages of the checkpoint that the call starts from."""
        checkpoint = await cast(BaseCheckpointSaver[Any], self.checkpointer).aget(config)
        return list(checkpoint["channel_values"].get("messages", ())) if checkpoint else []


def guard(graph: CompiledStateGraph[State, RunContext, State, State], gate: Gate) -> GuardedGraph:
    """Make the graph a `GuardedGraph` in place, since a copy would lose the serialiser's allow-list."""
    graph.__class__ = GuardedGraph
    guarded = cast(GuardedGraph, graph)
    guarded.gate = gate
    return guarded
