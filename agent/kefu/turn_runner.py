"""Run one turn on the graph for `Agent`, and return its `Reply`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.types import Command

from kefu.conversations import Conversations
from kefu.reply import Reply, Step
from kefu.transcript import is_unanswered, reply_of, steps_of, stored_reply, turn_of, waiting_for_sign_in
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
        self._graph.gate.locks.add_turn(self.lock)
        if reply := await self.lock.acquire(unless=partial(self._past_the_running_turn, message)):
            return reply
        window = await self._run_graph({"messages": [message]})
        turn: Messages | None = split_turns(window)[-1]
        if turn and turn[0].id != message.id:  # It was sent before, and the thread has moved on.
            turn = await in_thread(find_turn, self._store, self._thread, window, message.id or "")
        if turn is None or text_digest(turn[0]) != text_digest(message):
            raise MessageError(f"The message_id {message.id} was already used for another message.")
        return stored_reply(turn)

    async def sign_in(self, visitor: str, *, answer: bool) -> Reply | None:
        """Take the thread over from a visitor, and `answer` the question that waited for that, if there is one."""
        await in_thread(self._check_owner, visitor)
        await self.lock.acquire()
        await in_thread(pass_thread, self._store, self._thread, visitor, self._customer)
        if not answer:
            return None
        if reply := await self._answer_what_waits():
            return reply
        turns = split_turns(await in_thread(self._conversations.window, self._thread))
        return next((reply_of(turn) for turn in turns if note(turn[0]).is_repeated), None)

    async def resume(self) -> Reply | None:
        """Answer what waits, unless a turn is running."""
        await in_thread(self._store.threads.check, self._thread, self._customer)
        return await self._answer_what_waits() if await in_thread(self.lock.try_acquire) else None

    async def _answer_what_waits(self) -> Reply | None:
        """Finish a turn that a crash cut short, or put again the question that waited for a sign-in."""
        turns = split_turns(await in_thread(self._conversations.window, self._thread))
        reply = None
        if any(map(is_unanswered, turns)):
            turns = split_turns(await self._run_graph(None))
            reply = reply_of(turns[-1]) if turns else None
        if waiting := waiting_for_sign_in([turn_of(turn) for turn in turns], self._customer):
            again = HumanMessage(waiting.text, id=new_message_id())
            reply = await self.ask(with_note(again, self._stamp(), Note(is_repeated=True)))
        return reply

    def _past_the_running_turn(self, message: HumanMessage) -> Reply | None:
        """Deliver a message that is for staff, or asks for them. None for one that has to wait for the agent."""
        self._store.threads.check(self._thread, self._customer)  # A stranger is refused at once, and does not queue.
        is_with_staff, text = self._store.tickets.is_taken(self._thread), str(message.text)
        if not is_with_staff and not self._conversations.asks_for_a_person(text):
            return None
        window = self._conversations.window(self._thread)
        if earlier := find_turn(self._store, self._thread, window, message.id or ""):
            return reply_of(earlier) if text_digest(earlier[0]) == text_digest(message) else None
        if is_with_staff:
            return self._conversations.pass_to_staff(self._thread, self._customer, message)
        return self._conversations.hand_off(self._config, None, text, message.id)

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
