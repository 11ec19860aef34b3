"""The values that each argument of a tool may take, given what is in view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from kefu_graphs.toolset import Toolset
from kefu_tools.contract.declare import advanced_arguments, copied_kinds, order_argument
from kefu_tools.mentions import dates, day_offsets, expressions, numbers
from kefu_tools.mentions.ids import ID, ids_in


@dataclass(frozen=True)
class Quotation:
    """Any stretch of this text: bare, as the one item of a list, or under each of some keys."""

    text: str
    in_list: bool = False
    keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Arithmetic:
    """Any sum over these numbers."""

    numbers: tuple[str, ...]


@dataclass(frozen=True)
class Argument:
    """A list holds the values themselves. A string names a rule of the grammar, for a value that cannot be listed."""

    values: list[Any] | Quotation | Arithmetic | str
    optional: bool = False


@dataclass(frozen=True)
class InView:
    """What one call can draw on: the customer's words, the order that it is about, and figures from results."""

    text: str
    today: date
    order: str | None = None
    values: Mapping[str, list[Any]] = field(default_factory=dict)
    keys: tuple[str, ...] = ()
    figures: Sequence[str] = ()


def _figures(text: str) -> list[str]:
    return list(dict.fromkeys(numbers(ID.sub(" ", text))))


def _by_kind(kind: str, view: InView) -> list[Any] | Quotation | Arithmetic:
    if kind == "id":
        return [number for number in ids_in(view.text) if number != view.order]
    if kind == "date":
        return [day.isoformat() for day in dates(view.text, view.today)]
    if kind == "expression":
        figures = tuple(dict.fromkeys([*_figures(view.text), *view.figures] or numbers(view.text)))
        return [*expressions(view.text)] or (Arithmetic(figures) if figures else [])
    return Quotation(view.text)


def _by_type(schema: dict[str, Any], view: InView, *, required: bool) -> list[Any] | Quotation | str:
    shape = schema.get("anyOf", [schema])[0]
    kind = shape.get("type", "string")
    if kind == "object" and view.keys:
        return Quotation(view.text, keys=view.keys)
    if "enum" in shape:
        return [*shape["enum"]]
    if not required:
        return [*day_offsets(view.text)] if kind == "integer" else []
    if kind in ("integer", "number"):
        figures = [float(each) if "." in each else int(each) for each in [*_figures(view.text), *view.figures]]
        return [figure for figure in figures if kind == "number" or isinstance(figure, int)] or "number"
    if kind == "boolean":
        return [True, False]
    return Quotation(view.text, in_list=kind == "array") if kind in ("string", "array") else "value"


def arguments_of(tools: Toolset, name: str, view: InView) -> dict[str, Argument] | None:
    """The values that each argument may take. None if nothing in view can supply a required one.

    An argument that is the customer's own words is left out, since code copies it. So is an advanced one.
    """
    tool, parameters = tools.get(name), tools.parameters(name)
    kinds = copied_kinds(tool)
    arguments: dict[str, Argument] = {}
    for argument, schema in parameters.get("properties", {}).items():
        kind, is_required = kinds.get(argument), argument in parameters.get("required", ())
        if kind == "words" or (kind == "span" and not is_required) or argument in advanced_arguments(tool):
            continue
        if argument == order_argument(tool):
            offered = Argument([view.order] if view.order else [])
        elif argument in view.values:
            offered = _from_the_order(view.values[argument], is_required)
        else:
            offered = _from_the_message(schema, kind, view, is_required)
        if offered.values:
            arguments[argument] = offered
        elif is_required:
            return None
    return arguments


def _from_the_order(values: list[Any], is_required: bool) -> Argument:
    """An optional argument, such as which items, is offered only where there is a choice."""
    if is_required:
        return Argument(values)
    return Argument(values if len(values) > 1 else [], optional=True)


def _from_the_message(schema: dict[str, Any], kind: str | None, view: InView, is_required: bool) -> Argument:
    values = _by_kind(kind, view) if kind else _by_type(schema, view, required=is_required)
    # A date or a number of days that the message gives is meant. Anything else may be left out.
    is_a_count = isinstance(values, list) and all(type(value) is int for value in values)
    return Argument(values, optional=not (is_required or kind == "date" or is_a_count))


def without_advanced_arguments(schema: dict[str, Any], tools: Toolset) -> dict[str, Any]:
    """A tool's schema with only what a small model can use."""
    function = schema["function"]
    if not (advanced := advanced_arguments(tools.get(function["name"]))):
        return schema
    kept = {name: field for name, field in function["parameters"]["properties"].items() if name not in advanced}
    return schema | {"function": function | {"parameters": function["parameters"] | {"properties": kept}}}
