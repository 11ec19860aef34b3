"""A hosted model as a LangChain chat model."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, Self
from urllib.parse import urlsplit

import openai
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import run_in_executor
from langchain_openai import ChatOpenAI
from pydantic import Field, PrivateAttr, model_validator

from kefu.models.cache_marks import is_review
from kefu.models.hosted.call import HostedCall
from kefu.models.hosted.clients import AsyncClient, Client, sending
from kefu.models.hosted.dialect import Dialect
from kefu.models.hosted.failures import as_model_error
from kefu.models.schemas import Tool, tool_schema

logger = logging.getLogger(__name__)
_OLLAMA_CONTEXT = 4096


class HostedModel(ChatOpenAI):
    """`ChatOpenAI` that adapts to its server, has a time limit, and raises `ModelError` for every way of failing.

    It never streams: a reply is checked before it is released, and LangChain repairs a streamed call that was cut.
    """

    request_timeout: float = Field(default=60, alias="timeout")
    max_retries: int = 2
    use_responses_api: bool = Field(default=False, description="if false, not until the server asks for it")
    streaming: Literal[False] = False
    disable_streaming: Literal[True] = True
    _dialect: Dialect = PrivateAttr(default=Dialect())
    _context_checked: bool = PrivateAttr(default=False)

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["kefu", "models", "hosted"]

    @model_validator(mode="after")
    def _send_through_own_clients(self) -> Self:
        seconds = self.request_timeout
        limits = {"timeout": seconds, "max_retries": self.max_retries}
        if self.root_client:  # There is none when the key comes from a coroutine.
            self.root_client = self.root_client.with_options(http_client=Client(self.http_client, seconds), **limits)
            self.client = self.root_client.chat.completions
        async_client = AsyncClient(self.http_async_client, seconds)
        self.root_async_client = self.root_async_client.with_options(http_client=async_client, **limits)
        self.async_client = self.root_async_client.chat.completions
        return self

    @model_validator(mode="after")
    def _mark_prompts_for_claude(self) -> Self:
        # Anthropic's own OpenAI-compatible address has no cache. A gateway reaches the API that has.
        is_direct = urlsplit(self.openai_api_base or "").hostname == "api.anthropic.com"
        self._dialect = replace(self._dialect, cache_marks="claude" in self.model_name.lower() and not is_direct)
        return self

    def bind_tools(self, tools: Sequence[Tool], **options: Any) -> Runnable[LanguageModelInput, AIMessage]:
        return super().bind_tools([tool_schema(tool) for tool in tools], **options)

    def invoke(self, input: LanguageModelInput, config: RunnableConfig | None = None, **options: Any) -> AIMessage:
        call = HostedCall(self, input, options, self._dialect, review=is_review(config))
        while True:
            try:
                with sending(call):
                    message = ChatOpenAI.invoke(call.model, call.messages, config, **call.options)
            except openai.OpenAIError as error:
                self._adapt_or_raise(call, error)
            else:
                return self._finish(call, message)

    async def ainvoke(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **options: Any
    ) -> AIMessage:
        if self.http_client and not self.http_async_client:  # The caller's own client may be the only way there.
            return await run_in_executor(None, self.invoke, input, config, **options)
        call = HostedCall(self, input, options, self._dialect, review=is_review(config))
        while True:
            try:
                with sending(call):
                    message = await ChatOpenAI.ainvoke(call.model, call.messages, config, **call.options)
            except openai.OpenAIError as error:
                self._adapt_or_raise(call, error)
            else:
                return self._finish(call, message)

    def _adapt_or_raise(self, call: HostedCall, error: openai.OpenAIError) -> None:
        """Prepare the call for another request in another dialect, or raise `ModelError` if none would help."""
        if call.adapt_to(error):
            return
        failure = call.error_to_report(error)
        raise as_model_error(failure, self.root_async_client, self.model_name, self.request_timeout) from None

    def _finish(self, call: HostedCall, message: AIMessage) -> AIMessage:
        if call.refusals:  # Only a guess that worked is remembered.
            self._dialect = call.dialect
        if message.response_metadata.get("system_fingerprint") == "fp_ollama" and message.usage_metadata:
            self._warn_if_ollamas_context_is_full(message.usage_metadata["input_tokens"])
        return call.finish(message)

    def _warn_if_ollamas_context_is_full(self, tokens: int) -> None:
        """Ollama says neither how large its context is, nor that it has dropped messages."""
        if self._context_checked or tokens <= _OLLAMA_CONTEXT * 0.75:
            return
        self._context_checked = True
        if tokens <= _OLLAMA_CONTEXT:  # A longer request shows that the context has been raised.
            logger.warning(
                "A request took %d tokens. Ollama's default context is %d, and it silently drops what does not fit. "
                "Start it with OLLAMA_CONTEXT_LENGTH=16384, unless you have.",
                tokens,
                _OLLAMA_CONTEXT,
            )
