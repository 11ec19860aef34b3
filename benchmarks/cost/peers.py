"""The agents of other frameworks, which `requirements.txt` installs."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import agents
import pydantic_ai
from openai import AsyncOpenAI
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from benchmarks.cost.contenders import KEY, MODEL, Ask, Shared, plain
from kefu.models.schemas import tool_schema
from kefu_tools.contract.declare import ShopTool


def _parameters(tool: ShopTool) -> dict[str, Any]:
    return dict(tool_schema(tool)["function"]["parameters"])


def _sdk_tool(tool: ShopTool) -> agents.FunctionTool:
    run = plain(tool)

    async def invoke(_context: object, arguments: str) -> str:
        # On a thread, as the SDK runs any function that blocks.
        return await asyncio.to_thread(run, **json.loads(arguments))

    return agents.FunctionTool(tool.name, tool.description, _parameters(tool), invoke, strict_json_schema=False)


@contextmanager
def agents_sdk(shared: Shared, folder: Path) -> Iterator[Ask]:
    agents.set_tracing_disabled(True)
    model = agents.OpenAIChatCompletionsModel(MODEL, AsyncOpenAI(base_url=shared.url, api_key=KEY))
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
    tools = [pydantic_ai.Tool.from_schema(plain(t), t.name, t.description, _parameters(t)) for t in shared.tools]
    model = OpenAIChatModel(MODEL, provider=OpenAIProvider(base_url=shared.url, api_key=KEY))
    agent = pydantic_ai.Agent(model, instructions=shared.prompt, tools=tools)
    with asyncio.Runner() as loop:
        yield lambda question, _thread: loop.run(agent.run(question)).output
