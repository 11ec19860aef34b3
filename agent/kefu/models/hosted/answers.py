"""Read a server's answer into a message. Nothing that was cut short is repaired."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, InvalidToolCall, ToolCall, UsageMetadata

from kefu.models.schemas import Json, parameters_by_name
from kefu_graphs.strategies.parsing import FormatError, bind_arguments
from kefu_graphs.strategies.parsing.step import named_call

# What a server may put beside the content, and want back: DeepSeek, vLLM and Ollama, OpenRouter, Gemini.
REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")
# In `additional_kwargs`: what came with each call, such as Gemini's signature. By position, since ids may be replaced.
CALL_EXTRAS = "call_extras"

_CALL_FIELDS = {"id", "type", "index", "function", "name", "arguments", "parameters"}
_CUT_SHORT = {"length", "max_tokens", "model_length", "content_filter"}
_BROKEN_OFF = {"error", "abort", "insufficient_system_resource"}


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _finish_reason(choice: Json) -> str:
    return str(choice.get("finish_reason") or "stop").lower()


def first_choice(body: object) -> Json | None:
    """None if the server produced no answer, whatever status it gave."""
    match body:
        case {"choices": [{"message": dict()} as choice, *_]} if _finish_reason(choice) not in _BROKEN_OFF:
            return dict(choice)
    return None


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(_text(part) for part in content)
    if isinstance(content, dict):
        return _text(content.get("text")) if content.get("type", "text") in ("text", "output_text") else ""
    return "" if content is None else str(content)


def _stop_at(text: str, stop: Sequence[str]) -> int | None:
    """Some servers refuse `stop` and some ignore it. A marker inside a thinking block does not count."""
    start = text.find("</think>") + 1
    return min((at for marker in stop if (at := text.find(marker, start)) >= 0), default=None)


def _wire_calls(message: Json) -> list[Json]:
    calls = message.get("tool_calls") or message.get("function_call") or []
    return [call for call in (calls if isinstance(calls, list) else [calls]) if isinstance(call, dict)]


def _read_call(call: Json, schemas: dict[str, Json]) -> ToolCall | InvalidToolCall:
    function = _object(call.get("function")) or call
    named = named_call(str(function.get("name") or ""), function.get("arguments", function.get("parameters")))
    name, raw = named.name, named.args
    call_id = str(call["id"]) if call.get("id") else None
    try:
        return ToolCall(type="tool_call", id=call_id, name=name, args=bind_arguments(raw, schemas.get(name, {})))
    except FormatError as error:
        written = raw if isinstance(raw, str) else json.dumps(raw, ensure_ascii=False)
        return InvalidToolCall(type="invalid_tool_call", id=call_id, name=name, args=written, error=str(error))


def _count(value: object) -> int:
    return value if isinstance(value, int) and value > 0 else 0


def _usage(usage: Json) -> UsageMetadata:
    sent, written = _count(usage.get("prompt_tokens")), _count(usage.get("completion_tokens"))
    cached = _object(usage.get("prompt_tokens_details")).get("cached_tokens") or usage.get("prompt_cache_hit_tokens")
    return UsageMetadata(
        input_tokens=sent,
        output_tokens=written,
        total_tokens=sent + written,
        input_token_details={"cache_read": _count(cached)},
    )


def read_answer(body: Json, choice: Json, request: Json) -> AIMessage:
    message, finish_reason = choice["message"], _finish_reason(choice)
    text = _text(message.get("content") or message.get("refusal"))
    stop = request.get("stop") or ()
    if (end := _stop_at(text, [stop] if isinstance(stop, str) else stop)) is not None:
        text, finish_reason = text[:end], "stop"

    schemas = parameters_by_name(request.get("tools", ()))
    read = [(_read_call(call, schemas), call) for call in _wire_calls(message)]
    read.sort(key=lambda pair: pair[0]["type"] != "tool_call")
    extras = [{name: value for name, value in sent.items() if value and name not in _CALL_FIELDS} for _, sent in read]
    kept: dict[str, Any] = {name: message[name] for name in REASONING_FIELDS if message.get(name) is not None}
    return AIMessage(
        text,
        tool_calls=[call for call, _ in read if call["type"] == "tool_call"],
        invalid_tool_calls=[call for call, _ in read if call["type"] == "invalid_tool_call"],
        additional_kwargs=kept | ({CALL_EXTRAS: extras} if any(extras) else {}),
        response_metadata={
            "model_name": str(body.get("model") or request["model"]),
            "finish_reason": "length" if finish_reason in _CUT_SHORT else finish_reason,
        },
        usage_metadata=_usage(_object(body.get("usage"))),
    )
