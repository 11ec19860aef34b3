"""Bring a server's answer into the shape that OpenAI documents. Nothing that was cut short is repaired."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import InvalidToolCall

from kefu.models.schemas import Json
from kefu_graphs.strategies.parsing import FormatError, bind_arguments
from kefu_graphs.strategies.parsing.step import named_call

# What a server may put beside the content, and want back: DeepSeek, vLLM and Ollama, OpenRouter, Gemini.
REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")
# In `additional_kwargs`: what came with each call, such as Gemini's signature. By position, since ids may be replaced.
CALL_EXTRAS = "call_extras"
# In `additional_kwargs`: the Responses API's encrypted reasoning that led to the message's calls.
REASONING_ITEMS = "reasoning_items"

_CALL_FIELDS = {"id", "type", "index", "function", "name", "arguments", "parameters"}
_CUT_SHORT = {"length", "max_tokens", "model_length", "content_filter", "sensitive", "safety", "recitation"}
_BROKEN_OFF = {"error", "abort", "insufficient_system_resource", "network_error"}


@dataclass
class Aside:
    """What an answer holds that LangChain would drop or misread."""

    kept: dict[str, Any] = field(default_factory=dict)
    invalid_calls: list[InvalidToolCall] = field(default_factory=list)
    cut: bool = False


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[Json]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _count(value: object) -> int:
    return value if isinstance(value, int) and value > 0 else 0


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(_text(part) for part in content)
    if isinstance(content, dict):
        shown = content.get("type", "text") in ("text", "output_text", "refusal")
        return _text(content.get("text") or content.get("refusal")) if shown else ""
    return "" if content is None else str(content)


def as_text(content: object, stop: Sequence[str]) -> tuple[str, bool]:
    """The text up to a stop marker, and whether there was one. Some servers refuse `stop` and some ignore it."""
    text = _text(content)
    after_thinking = text.find("</think>") + 1
    end = min((at for marker in stop if (at := text.find(marker, after_thinking)) >= 0), default=None)
    return text[:end], end is not None


def _readable(
    calls: Iterable[Json], id_key: str, schemas: dict[str, Json], aside: Aside
) -> Iterator[tuple[Json, Json]]:
    """Each call that can be read, with its name and arguments as they should have come. The others are put aside."""
    for call in calls:
        function = _object(call.get("function")) or call
        named = named_call(str(function.get("name") or ""), function.get("arguments", function.get("parameters")))
        call[id_key] = str(call[id_key]) if call.get(id_key) else None
        try:
            arguments = bind_arguments(named.args, schemas.get(named.name, {}))
        except FormatError as error:
            written = named.args if isinstance(named.args, str) else json.dumps(named.args, ensure_ascii=False)
            aside.invalid_calls.append(
                InvalidToolCall(
                    type="invalid_tool_call", id=call[id_key], name=named.name, args=written, error=str(error)
                )
            )
        else:
            yield call, {"name": named.name, "arguments": json.dumps(arguments)}


def tidy_completion(body: Json, schemas: dict[str, Json], aside: Aside) -> Json | None:
    choice = next(iter(_objects(body.get("choices"))), {})
    # Gemini adds the cause: `content_filter: RECITATION`.
    reason = str(choice.get("finish_reason") or "stop").lower().partition(":")[0].strip()
    if not isinstance(message := choice.get("message"), dict) or reason in _BROKEN_OFF:
        # A filter may leave no message at all, and asking again would only meet it again.
        if reason not in _CUT_SHORT:
            return None
        message = {}
    sent = _objects(message.get("tool_calls") or message.get("function_call"))
    calls = list(_readable(sent, "id", schemas, aside))
    # LangChain writes the unreadable calls last.
    ordered = sorted(sent, key=lambda call: all(call is not read for read, _ in calls))
    extras = [{name: value for name, value in call.items() if value and name not in _CALL_FIELDS} for call in ordered]
    aside.kept = {name: message[name] for name in REASONING_FIELDS if message.get(name) is not None}
    aside.kept |= {CALL_EXTRAS: extras} if any(extras) else {}
    aside.cut = reason in _CUT_SHORT
    tidy = {
        "role": "assistant",
        "content": _text(message.get("content") or message.get("refusal")),
        "tool_calls": [{"id": call["id"], "type": "function", "function": function} for call, function in calls],
    }
    return {name: str(body[name]) for name in ("id", "model", "system_fingerprint") if body.get(name)} | {
        "choices": [{"index": 0, "message": tidy, "finish_reason": "length" if aside.cut else reason}],
        "usage": _usage(_object(body.get("usage"))),
    }


def _usage(usage: Json) -> Json:
    sent, written = _count(usage.get("prompt_tokens")), _count(usage.get("completion_tokens"))
    cached = _object(usage.get("prompt_tokens_details")).get("cached_tokens") or usage.get("prompt_cache_hit_tokens")
    return {
        "prompt_tokens": sent,
        "completion_tokens": written,
        "total_tokens": sent + written,
        "prompt_tokens_details": {"cached_tokens": _count(cached)},
    }


def tidy_response(body: Json, schemas: dict[str, Json], aside: Aside) -> Json | None:
    if body.get("error") or body.get("status") in ("failed", "cancelled") or not isinstance(body.get("output"), list):
        return None
    items = _objects(body["output"])
    sent = [item for item in items if item.get("type") == "function_call"]
    calls = [call | function for call, function in _readable(sent, "call_id", schemas, aside)]
    reasoning = [item for item in items if item.get("type") == "reasoning" and item.get("encrypted_content")]
    aside.kept = {REASONING_ITEMS: reasoning} if reasoning and sent else {}
    aside.cut = body.get("status") == "incomplete"
    said = [item for item in items if item.get("type") == "message" and isinstance(item.get("content"), list)]
    # Commentary is what the model says while it works, which an answer makes stale.
    answers = [item for item in said if item.get("phase") != "commentary"]
    return body | {"output": [*(answers or said), *calls]}
