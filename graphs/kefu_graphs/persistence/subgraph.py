"""The graph as a node of another one.

LangGraph would keep a subgraph's state in the parent's checkpointer, and for one call only. A thread is also read and
written by staff and by `Agent`, so it stays where kefu keeps it, and the parent gets a copy of what is new.
"""

import hashlib
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any

from langchain_core.messages import BaseMessage, HumanMessage, RemoveMessage
from langchain_core.runnables import RunnableConfig
from langgraph.graph.message import REMOVE_ALL_MESSAGES
from langgraph.runtime import get_runtime
from langgraph.types import Command, interrupt

from kefu_graphs.nodes.questions import open_question
from kefu_graphs.outcomes import Pending
from kefu_graphs.persistence.gate import messages_in
from kefu_graphs.persistence.holds import HOLD, Hold
from kefu_graphs.persistence.memory import whole_history
from kefu_graphs.state import Messages, from_staff, note, pending_id, split_turns
from kefu_graphs.waiting.waiter import LoopWaiter, Waiter
from kefu_tools.contract.errors import ConfirmationError, MessageError
from kefu_tools.contract.inputs import check_id

if TYPE_CHECKING:
    from kefu_graphs.persistence.guarded import GuardedGraph


def is_nested(config: RunnableConfig) -> bool:
    return bool(config["configurable"].get("checkpoint_ns"))


def detached(config: RunnableConfig) -> RunnableConfig:
    """Without what ties a call to a parent graph's checkpoints. Callbacks, tags and metadata stay."""
    given = config.get("configurable", {})
    return {**config, "configurable": {k: v for k, v in given.items() if not k.startswith(("__", "checkpoint_"))}}


class Subgraph:
    """One call by the parent. LangGraph repeats it from the start after each resume, so no step here runs twice."""

    def __init__(self, graph: "GuardedGraph", config: RunnableConfig, waiter: Waiter) -> None:
        given, self._runtime = config["configurable"], get_runtime()
        context = self._runtime.context
        named = context.get("customer_id") if isinstance(context, dict) else getattr(context, "customer_id", None)
        customer = check_id("customer_id", given.get("customer_id", named))
        self._hold = Hold(check_id("thread_id", given.get("thread_id")), customer, parent=self._runtime)
        self._task = given["checkpoint_ns"]
        self._config = detached(config)
        self._graph, self._store, self._waiter = graph, graph.gate.store, waiter

    async def answer(self, state: Any) -> Any:
        """The parent's update. While a confirmation is asked for, the parent is interrupted instead."""
        given = [self._identified(each, f"message {at}") for at, each in enumerate(messages_in(state))]
        hold = self._hold
        await self._waiter.blocking(partial(self._store.threads.claim, hold.thread, hold.customer, nested=True))
        history = await self._history()
        if fresh := self._unseen(given, history):
            history = await self._run(fresh)
        elif history and not note(history[-1]).status:
            history = await self._run(None)
        for number in count():
            answer_id = self._id(f"resume {number}")
            if any(message.id == answer_id for message in history):
                interrupt(None)  # Returns at once: this answer was taken in an earlier round.
            elif asked := await self._waiter.blocking(partial(self._asked, history, given)):
                resume = interrupt(asked.model_dump(mode="json"))
                try:
                    answer = await self._waiter.blocking(partial(self._graph.gate.answering, hold, asked.id, resume))
                except (ConfirmationError, MessageError):
                    continue  # The parent has stored it, so raising would fail every later resume. Ask again.
                history = await self._run([answer.model_copy(update={"id": answer_id})])
            else:
                break
        return self._with_commands({"messages": _merged(given, history)})

    def _id(self, name: str) -> str:
        return hashlib.sha256(f"{self._task} {name}".encode()).hexdigest()[:16]

    def _identified(self, message: BaseMessage, name: str) -> BaseMessage:
        return message if message.id else message.model_copy(update={"id": self._id(name)})

    def _unseen(self, given: Messages, history: Messages) -> Messages:
        """What the parent has added since it last called. An earlier message that kefu would refuse is left out."""
        known = {message.id for message in history}
        start = max((at + 1 for at, each in enumerate(given) if each.id in known or note(each).at), default=0)
        *earlier, last = split_turns(given[start:]) or [[]]
        if not (last and isinstance(last[0], HumanMessage)):
            return []
        return [*(each for turn in earlier if self._is_acceptable(turn[0]) for each in turn), *last]

    def _is_acceptable(self, message: BaseMessage) -> bool:
        try:
            return isinstance(message, HumanMessage) and bool(self._graph.gate.check_text(str(message.text)))
        except MessageError:
            return False

    def _asked(self, history: Messages, given: Messages) -> Pending | None:
        """The open question, unless this call's own message went to staff."""
        turns = split_turns(history)
        own = next((turn for turn in turns if turn[0].id == split_turns(given)[-1][0].id), None)
        if (asked := open_question(turns)) is None or not (own and pending_id(own)):
            return None
        return asked if self._store.confirmations.get(asked.id, self._hold.customer).status == "pending" else None

    async def _run(self, messages: Messages | None) -> Messages:
        config: RunnableConfig = {**self._config, "configurable": self._config["configurable"] | {HOLD: self._hold}}
        given = messages and {"messages": messages}
        if isinstance(self._waiter, LoopWaiter):
            await self._graph.ainvoke(given, config)
        else:
            self._graph.invoke(given, config)
        return await self._history()

    async def _history(self) -> Messages:
        thread = self._hold.thread
        window = partial(self._graph.get_state, {"configurable": {"thread_id": thread}})
        read = partial(whole_history, self._store, thread, lambda: window().values.get("messages", ()))
        return [message for turn in await self._waiter.blocking(read) for message in turn]

    def _with_commands(self, update: dict[str, Any]) -> Any:
        commands = self._hold.commands
        update = {key: value for command in commands for key, value in (command.update or {}).items()} | update
        goto = next((each.goto for each in reversed(commands) if each.graph == Command.PARENT and each.goto), None)
        return Command(update=update, goto=goto) if goto else update


def _merged(given: Messages, history: Messages) -> Messages:
    """The parent's messages, and the thread's that it has not had yet."""
    places = {message.id: at for at, message in enumerate(history)}
    shared = [message for message in given if message.id in places]
    if delivered := [message for message in shared if note(message).at]:
        start = places[delivered[-1].id] + 1
    else:
        start = places[shared[0].id] if shared else len(history)
        while start and from_staff(history[start - 1]):
            start -= 1
    merged = [*(each for each in given if places.get(each.id, -1) < start), *history[start:]]
    # `add_messages` would put what is new after the customer's last message, though it may have come before.
    is_in_order = [each.id for each in merged[: len(given)]] == [each.id for each in given]
    has_whole_thread = len(shared) > 1
    return [RemoveMessage(id=REMOVE_ALL_MESSAGES), *merged] if has_whole_thread and not is_in_order else merged
