"""One call of a hosted model: what LangChain is asked, what goes on the wire, and the message that comes of it."""

from typing import Any

import openai
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, convert_to_messages
from langchain_core.prompt_values import PromptValue
from langchain_openai import ChatOpenAI

from kefu.models.hosted.answers import REASONING_ITEMS, Aside, as_text, tidy_completion, tidy_response
from kefu.models.hosted.dialect import Dialect, replay_reasoning
from kefu.models.schemas import Json, parameters_by_name


def _encodable(message: BaseMessage) -> BaseMessage:
    """A user's own tool may return half a surrogate pair, which the SDK cannot send."""
    if (
        isinstance(message.content, str)
        and (text := message.content.encode(errors="replace").decode()) != message.content
    ):
        return message.model_copy(update={"content": text})
    return message


def _with_reasoning_items(message: BaseMessage) -> BaseMessage:
    if not (items := message.additional_kwargs.get(REASONING_ITEMS)):
        return message
    text = [{"type": "text", "text": str(message.text)}] if message.text else []
    return message.model_copy(update={"content": [*items, *text]})


class Call:
    def __init__(self, model: ChatOpenAI, given: LanguageModelInput, options: dict[str, Any], dialect: Dialect) -> None:
        if isinstance(given, PromptValue):
            given = given.to_messages()
        self._history = [_encodable(each) for each in convert_to_messages([given] if isinstance(given, str) else given)]
        self._model = model
        self._options = dict(options)
        self._tools: list[Json] = self._options.pop("tools", None) or []
        self._request: Json = {}
        self._aside = Aside()
        self.dialect = dialect
        self.refusals: list[openai.APIStatusError] = []

    @property
    def _uses_responses(self) -> bool:
        return self.dialect.responses_api or bool(self._model.use_responses_api)

    @property
    def model(self) -> ChatOpenAI:
        return self._model.model_copy(update={"use_responses_api": True}) if self._uses_responses else self._model

    @property
    def messages(self) -> list[BaseMessage]:
        return [_with_reasoning_items(each) for each in self._history] if self._uses_responses else self._history

    @property
    def options(self) -> dict[str, Any]:
        tools = {"tools": self._tools} if self._tools else {}  # An empty list is a 400 on several servers.
        extra = (self._model.extra_body or {}, self._options.get("extra_body") or {})
        if not self._uses_responses:
            # As an extra field the tools skip the SDK's walk through their schemas, a quarter of a call's CPU.
            return self._options | {"extra_body": {**tools, **extra[0], **extra[1]}}
        # Unlike Chat Completions, this API keeps conversations unless it is told not to.
        kept_by_server = self._model.store or self._model.use_previous_response_id
        include = [*(self._model.include or ()), "reasoning.encrypted_content"]
        unstored = {} if kept_by_server else {"store": False, "include": list(dict.fromkeys(include))}
        return unstored | self._options | tools | {"extra_body": {**extra[0], **extra[1]}}

    def write(self, request: Json) -> Json:
        """The request that LangChain made, as this server wants it."""
        if "messages" in request:
            replay_reasoning(self._history, request["messages"])
        self._request = request
        return self.dialect.write(request)

    def read(self, body: Json) -> Json | None:
        """The server's answer as LangChain expects it. None if it holds no answer, whatever its status was."""
        self._aside = Aside()
        tidy = tidy_response if self._uses_responses else tidy_completion
        return tidy(body, parameters_by_name(self._tools), self._aside)

    def amend(self, error: openai.OpenAIError) -> openai.OpenAIError | None:
        """Change the dialect for another try, or else give the error to report."""
        if not isinstance(error, openai.APIStatusError):
            return error
        if amended := self.dialect.amended(self._request, error.status_code, error.response.text):
            self.dialect = amended
            self.refusals.append(error)
            return None
        # A gateway may pass on a demand for the Responses API without serving it.
        return self.refusals[0] if self.refusals and error.status_code in (404, 405) else error

    def finish(self, message: AIMessage) -> AIMessage:
        stop = self._options.get("stop") or self._model.stop or ()
        text, stopped = as_text(message.content, [stop] if isinstance(stop, str) else stop)
        reason = "length" if self._aside.cut and not stopped else "tool_calls" if message.tool_calls else "stop"
        kept = {name: value for name, value in message.additional_kwargs.items() if value is not None}
        metadata = {name: message.response_metadata.get(name) for name in ("id", "model_name")}
        changes = {
            "content": text,
            "invalid_tool_calls": self._aside.invalid_calls,
            "additional_kwargs": kept | self._aside.kept,
            "response_metadata": metadata | {"finish_reason": reason},
        }
        return message.model_copy(update=changes)
