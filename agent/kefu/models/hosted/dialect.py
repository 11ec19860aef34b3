"""How one server wants its requests, learned from the ones that it refuses."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from langchain_core.messages import AIMessage, BaseMessage

from kefu.models.hosted.answers import CALL_EXTRAS, REASONING_FIELDS
from kefu.models.schemas import Json

_OPTIONAL = ("stop", "temperature", "top_p", "seed", "parallel_tool_calls", "include", *REASONING_FIELDS)
_WANTED = re.compile(r"missing|required|must be|pass(?:ed)? back", re.IGNORECASE)
# Google's documented stand-in, for calls that Gemini did not write.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


def replay_reasoning(messages: Sequence[BaseMessage], written: Sequence[Json]) -> None:
    """Put back on the wire what the server sent with each of its messages, which LangChain leaves out."""
    for message, wire in zip(messages, written, strict=False):
        if not isinstance(message, AIMessage):
            continue
        kept = message.additional_kwargs
        wire.update((name, kept[name]) for name in REASONING_FIELDS if name in kept)
        calls = wire.get("tool_calls", [])
        for call, extra in zip(calls, kept.get(CALL_EXTRAS, ()), strict=False):
            call.update(extra)
        if message.invalid_tool_calls:
            # Servers parse the history's arguments, and would refuse every later request.
            for call in calls[len(message.tool_calls) :]:
                call["function"]["arguments"] = "{}"


def _parts(content: object) -> list[object]:
    return content if isinstance(content, list) else [{"type": "text", "text": content}] if content else []


def _joined(first: object, second: object) -> object:
    if isinstance(first, list) or isinstance(second, list):
        return [*_parts(first), *_parts(second)]
    return "\n\n".join(str(text) for text in (first, second) if text)


def _alternating(messages: Sequence[Json]) -> list[Json]:
    """The user speaks first, and then user and assistant take turns. Staff's replies and failed turns break that."""
    turns: list[Json] = []
    for message in messages:
        before, role = turns[-1]["role"] if turns else "system", message["role"]
        if role == before and role in ("user", "assistant") and "tool_calls" not in turns[-1]:
            turns[-1] = turns[-1] | message | {"content": _joined(turns[-1]["content"], message["content"])}
            continue
        if (before, role) in (("system", "assistant"), ("tool", "user")):
            turns.append({"role": "user" if role == "assistant" else "assistant", "content": "…"})
        turns.append(message)
    return turns


def _short(call_id: object) -> str:
    """Mistral takes only nine letters or digits. A digest gives a call and its result the same id, every time."""
    text = str(call_id)
    return text if re.fullmatch(r"[A-Za-z0-9]{9}", text) else hashlib.sha256(text.encode()).hexdigest()[:9]


def _with_short_ids(message: Json) -> Json:
    if "tool_calls" in message:
        return message | {"tool_calls": [call | {"id": _short(call["id"])} for call in message["tool_calls"]]}
    return message | {"tool_call_id": _short(message["tool_call_id"])} if "tool_call_id" in message else message


@dataclass(frozen=True)
class Dialect:
    """omitted: fields that the server refuses. The flags are things that it insists on."""

    omitted: frozenset[str] = frozenset()
    responses_api: bool = False
    reasoning_everywhere: bool = False
    signature_everywhere: bool = False
    thinking_off: bool = False
    alternating: bool = False
    short_ids: bool = False

    def write(self, request: Json) -> Json:
        written = self._allowed(request) | ({"enable_thinking": False} if self.thinking_off else {})
        if "messages" in request:
            written["messages"] = self._history(request["messages"])
        elif "reasoning" in self.omitted:
            written["input"] = [item for item in request["input"] if item.get("type") != "reasoning"]
        return written

    def amended(self, request: Json, status: int, refusal: str) -> "Dialect | None":
        """The next thing to try, if there is one. A local server reports its chat template's errors as 404 or 500."""
        if status not in (400, 404, 422, 500):
            return None
        if (
            "input" not in request
            and not self.responses_api
            and re.search(r"v1/responses|responses api", refusal, re.IGNORECASE)
        ):
            return replace(self, responses_api=True)
        guesses = []
        if "reasoning_content" in refusal and _WANTED.search(refusal):
            guesses.append(replace(self, reasoning_everywhere=True))
        if "thought_signature" in refusal:
            guesses.append(replace(self, signature_everywhere=True))
        if "enable_thinking" in refusal:
            guesses.append(replace(self, thinking_off=True))
        if "alternate" in refusal:
            guesses.append(replace(self, alternating=True))
        if re.search(r"call.{0,20}(?<![a-z])ids?\b", refusal, re.IGNORECASE):
            guesses.append(replace(self, short_ids=True))
        if status in (400, 422):
            named = [name for name in _OPTIONAL if re.search(rf"\b{name}\b", refusal)]
            guesses += [replace(self, omitted=self.omitted | {name}) for name in named]
            # Not every server says what it minds, so these are the last guesses whatever it said.
            guesses += [replace(self, alternating=True), replace(self, omitted=self.omitted | {"stop"})]
        return next((guess for guess in guesses if guess.write(request) != self.write(request)), None)

    def _allowed(self, fields: Json) -> Json:
        return {name: value for name, value in fields.items() if name not in self.omitted}

    def _history(self, messages: list[Json]) -> list[Json]:
        if self.alternating:
            messages = _alternating(messages)
        if self.short_ids:
            messages = [_with_short_ids(message) for message in messages]
        # Code writes some assistant messages, and a server that reasons wants the field on those too.
        reasons = self.reasoning_everywhere or any("reasoning_content" in message for message in messages)
        return [self._assistant(each, reasons) if each["role"] == "assistant" else each for each in messages]

    def _assistant(self, message: Json, reasons: bool) -> Json:
        message = self._allowed({"reasoning_content": ""} | message if reasons else message)
        if calls := message.get("tool_calls"):
            first = {"extra_content": _UNSIGNED} | calls[0] if self.signature_everywhere else calls[0]
            message["tool_calls"] = [self._allowed(call) for call in (first, *calls[1:])]
        return message
