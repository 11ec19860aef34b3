"""The tools that the graph may run, and what each declares about itself."""

from collections.abc import Iterable, Iterator
from typing import Any

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from kefu_graphs.injection import Marker, injected_arguments
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.foreign import ForeignWrite, as_write, is_marked_write


def is_write(tool: BaseTool | None) -> bool:
    return isinstance(tool, ForeignWrite) or (isinstance(tool, ShopTool) and tool.commit is not None)


def signature(schema: dict[str, Any]) -> str:
    """A tool in one line, since a CPU reads tens of tokens a second: `name(id, kind: a|b, items?: array): …`."""
    function = schema["function"]
    parameters = function.get("parameters", {})
    written = []
    for name, field in parameters.get("properties", {}).items():
        shape = field.get("anyOf", [field])[0]
        kind = "|".join(map(str, shape.get("enum", ()))) or shape.get("type", "string")
        optional = "" if name in parameters.get("required", ()) else "?"
        written.append(name + optional + ("" if kind == "string" else f": {kind}"))
    return f"{function['name']}({', '.join(written)}): {' '.join(function.get('description', '').split())}"


class Toolset:
    """A later tool replaces an earlier one of the same name. `read_only` leaves the writes out altogether."""

    def __init__(self, tools: Iterable[BaseTool], *, read_only: bool = False, has_store: bool = False) -> None:
        marked = (as_write(tool) if is_marked_write(tool) and not is_write(tool) else tool for tool in tools)
        by_name = {tool.name: tool for tool in marked}
        self.withheld = {name for name, tool in by_name.items() if read_only and is_write(tool)}
        self._tools = {name: tool for name, tool in by_name.items() if name not in self.withheld}
        self._schemas: dict[str, dict[str, Any]] = {}
        called = (tool.original if isinstance(tool, ForeignWrite) else tool for tool in self)
        foreign = (tool for tool in called if not isinstance(tool, ShopTool))
        self._injected = {tool.name: injected_arguments(tool, has_store=has_store) for tool in foreign}

    def __iter__(self) -> Iterator[BaseTool]:
        return iter(self._tools.values())

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._tools)

    def get(self, name: str | None) -> BaseTool | None:
        return self._tools.get(name or "")

    def injected(self, tool: BaseTool) -> dict[str, Marker]:
        """The tool's arguments that code fills in."""
        return {} if isinstance(tool, ShopTool) else self._injected[tool.name]

    def speaks(self, name: str | None) -> str | None:
        """The tool's argument that goes to the customer word for word."""
        tool = self.get(name)
        return tool.speaks if isinstance(tool, ShopTool) else None

    def schema(self, name: str) -> dict[str, Any]:
        """The tool as function calling describes it."""
        if name not in self._schemas:
            self._schemas[name] = convert_to_openai_tool(self._tools[name])
        return self._schemas[name]

    def parameters(self, name: str) -> dict[str, Any]:
        parameters: dict[str, Any] = self.schema(name)["function"].get("parameters", {})
        return parameters
