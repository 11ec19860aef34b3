"""An agent's tools: the built-in ones, those of MCP servers, and the user's own."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from langchain_core.tools import BaseTool
from langchain_core.tools import tool as make_tool

from kefu.home import Home
from kefu.mcp import adapt_mcp_tool
from kefu.sandbox import current_sandbox
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.errors import SettingsError
from kefu_tools.contract.user_tools import is_mcp
from kefu_tools.references import ShopReferences
from kefu_tools.subject import Services
from kefu_tools.subjects import SUBJECTS

if TYPE_CHECKING:
    from kefu_graphs.middleware.langchain.stack import MiddlewareStack

_NEED_SETTING_UP = {"get_weather", "web_search", "open_request", "query_requests"}
UserTool = BaseTool | Callable[..., object]


def _as_tool(given: UserTool) -> BaseTool:
    if isinstance(given, BaseTool):
        return adapt_mcp_tool(given) if is_mcp(given) else given
    if not callable(given) or not given.__doc__:
        raise SettingsError(f"{given!r} is neither a LangChain tool nor a function with a docstring.")
    return make_tool(given)


def assemble_tools(
    home: Home,
    own: Iterable[UserTool],
    from_mcp: Iterable[BaseTool] = (),
    *,
    has_store: bool = False,
    middleware: "MiddlewareStack | None" = None,
) -> Toolset:
    """The user's `own` tools, and those of their middleware, may replace another tool. One from an MCP server may not.

    Raises:
        SettingsError: Two tools have one name, or `[tools] off` names one that is not built in.
    """
    settings = home.settings
    if settings.strategy == "cot":
        return Toolset(())
    references = ShopReferences(home.store, home.knowledge, home.taught)
    services = Services(home.store, home.knowledge, settings.weather, settings.web, references)
    built_in = [tool for subject in SUBJECTS for tool in subject.tools(services)]
    known = {tool.name for tool in built_in} | _NEED_SETTING_UP
    if unknown := sorted(set(settings.tools.off) - known):
        raise SettingsError(f"[tools] off names {unknown[0]}, but the built-in tools are: {', '.join(sorted(known))}.")
    tools: list[BaseTool] = [tool for tool in built_in if tool.name not in settings.tools.off]
    for tool in from_mcp:
        if any(other.name == tool.name for other in tools):
            raise SettingsError(f"Two tools are named {tool.name}. List the others under `tools` in its [mcp] table.")
        tools.append(tool)
    if middleware:
        tools += middleware.tools
    tools += map(_as_tool, own)
    if sandbox := current_sandbox():
        tools = sandbox.replace_tools(tools, built_in)
    state_keys = middleware.state_keys if middleware else ()
    return Toolset(tools, read_only=settings.read_only, has_store=has_store, state_keys=state_keys)
