"""The embedded model as a LangChain chat model."""

import uuid
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, ToolCall
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable

from kefu.models.embedded.catalog import DEFAULT, KNOWN, Catalog
from kefu.models.embedded.engine import Completion, shared_engine
from kefu.models.embedded.header import Header, read_header
from kefu.models.embedded.prompt import ChatTemplate
from kefu.models.schemas import Json, Tool, parameters_by_name, tool_schema
from kefu.models.settings import EmbeddedSettings
from kefu_graphs.model_calls.record import RequestPart, as_json
from kefu_graphs.model_calls.recorder import report_output, report_request
from kefu_graphs.strategies.parsing import FormatError, bind_arguments, parse_content
from kefu_tools.contract.results import Record


class Description(Record):
    """`path` is None until the model has been downloaded. `fallback`: it stands in for the default model."""

    title: str
    quantisation: str
    path: Path | None
    download_gigabytes: float = 0
    fallback: bool = False

    def __str__(self) -> str:
        state = f"at {self.path}" if self.path else f"to be downloaded on first use ({self.download_gigabytes} GB)"
        reason = f", because the hub did not serve {DEFAULT.title}" if self.fallback else ""
        return f"{self.title} {self.quantisation}{reason}, {state}"


def _read_calls(text: str, tools: Sequence[Json]) -> tuple[str, list[ToolCall]]:
    """The thought and the calls. An answer, or anything malformed, is left whole for the caller to judge."""
    schemas = parameters_by_name(tools)
    try:
        step = parse_content(text, schemas)
        bound = [(call.name, bind_arguments(call.args, schemas.get(call.name, {}))) for call in step.calls]
    except FormatError:
        return text, []
    calls = [ToolCall(name=name, args=args, id=f"call_{uuid.uuid4().hex[:12]}") for name, args in bound]
    return (step.thought if calls else text), calls


def _shared_start(alone: str, prompt: str) -> str:
    """A template may write a message differently when it is the last one."""
    differences = (at for at, (one, other) in enumerate(zip(alone, prompt, strict=False)) if one != other)
    return alone[: next(differences, len(prompt))]


def _request_parts(prompt: str, prefix: str, sampling: Json) -> tuple[RequestPart, ...]:
    """What llama.cpp is sent, for a trace. The prompt is cut in two where the customer's conversation begins."""
    options = {name: value for name, value in sampling.items() if name != "grammar"}
    parts = {
        "fixed prompt": prefix,
        "prompt": prompt.removeprefix(prefix),
        "grammar": sampling["grammar"],
        "options": as_json(options),
    }
    return tuple(RequestPart(label, text) for label, text in parts.items() if text)


class EmbeddedModel(BaseChatModel):
    """A GGUF model on the CPU. `model` is a known name, a file, or None for the default. It loads on first use.

    Options of a call, besides `stop`, `max_tokens` and `temperature`:
    grammar: GBNF that the output must follow.
    prefix_messages: how many leading messages are the same for every customer. With the bound tools they form
        the prefix, whose state is kept on disk.
    brief_tools: list the tools a line each, in place of the template's JSON schemas.
    continue_after: words of the last message. The model goes on from them, to the end of the line.
    """

    model: str | None = None
    settings: EmbeddedSettings = EmbeddedSettings()
    max_tokens: int = 256
    temperature: float = 0

    def load(self) -> None:
        """Download and load the model now, so that the first call's time limit does not have to cover that."""
        _ = self._template
        shared_engine(self._path, self.settings)

    def describe(self) -> Description:
        """Which model this is. Nothing is downloaded or loaded."""
        if self.model and self.model not in KNOWN:
            return Description(title=self._header.title, quantisation=self._header.quantisation, path=self._path)
        catalog = Catalog(self.settings.cache_folder)
        known = KNOWN[self.model] if self.model else catalog.default()
        return Description(
            title=known.title,
            quantisation=catalog.as_stored(known).quantisation,
            path=catalog.find(known),
            download_gigabytes=known.gigabytes,
            fallback=not self.model and known is not DEFAULT,
        )

    @property
    def native_tools(self) -> bool:
        """Whether the model's own template lists tools. If not, kefu lists them in the system message."""
        return self._template.native_tools

    def prompt(self, messages: Sequence[BaseMessage], tools: Sequence[Tool] = ()) -> str:
        """The exact text that the model reads."""
        return self._template.render(messages, [tool_schema(tool) for tool in tools])

    def bind_tools(self, tools: Sequence[Tool], **options: Any) -> Runnable[LanguageModelInput, AIMessage]:
        return self.bind(tools=[tool_schema(tool) for tool in tools], **options)

    @property
    def _llm_type(self) -> str:
        return "kefu-embedded"

    @cached_property
    def _path(self) -> Path:
        if self.model and self.model not in KNOWN:
            return Path(self.model).expanduser().absolute()
        return Catalog(self.settings.cache_folder).fetch(KNOWN[self.model] if self.model else None)

    @cached_property
    def _header(self) -> Header:
        return read_header(self._path, self.settings.cache_folder)

    @cached_property
    def _template(self) -> ChatTemplate:
        return ChatTemplate(self._header)

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **options: Any,
    ) -> ChatResult:
        tools: list[Json] = options.get("tools") or []
        render = partial(self._template.render, tools=tools, brief=bool(options.get("brief_tools")))
        prompt, static = render(messages), messages[: options.get("prefix_messages") or 0]
        prefix = _shared_start(render(static, open_reply=False), prompt) if static else ""
        if opening := options.get("continue_after"):
            prompt, stop = prompt[: prompt.rindex(opening)] + opening, ["\n"]
        sampling = {
            "stop": stop or [],
            "grammar": options.get("grammar") or "",
            "n_predict": options.get("max_tokens") or self.max_tokens,
            "temperature": options.get("temperature", self.temperature),
        }
        report_request(_request_parts(prompt, prefix, sampling))
        completion = shared_engine(self._path, self.settings).complete(prompt, prefix, sampling)
        report_output(completion.text)
        return ChatResult(generations=[ChatGeneration(message=self._message(completion, tools))])

    def _message(self, completion: Completion, tools: Sequence[Json]) -> AIMessage:
        text = completion.text
        content, calls = _read_calls(text, tools) if tools and not completion.cut_short else (text, [])
        return AIMessage(
            content,
            tool_calls=calls,
            response_metadata={
                "model_name": self._header.title,
                "finish_reason": "length" if completion.cut_short else "tool_calls" if calls else "stop",
            },
            usage_metadata={
                "input_tokens": completion.prompt_tokens,
                "output_tokens": completion.output_tokens,
                "total_tokens": completion.prompt_tokens + completion.output_tokens,
                "input_token_details": {"cache_read": completion.cached_tokens},
            },
        )
