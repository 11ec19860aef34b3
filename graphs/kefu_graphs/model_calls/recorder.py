"""Record the model calls that a piece of code makes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, LLMResult
from langchain_core.tracers.context import register_configure_hook

from kefu_graphs.model_calls.record import ModelCall, Purpose, RequestPart, chat_request, message_text
from kefu_tools.contract.inputs import storable
from kefu_tools.contract.redact import describe_error

# A model's other parameters may hold its credentials.
_OPTIONS_SHOWN = ("tools", "tool_choice", "stop", "temperature", "max_tokens", "response_format")


@dataclass
class _OpenCall:
    """`request` and `output` are set only by a model that knows their exact form."""

    purpose: Purpose
    step: int
    messages: list[BaseMessage]
    options: dict[str, Any]
    request: tuple[RequestPart, ...] = ()
    output: str | None = None


class CallRecorder(BaseCallbackHandler):
    """Collects a `ModelCall` for each call of a LangChain chat model, within `recording()`.

    LangChain tells it of the messages and the parsed answer. kefu's own models know what really went to the server
    and came back, and say so through `report_request` and `report_output`.

    Attributes:
        calls: The finished calls, oldest first.
        current_step: Gives the `step` of a call that starts now.
    """

    run_inline = True
    ignore_chain = True

    def __init__(self) -> None:
        self.calls: list[ModelCall] = []
        self.current_step: Callable[[], int] = lambda: 0
        self.open_call: _OpenCall | None = None
        self._purpose: Purpose = "step"

    @contextmanager
    def recording(self, purpose: Purpose = "step") -> Iterator[None]:
        _listen_to_langchain()
        self._purpose = purpose
        token = _recorder.set(self)
        try:
            yield
        except BaseException as error:  # LangChain reports no end for a call that ran out of time.
            self.on_llm_error(error)
            raise
        finally:
            _recorder.reset(token)

    def on_chat_model_start(self, serialized: dict[str, Any], messages: list[list[BaseMessage]], **call: Any) -> None:
        given = call.get("invocation_params") or {}
        options = {name: given[name] for name in _OPTIONS_SHOWN if given.get(name) is not None}
        self.open_call = _OpenCall(self._purpose, self.current_step(), messages[0], options)

    def on_llm_end(self, response: LLMResult, **_: Any) -> None:
        answer = response.generations[0][0]
        if self.open_call and self.open_call.output is None and isinstance(answer, ChatGeneration):
            self.open_call.output = message_text(convert_to_openai_messages([answer.message])[0])
        self._close(answer.text)

    def on_llm_error(self, error: BaseException, **_: Any) -> None:
        self._close(f"The call failed: {describe_error(error)}")

    def _close(self, output: str) -> None:
        call, self.open_call = self.open_call, None
        if call is None:
            return
        request = call.request
        if not request:
            request = chat_request({"messages": convert_to_openai_messages(call.messages), **call.options})
        if call.output is not None:
            output = call.output
        request = tuple(RequestPart(label, storable(text)) for label, text in request)
        self.calls.append(ModelCall(purpose=call.purpose, request=request, output=storable(output), step=call.step))


_recorder: ContextVar[CallRecorder | None] = ContextVar("kefu_call_recorder", default=None)


@cache
def _listen_to_langchain() -> None:
    register_configure_hook(_recorder, inheritable=True)


def report_request(parts: tuple[RequestPart, ...]) -> None:
    """Give the exact request of the call in progress."""
    if (recorder := _recorder.get()) and recorder.open_call:
        recorder.open_call.request = parts


def report_output(text: str) -> None:
    """Give the exact output of the call in progress."""
    if (recorder := _recorder.get()) and recorder.open_call:
        recorder.open_call.output = text
