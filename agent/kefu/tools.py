"""An agent's tools: the built-in ones, those of MCP servers, and the user's own."""

from collections.abc import Callable, Iterable

from langchain_core.tools import BaseTool
from langchain_core.tools import tool as make_tool

from kefu.home import Home
from kefu_graphs.toolset import Toolset
from kefu_tools.arithmetic.tools import arithmetic_tools
from kefu_tools.clock.tools import clock_tools
from kefu_tools.contract.errors import SettingsError
from kefu_tools.knowledge.tools import knowledge_tools
from kefu_tools.lookups.tools import lookup_tools
from kefu_tools.people.tools import people_tools
from kefu_tools.products.tools import product_tools
from kefu_tools.store_tools import store_tools

UserTool = BaseTool | Callable[..., object]


def _as_tool(given: UserTool) -> BaseTool:
    if isinstance(given, BaseTool):
        return given
    if not callable(given) or not given.__doc__:
        raise SettingsError(f"{given!r} is neither a LangChain tool nor a function with a docstring.")
    return make_tool(given)


def assemble_tools(
    home: Home, own: Iterable[UserTool], served: Iterable[BaseTool] = (), *, has_store: bool = False
) -> Toolset:
    """`served` are from the MCP servers in the settings. Unlike the user's `own`, they replace no other tool."""
    settings = home.settings
    built_in = [
        *store_tools(home.store),
        *knowledge_tools(home.knowledge),
        *clock_tools(),
        *arithmetic_tools(),
        *product_tools(home.catalog, settings.shop),
        *lookup_tools(settings.weather, settings.web),
        *people_tools(home.store),
    ]
    tools = [*built_in, *served]
    names = [tool.name for tool in tools]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise SettingsError(f"Two tools are named {twice}. List the others under `tools` in its [mcp] table.")
    return Toolset([*tools, *map(_as_tool, own)], read_only=settings.read_only, has_store=has_store)
