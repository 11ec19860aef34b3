"""Messages and tools as the text that a model reads."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Any, NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage

from kefu.models.embedded.header import Header
from kefu.models.schemas import Json
from kefu_tools.contract.errors import ModelError

_TOOLS_HEADING = "Tools:"
_HOW_TO_CALL = 'To use one, write <tool_call>{"name":"...","arguments":{...}}</tool_call>'
_JSON_CALLS = re.compile(r'<tool_call>.{0,40}?\{\\?"name', re.DOTALL)
_TEMPLATE_ERRORS = (TemplateError, TypeError, ValueError)
_MARKUP = re.compile(r"</?(?:tool_call|tool_response|think)>")


def _signature(tool: Json) -> str:
    """One line, since a CPU reads tens of tokens a second: `apply_refund(order_id, kind: a|b, items?: list)`."""
    function = tool["function"]
    schema = function.get("parameters", {})
    parameters = []
    for name, field in schema.get("properties", {}).items():
        shape = field.get("anyOf", [field])[0]
        kind = "|".join(map(str, shape.get("enum", ()))) or shape.get("type", "string")
        optional = "" if name in schema.get("required", ()) else "?"
        parameters.append(name + optional + ("" if kind == "string" else f": {kind}"))
    return f"{function['name']}({', '.join(parameters)}): {' '.join(function.get('description', '').split())}"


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
        listing = [_TOOLS_HEADING, *map(_signature, tools), _HOW_TO_CALL]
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
        jinja = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        jinja.filters["tojson"] = lambda value, **options: json.dumps(value, **{"ensure_ascii": False, **options})
        jinja.globals.update(raise_exception=_refuse, bos_token=header.bos_token, eos_token=header.eos_token)
        try:
            self._template = jinja.from_string(header.template)
        except TemplateError as error:
            raise ModelError(f"The chat template of {header.title} cannot be read: {error}") from None
        self._title = header.title
        self._control = re.compile("|".join(map(re.escape, header.control_tokens)) or "(?!)")
        # A template with another markup for calls is treated as having none, so that every model is read one way.
        self.native_tools = bool(_JSON_CALLS.search(header.template))

    def render(self, messages: Sequence[BaseMessage], tools: Sequence[Json], *, open_reply: bool = True) -> str:
        turns = [self._turn(message) for message in messages]
        if not self.native_tools:
            turns, tools = _tools_as_text(turns, tools), ()
        values = {"tools": list(tools) or None, "add_generation_prompt": open_reply, "enable_thinking": False}
        with suppress(*_TEMPLATE_ERRORS):
            return self._template.render(messages=turns, **values)
        try:
            return self._template.render(messages=_alternating(turns), **values)
        except _TEMPLATE_ERRORS as error:
            raise ModelError(f"The chat template of {self._title} refused the conversation: {error}") from None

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
