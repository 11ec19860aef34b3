"""Rewrite the messages of a request: put back what the server sent with them, and meet a server's rules for them."""

import hashlib
import re
from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage

from kefu.models.cache_marks import CACHE_CONTROL, EPHEMERAL, end_of_shared_prefix, has_marks, marked
from kefu.models.hosted.answers import CALL_EXTRAS, REASONING_FIELDS, REASONING_ITEMS
from kefu.models.schemas import Json
from kefu_graphs.strategies.reasoning import THINKING_CHUNKS

_SHORT_ID = re.compile(r"[A-Za-z0-9]{9}")


def as_responses_input(message: BaseMessage) -> BaseMessage:
    """An assistant's message with what the Responses API wants back: its reasoning, and its text's `phase`."""
    if not isinstance(message, AIMessage):
        return message
    items = message.additional_kwargs.get(REASONING_ITEMS, [])
    if not items and isinstance(message.content, list):  # Blocks from elsewhere go as they are.
        return message
    content = [*items]
    if message.text:
        # The phase is worked out and not stored, since code and staff write assistant messages too.
        phase = "commentary" if message.tool_calls or message.invalid_tool_calls else "final_answer"
        content.append({"type": "text", "text": str(message.text), "phase": phase})
    return message.model_copy(update={"content": content})


def replay_reasoning(messages: Sequence[BaseMessage], wire_messages: Sequence[Json]) -> None:
    """Add to a Chat Completions request what the server sent with each of its messages, which LangChain leaves out."""
    for message, wire in zip(messages, wire_messages, strict=False):
        if not isinstance(message, AIMessage):
            continue
        stored = message.additional_kwargs
        for name in REASONING_FIELDS:
            if name in stored:
                wire[name] = stored[name]
        if chunks := stored.get(THINKING_CHUNKS):
            wire["content"] = [*chunks, *_as_blocks(wire.get("content"))]

        calls = wire.get("tool_calls", [])
        for call, extras in zip(calls, stored.get(CALL_EXTRAS, ()), strict=False):
            call.update(extras)
        if message.invalid_tool_calls:
            # Servers parse the history's arguments, and would refuse every later request.
            for call in calls[len(message.tool_calls) :]:
                call["function"]["arguments"] = "{}"


def with_cache_marks(request: Json, *, review: bool) -> Json:
    """A Chat Completions request with marks in the form that OpenRouter passes on to Claude."""
    messages = list(request["messages"])
    if CACHE_CONTROL in request or has_marks(*(message.get("content") for message in messages)):
        return request
    end = end_of_shared_prefix(len(messages), review=review)
    messages[end] = messages[end] | {"content": marked(messages[end].get("content"))}
    if review:
        return request | {"messages": messages}
    return request | {"messages": messages, CACHE_CONTROL: EPHEMERAL}


def without_thinking_chunks(message: Json) -> Json:
    """A message without Mistral's reasoning, which other servers do not take."""
    content = message.get("content")
    if not isinstance(content, list):
        return message
    blocks = [block for block in content if not (isinstance(block, dict) and block.get("type") == "thinking")]
    return message | {"content": blocks or None}


def with_alternating_roles(messages: Sequence[Json]) -> list[Json]:
    """Have the user speak first, and then user and assistant take turns. Staff and failed turns break that order."""
    alternating: list[Json] = []
    for message in messages:
        role = message["role"]
        previous = alternating[-1] if alternating else {"role": "system"}
        if role == previous["role"] and role in ("user", "assistant") and "tool_calls" not in previous:
            content = _joined(previous["content"], message["content"])
            alternating[-1] = previous | message | {"content": content}
            continue
        if previous["role"] == "system" and role == "assistant":
            alternating.append({"role": "user", "content": "…"})
        elif previous["role"] == "tool" and role == "user":
            alternating.append({"role": "assistant", "content": "…"})
        alternating.append(message)
    return alternating


def with_short_ids(message: Json) -> Json:
    """A message whose call ids are nine letters or digits, the only kind that Mistral takes."""
    if "tool_calls" in message:
        return message | {"tool_calls": [call | {"id": _short_id(call["id"])} for call in message["tool_calls"]]}
    if "tool_call_id" in message:
        return message | {"tool_call_id": _short_id(message["tool_call_id"])}
    return message


def _short_id(call_id: object) -> str:
    """A digest gives a call and its result the same id, every time."""
    text = str(call_id)
    if _SHORT_ID.fullmatch(text):
        return text
    return hashlib.sha256(text.encode()).hexdigest()[:9]


def _as_blocks(content: object) -> list[object]:
    if isinstance(content, list):
        return content
    if content:
        return [{"type": "text", "text": content}]
    return []


def _joined(first: object, second: object) -> object:
    if isinstance(first, list) or isinstance(second, list):
        return [*_as_blocks(first), *_as_blocks(second)]
    return "\n\n".join(str(text) for text in (first, second) if text)
