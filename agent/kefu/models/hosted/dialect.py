"""How one server wants its requests, learned from the ones that it refuses."""

import re
from dataclasses import dataclass, replace

from kefu.models.cache_marks import CACHE_CONTROL
from kefu.models.hosted.answers import REASONING_FIELDS
from kefu.models.hosted.history import with_alternating_roles, with_cache_marks, with_short_ids, without_thinking_chunks
from kefu.models.schemas import Json

# What a request can do without, if the server's refusal names it.
_OPTIONAL_PARAMETERS = ("stop", "temperature", "top_p", "seed", "parallel_tool_calls", "include")
_OPTIONAL = (*_OPTIONAL_PARAMETERS, *REASONING_FIELDS, "phase", "thinking")

_BAD_REQUEST = (400, 422)
# A local server reports its chat template's errors with these.
_TEMPLATE_ERROR = (404, 500)

_ASKS_FOR_RESPONSES_API = re.compile(r"v1/responses|responses api", re.IGNORECASE)
_SAYS_REQUIRED = re.compile(r"missing|required|must be|pass(?:ed)? back", re.IGNORECASE)
_MENTIONS_CALL_ID = re.compile(r"call.{0,20}(?<![a-z])ids?\b", re.IGNORECASE)

# Google's documented stand-in, for calls that Gemini did not write.
_PLACEHOLDER_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}


@dataclass(frozen=True)
class Dialect:
    """What one server refuses, and what it insists on.

    omitted: the fields that it refuses.
    responses_api: it takes tools only on the Responses API.
    reasoning_everywhere: every assistant message needs `reasoning_content`, as on DeepSeek.
    signature_everywhere: every message with calls needs a thought signature, as on Gemini.
    thinking_off: `enable_thinking` must be false when the answer is not streamed, as on DashScope.
    alternating: user and assistant must take turns.
    short_ids: a call's id must be nine letters or digits, as on Mistral.
    cache_marks: its model caches only what is marked, as Claude does.
    """

    omitted: frozenset[str] = frozenset()
    responses_api: bool = False
    reasoning_everywhere: bool = False
    signature_everywhere: bool = False
    thinking_off: bool = False
    alternating: bool = False
    short_ids: bool = False
    cache_marks: bool = False

    def rewrite(self, request: Json, *, review: bool = False) -> Json:
        """The request as this server wants it. A `review` is cached differently."""
        rewritten = self._without_omitted(request)
        if self.thinking_off:
            rewritten["enable_thinking"] = False
        if "messages" in request:
            rewritten["messages"] = self._rewrite_messages(request["messages"])
            if self.cache_marks:
                rewritten = with_cache_marks(rewritten, review=review)
        elif self.omitted:
            items = [item for item in request["input"] if item.get("type") not in self.omitted]
            rewritten["input"] = [self._without_omitted(item) for item in items]
        return rewritten

    def after_refusal(self, request: Json, status: int, refusal: str) -> "Dialect | None":
        """The dialect to try next, given the body of the server's refusal. None if no guess changes the request."""
        if status not in (*_BAD_REQUEST, *_TEMPLATE_ERROR):
            return None
        is_on_responses_api = self.responses_api or "input" in request
        if not is_on_responses_api and _ASKS_FOR_RESPONSES_API.search(refusal):
            return replace(self, responses_api=True)
        refused_request = self.rewrite(request)
        for guess in self._guesses(status, refusal):
            if guess.rewrite(request) != refused_request:
                return guess
        return None

    def _guesses(self, status: int, refusal: str) -> list["Dialect"]:
        """What the server may want, the likeliest first."""
        guesses = []
        if "reasoning_content" in refusal and _SAYS_REQUIRED.search(refusal):
            guesses.append(replace(self, reasoning_everywhere=True))
        if "thought_signature" in refusal:
            guesses.append(replace(self, signature_everywhere=True))
        if "enable_thinking" in refusal:
            guesses.append(replace(self, thinking_off=True))
        if CACHE_CONTROL in refusal:
            guesses.append(replace(self, cache_marks=False))
        if "alternate" in refusal:
            guesses.append(replace(self, alternating=True))
        if _MENTIONS_CALL_ID.search(refusal):
            guesses.append(replace(self, short_ids=True))
        if status in _BAD_REQUEST:
            guesses += [self._omitting(name) for name in _OPTIONAL if re.search(rf"\b{name}\b", refusal)]
            # Not every server says what it minds, so these are the last guesses whatever it said.
            guesses += [replace(self, alternating=True), self._omitting("stop"), replace(self, cache_marks=False)]
        return guesses

    def _omitting(self, name: str) -> "Dialect":
        return replace(self, omitted=self.omitted | {name})

    def _without_omitted(self, fields: Json) -> Json:
        # `thinking` stands for the chunks in a message. A request's field of that name is the user's own setting.
        return {name: value for name, value in fields.items() if name not in self.omitted or name == "thinking"}

    def _rewrite_messages(self, messages: list[Json]) -> list[Json]:
        if self.alternating:
            messages = with_alternating_roles(messages)
        if self.short_ids:
            messages = [with_short_ids(message) for message in messages]
        # Code writes some assistant messages, and a server that reasons wants the field on those too.
        needs_reasoning = self.reasoning_everywhere or any("reasoning_content" in message for message in messages)
        rewritten = []
        for message in messages:
            if message["role"] == "assistant":
                message = self._rewrite_assistant(message, needs_reasoning=needs_reasoning)
            rewritten.append(message)
        return rewritten

    def _rewrite_assistant(self, message: Json, *, needs_reasoning: bool) -> Json:
        if needs_reasoning:
            message = {"reasoning_content": ""} | message
        if "thinking" in self.omitted:
            message = without_thinking_chunks(message)
        message = self._without_omitted(message)
        if message.get("tool_calls"):
            first, *others = message["tool_calls"]
            if self.signature_everywhere:
                first = {"extra_content": _PLACEHOLDER_SIGNATURE} | first
            message["tool_calls"] = [self._without_omitted(call) for call in (first, *others)]
        return message
