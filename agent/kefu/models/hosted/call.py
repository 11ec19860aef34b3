"""One call of a hosted model: what LangChain is asked, what goes on the wire, and the message that comes of it."""

from typing import Any

import openai
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage
from langchain_openai import ChatOpenAI

from kefu.models.hosted.answers import (
    NormalizedAnswer,
    normalize_completion,
    normalize_response,
    raw_output,
    stop_position,
    text_of,
    without_envelope,
)
from kefu.models.hosted.dialect import Dialect
from kefu.models.hosted.failures import is_content_refusal
from kefu.models.hosted.history import as_responses_input, replay_reasoning
from kefu.models.schemas import Json, as_messages, parameters_by_name
from kefu_graphs.model_calls.record import chat_request
from kefu_graphs.model_calls.recorder import report_output, report_request


class HostedCall:
    """The state of one call, which may take several requests while the server's dialect is learned.

    `model`, `messages` and `options` are what to invoke LangChain with. The HTTP client passes each request through
    `rewrite_request`, and each answer through `read_answer`. `finish` completes the message that LangChain returns.
    """

    def __init__(
        self, model: ChatOpenAI, given: LanguageModelInput, options: dict[str, Any], dialect: Dialect, *, review: bool
    ) -> None:
        self._review = review
        self._history = [_encodable(message) for message in as_messages(given)]
        self._model = model
        self._options = dict(options)
        self._tools: list[Json] = self._options.pop("tools", None) or []
        self._last_request: Json = {}
        self._answer = NormalizedAnswer()
        self.dialect = dialect
        self.refusals: list[openai.APIStatusError] = []

    @property
    def _uses_responses_api(self) -> bool:
        return self.dialect.responses_api or bool(self._model.use_responses_api)

    @property
    def model(self) -> ChatOpenAI:
        if self._uses_responses_api:
            return self._model.model_copy(update={"use_responses_api": True})
        return self._model

    @property
    def messages(self) -> list[BaseMessage]:
        if self._uses_responses_api:
            return [as_responses_input(message) for message in self._history]
        return self._history

    @property
    def options(self) -> dict[str, Any]:
        tools = {"tools": self._tools} if self._tools else {}  # An empty list is a 400 on several servers.
        extra_body = {**(self._model.extra_body or {}), **(self._options.get("extra_body") or {})}
        if self._uses_responses_api:
            return self._stateless_options() | self._options | tools | {"extra_body": extra_body}
        # As an extra field the tools skip the SDK's walk through their schemas, a quarter of a call's CPU.
        return self._options | {"extra_body": tools | extra_body}

    def _stateless_options(self) -> dict[str, Any]:
        """Unlike Chat Completions, the Responses API keeps conversations unless it is told not to."""
        if self._model.store or self._model.use_previous_response_id:
            return {}
        include = [*(self._model.include or ()), "reasoning.encrypted_content"]
        return {"store": False, "include": list(dict.fromkeys(include))}

    def rewrite_request(self, request: Json) -> Json:
        """The request that LangChain made, as this server wants it."""
        if "messages" in request:
            replay_reasoning(self._history, request["messages"])
        self._last_request = request
        rewritten = self.dialect.rewrite(request, review=self._review)
        report_request(chat_request(rewritten))
        return rewritten

    def read_answer(self, body: Json) -> Json | None:
        """The server's answer as LangChain expects it. None if it holds no answer, whatever its status was."""
        body = without_envelope(body)
        report_output(raw_output(body))
        normalize = normalize_response if self._uses_responses_api else normalize_completion
        answer = normalize(body, parameters_by_name(self._tools))
        if answer is None:
            return None
        self._answer = answer
        return answer.body

    def adapt_to(self, error: openai.OpenAIError) -> bool:
        """Change the dialect after a refused request. False if no other request is worth sending."""
        if not isinstance(error, openai.APIStatusError) or is_content_refusal(error):
            return False
        dialect = self.dialect.after_refusal(self._last_request, error.status_code, error.response.text)
        if dialect is None:
            return False
        self.dialect = dialect
        self.refusals.append(error)
        return True

    def error_to_report(self, last_error: openai.OpenAIError) -> openai.OpenAIError:
        """A gateway may pass on a demand for the Responses API without serving it. Then that demand says more."""
        is_unknown_route = isinstance(last_error, openai.APIStatusError) and last_error.status_code in (404, 405)
        if self.refusals and is_unknown_route:
            return self.refusals[0]
        return last_error

    def finish(self, message: AIMessage) -> AIMessage:
        """LangChain's message as plain text up to any stop sequence, with what LangChain dropped put back."""
        text = text_of(message.content)
        stopped_at = stop_position(text, self._stop_sequences())
        if self._answer.cut_short and stopped_at is None:
            finish_reason = "length"
        elif message.tool_calls:
            finish_reason = "tool_calls"
        else:
            finish_reason = "stop"

        additional_kwargs = {name: value for name, value in message.additional_kwargs.items() if value is not None}
        metadata = {name: message.response_metadata.get(name) for name in ("id", "model_name")}
        changes = {
            "content": text[:stopped_at],
            "invalid_tool_calls": self._answer.invalid_calls,
            "additional_kwargs": additional_kwargs | self._answer.to_replay,
            "response_metadata": metadata | {"finish_reason": finish_reason},
        }
        return message.model_copy(update=changes)

    def _stop_sequences(self) -> list[str]:
        stop = self._options.get("stop") or self._model.stop or []
        return [stop] if isinstance(stop, str) else list(stop)


def _encodable(message: BaseMessage) -> BaseMessage:
    """Replace any half of a surrogate pair, which a user's own tool may return and the SDK cannot send."""
    if not isinstance(message.content, str):
        return message
    text = message.content.encode(errors="replace").decode()
    if text == message.content:
        return message
    return message.model_copy(update={"content": text})
