"""The JSON that models are sent: tools as schemas, and requests as bytes."""

import json
import weakref
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import BaseMessage, convert_to_messages
from langchain_core.prompt_values import PromptValue
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic_core import PydanticSerializationError, to_json

Json: TypeAlias = dict[str, Any]
Tool: TypeAlias = Json | type | Callable[..., Any] | BaseTool

# Keyed by identity, since tools cannot be hashed.
_converted: dict[int, Json] = {}


def tool_schema(tool: Tool) -> Json:
    """The tool in OpenAI's format. Converting takes longer than a request does, so it is done once per tool."""
    if not isinstance(tool, BaseTool):
        return convert_to_openai_tool(tool)
    if id(tool) not in _converted:
        _converted[id(tool)] = convert_to_openai_tool(tool)
        weakref.finalize(tool, _converted.pop, id(tool), None)
    return _converted[id(tool)]


def parameters_by_name(schemas: Iterable[Json]) -> dict[str, Json]:
    functions = [schema["function"] for schema in schemas if "function" in schema]
    return {function["name"]: function.get("parameters", {}) for function in functions}


def encode(request: Json) -> bytes:
    try:
        return to_json(request)
    except PydanticSerializationError:  # Half a surrogate pair, from a user's own tool.
        return json.dumps(request, ensure_ascii=False).encode(errors="replace")


def as_messages(given: LanguageModelInput) -> list[BaseMessage]:
    """A chat model's input, in whichever form it was given, as a new list of messages."""
    if isinstance(given, PromptValue):
        return given.to_messages()
    if isinstance(given, str):
        return convert_to_messages([given])
    return convert_to_messages(given)
