"""Declare a built-in tool: a typed function that takes a `Caller` first and returns a `Result`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType
from typing import Annotated, Any, Literal, get_type_hints

from langchain_core.tools import BaseTool
from pydantic import BaseModel, ConfigDict, Field, create_model

from kefu_tools.contract.results import Caller, Proposal, Result, current_caller
from kefu_tools.contract.shortening import as_json, shortened

ToolFunction = Callable[..., Result]
Commit = Callable[[Caller, Proposal], Result]
Finish = Callable[[Caller, Result], Result]


@dataclass(frozen=True)
class Copied:
    """Marks an argument whose value is copied from the conversation, so that code can find or offer it.

    id: an order or tracking number. words: the customer's own words. span: a part of them, such as a city.
    """

    kind: Literal["id", "words", "span", "expression", "date"]


class Advanced:
    """Marks an optional argument that only a capable model can use, such as a page. The router and the aids omit it."""


Page = Annotated[int, Field(ge=1, le=100), Advanced]
OrderId = Annotated[str, Field(min_length=1, max_length=64), Copied("id")]
Words = Annotated[str, Field(min_length=1, max_length=2000), Copied("words")]
Span = Annotated[str, Field(min_length=1, max_length=300), Copied("span")]


class ShopTool(BaseTool):
    """A LangChain tool whose function takes a `Caller` first and returns a `Result`.

    Attributes:
        commit: Makes it a write. `function` then only proposes, and `commit` runs once the customer has confirmed.
        finish: Runs on the receipt after the commit's transaction, to ask a live shop. It must be safe to repeat.
        speaks: The argument that goes to the customer word for word, and so is checked like a reply.
        timeout: Seconds, in place of `limits.tool_seconds`.
    """

    function: ToolFunction
    commit: Commit | None = None
    finish: Finish | None = None
    speaks: str | None = None
    timeout: float | None = None
    response_format: Literal["content", "content_and_artifact"] = "content_and_artifact"

    def _run(self, **args: Any) -> tuple[str, Result]:
        result = self.function(current_caller(), **args)
        return observation(result), result


def shop_tool(
    *, commit: Commit | None = None, finish: Finish | None = None, speaks: str | None = None
) -> Callable[[ToolFunction], ShopTool]:
    """Declare a tool. The function's docstring is the description that the model reads."""

    def declare(function: ToolFunction) -> ShopTool:
        return ShopTool(
            name=function.__name__,
            description=" ".join((function.__doc__ or "").split()),
            args_schema=_arguments_of(function),
            function=function,
            commit=commit,
            finish=finish,
            speaks=speaks,
        )

    return declare


def observation(result: Result) -> str:
    """The result as the model reads it."""
    body = result.data or {"message": result.text}
    if result.outcome != "ok":
        body = {"error": result.outcome, **body}
    return as_json(body)


def within(result: Result, longest: int) -> Result:
    """The result, shortened if its observation has more characters than this."""
    if len(observation(result)) <= longest:
        return result
    data = shortened(result.data or {"message": result.text}, longest - len('"error":"unavailable",'))
    if not result.lines:
        return result.model_copy(update={"data": data, "text": result.text[:longest]})
    return result.model_copy(update={"data": data})


def copied_kinds(tool: BaseTool | None) -> dict[str, str]:
    """The `Copied` kind of each marked argument. A user's tool has no marks, but its `order_id` counts as an id."""
    if tool is None:
        return {}
    schema = tool.args_schema
    if isinstance(schema, dict):
        return {"order_id": "id"} if "order_id" in schema.get("properties", {}) else {}
    kinds: dict[str, str] = {}
    for name, field in getattr(schema, "model_fields", {}).items():
        if name == "order_id":
            kinds[name] = "id"
        for mark in field.metadata:
            if isinstance(mark, Copied):
                kinds[name] = mark.kind
    return kinds


def advanced_arguments(tool: BaseTool | None) -> set[str]:
    """The names of the tool's arguments that are marked `Advanced`."""
    fields = getattr(tool and tool.args_schema, "model_fields", {})
    return {name for name, field in fields.items() if Advanced in field.metadata}


def order_argument(tool: BaseTool | None) -> str | None:
    """The argument that says which order a call is about: the tool's first id."""
    return next((name for name, kind in copied_kinds(tool).items() if kind == "id"), None)


# Tools are closures that are made anew for each shop, but their code, and so their schema, is the same.
_schemas: dict[CodeType, type[BaseModel]] = {}


def _arguments_of(function: ToolFunction) -> type[BaseModel]:
    """A pydantic model of the function's arguments after its `Caller`."""
    if function.__code__ not in _schemas:
        hints = get_type_hints(function, include_extras=True)
        fields: dict[str, Any] = {}
        for parameter in list(inspect.signature(function).parameters.values())[1:]:
            default = ... if parameter.default is parameter.empty else parameter.default
            fields[parameter.name] = (hints[parameter.name], default)
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)
        _schemas[function.__code__] = create_model(function.__name__, __config__=config, **fields)
    return _schemas[function.__code__]
