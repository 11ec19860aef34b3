"""A chat model that plays a script, for tests. It is never a default, and says nothing about a real model's quality."""

import json
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.messages.utils import count_tokens_approximately
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from pydantic import PrivateAttr

from kefu.models.schemas import Tool, tool_schema
from kefu_tools.contract.errors import ModelError

__all__ = ["Call", "Request", "ScriptedModel", "call"]


@dataclass(frozen=True)
class Call:
    """A tool call, not yet written in any strategy's format."""

    tool: str
    args: dict[str, Any]


def call(tool: str, /, **args: Any) -> Call:
    """A script's entry that calls `tool`, in whichever format the strategy asks for."""
    return Call(tool, args)


@dataclass(frozen=True)
class Request:
    """What the model was sent: the messages, the names of the bound tools, and options such as `stop`."""

    messages: list[BaseMessage]
    tools: list[str]
    options: dict[str, Any]

    @property
    def text(self) -> str:
        return "\n".join(message.text for message in self.messages)


Output: TypeAlias = str | Call | Sequence[Call] | AIMessage | BaseException
Respond: TypeAlias = Callable[[list[BaseMessage]], Output]


def _write_calls(calls: Sequence[Call], strategy: str) -> AIMessage:
    if strategy == "tools":
        made = [{"name": each.tool, "args": each.args, "id": f"call_{uuid.uuid4().hex[:12]}"} for each in calls]
        return AIMessage("", tool_calls=made)
    if strategy == "rewoo":
        lines = [f"#E{n} = {each.tool} {json.dumps(each.args, ensure_ascii=False)}" for n, each in enumerate(calls, 1)]
        return AIMessage("\n".join([f"Plan: I need {calls[0].tool}.", *lines]))
    first = calls[0]
    thought = "" if strategy == "act" else f"Thought: I need {first.tool}.\n"
    if strategy == "react-json":
        return AIMessage(thought + json.dumps({"action": first.tool, "action_input": first.args}, ensure_ascii=False))
    return AIMessage(f"{thought}Action: {first.tool}\nAction Input: {json.dumps(first.args, ensure_ascii=False)}")


class ScriptedModel(BaseChatModel):
    """Plays one entry of `script` per model call, and then asks `respond`, if there is one.

    An entry is a `call`, a list of calls, a string or an `AIMessage` (returned as it is), an exception (raised),
    or a function from the messages to one of those. Where a strategy takes one action per step, a list
    in the script is played over as many model calls.
    """

    # Its replies are `checked` by default, since it could not play the reviewer too.
    plays_a_script: ClassVar[bool] = True

    _script: deque[Output | Respond] = PrivateAttr()
    _respond: Respond | None = PrivateAttr()
    _requests: list[Request] = PrivateAttr(default_factory=list)
    _lock: threading.Lock = PrivateAttr(default_factory=threading.Lock)

    def __init__(self, script: Iterable[Output | Respond] = (), *, respond: Respond | None = None, **fields: Any):
        super().__init__(**fields)
        self._script = deque([script] if isinstance(script, str) else script)
        self._respond = respond

    @property
    def requests(self) -> list[Request]:
        """Every request so far, oldest first."""
        return self._requests

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Tool], **options: Any) -> Runnable[LanguageModelInput, AIMessage]:
        return self.bind(tools=[tool_schema(tool) for tool in tools], **options)

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **options: Any,
    ) -> ChatResult:
        tools = [schema["function"]["name"] for schema in options.pop("tools", ())]
        metadata = run_manager.metadata if run_manager else {}
        strategy = metadata.get("kefu_strategy", "tools" if tools else "react")
        message = self._play(Request(list(messages), tools, {"stop": stop, **options}), strategy)
        if message.usage_metadata is None:
            sent, written = count_tokens_approximately(messages), count_tokens_approximately([message])
            message.usage_metadata = {"input_tokens": sent, "output_tokens": written, "total_tokens": sent + written}
        return ChatResult(generations=[ChatGeneration(message=message)])

    def _play(self, request: Request, strategy: str) -> AIMessage:
        with self._lock:
            self._requests.append(request)
            scripted = bool(self._script)
            entry = self._script.popleft() if scripted else self._respond
        if entry is None:
            raise ModelError(f"The script has run out: it has no entry for model call {len(self._requests)}.")
        output = entry(request.messages) if callable(entry) else entry
        if isinstance(output, BaseException):
            raise output
        if isinstance(output, AIMessage):
            return output.model_copy(deep=True)
        if isinstance(output, str):
            return AIMessage(output)
        calls = [output] if isinstance(output, Call) else list(output)
        if scripted and strategy not in ("tools", "rewoo") and calls[1:]:
            self._script.appendleft(calls[1:])
        return _write_calls(calls, strategy)
