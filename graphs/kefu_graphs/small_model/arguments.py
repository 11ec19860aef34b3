"""The values that each argument of a tool may take, given what the customer wrote."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic import BaseModel

from kefu_graphs.toolset import Toolset
from kefu_tools.contract.declare import Copied
from kefu_tools.mentions import dates, day_offsets, expressions, numbers
from kefu_tools.mentions.ids import ID


@dataclass(frozen=True)
class Stretch:
    """Any stretch of this text."""

    text: str


@dataclass(frozen=True)
class Arithmetic:
    """Any sum over these numbers."""

    numbers: tuple[str, ...]


# A list holds the values themselves. A string names a rule of the grammar, for a value that cannot be listed.
Choices = list[Any] | Stretch | Arithmetic | str


@dataclass(frozen=True)
class Mentioned:
    """What a step can draw on. `reply` is approved wording for a tool that speaks."""

    text: str
    today: date
    number: str | None = None
    replies: tuple[str, ...] = ()


def copied_kinds(tools: Toolset, name: str) -> dict[str, str]:
    """How the tool's arguments are marked. A user's tool has no marks, but may take an `order_id`."""
    tool = tools.get(name)
    schema = tool.args_schema if tool else None
    fields = schema.model_fields if isinstance(schema, type) and issubclass(schema, BaseModel) else {}
    marked = {arg: mark.kind for arg, field in fields.items() for mark in field.metadata if isinstance(mark, Copied)}
    return {arg: "id" for arg in fields if arg == "order_id"} | marked


def takes_number(tools: Toolset, name: str | None) -> bool:
    return name is not None and "id" in copied_kinds(tools, name).values()


def _figures(text: str) -> list[str]:
    return list(dict.fromkeys(numbers(ID.sub(" ", text)) or numbers(text)))


def _by_kind(kind: str, said: Mentioned) -> Choices:
    if kind == "id":
        return [said.number] if said.number else []
    if kind == "date":
        return [day.isoformat() for day in dates(said.text, said.today)]
    if kind == "expression":
        figures = tuple(dict.fromkeys(numbers(said.text)))
        return [*expressions(said.text)] or (Arithmetic(figures) if figures else [])
    return Stretch(said.text)


def _by_type(schema: dict[str, Any], said: Mentioned, *, required: bool) -> Choices:
    shape = schema.get("anyOf", [schema])[0]
    if not required:
        return [*day_offsets(said.text)] if shape.get("type") == "integer" else []
    if "enum" in shape:
        return [*shape["enum"]]
    if shape.get("type") in ("integer", "number"):
        figures = [float(figure) if "." in figure else int(figure) for figure in _figures(said.text)]
        return [figure for figure in figures if shape["type"] == "number" or isinstance(figure, int)] or "number"
    if shape.get("type") == "boolean":
        return [True, False]
    return Stretch(said.text) if shape.get("type", "string") == "string" else "value"


def choices(tools: Toolset, name: str, said: Mentioned) -> dict[str, Choices] | None:
    """None if the conversation cannot supply a required argument. The customer's own words are left to code."""
    parameters, kinds = tools.parameters(name), copied_kinds(tools, name)
    found: dict[str, Choices] = {}
    for argument, schema in parameters.get("properties", {}).items():
        kind, required = kinds.get(argument), argument in parameters.get("required", ())
        if kind == "words" or (kind == "span" and not required):
            continue
        if argument == tools.speaks(name):
            values: Choices = [*said.replies] or "string"
        else:
            values = _by_kind(kind, said) if kind else _by_type(schema, said, required=required)
        if values:
            found[argument] = values
        elif required:
            return None
    return found
