"""Run the graph as a node of another graph.

LangGraph would keep a subgraph's state in the parent's checkpointer, and for one call only. But staff and `Agent` use
a thread too, so it stays where kefu keeps it, and the parent gets a copy of what is new.
"""

import hashlib
from contextlib import suppress
from itertools import count
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, RemoveMessage
from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphInterrupt
from langgraph.graph.message import REMOVE_ALL_MESSAGES
from langgraph.pregel import Pregel
from langgraph.runtime import get_runtime
from langgraph.types import Command, interrupt

from kefu_graphs.call import ParentGraph, with_configurable
from kefu_graphs.dialogue.confirmations import open_confirmation
from kefu_graphs.outcomes import Pending
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Messages, from_staff, join_turns, note, split_turns
from kefu_graphs.threads.gate import OPTIONS_KEY, CallOptions, Gate, messages_in
from kefu_graphs.threads.history import whole_history
from kefu_tools.contract.errors import ConfirmationError, MessageError, ThreadAccessError
from kefu_tools.contract.inputs import check_id

_REFUSED = "input.refused"


def is_nested(config: RunnableConfig) -> bool:
    """Whether the call comes from a node of another graph."""
    return bool(config["configurable"].get("checkpoint_ns"))


def detached(config: RunnableConfig) -> RunnableConfig:
    """The config without what ties it to a parent graph's checkpoints. Callbacks, tags and metadata stay."""
    given = config.get("configurable", {})
    kept = {key: value for key, value in given.items() if not key.startswith(("__", "checkpoint_"))}
    return {**config, "configurable": kept}


def customer_in(run_context: object) -> Any:
    """The `customer_id` of a run's context, which may be a dict or an object."""
    if isinstance(run_context, dict):
        return run_context.get("customer_id")
    return getattr(run_context, "customer_id", None)


class SubgraphCall:
    """One call by the parent. LangGraph repeats it from the start after each resume, so each step is safe to repeat."""

    def __init__(self, graph: Pregel[Any, Any, Any, Any], gate: Gate, config: RunnableConfig) -> None:
        given = config["configurable"]
        self._graph, self._gate, self._store = graph, gate, gate.store
        self._parent = ParentGraph(get_runtime())
        self._customer = check_id("customer_id", given.get("customer_id", customer_in(self._parent.runtime.context)))
        self._thread = check_id("thread_id", given.get("thread_id"))
        self._task = given["checkpoint_ns"]
        options = {OPTIONS_KEY: CallOptions(parent=self._parent)}
        self._config = with_configurable(detached(config), customer_id=self._customer, **options)

    async def answer(self, parent_state: Any) -> Any:
        """Return the parent's update. While a confirmation is open, interrupt the parent instead."""
        given = [self._with_id(message, index) for index, message in enumerate(messages_in(parent_state))]
        history = await self._read_history()
        try:
            await in_thread(self._store.threads.claim, self._thread, self._customer, nested=True)
        except ThreadAccessError:
            await self._record_refusal(given, history)
            raise
        refused = await in_thread(self._refused_inputs)

        if fresh := self._new_messages([message for message in given if message.id not in refused], history):
            history = await self._run({"messages": fresh})
        elif history and not note(history[-1]).status:
            history = await self._run(None)
        history = await self._pass_on_confirmations(given, history, refused)
        return self._with_commands({"messages": _merged(given, history)})

    async def _pass_on_confirmations(self, given: Messages, history: Messages, refused: set[str]) -> Messages:
        """Interrupt the parent with each open confirmation, and run kefu's graph on each resume."""
        for number in count():
            answer_id = self._digest(f"resume {number}")
            if any(message.id == answer_id for message in history):
                interrupt(None)  # Returns at once: this resume was dealt with in an earlier round.
                continue
            pending = await in_thread(self._open_confirmation, given, history)
            if pending is None:
                break
            resume = interrupt(pending.model_dump(mode="json"))
            # The parent has stored the resume, so raising for a bad one would fail every later call. Ask again.
            if self._digest(repr(resume)) in refused:
                continue
            try:
                answer = await in_thread(self._gate.resume_as_message, self._thread, self._customer, pending.id, resume)
            except (ConfirmationError, MessageError):
                continue
            history = await self._run({"messages": [answer.model_copy(update={"id": answer_id})]})
        return history

    async def _record_refusal(self, given: Messages, history: Messages) -> None:
        """The parent has already stored a stranger's messages and resume, and will offer them again as the owner's."""
        known = {message.id for message in history}
        inputs = [message.id for message in given if message.id not in known]
        with suppress(GraphInterrupt):
            while True:
                inputs.append(self._digest(repr(interrupt(None))))
        await in_thread(self._store.audit.record, "kefu", _REFUSED, thread=self._thread, customer=None, inputs=inputs)

    def _refused_inputs(self) -> set[str]:
        entries = self._store.audit.entries(self._thread)
        return {each for entry in entries if entry.event == _REFUSED for each in entry.detail["inputs"]}

    def _digest(self, name: str) -> str:
        """An id that is the same each time that LangGraph repeats this call."""
        return hashlib.sha256(f"{self._task} {name}".encode()).hexdigest()[:16]

    def _with_id(self, message: BaseMessage, index: int) -> BaseMessage:
        return message if message.id else message.model_copy(update={"id": self._digest(f"message {index}")})

    def _new_messages(self, given: Messages, history: Messages) -> Messages:
        """What the parent has added since it last called. An earlier message that the gate would refuse is left out."""
        known = {message.id for message in history}
        seen = [index for index, message in enumerate(given) if message.id in known or note(message).at]
        turns = split_turns(given[seen[-1] + 1 :] if seen else given)
        if not turns or not isinstance(turns[-1][0], HumanMessage):
            return []
        return join_turns(turn for turn in turns[:-1] if self._is_acceptable(turn[0])) + turns[-1]

    def _is_acceptable(self, message: BaseMessage) -> bool:
        try:
            self._gate.check_message(message)
        except MessageError:
            return False
        return isinstance(message, HumanMessage)

    def _open_confirmation(self, given: Messages, history: Messages) -> Pending | None:
        """The open confirmation, unless this call's own message did not end on it."""
        turns, own_id = split_turns(history), split_turns(given)[-1][0].id
        pending = open_confirmation(turns)
        if pending is None or not any(turn[0].id == own_id and note(turn[-1]).pending for turn in turns):
            return None
        return pending if self._store.confirmations.get(pending.id, self._customer).status == "pending" else None

    async def _run(self, graph_input: Any) -> Messages:
        await self._graph.ainvoke(graph_input, self._config)
        return await self._read_history()

    async def _read_history(self) -> Messages:
        def read_window() -> Messages:
            snapshot = self._graph.get_state({"configurable": {"thread_id": self._thread}})
            return list(snapshot.values.get("messages", ()))

        return join_turns(await in_thread(whole_history, self._store, self._thread, read_window))

    def _with_commands(self, update: dict[str, Any]) -> Any:
        """Add what tools asked of the parent: their updates, and the last `goto`."""
        from_tools: dict[str, Any] = {}
        goto = None
        for command in self._parent.commands:
            from_tools |= command.update or {}
            if command.graph == Command.PARENT and command.goto:
                goto = command.goto
        if goto:
            return Command(update=from_tools | update, goto=goto)
        return from_tools | update


def _merged(given: Messages, history: Messages) -> Messages:
    """The parent's messages, followed by those of the thread that it has not had yet."""
    positions = {message.id: index for index, message in enumerate(history)}
    shared = [message for message in given if message.id in positions]
    delivered = [message for message in shared if note(message).at]
    if delivered:
        start = positions[delivered[-1].id] + 1
    else:
        start = positions[shared[0].id] if shared else len(history)
        while start and from_staff(history[start - 1]):
            start -= 1
    merged = [message for message in given if positions.get(message.id, -1) < start] + history[start:]

    # `add_messages` would put a message from staff after the customer's last one, though it may have come before.
    is_in_order = [message.id for message in merged[: len(given)]] == [message.id for message in given]
    parent_keeps_history = len(shared) > 1
    if parent_keeps_history and not is_in_order:
        return [RemoveMessage(id=REMOVE_ALL_MESSAGES), *merged]
    return merged
