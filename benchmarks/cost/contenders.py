"""kefu and the stock agents, each as a function from a question and a thread to the answer.

All of them get kefu's system prompt and the same tools: the same schemas, over the same functions and database.
"""

import asyncio
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import agents
import pydantic_ai
from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite import SqliteSaver
from openai import AsyncOpenAI
from pydantic import SecretStr
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from kefu import Agent
from kefu.models.schemas import tool_schema
from kefu_graphs.run import say
from kefu_tools.contract.declare import ShopTool, observation
from kefu_tools.contract.results import Caller

Ask = Callable[[str, str], str]
NOW = datetime.fromisoformat("2026-06-29T14:30:00+08:00")
CUSTOMER = "c1001"
_MODEL, _KEY = "scripted", "unused"


def open_kefu(url: str, home: Path) -> Agent:
    """With its defaults, but for the embedding model, which these turns do not use."""
    settings = {"base_url": url, "api_key": _KEY, "knowledge": {"embeddings": "none"}}
    return Agent("tools", model=_MODEL, home=home, now=NOW, settings=settings)


def kefu_ask(agent: Agent) -> Ask:
    return lambda question, thread: agent.ask(question, thread=thread, customer=CUSTOMER).text


@dataclass(frozen=True)
class Shared:
    """What every peer is given."""

    url: str
    prompt: str
    tools: Sequence[ShopTool]

    @classmethod
    def of(cls, url: str, agent: Agent) -> "Shared":
        prompt = say("en", "prompt.role", shop=agent.settings.shop.name, tone=agent.settings.shop.tone)
        return cls(url, prompt, [tool for tool in agent.tools if isinstance(tool, ShopTool)])


def _plain(tool: ShopTool) -> Callable[..., str]:
    caller = Caller(CUSTOMER, "peer", "en", NOW)
    return lambda **args: observation(tool.function(caller, **args))


def _parameters(tool: ShopTool) -> dict[str, Any]:
    return dict(tool_schema(tool)["function"]["parameters"])


@contextmanager
def langchain_agent(shared: Shared, folder: Path, durability: Literal["sync", "exit"] = "sync") -> Iterator[Ask]:
    """`sync` stores each step before the next begins, as kefu does."""
    tools = [
        StructuredTool.from_function(
            _plain(tool), name=tool.name, description=tool.description, args_schema=tool.args_schema
        )
        for tool in shared.tools
    ]
    model = ChatOpenAI(model=_MODEL, base_url=shared.url, api_key=SecretStr(_KEY))
    folder.mkdir()
    with SqliteSaver.from_conn_string(str(folder / "checkpoints.db")) as saver:
        graph = create_agent(model, tools, system_prompt=shared.prompt, checkpointer=saver)

        def ask(question: str, thread: str) -> str:
            given: Any = {"messages": [("user", question)]}
            state = graph.invoke(given, {"configurable": {"thread_id": thread}}, durability=durability)
            return str(state["messages"][-1].text)

        yield ask


def _sdk_tool(tool: ShopTool) -> agents.FunctionTool:
    run = _plain(tool)

    async def invoke(_context: object, arguments: str) -> str:
        # On a thread, as the SDK runs any function that blocks.
        return await asyncio.to_thread(run, **json.loads(arguments))

    return agents.FunctionTool(tool.name, tool.description, _parameters(tool), invoke, strict_json_schema=False)


@contextmanager
def agents_sdk(shared: Shared, folder: Path) -> Iterator[Ask]:
    agents.set_tracing_disabled(True)
    model = agents.OpenAIChatCompletionsModel(_MODEL, AsyncOpenAI(base_url=shared.url, api_key=_KEY))
    agent = agents.Agent("shop", instructions=shared.prompt, model=model, tools=[*map(_sdk_tool, shared.tools)])
    folder.mkdir()
    with asyncio.Runner() as loop:

        def ask(question: str, thread: str) -> str:
            with closing(agents.SQLiteSession(thread, folder / "sessions.db")) as session:
                return str(loop.run(agents.Runner.run(agent, question, session=session)).final_output)

        yield ask


@contextmanager
def pydantic_agent(shared: Shared) -> Iterator[Ask]:
    """It stores nothing."""
    tools = [pydantic_ai.Tool.from_schema(_plain(t), t.name, t.description, _parameters(t)) for t in shared.tools]
    model = OpenAIChatModel(_MODEL, provider=OpenAIProvider(base_url=shared.url, api_key=_KEY))
    agent = pydantic_ai.Agent(model, instructions=shared.prompt, tools=tools)
    with asyncio.Runner() as loop:
        yield lambda question, _thread: loop.run(agent.run(question)).output
