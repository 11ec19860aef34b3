"""The values that each argument of a tool may take, given what is in view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from kefu_graphs.toolset import Toolset
from kefu_tools.contract.declare import copied_kinds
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
    """What one call can draw on: the customer's words, the record that it is about, and figures from results."""

    text: str
    today: date
    record: str | None = None
    values: Mapping[str, list[Any]] = field(default_factory=dict)
    keys: tuple[str, ...] = ()
    figures: Sequence[str] = ()


def record_argument(tools: Toolset, name: str | None) -> str | None:
    """The argument that says which record a call is about."""
    return next((argument for argument, kind in copied_kinds(tools.get(name)).items() if kind == "id"), None)


def _figures(text: str) -> list[str]:
    return list(dict.fromkeys(numbers(ID.sub(" ", text))))


def _by_kind(kind: str, view: InView) -> list[Any] | Quotation | Arithmetic:
    if kind == "id":
        return [number for number in ids_in(view.text) if number != view.record]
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
    """None if nothing in view can supply a required argument. The customer's own words are left to code."""
    parameters, kinds, about = tools.parameters(name), copied_kinds(tools.get(name)), record_argument(tools, name)
    found: dict[str, Argument] = {}
    for argument, schema in parameters.get("properties", {}).items():
        kind, required = kinds.get(argument), argument in parameters.get("required", ())
        if kind == "words" or (kind == "span" and not required):
            continue
        if argument == about:
            offered = Argument([view.record] if view.record else [])
        elif argument in view.values:
            values = view.values[argument]
            offered = Argument(values if required or len(values) > 1 else [], optional=not required and len(values) > 1)
        else:
            made = _by_kind(kind, view) if kind else _by_type(schema, view, required=required)
            # A date or a number of days that the message gives is meant. Anything else may be left out.
            is_meant = required or kind == "date" or (isinstance(made, list) and all(type(v) is int for v in made))
            offered = Argument(made, optional=not is_meant)
        if offered.values:
            found[argument] = offered
        elif required:
            return None
    return found
