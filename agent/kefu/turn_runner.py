"""Run one turn on the graph for `Agent`, and return its `Reply`."""

import hashlib
from collections.abc import Callable
from typing import Any

from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.types import Command

from kefu.conversations import Conversations
from kefu.reply import Reply, Step
from kefu.transcript import steps_of, stored_reply
from kefu_graphs.call import with_configurable
from kefu_graphs.outcomes import Answer
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Messages, Note, new_message_id, note, split_turns, text_digest, with_note
from kefu_graphs.threads.gate import OPTIONS_KEY, CallOptions
from kefu_graphs.threads.guarded import GuardedGraph
from kefu_graphs.threads.history import find_turn
from kefu_tools.contract.errors import ConfirmationError, MessageError
from kefu_tools.contract.inputs import check_id
from kefu_tools.store.visitors import pass_thread


class TurnRunner:
    """One message, or one answer to a confirmation. It keeps the thread's `lock` until the reply has been read.

    `ask` and `answer` are safe to run again, which is how another event loop finishes a turn that was cancelled.
    """

    def __init__(self, graph: GuardedGraph, conversations: Conversations, config: RunnableConfig) -> None:
        self._graph, self._store = graph, graph.gate.store
        self._conversations = conversations
        self._config = config
        self._thread: str = config["configurable"]["thread_id"]
        self._customer: str = config["configurable"]["customer_id"]
        self._is_first_attempt = False
        self._steps_reported = 0
        self.lock = graph.gate.locks.new(self._thread)
        self.on_step: Callable[[Step], object] | None = None

    def new_message(self, text: str, message_id: str | None, product: str | None = None) -> HumanMessage:
        """Check the customer's message. Its note shows that it awaits a reply, should a crash come first."""
        self._is_first_attempt = message_id is None
        message_id = new_message_id() if message_id is None else check_id("message_id", message_id)
        message = HumanMessage(self._graph.gate.check_text(text), id=message_id)
        viewing = "" if product is None else check_id("product", product)
        return with_note(message, self._stamp(), Note(viewing=viewing))

    async def ask(self, message: HumanMessage) -> Reply:
        window = await self._run_graph({"messages": [message]})
        turn: Messages | None = split_turns(window)[-1]
        if turn and turn[0].id != message.id:  # It was sent before, and the thread has moved on.
            turn = await in_thread(find_turn, self._store, self._thread, window, message.id or "")
        if turn is None or text_digest(turn[0]) != text_digest(message):
            raise MessageError(f"The message_id {message.id} was already used for another message.")
        return stored_reply(turn)

    async def sign_in(self, visitor: str) -> Reply | None:
        """Take the thread over from a visitor, and answer the question that waited for that, if there is one."""
        await in_thread(self._check_owner, visitor)
        await self.lock.acquire()
        await in_thread(pass_thread, self._store, self._thread, visitor, self._customer)
        waiting = await in_thread(self._conversations.waiting_for_sign_in, self._thread)
        if waiting is None:
            return None
        # Its id follows from the first one's, so that a second call gives the stored reply.
        again = HumanMessage(waiting.text, id=f"again-{hashlib.sha256(str(waiting.id).encode()).hexdigest()[:16]}")
        return await self.ask(with_note(again, self._stamp(), Note(is_repeated=True)))

    def _check_owner(self, visitor: str) -> None:
        """A stranger is refused at once, and does not queue for the lock."""
        if self._store.threads.owner(self._thread) != visitor:
            self._store.threads.check(self._thread, self._customer)

    def _stamp(self) -> Note:
        return Note(at=self._store.now(), actor=f"customer:{self._customer}")

    async def answer(self, answer: Answer) -> Reply:
        try:
            window = await self._run_graph(Command(resume=answer.model_dump()))
            turns = split_turns(window)[::-1]
        except ConfirmationError:
            turns = await self._history_if_answered(answer)
        for turn in turns:
            if note(turn[0]).answers == answer:
                return stored_reply(turn)
        raise ConfirmationError(f"Confirmation {answer.id} was answered on another branch of the thread.")

    async def _history_if_answered(self, answer: Answer) -> list[Messages]:
        """The thread is not waiting for this confirmation. Raise unless that is because it has had this answer."""
        confirmation = await in_thread(self._store.confirmations.get, answer.id, self._customer)
        confirmation.check_open_to(confirm=answer.confirm)
        if confirmation.status == "pending":
            raise ConfirmationError(f"Confirmation {answer.id} has lapsed. Ask again.", "lapsed") from None
        await self._run_graph(None)  # Finish a turn that a crash cut short.
        return await in_thread(self._conversations.history, self._thread)

    async def _run_graph(self, graph_input: Any) -> Messages:
        """Run the graph to its end or its interrupt, and return the window that it leaves."""
        options = CallOptions(self.lock, is_first_attempt=self._is_first_attempt)
        self._is_first_attempt = False
        config = with_configurable(self._config, **{OPTIONS_KEY: options})
        window: Messages = []
        async for state in self._graph.astream(graph_input, config, stream_mode="values"):
            window = state.get("messages", window)
            if self.on_step and window:
                steps = steps_of(split_turns(window)[-1])
                for step in steps[self._steps_reported :]:
                    self.on_step(step)
                self._steps_reported = len(steps)
        return window
