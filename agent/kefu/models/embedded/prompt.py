"""Messages and tools as the text that a model reads."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import groupby
from operator import itemgetter
from typing import Any, NoReturn

from jinja2 import ChainableUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage

from kefu.models.embedded.header import Header
from kefu.models.schemas import Json
from kefu_graphs.toolset import signature
from kefu_tools.contract.errors import ModelError

_TOOLS_HEADING = "Tools:"
_HOW_TO_CALL = 'To use one, write <tool_call>{"name":"...","arguments":{...}}</tool_call>'
_JSON_CALLS = re.compile(r'<tool_call>\s*\{"name"')
# It marks the assistant's words for training, and writes nothing.
_GENERATION = re.compile(r"(\{%-?\s*)(end)?generation(?=\s*-?%\})")
_TEMPLATE_ERRORS = (TemplateError, TypeError, ValueError, LookupError)
_MARKUP = re.compile(r"</?(?:tool_call|tool_response|think)>")
_TRIAL_TOOLS: list[Json] = [
    {
        "type": "function",
        "function": {"name": "listed_tool", "description": "", "parameters": {"type": "object", "properties": {}}},
    }
]
_TRIAL_TURNS: list[Json] = [
    {"role": "system", "content": "SYSTEM_WORDS"},
    {"role": "user", "content": "USER_WORDS"},
    {
        "role": "assistant",
        "content": "",
        "tool_calls": [{"type": "function", "function": {"name": "called_tool", "arguments": {}}}],
    },
]


def _call_as_text(function: Json) -> str:
    return f"<tool_call>{json.dumps(function, ensure_ascii=False, separators=(',', ':'))}</tool_call>"


def _tools_as_text(turns: Sequence[Json], tools: Sequence[Json]) -> list[Json]:
    """For a template that knows nothing of tools."""
    written = []
    for role, run in groupby(turns, itemgetter("role")):
        if role == "tool":
            results = [f"<tool_response>{turn['content']}</tool_response>" for turn in run]
            written.append({"role": "user", "content": "\n".join(results)})
            continue
        for turn in run:
            calls = [_call_as_text(call["function"]) for call in turn.get("tool_calls", ())]
            written.append({"role": role, "content": "\n".join(filter(None, [turn["content"], *calls]))})
    if tools:
        system = [written.pop(0)["content"]] if written and written[0]["role"] == "system" else []
        listing = [_TOOLS_HEADING, *map(signature, tools), _HOW_TO_CALL]
        written.insert(0, {"role": "system", "content": "\n".join(system + listing)})
    return written


def _alternating(turns: Sequence[Json]) -> list[Json]:
    """For a template that has no system role, or insists that the other two take turns."""
    runs = groupby(_tools_as_text(turns, ()), lambda turn: turn["role"].replace("system", "user"))
    return [{"role": role, "content": "\n".join(turn["content"] for turn in run)} for role, run in runs]


def _spaced(match: re.Match[str]) -> str:
    return f"{match[0][0]} {match[0][1:]}"


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


class ChatTemplate:
    """A GGUF file's own template. It is code from a download, so it runs in Jinja's sandbox."""

    def __init__(self, header: Header) -> None:
        jinja = SandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, undefined=ChainableUndefined, extensions=["jinja2.ext.loopcontrols"]
        )
        jinja.filters["tojson"] = lambda value, **options: json.dumps(value, **{"ensure_ascii": False, **options})
        jinja.globals.update(raise_exception=_refuse, bos_token=header.bos_token, eos_token=header.eos_token)
        # A date in the prefix would have it read again each day. The shop's clock is in the message.
        jinja.globals["strftime_now"] = lambda _: ""
        source = _GENERATION.sub(lambda tag: tag[1] + ("endif" if tag[2] else "if true"), header.template)
        try:
            self._template = jinja.from_string(source)
        except TemplateError as error:
            raise ModelError(f"The chat template of {header.title} cannot be read: {error}") from None
        self._title = header.title
        self._control = re.compile("|".join(map(re.escape, header.control_tokens)) or "(?!)")
        shown = self._trial(_TRIAL_TURNS, _TRIAL_TOOLS)
        # A template with another markup for calls is treated as having none, so that every model is read one way.
        self.native_tools = "listed_tool" in shown and bool(_JSON_CALLS.search(shown))
        self._keeps_calls = self.native_tools and "called_tool" in shown
        self._closing = self._missing_closing(header.eos_token)

    def render(
        self, messages: Sequence[BaseMessage], tools: Sequence[Json], *, open_reply: bool = True, brief: bool = False
    ) -> str:
        """`brief` lists the tools a line each even where the template would give their whole schemas."""
        turns = [self._turn(message) for message in messages]
        if not self.native_tools or brief:
            turns, tools = _tools_as_text(turns, tools), ()
        elif not self._keeps_calls:
            turns = _tools_as_text(turns, ())
        if self._closing and not tools and turns and turns[0]["role"] == "system":
            turns[0]["content"] += self._closing
        with suppress(*_TEMPLATE_ERRORS):
            return self._rendered(turns, tools, open_reply)
        try:
            return self._rendered(_alternating(_tools_as_text(turns, tools)), (), open_reply)
        except _TEMPLATE_ERRORS as error:
            raise ModelError(f"The chat template of {self._title} refused the conversation: {error}") from None

    def _rendered(self, turns: Sequence[Json], tools: Sequence[Json], open_reply: bool) -> str:
        # Copies, since a template may change them. As in llama.cpp, `tools` is undefined when there are none.
        given = deepcopy({"messages": list(turns)} | ({"tools": list(tools)} if tools else {}))
        return self._template.render(given, add_generation_prompt=open_reply, enable_thinking=False)

    def _trial(self, turns: Sequence[Json], tools: Sequence[Json]) -> str:
        """What a template does is learnt by running it."""
        try:
            return self._rendered(turns, tools, False)
        except _TEMPLATE_ERRORS:
            return ""

    def _missing_closing(self, end: str) -> str:
        """The token that ends a turn, if the template starts the user's turn without ending the system's."""
        before, _, after = self._trial(_TRIAL_TURNS[:2], ()).partition("SYSTEM_WORDS")[2].partition("USER_WORDS")
        return end if end and after.startswith(end) and end not in before and self._control.search(before) else ""

    def _defused(self, value: Any) -> Any:
        """A space inside each control token keeps it text, so that no message can end its own turn."""
        if isinstance(value, dict):
            return {self._defused(name): self._defused(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self._defused(item) for item in value]
        return self._control.sub(_spaced, value) if isinstance(value, str) else value

    def _turn(self, message: BaseMessage) -> Json:
        content = self._defused(str(message.text))
        if isinstance(message, SystemMessage):
            return {"role": "system", "content": content}
        if isinstance(message, AIMessage):
            functions = [
                self._defused({"name": call["name"], "arguments": call["args"]}) for call in message.tool_calls
            ]
            calls = [{"type": "function", "function": function} for function in functions]
            return {"role": "assistant", "content": content, **({"tool_calls": calls} if calls else {})}
        return {
            "role": "tool" if isinstance(message, ToolMessage) else "user",
            "content": _MARKUP.sub(_spaced, content),
        }
