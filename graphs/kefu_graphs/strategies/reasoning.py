"""Send a model's signed reasoning back only where it is still valid.

Anthropic signs reasoning together with the whole prompt before it, and refuses a request in which that has changed.
It does change when old turns leave the window, when the role or the tools are edited, and after an output was sent
back, since that exchange is not stored. So a message keeps a digest of its prompt, which is compared before each use.
"""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from langchain_core.messages import BaseMessage

from kefu_graphs.state import note

# Keys of `additional_kwargs`: the signed reasoning that OpenRouter passes on, and Mistral's.
REASONING_DETAILS = "reasoning_details"
THINKING_CHUNKS = "thinking_chunks"
# OpenRouter repeats the text of its details here.
_PLAIN_REASONING = "reasoning"


class PromptDigest:
    """A running digest of a prompt, message by message."""

    def __init__(self, tools: object, messages: Iterable[BaseMessage]) -> None:
        self._hash = hashlib.sha256(_encoded(tools))
        for message in messages:
            self.add(message)

    @property
    def value(self) -> str:
        return self._hash.hexdigest()[:16]

    def add(self, message: BaseMessage) -> None:
        calls = getattr(message, "tool_calls", None)
        self._hash.update(_encoded([message.type, message.content, calls, _bound_fields(message)]))

    def admit(self, message: BaseMessage) -> BaseMessage:
        """Add the prompt's next message, and return it without any reasoning that followed another prompt."""
        if note(message).prompt_digest != self.value:
            message = _without_reasoning(message)
        self.add(message)
        return message


def reasoning_blocks(message: BaseMessage) -> list[str | dict[Any, Any]]:
    """The content blocks that a provider needs back as they came, such as Anthropic's signed thinking."""
    if isinstance(message.content, str):
        return []
    blocks = [block for block in message.content if isinstance(block, dict)]
    return [block for block in blocks if "thinking" in block.get("type", "") or block.get("type") == "reasoning"]


def has_bound_reasoning(message: BaseMessage) -> bool:
    """Whether the message has reasoning that holds only after the prompt which led to it."""
    return bool(reasoning_blocks(message) or _bound_fields(message))


def _without_reasoning(message: BaseMessage) -> BaseMessage:
    if not has_bound_reasoning(message):
        return message
    dropped = {*_bound_fields(message), _PLAIN_REASONING}
    kept = {name: value for name, value in message.additional_kwargs.items() if name not in dropped}
    return message.model_copy(update={"content": str(message.text), "additional_kwargs": kept})


def _bound_fields(message: BaseMessage) -> dict[str, Any]:
    """Gemini's signatures are not among them: they hold after any prompt, and it refuses a call without its own."""
    fields = {name: message.additional_kwargs.get(name) for name in (REASONING_DETAILS, THINKING_CHUNKS)}
    return {name: value for name, value in fields.items() if value and not _is_from_gemini(value)}


def _is_from_gemini(details: object) -> bool:
    if not isinstance(details, list):
        return False
    return any(isinstance(each, dict) and str(each.get("format")).startswith("google") for each in details)


def _encoded(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, default=str).encode()
