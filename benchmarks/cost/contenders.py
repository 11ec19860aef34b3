"""kefu and the stock agents, each as a function from a question and a thread to the answer.

All of them get kefu's system prompt and the same tools: the same schemas, over the same functions and database.
"""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from pydantic import SecretStr

from kefu import Agent
from kefu.role import role_text
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.declare import ShopTool, observation
from kefu_tools.contract.results import Caller

Ask = Callable[[str, str], str]
NOW = datetime.fromisoformat("2026-06-29T14:30:00+08:00")
CUSTOMER = "c1001"
MODEL, KEY = "scripted", "unused"


def open_kefu(url: str, home: Path, checkpointer: SqliteSaver | None = None) -> Agent:
    """With checked replies, which need no second model call, and no embedding model, which these turns do not use."""
    settings = {"base_url": url, "api_key": KEY, "knowledge": {"embeddings": "none"}, "replies": {"mode": "checked"}}
    return Agent("tools", model=MODEL, home=home, now=NOW, checkpointer=checkpointer, settings=settings)


def kefu_ask(agent: Agent) -> Ask:
    return lambda question, thread: agent.ask(question, thread=thread, customer=CUSTOMER).text


@contextmanager
def kefu_async(agent: Agent) -> Iterator[Ask]:
    with asyncio.Runner() as loop:
        yield lambda question, thread: loop.run(agent.aask(question, thread=thread, customer=CUSTOMER)).text


@dataclass(frozen=True)
class Shared:
    """What every peer is given."""

    url: str
    prompt: str
    tools: Sequence[ShopTool]

    @classmethod
    def of(cls, url: str, agent: Agent) -> "Shared":
        prompt = role_text(agent.home, Toolset(agent.tools))
        return cls(url, prompt, [tool for tool in agent.tools if isinstance(tool, ShopTool)])


def plain(tool: ShopTool) -> Callable[..., str]:
    caller = Caller(CUSTOMER, "peer", "en", NOW)
    return lambda **args: observation(tool.function(caller, **args))


def _stock_graph(shared: Shared, saver: BaseCheckpointSaver[Any]) -> Any:
    tools = [
        StructuredTool.from_function(
            plain(tool), name=tool.name, description=tool.description, args_schema=tool.args_schema
        )
        for tool in shared.tools
    ]
    model = ChatOpenAI(model=MODEL, base_url=shared.url, api_key=SecretStr(KEY))
    return create_agent(model, tools, system_prompt=shared.prompt, checkpointer=saver)


def _call(question: str, thread: str) -> tuple[Any, Any]:
    return {"messages": [("user", question)]}, {"configurable": {"thread_id": thread}}


@contextmanager
def langchain_agent(shared: Shared, folder: Path, durability: Literal["sync", "exit"] = "sync") -> Iterator[Ask]:
    """`sync` stores each step before the next begins, as kefu does."""
    folder.mkdir()
    with SqliteSaver.from_conn_string(str(folder / "checkpoints.db")) as saver:
        graph = _stock_graph(shared, saver)

        def ask(question: str, thread: str) -> str:
            return str(graph.invoke(*_call(question, thread), durability=durability)["messages"][-1].text)

        yield ask


@contextmanager
def langchain_async(shared: Shared, folder: Path) -> Iterator[Ask]:
    folder.mkdir()
    with asyncio.Runner() as loop:
        opening = AsyncSqliteSaver.from_conn_string(str(folder / "checkpoints.db"))
        stack = AsyncExitStack()
        graph = _stock_graph(shared, loop.run(stack.enter_async_context(opening)))

        def ask(question: str, thread: str) -> str:
            return str(loop.run(graph.ainvoke(*_call(question, thread), durability="sync"))["messages"][-1].text)

        try:
            yield ask
        finally:
            loop.run(stack.aclose())
