"""Threads as the agent and its staff use them: running the graph on one, reading one back, erasing one."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.types import Command

from kefu.reply import Reply, Step
from kefu.running import Running
from kefu.transcript import reply_of, steps_of, turn_of
from kefu_graphs.outcomes import Answer
from kefu_graphs.persistence.gate import check_id
from kefu_graphs.persistence.guarded import GuardedGraph
from kefu_graphs.persistence.memory import find_turn, whole_history
from kefu_graphs.run import new_message_id
from kefu_graphs.state import Messages, Note, note, noted, split_turns
from kefu_tools.contract.errors import ConfirmationError, MessageError
from kefu_tools.language import Language, say
from kefu_tools.store.confirmations import Confirmation

OnStep = Callable[[Step], object]


class Conversations:
    def __init__(
        self, graph: GuardedGraph, saver: BaseCheckpointSaver[str], running: Running, after_write: Callable[[], None]
    ) -> None:
        self._graph = graph
        self._saver = saver
        self._store = graph.gate.store
        self._counted = running.counted
        self._after_write = after_write

    def ask(self, text: str, thread: str, customer: str, message_id: str | None, on_step: OnStep | None) -> Reply:
        given_id = None if message_id is None else check_id("message_id", message_id)
        # The note shows that the message awaits a reply, should a crash come before the graph has looked at it.
        message = noted(HumanMessage(self._graph.gate.check_text(text), id=given_id), self._stamp(customer))
        window = self.run({"messages": [message]}, thread, customer, on_step)
        if given_id is None:
            return self._reply(window)
        turn = find_turn(self._store, thread, window, given_id)
        if turn is None or turn[0].content != message.content:
            raise MessageError(f"The message_id {given_id} was already used for another message.")
        return self._reply(turn)

    def answer(self, asked: Confirmation, *, confirm: bool) -> Reply:
        answers = Answer(id=asked.id, confirm=confirm)
        try:
            return self._reply(self.run(Command(resume=answers.model_dump()), asked.thread, asked.customer_id))
        except ConfirmationError:
            status = self._store.confirmations.get(asked.id, asked.customer_id).status
            if status != ("confirmed" if confirm else "declined"):
                cause = f"was already {status}" if status in ("confirmed", "declined") else "has lapsed. Ask again"
                raise ConfirmationError(f"Confirmation {asked.id} {cause}.") from None
        # It was answered before, and the thread has moved on. A turn that a crash cut short is finished first.
        self.run(None, asked.thread, asked.customer_id)
        for turn in self.history(asked.thread):
            if note(turn[0]).answers == answers:
                return self._reply(turn)
        raise ConfirmationError(f"Confirmation {asked.id} was answered on another branch of the thread.")

    def hand_off(self, thread: str, customer: str, language: Language | None) -> Reply:
        """The customer's button, as a turn whose step is already chosen."""
        language = language or self.language(thread)
        text, stamp = say(language, "people.request"), self._stamp(customer)
        call = {"name": "hand_off", "args": {"reason": text}, "id": f"call_{new_message_id()}"}
        messages = [
            noted(HumanMessage(text), stamp, Note(language=language)),
            noted(AIMessage("", tool_calls=[call]), stamp),
        ]
        return self._reply(self.run({"messages": messages}, thread, customer))

    def language(self, thread: str) -> Language:
        spoken = (note(message).language for message in reversed(self.window(thread)))
        return next(filter(None, spoken), self._store.settings.language)

    def _stamp(self, customer: str) -> Note:
        return Note(at=self._store.now(), actor=f"customer:{customer}")

    def _reply(self, messages: list[BaseMessage]) -> Reply:
        turn = split_turns(messages)[-1]
        if note(turn[-1]).receipts:
            self._after_write()
        if (reply := reply_of(turn)) is None:
            raise MessageError("That message has no reply on record.")
        return reply

    def run(self, given: Any, thread: str, customer: str, on_step: OnStep | None = None) -> list[BaseMessage]:
        """Run the graph to its end or its interrupt, and return the window that it leaves."""
        config: Any = {"configurable": {"thread_id": thread, "customer_id": customer}}
        window: list[BaseMessage] = []
        shown = 0
        with self._counted():
            for state in self._graph.stream(given, config, stream_mode="values"):
                window = state.get("messages", window)
                if on_step and window:
                    steps = steps_of(split_turns(window)[-1])
                    for step in steps[shown:]:
                        on_step(step)
                    shown = len(steps)
        return window

    def state(self, thread: str) -> dict[str, Any]:
        with self._counted():
            values: dict[str, Any] = self._graph.get_state({"configurable": {"thread_id": thread}}).values
        return values

    def window(self, thread: str) -> list[BaseMessage]:
        return list(self.state(thread).get("messages", ()))

    def history(self, thread: str) -> list[Messages]:
        return whole_history(self._store, thread, self.window(thread))

    def erase(self, thread: str, *, idle_since: datetime | None = None) -> bool:
        """With `idle_since`, a thread that has had a message since then is kept."""
        with self._counted(), self._graph.gate.holding(thread):
            if idle_since and any(turn_of(turn).at >= idle_since for turn in split_turns(self.window(thread))):
                return False
            # The owner goes last, so that a crash leaves nothing for another customer to claim.
            self._saver.delete_thread(thread)
            self._store.threads.erase(thread)
        self._store.database.flush()
        return True
