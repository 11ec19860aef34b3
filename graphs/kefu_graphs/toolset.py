"""The tools that the graph may run, and what each declares about itself."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from kefu_graphs.injection import Marker, injected_arguments
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.user_tools import UserWrite, as_write, is_marked_write, is_safe_to_repeat


def is_write(tool: BaseTool | None) -> bool:
    """Whether the tool only proposes, and acts once the customer has confirmed."""
    return isinstance(tool, UserWrite) or (isinstance(tool, ShopTool) and tool.commit is not None)


def signature(schema: dict[str, Any]) -> str:
    """Describe a tool in one line, as `name(id, kind: a|b, items?: array): What it does.`

    It is far shorter than the JSON schema, and a CPU reads only tens of tokens a second.
    """
    function = schema["function"]
    parameters = function.get("parameters", {})
    arguments = []
    for name, field in parameters.get("properties", {}).items():
        shape = field.get("anyOf", [field])[0]
        kind = "|".join(map(str, shape.get("enum", ()))) or shape.get("type", "string")
        written = name if name in parameters.get("required", ()) else f"{name}?"
        arguments.append(written if kind == "string" else f"{written}: {kind}")
    description = " ".join(function.get("description", "").split())
    return f"{function['name']}({', '.join(arguments)}): {description}"


class Toolset:
    """An agent's tools, by name. A later tool replaces an earlier one of the same name.

    Args:
        read_only: Leave out every tool that is not known to only read. `withheld` has their names.
        has_store: Whether the graph has a LangGraph store to inject.
        state_keys: The keys that middleware adds to the state.

    Raises:
        SettingsError: A tool needs an injected argument that kefu cannot give it.
    """

    def __init__(
        self,
        tools: Iterable[BaseTool],
        *,
        read_only: bool = False,
        has_store: bool = False,
        state_keys: Collection[str] = (),
    ) -> None:
        self._tools: dict[str, BaseTool] = {}
        self._schemas: dict[str, dict[str, Any]] = {}
        self._injected: dict[str, dict[str, Marker]] = {}
        self.withheld: set[str] = set()
        for name, tool in {tool.name: tool for tool in tools}.items():
            if is_marked_write(tool) and not is_write(tool):
                tool = as_write(tool)
            if read_only and (is_write(tool) or not is_safe_to_repeat(tool)):
                self.withheld.add(name)
                continue
            self._tools[name] = tool
            called = tool.original if isinstance(tool, UserWrite) else tool
            if not isinstance(called, ShopTool):
                self._injected[name] = injected_arguments(called, has_store=has_store, state_keys=state_keys)

    def __iter__(self) -> Iterator[BaseTool]:
        return iter(self._tools.values())

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._tools)

    def get(self, name: str | None) -> BaseTool | None:
        return self._tools.get(name or "")

    def by_mcp_name(self, name: str) -> BaseTool | None:
        """The tool that its MCP server calls so. Confirmations stored in format 2 have that name."""
        return next((tool for tool in self if (tool.metadata or {}).get("mcp_name") == name), None)

    def is_write(self, name: str | None) -> bool:
        return is_write(self.get(name))

    def injected(self, tool: BaseTool) -> dict[str, Marker]:
        """The tool's arguments that code fills in, and that no model sees."""
        if isinstance(tool, ShopTool):
            return {}
        return self._injected[tool.name]

    def spoken_argument(self, name: str | None) -> str | None:
        """The tool's argument that goes to the customer word for word, if it has one."""
        tool = self.get(name)
        return tool.speaks if isinstance(tool, ShopTool) else None

    def schema(self, name: str) -> dict[str, Any]:
        """The tool as function calling describes it."""
        if name not in self._schemas:
            self._schemas[name] = convert_to_openai_tool(self._tools[name])
        return self._schemas[name]

    def parameters(self, name: str) -> dict[str, Any]:
        """The JSON schema of the tool's arguments."""
        parameters: dict[str, Any] = self.schema(name)["function"].get("parameters", {})
        return parameters
