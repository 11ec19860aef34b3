"""The compiled graph, with the gate's rules holding however it is called.

LangGraph reads a thread before any node runs, so no node could wait for the thread's turn: the call itself has to.
"""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing
from functools import partial
from typing import Any, cast

from langchain_core.runnables import RunnableConfig, ensure_config
from langgraph.constants import TAG_NOSTREAM
from langgraph.graph.state import CompiledStateGraph
from typing_extensions import TypedDict

from kefu_graphs.persistence.gate import Gate
from kefu_graphs.persistence.holds import HOLD, Hold, hold_of
from kefu_graphs.persistence.subgraph import Subgraph, detached, is_nested
from kefu_graphs.state import Messages, State
from kefu_graphs.waiting.deadline import DEADLINE, Deadline
from kefu_graphs.waiting.waiter import BlockingWaiter, LoopWaiter, Waiter, run_blocking
from kefu_tools.contract.inputs import check_id


class Context(TypedDict, total=False):
    """Who is asking. It may stand in `configurable` instead."""

    customer_id: str


class GuardedGraph(CompiledStateGraph[State, Context, State, State]):
    """`invoke` and `ainvoke` go through `stream` and `astream`. Its checkpointer guards the reads."""

    gate: Gate

    def copy(self, update: dict[str, Any] | None = None) -> "GuardedGraph":
        return guard(super().copy(update), self.gate)

    def invoke(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        if is_nested(whole := self._whole(config, options)):
            return run_blocking(self._as_node(input, whole, BlockingWaiter()))
        return super().invoke(input, config, **options)

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        if is_nested(whole := self._whole(config, options)):
            return await self._as_node(input, whole, LoopWaiter())
        return await super().ainvoke(input, config, **options)

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        if is_nested(config := self._whole(config, options)) and not options.get("stream_mode"):
            yield self.invoke(input, config)
            return
        hold, config = self._held(config)
        try:
            input = run_blocking(self._enter(hold, input, config, BlockingWaiter()))
            options["durability"] = options.get("durability") or "sync"
            yield from super().stream(input, config, **options)
        finally:
            if not hold.kept:
                self.gate.leave(hold)

    async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> AsyncIterator[Any]:
        if is_nested(config := self._whole(config, options)) and not options.get("stream_mode"):
            yield await self.ainvoke(input, config)
            return
        hold, config = self._held(config)
        try:
            input = await self._enter(hold, input, config, LoopWaiter())
            options["durability"] = options.get("durability") or "sync"
            async with aclosing(cast(Any, super().astream(input, config, **options))) as chunks:
                async for chunk in chunks:
                    yield chunk
        finally:
            if not hold.kept:
                await self.gate.aleave(hold)

    def astream_events(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        """Without the model's own events, which hold drafts that no check has passed."""
        if options.get("version") != "v3":
            options["exclude_tags"] = [*(options.get("exclude_tags") or ()), TAG_NOSTREAM]
        return super().astream_events(input, config, **options)

    def bulk_update_state(self, config: RunnableConfig, supersteps: Any) -> RunnableConfig:
        with self.gate.holds.holding(str(config["configurable"]["thread_id"])):
            return super().bulk_update_state(config, supersteps)

    async def abulk_update_state(self, config: RunnableConfig, supersteps: Any) -> RunnableConfig:
        hold = Hold(str(config["configurable"]["thread_id"]), customer="")
        try:
            await self.gate.holds.lock(hold, LoopWaiter())
            return await super().abulk_update_state(config, supersteps)
        finally:
            await self.gate.aleave(hold)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        # LangGraph's own picture comes from an online renderer.
        return {"text/plain": self.get_graph().draw_mermaid()}

    def _whole(self, config: RunnableConfig | None, options: dict[str, Any]) -> RunnableConfig:
        """With all that is configured. As in LangGraph, a call that names its thread inherits none of a parent's."""
        given = ensure_config(config)["configurable"]
        inherited = {} if "thread_id" in given else ensure_config()["configurable"]
        bound = (self.config or {}).get("configurable", {})
        return {**(config or {}), "configurable": bound | _customer_in(options.get("context")) | inherited | given}

    def _held(self, config: RunnableConfig) -> tuple[Hold, RunnableConfig]:
        config = detached(config) if is_nested(config) else config
        given = config["configurable"]
        thread, customer = check_id("thread_id", given.get("thread_id")), given.get("customer_id")
        hold = hold_of(config) or Hold(thread, "" if customer is None else check_id("customer_id", customer))
        hold.fork = given.get("checkpoint_id")
        return hold, {**config, "configurable": given | {"thread_id": thread, HOLD: hold}}

    async def _enter(self, hold: Hold, input: Any, config: RunnableConfig, waiter: Waiter) -> Any:
        if not hold.customer:  # A snapshot's config names none.
            owner = hold.fork and await waiter.blocking(partial(self.gate.store.threads.owner, hold.thread))
            hold.customer = check_id("customer_id", owner)
        config["configurable"]["customer_id"] = hold.customer
        input = await self.gate.enter(hold, input, waiter, partial(self.window, config, waiter))
        config["configurable"][DEADLINE] = Deadline(self.gate.limits.turn_seconds)
        return input

    async def window(self, config: RunnableConfig, waiter: Waiter) -> Messages:
        """The messages that the checkpoint holds."""
        state = await self.aget_state(config) if isinstance(waiter, LoopWaiter) else self.get_state(config)
        return list(state.values.get("messages", ()))

    async def _as_node(self, input: Any, config: RunnableConfig, waiter: Waiter) -> Any:
        return await Subgraph(self, config, waiter).answer(input)


def _customer_in(context: object) -> dict[str, Any]:
    customer = context.get("customer_id") if isinstance(context, dict) else getattr(context, "customer_id", None)
    return {} if customer is None else {"customer_id": customer}


def guard(graph: CompiledStateGraph[State, Context, State, State], gate: Gate) -> GuardedGraph:
    """The same object, since a copy would lack what `compile` keeps to itself, such as the serialiser's allow-list."""
    graph.__class__ = GuardedGraph
    guarded = cast(GuardedGraph, graph)
    guarded.gate = gate
    return guarded
