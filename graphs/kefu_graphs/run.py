"""What a node works with: the shop, the tools, the limits, and the turn so far."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from langchain_core.messages import AIMessage, ToolCall, ToolMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import merge_configs
from langgraph.constants import TAG_NOSTREAM

from kefu_graphs.limits import Limits
from kefu_graphs.phrases import say
from kefu_graphs.state import Facts, Messages, Note, note, noted
from kefu_graphs.toolset import Toolset
from kefu_graphs.waiting.deadline import DEADLINE, Deadline
from kefu_graphs.waiting.waiter import Waiter
from kefu_tools.contract.declare import observation
from kefu_tools.contract.results import Caller, Result
from kefu_tools.language import Language
from kefu_tools.store.store import Store

T = TypeVar("T")


def new_message_id() -> str:
    return uuid.uuid4().hex[:16]


@dataclass(frozen=True)
class Run:
    store: Store
    tools: Toolset
    limits: Limits
    config: RunnableConfig
    turns: Sequence[Messages]
    facts: Facts
    waiter: Waiter

    @property
    def turn(self) -> Messages:
        return self.turns[-1]

    @property
    def language(self) -> Language:
        spoken = (note(turn[0]).language for turn in reversed(self.turns))
        return next(filter(None, spoken), self.store.settings.language)

    @property
    def caller(self) -> Caller:
        given = self.config["configurable"]
        return Caller(given["customer_id"], given["thread_id"], self.language, self.store.now())

    @property
    def deadline(self) -> Deadline:
        deadline: Deadline = self.config["configurable"][DEADLINE]
        return deadline

    async def ask(self, model: Runnable[Any, T], given: Any, **metadata: str) -> T:
        """One model call, which callbacks see. Its tokens are not streamed, since nothing has checked them."""
        config = merge_configs(self.config, {"tags": [TAG_NOSTREAM], "metadata": dict(metadata)})
        return await self.waiter.invoke(model, given, config, self.deadline)

    def stamp(self, actor: str) -> Note:
        return Note(at=self.store.now(), actor=actor)

    def spoken(self, text: str, ending: Note, actor: str = "kefu") -> AIMessage:
        return noted(AIMessage(text, id=new_message_id()), self.stamp(actor), ending)

    def observed(self, call: ToolCall, result: Result) -> ToolMessage:
        content, most = observation(result), self.limits.observation_chars
        if len(content) > most:
            content = content[:most] + say("en", "prompt.truncated", more=len(content) - most)
            result = result.model_copy(update={"data": {"result": content}, "text": result.text[:most], "lines": ()})
        message = ToolMessage(
            content,
            id=new_message_id(),
            name=call["name"],
            tool_call_id=call["id"],
            status="error" if result.outcome in ("invalid", "unavailable") else "success",
            artifact=result.model_dump(mode="json", exclude_defaults=True),
        )
        return noted(message, self.stamp(f"tool:{call['name']}"))
