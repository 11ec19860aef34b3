"""A hosted model as a LangChain chat model."""

from collections.abc import Sequence
from functools import cached_property
from time import sleep
from typing import Any, Literal

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from langchain_openai import ChatOpenAI
from pydantic import Field, PrivateAttr

from kefu.models.hosted.answers import read_answer
from kefu.models.hosted.dialect import Dialect, replay_reasoning
from kefu.models.hosted.endpoint import Endpoint, Failure
from kefu.models.schemas import Json, Tool, tool_schema
from kefu_tools.contract.errors import ModelError


class HostedModel(ChatOpenAI):
    """`ChatOpenAI` with a time limit, bounded retries, and one `ModelError` for every way of failing.

    It never streams: a reply is checked before it is released, and LangChain repairs a streamed call that was cut.
    """

    request_timeout: float = Field(default=30, alias="timeout")
    max_retries: int = 2
    use_responses_api: Literal[False] = False
    disable_streaming: Literal[True] = True
    _dialect: Dialect = PrivateAttr(default=Dialect())

    # On a thread, so that there is one way to the server.
    _agenerate = BaseChatModel._agenerate

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["kefu", "models", "hosted"]

    def bind_tools(self, tools: Sequence[Tool], **options: Any) -> Runnable[LanguageModelInput, AIMessage]:
        return super().bind_tools([tool_schema(tool) for tool in tools], **options)

    @cached_property
    def _endpoint(self) -> Endpoint:
        return Endpoint(self.root_client, self.http_client, self.request_timeout)

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **options: Any,
    ) -> ChatResult:
        if "response_format" in options:  # Structured output is parsed by the SDK.
            return super()._generate(messages, stop, run_manager, **options)
        request = self._get_request_payload(messages, stop=stop, **options)
        request |= request.pop("extra_body", None) or {}
        request["stream"] = False
        if not request.get("tools"):  # An empty list is a 400 on several servers.
            request.pop("tools", None)
        replay_reasoning(messages, request["messages"])
        body, choice = self._ask(request)
        return ChatResult(generations=[ChatGeneration(message=read_answer(body, choice, request))])

    def _ask(self, request: Json) -> tuple[Json, Json]:
        known = dialect = self._dialect
        retries = 0
        while True:
            try:
                answer = self._endpoint.post(dialect.write(request))
            except Failure as failure:
                if failure.refusal is not None and (amended := dialect.amended(request, failure.refusal)):
                    dialect = amended
                elif failure.passing and retries < self.max_retries:
                    sleep(failure.wait(retries))
                    retries += 1
                else:
                    raise ModelError(str(failure)) from None
            else:
                if dialect is not known:  # Only a guess that worked is remembered.
                    self._dialect = dialect
                return answer
