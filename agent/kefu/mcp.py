"""Tools from the MCP servers that the settings name. `langchain[mcp]` does the talking."""

import asyncio
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from langchain_core.tools import BaseTool, StructuredTool

from kefu.mcp_settings import McpServer
from kefu_tools.contract.errors import SettingsError
from kefu_tools.contract.redact import describe_error

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal
    from fastmcp import Client

_LISTING_SECONDS = 30


@contextmanager
def mcp_tools(servers: Mapping[str, McpServer]) -> Iterator[list[BaseTool]]:
    """A session belongs to one loop, so these get a loop of their own, which any thread or loop can call into."""
    if not servers:
        yield []
        return
    from anyio.from_thread import start_blocking_portal

    with start_blocking_portal() as portal, ExitStack() as clients:
        yield [tool for name, server in servers.items() for tool in _tools_of(name, server, portal, clients)]


def _tools_of(name: str, server: McpServer, portal: "BlockingPortal", clients: ExitStack) -> list[BaseTool]:
    try:
        from fastmcp import Client
        from fastmcp.client.transports import StdioTransport, StreamableHttpTransport

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "`langchain.mcp` is in beta")
            from langchain.mcp import as_langchain_tool
    except ImportError:
        raise SettingsError("MCP servers need the mcp extra: pip install '.[mcp]'.") from None

    async def listed() -> list[BaseTool]:
        async with asyncio.timeout(_LISTING_SECONDS), client:
            return [await as_langchain_tool(tool, client) for tool in await client.list_tools()]

    headers, env = (
        {key: value.get_secret_value() for key, value in each.items()} for each in (server.headers, server.env)
    )
    client: Client[Any] = Client(
        StreamableHttpTransport(server.url, headers=headers)
        if server.url
        else StdioTransport(server.command or "", list(server.args), env=env)
    )
    clients.callback(_close, portal, client)
    try:
        tools = {tool.name: tool for tool in portal.call(listed)}
    except Exception as error:
        raise SettingsError(f"Cannot list the tools of the MCP server {name}. {describe_error(error)}") from error
    if missing := [each for each in server.tools or () if each not in tools]:
        raise SettingsError(f"The MCP server {name} has no tool {missing[0]}. It has: {', '.join(tools)}.")
    return [_through(portal, tools[each]) for each in (tools if server.tools is None else server.tools)]


def _close(portal: "BlockingPortal", client: "Client[Any]") -> None:
    with suppress(OSError):  # A command that could not be started fails again here.
        portal.call(client.close)


def _through(portal: "BlockingPortal", tool: BaseTool) -> BaseTool:
    assert isinstance(tool, StructuredTool) and tool.coroutine
    original = tool.coroutine

    async def call(**arguments: Any) -> Any:
        return await asyncio.wrap_future(portal.start_task_soon(partial(original, **arguments)))

    return tool.model_copy(update={"coroutine": call, "metadata": {"mcp": {}} | (tool.metadata or {})})
