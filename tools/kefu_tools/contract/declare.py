"""Turn a typed function into a LangChain tool that tells the graph what it needs to know."""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType
from typing import Annotated, Any, Literal, get_type_hints

from langchain_core.tools import BaseTool
from pydantic import BaseModel, ConfigDict, Field, create_model

from kefu_tools.contract.results import Caller, Proposal, Result, current_caller

ToolFunction = Callable[..., Result]
Commit = Callable[[Caller, Proposal], Result]


@dataclass(frozen=True)
class Copied:
    """Marks an argument that is copied from the conversation, so a small model's grammar can offer the choices.

    id: an order or tracking number. words: the customer's own words. span: a stretch of them, such as a city.
    """

    kind: Literal["id", "words", "span", "expression", "date"]


OrderId = Annotated[str, Field(min_length=1, max_length=64), Copied("id")]
Words = Annotated[str, Field(min_length=1, max_length=2000), Copied("words")]
Span = Annotated[str, Field(min_length=1, max_length=300), Copied("span")]


class ShopTool(BaseTool):
    """A tool whose function takes a `Caller` first and returns a `Result`.

    commit: makes it a write. `function` then only proposes, and `commit` runs once the customer has confirmed.
    speaks: the argument that goes to the customer word for word, and so is checked like a reply.
    timeout: seconds, in place of the `tool_seconds` limit.
    """

    function: ToolFunction
    commit: Commit | None = None
    speaks: str | None = None
    timeout: float | None = None
    response_format: Literal["content", "content_and_artifact"] = "content_and_artifact"

    def _run(self, **args: Any) -> tuple[str, Result]:
        result = self.function(current_caller(), **args)
        return observation(result), result


def observation(result: Result) -> str:
    """The result as the model reads it."""
    body = result.data or {"message": result.text}
    if result.outcome != "ok":
        body = {"error": result.outcome, **body}
    return json.dumps(body, ensure_ascii=False, separators=(",", ":"), default=str)


_schemas: dict[CodeType, type[BaseModel]] = {}


def _arguments(function: ToolFunction) -> type[BaseModel]:
    # Tools are closures made anew for each shop; their code, and so their schema, is the same.
    if function.__code__ not in _schemas:
        hints = get_type_hints(function, include_extras=True)
        fields: dict[str, Any] = {
            name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in list(inspect.signature(function).parameters.items())[1:]
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)
        _schemas[function.__code__] = create_model(function.__name__, __config__=config, **fields)
    return _schemas[function.__code__]


def shop_tool(*, commit: Commit | None = None, speaks: str | None = None) -> Callable[[ToolFunction], ShopTool]:
    """Declare a tool. The docstring is the description that the model reads."""

    def declare(function: ToolFunction) -> ShopTool:
        return ShopTool(
            name=function.__name__,
            description=" ".join((function.__doc__ or "").split()),
            args_schema=_arguments(function),
            function=function,
            commit=commit,
            speaks=speaks,
        )

    return declare


def copied_kinds(tool: BaseTool | None) -> dict[str, str]:
    """How the tool's arguments are marked. A user's tool has no marks, but may take an `order_id`."""
    schema = tool.args_schema if tool else None
    fields = schema.model_fields if isinstance(schema, type) and issubclass(schema, BaseModel) else {}
    marked = {arg: mark.kind for arg, each in fields.items() for mark in each.metadata if isinstance(mark, Copied)}
    return {arg: "id" for arg in fields if arg == "order_id"} | marked
