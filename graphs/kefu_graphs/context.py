"""What a node works with: the shop, the tools, the limits, and its working copy of the state."""

import copy
from dataclasses import dataclass
from typing import Any, TypeVar

from langchain_core.callbacks import BaseCallbackManager
from langchain_core.messages import AIMessage, BaseMessage, RemoveMessage, ToolCall, ToolMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.constants import TAG_NOSTREAM
from langgraph.graph.message import REMOVE_ALL_MESSAGES
from langgraph.runtime import Runtime, get_runtime

from kefu_graphs.call import CALL_KEY, GraphCall
from kefu_graphs.dialogue_state import Dialogue
from kefu_graphs.limits import Limits
from kefu_graphs.model_calls.record import Purpose
from kefu_graphs.model_calls.recorder import CallRecorder
from kefu_graphs.runtime.runnables import invoke
from kefu_graphs.state import (
    Facts,
    Messages,
    Note,
    State,
    join_turns,
    new_message_id,
    note,
    split_turns,
    with_note,
)
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.declare import observation, within
from kefu_tools.contract.results import Caller, Result
from kefu_tools.language import Language, detect_language
from kefu_tools.store.store import Store

T = TypeVar("T")


@dataclass(frozen=True)
class Resources:
    """What all of an agent's turns share."""

    store: Store
    tools: Toolset
    limits: Limits


class TurnContext:
    """One node's view of a turn. The node changes it, and returns `state_update()`.

    Attributes:
        turns: The window, turn by turn. The last is the one being answered.
        facts, dialogue, middleware_state: The rest of the state.
        shown: Facts that are put in this step's prompt without being stored, such as a small model's hint.
        tool_updates: The state updates in the commands that tools have returned.
        recorder: Has the model calls that this node has made.
    """

    def __init__(self, resources: Resources, state: State, config: RunnableConfig) -> None:
        self.store = resources.store
        self.tools = resources.tools
        self.limits = resources.limits
        self.config = config
        self.call: GraphCall = config["configurable"][CALL_KEY]
        self.turns = split_turns(state["messages"])
        self.facts: Facts = state.get("facts", {})
        self.dialogue = Dialogue.model_validate(state.get("dialogue", {}))
        self.middleware_state = dict(state.get("middleware", {}))
        self.shown: list[Result] = []
        self.tool_updates: list[dict[str, Any]] = []
        self.recorder = CallRecorder()
        self._stored = state

    @property
    def turn(self) -> Messages:
        """The current turn: the customer's message, and the steps and results since."""
        return self.turns[-1]

    @property
    def visible_turns(self) -> list[Messages]:
        """The turns that a model may be shown."""
        return [turn for turn in self.turns if not note(turn[-1]).withheld]

    @property
    def request_text(self) -> str:
        """What the customer is asking for: their message, without any yes or no that opens it."""
        return note(self.turn[0]).rest or str(self.turn[0].text)

    @property
    def language(self) -> Language:
        for turn in reversed(self.turns):
            if language := note(turn[0]).language:
                return language
        return self.store.settings.language

    def language_of(self, message: BaseMessage) -> Language:
        """The language to answer a new message in. A name, a number or a word or two keeps the conversation's."""
        earlier = [str(turn[0].text) for turn in self.turns if note(turn[0]).language]
        return detect_language(str(message.text), self.language, earlier=earlier)

    @property
    def caller(self) -> Caller:
        return Caller(self.call.customer, self.call.thread, self.language, self.store.now())

    @property
    def runtime(self) -> Runtime[Any]:
        """LangGraph's runtime, for tools and middleware. Inside a parent graph it has the parent's context."""
        own: Runtime[Any] = get_runtime()
        if self.call.parent is None:
            return own
        parent = self.call.parent.runtime
        store = parent.store if own.store is None else own.store
        return own.override(context=parent.context, store=store, stream_writer=parent.stream_writer)

    def at_turn(self, turn: Messages) -> "TurnContext":
        """A copy in which an earlier turn is the current one."""
        earlier = copy.copy(self)
        earlier.turns = [turn]
        return earlier

    def replace_message(self, message: BaseMessage) -> None:
        """Put the message in place of the one with its id."""
        for turn in self.turns:
            for index, old in enumerate(turn):
                if old.id == message.id:
                    turn[index] = message

    def state_update(self) -> dict[str, Any]:
        """What has changed since the node began."""
        values = {
            "facts": self.facts,
            "dialogue": self.dialogue.model_dump(mode="json", exclude_defaults=True),
            "middleware": self.middleware_state,
        }
        changed = {name: value for name, value in values.items() if value != self._stored.get(name, {})}
        return {"messages": self._changed_messages(), **changed}

    def _changed_messages(self) -> Messages:
        stored, current = self._stored["messages"], join_turns(self.turns)
        if [message.id for message in current[: len(stored)]] != [message.id for message in stored]:
            return [RemoveMessage(id=REMOVE_ALL_MESSAGES), *current]
        edited = [message for message, old in zip(current, stored, strict=False) if message is not old]
        return edited + current[len(stored) :]

    async def invoke_model(self, model: Runnable[Any, T], given: Any, purpose: Purpose, **metadata: str) -> T:
        """Make one model call within the turn's time. Raises `OutOfTime`, and whatever the model does."""
        config: RunnableConfig = {
            **self.config,
            "callbacks": _without_streams(self.config.get("callbacks")),
            "tags": [*self.config.get("tags", ()), TAG_NOSTREAM],
            "metadata": self.config.get("metadata", {}) | metadata,
        }
        # LangChain merges the surrounding config back in, so that is replaced too.
        token = var_child_runnable_config.set(config)
        try:
            with self.recorder.recording(purpose):
                return await self.call.deadline.wait_for(invoke(model, given, config))
        finally:
            var_child_runnable_config.reset(token)

    def stamp(self, actor: str) -> Note:
        """A note of who is writing a message, and when."""
        return Note(at=self.store.now(), actor=actor)

    def reply_message(self, text: str, ending: Note, actor: str = "kefu") -> AIMessage:
        """A message that ends the turn."""
        return with_note(AIMessage(text, id=new_message_id()), self.stamp(actor), ending)

    def tool_message(self, call: ToolCall, result: Result) -> ToolMessage:
        """The message that holds a call's result, cut to `limits.observation_chars`."""
        result = within(result, self.limits.observation_chars)
        message = ToolMessage(
            observation(result),
            id=new_message_id(),
            name=call["name"],
            tool_call_id=call["id"],
            status="error" if result.outcome in ("invalid", "unavailable") else "success",
            artifact=result.model_dump(mode="json", exclude_defaults=True),
        )
        return with_note(message, self.stamp(f"tool:{call['name']}"))


def _without_streams(callbacks: Any) -> Any:
    """Drop the handlers behind `astream_events` and its kin, of this graph or a parent. Tracers stay.

    A model's output is a draft that no check has passed, so it must reach no stream.
    """
    if not isinstance(callbacks, BaseCallbackManager):
        return callbacks
    callbacks = callbacks.copy()
    for handler in list(callbacks.handlers):
        if hasattr(handler, "tap_output_aiter"):
            callbacks.remove_handler(handler)
    return callbacks
