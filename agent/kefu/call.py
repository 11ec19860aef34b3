"""Running the graph for `Agent`. Each call is written once, and runs on the caller's thread or on its loop."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.types import Command

from kefu.conversations import Conversations
from kefu.reply import Reply, Step
from kefu.running import Running
from kefu.transcript import steps_of, stored_reply
from kefu_graphs.outcomes import Answer
from kefu_graphs.persistence.guarded import GuardedGraph
from kefu_graphs.persistence.holds import HOLD, Hold
from kefu_graphs.persistence.memory import find_turn
from kefu_graphs.state import Messages, Note, note, noted, pending_id, split_turns
from kefu_graphs.waiting.waiter import BlockingWaiter, LoopWaiter, Waiter, Work, run_blocking
from kefu_tools.contract.errors import ConfirmationError, MessageError
from kefu_tools.contract.inputs import check_id

OnStep = Callable[[Step], object]


class Call:
    """One call on a thread, from its wait for the thread to its reply."""

    def __init__(
        self, graph: GuardedGraph, conversations: Conversations, running: Running, config: RunnableConfig
    ) -> None:
        given = config["configurable"]
        self._hold = Hold(given["thread_id"], given["customer_id"], kept=True)
        self._config: RunnableConfig = {**config, "configurable": given | {HOLD: self._hold}}
        self._graph, self._gate, self._store = graph, graph.gate, graph.gate.store
        self._conversations = conversations
        self._running = running
        self._work: Callable[[Waiter], Work[Reply]]
        self._on_step: OnStep | None = None
        self._shown = 0

    def asking(self, text: str, message_id: str | None, on_step: OnStep | None = None) -> "Call":
        given_id = None if message_id is None else check_id("message_id", message_id)
        # The note shows that the message awaits a reply, should a crash come before the graph has looked at it.
        stamp = Note(at=self._store.now(), actor=f"customer:{self._hold.customer}")
        self._work = partial(self._ask, noted(HumanMessage(self._gate.check_text(text), id=given_id), stamp))
        self._on_step = on_step
        return self

    def answering(self, answers: Answer) -> "Call":
        self._work = partial(self._answer, answers)
        return self

    def run(self) -> Reply:
        try:
            with self._running.counted():
                return run_blocking(self._work(BlockingWaiter()))
        finally:
            self._gate.leave(self._hold)

    def start(self) -> asyncio.Task[Reply]:
        """On the caller's loop. If the loop ends first, the turn goes on from its last checkpoint, on a thread."""
        return self._running.start_task(self._run_on_loop, instead=self.run)

    async def _run_on_loop(self) -> Reply:
        try:
            reply = await self._work(LoopWaiter())
        except Exception:  # When it is cancelled, the hold goes to the thread that finishes the turn.
            await self._gate.aleave(self._hold)
            raise
        await self._gate.aleave(self._hold)
        return reply

    async def _ask(self, message: HumanMessage, waiter: Waiter) -> Reply:
        window = await self._stream(self._hold.admitted or {"messages": [message]}, waiter)
        if message.id is None:
            return stored_reply(split_turns(window)[-1])
        turn = await waiter.blocking(partial(find_turn, self._store, self._hold.thread, window, message.id))
        if turn is None or turn[0].content != message.content:
            raise MessageError(f"The message_id {message.id} was already used for another message.")
        return stored_reply(turn)

    async def _answer(self, answers: Answer, waiter: Waiter) -> Reply:
        try:
            window = await self._stream(Command(resume=answers.model_dump()), waiter)
            if pending_id(window) == answers.id:  # A crash had left the graph one step short of its interrupt.
                window = await self._stream(Command(resume=answers.model_dump()), waiter)
        except ConfirmationError:
            asked = await waiter.blocking(partial(self._store.confirmations.get, answers.id, self._hold.customer))
            asked.check_open_to(confirm=answers.confirm)
            if asked.status == "pending":
                raise ConfirmationError(f"Confirmation {asked.id} has lapsed. Ask again.", "lapsed") from None
            # It was answered before, and the thread has moved on. A turn that a crash cut short is finished first.
            await self._stream(None, waiter)
            turns = await waiter.blocking(partial(self._conversations.history, self._hold.thread))
        else:
            turns = split_turns(window)[::-1]
        if turn := next((turn for turn in turns if note(turn[0]).answers == answers), None):
            return stored_reply(turn)
        raise ConfirmationError(f"Confirmation {answers.id} was answered on another branch of the thread.")

    async def _stream(self, given: Any, waiter: Waiter) -> Messages:
        """Run the graph to its end or its interrupt, and return the window that it leaves."""
        window: Messages = []
        if isinstance(waiter, LoopWaiter):
            async for state in self._graph.astream(given, self._config, stream_mode="values"):
                window = self._seen(state.get("messages", window))
        else:
            for state in self._graph.stream(given, self._config, stream_mode="values"):
                window = self._seen(state.get("messages", window))
        return window

    def _seen(self, window: Messages) -> Messages:
        if self._on_step and window:
            steps = steps_of(split_turns(window)[-1])
            for step in steps[self._shown :]:
                self._on_step(step)
            self._shown = len(steps)
        return window
