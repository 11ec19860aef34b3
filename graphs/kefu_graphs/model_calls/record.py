"""One model call as text that a person can read."""

import json
import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from kefu_tools.contract.results import Record

Purpose = Literal["step", "restatement", "review"]
_INLINE_IMAGE = re.compile(r"(data:[\w/+.-]+;base64,)[\w+/=]+")


class RequestPart(NamedTuple):
    """A piece of a request: a message, labelled with its role, or the tools, the grammar or the options."""

    label: str
    text: str


class ModelCall(Record):
    """A request to a model, and its output before kefu parsed or checked it.

    Attributes:
        purpose: Whether it asked for the next step, for a small model's restatement of the message, or for a review.
        request: All that was sent, in order. Only the bytes of images are left out.
        output: The model's text, followed by any tool calls and reasoning as JSON. If the call failed, the error.
        step: The index in `Reply.steps` of the step that it led to. One past the last means the reply itself.
    """

    purpose: Purpose = "step"
    request: tuple[RequestPart, ...] = ()
    output: str = ""
    step: int = 0

    def __str__(self) -> str:
        parts = [*self.request, RequestPart("raw output", self.output)]
        return "\n\n".join(f"──── {label} ────\n{text}" for label, text in parts)


def as_json(value: object, indent: int | None = None) -> str:
    """JSON for reading, without the bytes of any image."""
    return _INLINE_IMAGE.sub(r"\1…", json.dumps(value, ensure_ascii=False, indent=indent, default=str))


def message_text(message: Mapping[str, Any]) -> str:
    """A chat message's text as it is, and then its other fields, such as `tool_calls`, as JSON."""
    fields = {name: value for name, value in message.items() if name != "role" and value}
    text = fields.pop("content") if isinstance(fields.get("content"), str) else ""
    if not fields:
        return str(text)
    return f"{text}\n{as_json(fields, indent=1)}".lstrip("\n")


def chat_request(body: Mapping[str, Any]) -> tuple[RequestPart, ...]:
    """The parts of a request in OpenAI's form, for Chat Completions or for the Responses API."""
    options = dict(body)
    messages = options.pop("messages", None) or options.pop("input", [])
    parts = [RequestPart(each.get("role") or each.get("type", "item"), message_text(each)) for each in messages]
    if tools := options.pop("tools", None):
        parts.insert(0, RequestPart("tools", "\n".join(as_json(tool) for tool in tools)))
    if options:
        parts.append(RequestPart("options", as_json(options)))
    return tuple(parts)
