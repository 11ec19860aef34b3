"""Tools from MCP servers. `langchain[mcp]` does the talking, and this adapts its tools to what kefu expects."""

import asyncio
import hashlib
import json
import logging
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

from langchain_core.tools import BaseTool, StructuredTool, ToolException
from pydantic import SecretStr

from kefu.mcp_settings import McpServer
from kefu_tools.contract.errors import SettingsError
from kefu_tools.contract.redact import describe_error

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal
    from fastmcp import Client

logger = logging.getLogger(__name__)

_LISTING_SECONDS = 30
# MCP allows dots and 128 characters in a tool's name. OpenAI refuses both.
_NOT_ALLOWED_IN_NAME = re.compile(r"[^A-Za-z0-9_-]")
_LONGEST_NAME = 64
# The protocol has one flag for a tool that refused and for one that crashed. The Python servers word a crash so:
_CRASH_MESSAGE = re.compile(
    r"Error calling tool '"  # FastMCP
    r"|Error executing tool \S+$"  # the official SDK, which adds a reason only to a refusal
)


class McpCallError(Exception):
    """An MCP call that got no verdict: the server is down, timed out or crashed. A write may have been carried out."""


@contextmanager
def mcp_tools(servers: Mapping[str, McpServer]) -> Iterator[list[BaseTool]]:
    """Connect to the servers that the settings name, and give their tools, which work until the block ends.

    Raises:
        SettingsError: a server cannot be reached, or lacks a tool that its settings list.
    """
    if not servers:
        yield []
        return
    from anyio.from_thread import start_blocking_portal

    # A session belongs to one event loop, so these get a loop of their own, which any thread or loop can call into.
    with start_blocking_portal() as portal, ExitStack() as clients:
        tools = []
        for name, server in servers.items():
            client = _make_client(server)
            clients.callback(_close_client, name, client, portal)
            for tool in _chosen_tools(name, server, client, portal):
                tools.append(_on_portal(adapt_mcp_tool(tool), portal))
        yield tools


def adapt_mcp_tool(tool: BaseTool) -> BaseTool:
    """Adapt one of LangChain's MCP tools.

    The copy has a name that every provider takes, and the server's own under `mcp_name` in its metadata. It shows
    structured content where a result has no other. A refusal by the tool is a `ToolMessage` with the status `error`,
    and an outage raises `McpCallError`, where LangChain gives such a message for both.
    """
    if not isinstance(tool, StructuredTool) or tool.coroutine is None:
        return tool
    call_server = tool.coroutine

    @wraps(call_server)
    async def call(**arguments: Any) -> Any:
        try:
            output = await call_server(**arguments)
        except ToolException as error:
            # LangChain chains the failure of a call to its error. An answer from the server has no such cause.
            if error.__cause__ is not None or _CRASH_MESSAGE.match(str(error)):
                raise McpCallError(str(error)) from None
            raise
        if tool.response_format == "content_and_artifact":
            return _with_structured_content(*output)
        return output

    metadata = {"mcp": {}, "mcp_name": tool.name} | (tool.metadata or {})
    return tool.model_copy(update={"name": _provider_safe_name(tool.name), "coroutine": call, "metadata": metadata})


def _provider_safe_name(name: str) -> str:
    safe = _NOT_ALLOWED_IN_NAME.sub("_", name)
    if len(safe) <= _LONGEST_NAME and name.isascii():
        return safe
    # Much of the name is lost, so a digest keeps it apart from the others.
    suffix = "_" + hashlib.sha256(name.encode()).hexdigest()[:8]
    return safe[: _LONGEST_NAME - len(suffix)] + suffix


def _with_structured_content(content: Any, artifact: Any) -> tuple[Any, Any]:
    """A server should repeat structured content as text, but need not. LangChain then shows the model nothing."""
    if not content and isinstance(artifact, dict) and "structured_content" in artifact:
        content = json.dumps(artifact["structured_content"], ensure_ascii=False)
    return content, artifact


def _make_client(server: McpServer) -> "Client[Any]":
    try:
        from fastmcp import Client
        from fastmcp.client.transports import StdioTransport, StreamableHttpTransport
    except ImportError:
        raise SettingsError("MCP servers need the mcp extra: pip install '.[mcp]'.") from None

    if server.url:
        return Client(StreamableHttpTransport(server.url, headers=_revealed(server.headers)))
    return Client(StdioTransport(server.command or "", list(server.args), env=_revealed(server.env)))


def _revealed(secrets: Mapping[str, SecretStr]) -> dict[str, str]:
    return {name: secret.get_secret_value() for name, secret in secrets.items()}


def _chosen_tools(name: str, server: McpServer, client: "Client[Any]", portal: "BlockingPortal") -> list[BaseTool]:
    """The server's tools that its settings list, or else all of them."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "`langchain.mcp` is in beta")
        from langchain.mcp import as_langchain_tool

    async def list_tools() -> list[BaseTool]:
        async with asyncio.timeout(_LISTING_SECONDS), client:
            return [await as_langchain_tool(tool, client) for tool in await client.list_tools()]

    try:
        offered = {tool.name: tool for tool in portal.call(list_tools)}
    except Exception as error:
        raise SettingsError(f"Cannot list the tools of the MCP server {name}. {describe_error(error)}") from error
    if server.tools is None:
        return list(offered.values())
    for wanted in server.tools:
        if wanted not in offered:
            raise SettingsError(f"The MCP server {name} has no tool {wanted}. It has: {', '.join(offered)}.")
    return [offered[wanted] for wanted in server.tools]


def _on_portal(tool: BaseTool, portal: "BlockingPortal") -> BaseTool:
    """A copy of the tool that runs on the portal's event loop, whichever loop awaits it."""
    assert isinstance(tool, StructuredTool) and tool.coroutine
    original = tool.coroutine

    async def call(**arguments: Any) -> Any:
        return await asyncio.wrap_future(portal.start_task_soon(partial(original, **arguments)))

    return tool.model_copy(update={"coroutine": call})


def _close_client(name: str, client: "Client[Any]", portal: "BlockingPortal") -> None:
    try:
        portal.call(client.close)
    except Exception as error:  # A client raises its last failure again as it closes, and that has been reported.
        logger.debug("Closing the MCP server %s failed. %s", name, describe_error(error))
