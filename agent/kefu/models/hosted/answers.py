"""Bring a server's answer into the shape that OpenAI documents. Nothing that was cut short is repaired."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import InvalidToolCall

from kefu.models.schemas import Json
from kefu_graphs.model_calls.record import as_json, message_text
from kefu_graphs.strategies.parsing import FormatError, bind_arguments
from kefu_graphs.strategies.parsing.markup import reasoning_end
from kefu_graphs.strategies.parsing.step import named_call
from kefu_graphs.strategies.parsing.stop_reasons import is_complete
from kefu_graphs.strategies.reasoning import REASONING_DETAILS, THINKING_CHUNKS

# What a server may put beside the content, and want back: DeepSeek, vLLM and Ollama, OpenRouter, Gemini.
REASONING_FIELDS = ("reasoning_content", "reasoning", REASONING_DETAILS, "extra_content")
# In `additional_kwargs`: what came with each call, such as Gemini's signature. By position, since ids may be replaced.
CALL_EXTRAS = "call_extras"
# In `additional_kwargs`: the Responses API's encrypted reasoning that led to the message's calls.
REASONING_ITEMS = "reasoning_items"

_STANDARD_CALL_FIELDS = {"id", "type", "index", "function", "name", "arguments", "parameters"}
_TEXT_BLOCK_TYPES = ("text", "output_text", "refusal")
# Finish reasons which mean that the server failed while it was writing.
_BROKEN_OFF = {"error", "abort", "insufficient_system_resource", "network_error"}


@dataclass
class NormalizedAnswer:
    """A server's answer in the shape that LangChain expects, and the parts that LangChain would drop or misread.

    body: the JSON to hand to LangChain.
    to_replay: what the server wants back with this message in later requests, for `additional_kwargs`.
    invalid_calls: the calls whose arguments cannot be read.
    cut_short: whether the output ended before the model had finished.
    """

    body: Json = field(default_factory=dict)
    to_replay: dict[str, Any] = field(default_factory=dict)
    invalid_calls: list[InvalidToolCall] = field(default_factory=list)
    cut_short: bool = False


def without_envelope(body: Json) -> Json:
    """Some gateways wrap the answer, as `{"success": true, "data": {"choices": […]}}`."""
    inner = _as_object(body.get("data"))
    is_answer = "choices" in body or "output" in body
    if not is_answer and ("choices" in inner or "output" in inner):
        return inner
    return body


def raw_output(body: Json) -> str:
    """What the model wrote, as the server sent it, for a trace."""
    choices = _as_objects(body.get("choices"))
    if choices and (message := _as_object(choices[0].get("message"))):
        return message_text(message)
    return as_json(body.get("output", body), indent=1)


def normalize_completion(body: Json, schemas: dict[str, Json]) -> NormalizedAnswer | None:
    """Read an answer of Chat Completions, given each tool's parameters. None if it holds no answer."""
    choices = _as_objects(body.get("choices"))
    choice = choices[0] if choices else {}
    reason = _finish_reason(choice)
    answer = NormalizedAnswer(cut_short=not is_complete(reason))

    message = choice.get("message")
    if reason in _BROKEN_OFF:
        return None
    if not isinstance(message, dict):
        if not answer.cut_short:
            return None
        message = {}  # A filter may leave no message at all, and asking again would only meet it again.

    tool_calls, valid, invalid = [], [], []
    for call in _as_objects(message.get("tool_calls") or message.get("function_call")):
        call_id = _as_id(call.get("id"))
        if function := _read_function(call, call_id, schemas, answer):
            tool_calls.append({"id": call_id, "type": "function", "function": function})
            valid.append(call)
        else:
            invalid.append(call)
    answer.to_replay = _to_replay(message, [*valid, *invalid])  # LangChain writes the invalid calls last.

    text = text_of(message.get("content") or message.get("refusal"))
    standard_message = {"role": "assistant", "content": text, "tool_calls": tool_calls}
    if answer.cut_short:
        reason = "length"
    answer.body = {name: str(body[name]) for name in ("id", "model", "system_fingerprint") if body.get(name)}
    answer.body["choices"] = [{"index": 0, "message": standard_message, "finish_reason": reason}]
    answer.body["usage"] = _usage(_as_object(body.get("usage")))
    return answer


def normalize_response(body: Json, schemas: dict[str, Json]) -> NormalizedAnswer | None:
    """Read an answer of the Responses API, given each tool's parameters. None if it holds no answer."""
    has_failed = body.get("error") or body.get("status") in ("failed", "cancelled")
    if has_failed or not isinstance(body.get("output"), list):
        return None
    answer = NormalizedAnswer(cut_short=body.get("status") == "incomplete")

    messages, calls, reasoning = [], [], []
    for item in _as_objects(body["output"]):
        if item.get("type") == "message" and isinstance(item.get("content"), list):
            messages.append(item)
        elif item.get("type") == "reasoning" and item.get("encrypted_content"):
            reasoning.append(item)
        elif item.get("type") == "function_call":
            call_id = _as_id(item.get("call_id"))
            if function := _read_function(item, call_id, schemas, answer):
                calls.append(item | function | {"call_id": call_id})

    if reasoning and (calls or answer.invalid_calls):
        answer.to_replay[REASONING_ITEMS] = reasoning
    # Commentary is what the model says while it works, which a final answer makes stale.
    final_answers = [message for message in messages if message.get("phase") != "commentary"]
    answer.body = body | {"output": [*(final_answers or messages), *calls]}
    return answer


def text_of(content: object) -> str:
    """The text of a message's content, whether that is a string or blocks. Reasoning blocks are left out."""
    if content is None:
        return ""
    if isinstance(content, list):
        return "".join(text_of(block) for block in content)
    if isinstance(content, dict):
        if content.get("type", "text") not in _TEXT_BLOCK_TYPES:
            return ""
        return text_of(content.get("text") or content.get("refusal"))
    return str(content)


def stop_position(text: str, stop_sequences: Sequence[str]) -> int | None:
    """Where the first stop sequence is, outside the model's reasoning. Some servers refuse `stop` or ignore it."""
    if not stop_sequences:
        return None
    start = reasoning_end(text)
    positions = [text.find(sequence, start) for sequence in stop_sequences]
    return min((position for position in positions if position >= 0), default=None)


def _finish_reason(choice: Json) -> str:
    reason = str(choice.get("finish_reason") or "stop")
    # Gemini adds the cause: `content_filter: RECITATION`.
    return reason.partition(":")[0].strip().lower()


def _read_function(call: Json, call_id: str | None, schemas: dict[str, Json], answer: NormalizedAnswer) -> Json | None:
    """A call's name and arguments as they should have come. One that cannot be read joins the invalid calls."""
    function = _as_object(call.get("function")) or call
    written = named_call(str(function.get("name") or ""), function.get("arguments", function.get("parameters")))
    try:
        arguments = bind_arguments(written.args, schemas.get(written.name, {}))
    except FormatError as error:
        args = written.args if isinstance(written.args, str) else json.dumps(written.args, ensure_ascii=False)
        invalid = InvalidToolCall(type="invalid_tool_call", id=call_id, name=written.name, args=args, error=str(error))
        answer.invalid_calls.append(invalid)
        return None
    return {"name": written.name, "arguments": json.dumps(arguments)}


def _to_replay(message: Json, calls: Sequence[Json]) -> dict[str, Any]:
    """The reasoning and the signatures that came with a message and its calls."""
    to_replay = {name: message[name] for name in REASONING_FIELDS if message.get(name) is not None}
    chunks = [block for block in _as_objects(message.get("content")) if block.get("type") == "thinking"]
    if chunks:
        to_replay[THINKING_CHUNKS] = chunks
    extras = []
    for call in calls:
        extras.append({name: value for name, value in call.items() if value and name not in _STANDARD_CALL_FIELDS})
    if any(extras):
        to_replay[CALL_EXTRAS] = extras
    return to_replay


def _usage(usage: Json) -> Json:
    prompt_tokens = _as_count(usage.get("prompt_tokens"))
    completion_tokens = _as_count(usage.get("completion_tokens"))
    details = _as_object(usage.get("prompt_tokens_details"))
    cached_tokens = _as_count(details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens"))  # DeepSeek's name
    return {
        "prompt_tokens": prompt_tokens,
        "completion_tokens": completion_tokens,
        "total_tokens": prompt_tokens + completion_tokens,
        "prompt_tokens_details": {"cached_tokens": cached_tokens},
    }


# A server may send any JSON in any field. These give a value of the expected type, or an empty one.


def _as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _as_objects(value: object) -> list[Json]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, dict)]


def _as_count(value: object) -> int:
    return value if isinstance(value, int) and value > 0 else 0


def _as_id(value: object) -> str | None:
    return str(value) if value else None
