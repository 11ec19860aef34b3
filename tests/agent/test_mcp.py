"""MCP tools, from a real server on loopback."""

import asyncio
import socket
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import uvicorn

from kefu import Agent, SettingsError
from kefu.mcp import McpCallError, adapt_mcp_tool, mcp_tools
from kefu.mcp_settings import McpServer
from kefu.testing import ScriptedModel, call

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:`langchain.mcp` is in beta")]
POINTS, MUG = call("points", card="gold"), call("redeem", gift="mug")


@contextmanager
def running_server(port=0):
    import langchain.mcp  # noqa: F401  Before the server's thread, which would import the same modules at once.

    from tests.agent.mcp_server import server

    with socket.create_server(("127.0.0.1", port)) as listening:
        http = uvicorn.Server(uvicorn.Config(server.http_app(), log_level="error", timeout_graceful_shutdown=1))
        (thread := threading.Thread(target=http.run, args=([listening],), daemon=True)).start()
        yield f"http://127.0.0.1:{listening.getsockname()[1]}/mcp"
        http.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def url():
    with running_server() as url:
        yield url


@pytest.fixture
def calls():
    from tests.agent.mcp_server import calls

    calls.clear()
    return calls


def test_tools_of_a_session_on_the_callers_loop_read_at_once_and_write_when_confirmed(start, url, calls):
    from langchain.mcp import MCPAdapter

    async def converse():
        async with MCPAdapter(url) as session:
            agent = start(POINTS, MUG, tools=await session.list_tools())
            reply = await agent.aask("Spend my points on a mug")
            assert ("420" in reply.steps[0].observation, calls) == (True, [])
            return [await agent.aconfirm(reply.pending.id) for _ in range(2)]

    assert all("A mug is yours." in receipt.text for receipt in asyncio.run(converse()))
    assert calls == ["mug"]


def test_a_server_in_kefu_toml_serves_sync_and_async_calls_and_a_failed_write_is_not_retried(start, url, calls):
    Path("home/kefu.toml").write_text(f'[mcp.loyalty]\nurl = "{url}"\n')
    agent = start(POINTS, "You have 420 points.", call("redeem"), call("redeem", gift="yacht"))
    assert asyncio.run(agent.aask("My points?")).text == "You have 420 points."
    asked = agent.ask("A yacht, please")
    assert "gift: Field required" in asked.steps[0].observation
    assert (agent.confirm(asked.pending.id).status, calls) == ("handed_off", ["yacht"])


def test_read_only_leaves_out_whatever_is_not_marked_read_only(start, url, calls):
    agent = start(MUG, respond=lambda _: "I can't.", read_only=True, settings={"mcp": {"loyalty": {"url": url}}})
    assert {"points", "redeem"} & {each.name for each in agent.tools} == {"points"}
    assert (agent.ask("A mug, please").steps[0].outcome, calls) == ("refused", [])


def test_a_server_may_be_a_command(start):
    server = {"command": sys.executable, "args": [str(Path(__file__).with_name("mcp_server.py"))], "tools": ["points"]}
    agent = start(POINTS, "You have 420 points.", settings={"mcp": {"loyalty": server}})
    assert (agent.ask("My points?").text, agent.tools[-1].name) == ("You have 420 points.", "points")


def test_a_server_that_cannot_be_used_fails_when_the_agent_is_made(start, url):
    for servers, cause in [
        ({"a": {}}, "either a url or a command"),
        ({"a": {"command": "./no-such-program"}}, "Cannot list the tools of the MCP server a"),
        ({"a": {"url": url, "tools": ["pints"]}}, "no tool pints"),
        ({"a": {"url": url}, "b": {"url": url}}, "Two tools are named points"),
    ]:
        with pytest.raises(SettingsError, match=cause):
            start(settings={"mcp": servers})


def test_a_dotted_name_is_one_that_providers_take_and_structured_content_is_shown(start, url):
    server = {"url": url, "tools": ["card.tier"]}
    agent = start(call("card_tier"), "You are platinum.", settings={"mcp": {"loyalty": server}})
    [step] = agent.ask("My tier?").steps
    assert (agent.tools[-1].name, step.outcome, "platinum" in step.observation) == ("card_tier", "ok", True)


def redeem(tool, gift):
    return tool.ainvoke({"type": "tool_call", "name": "redeem", "args": {"gift": gift}, "id": "1"})


def test_a_refusal_is_an_error_message_and_a_crash_or_an_outage_raises():
    with running_server() as url:
        connection = mcp_tools({"loyalty": McpServer(url=url, tools=("redeem",))})
        [tool] = connection.__enter__()
        refusal = asyncio.run(redeem(tool, "car"))
        assert (refusal.status, refusal.text) == ("error", "You have too few points.")
        with pytest.raises(McpCallError, match="warehouse"):
            asyncio.run(redeem(tool, "yacht"))
    with pytest.raises(McpCallError, match="unavailable"):
        asyncio.run(redeem(tool, "mug"))
    connection.__exit__(None, None, None)


def test_the_tools_of_a_users_own_session_can_be_adapted_too(url):
    from langchain.mcp import MCPAdapter

    async def use():
        async with MCPAdapter(url) as session:
            tools = {tool.name: tool for tool in map(adapt_mcp_tool, await session.list_tools())}
            return await tools["card_tier"].ainvoke({}), (await redeem(tools["redeem"], "car")).status

    assert asyncio.run(use()) == ('{"tier": "platinum"}', "error")


def test_a_server_that_goes_down_is_unavailable_until_it_is_back_and_the_agent_still_closes():
    model = ScriptedModel([POINTS, "I can't check that now."] * 3)
    with running_server() as url:
        agent = Agent(model=model, settings={"mcp": {"loyalty": {"url": url}}})
    with agent:
        assert agent.ask("My points?", thread="down").steps[0].outcome == "unavailable"
        with running_server(urlsplit(url).port):
            assert agent.ask("My points?", thread="back").steps[0].outcome == "ok"
        assert agent.ask("My points?", thread="down again").steps[0].outcome == "unavailable"
