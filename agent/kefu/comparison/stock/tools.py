"""kefu's tools as a stock agent has them: plain functions, where a write takes effect when it is called."""

import json
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, Tool
from pydantic import ValidationError

from kefu.models.schemas import Json, tool_schema
from kefu_tools.contract.declare import ShopTool, observation
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.contract.results import Caller, Result, acting_for
from kefu_tools.contract.user_tools import run_tool
from kefu_tools.store.store import Store


def _result(tool: BaseTool, args: Json, store: Store, caller: Caller) -> Result:
    try:
        with acting_for(caller):
            result = run_tool(tool, args, "stock")
            if result.proposal and isinstance(tool, ShopTool) and tool.commit:
                with store.database.write():
                    return tool.commit(caller, result.proposal.model_copy(update={"tool": tool.name, "args": args}))
            return result
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in error.errors()]
        return Result(outcome="invalid", text="; ".join(problems))
    except UnavailableError:
        return Result(outcome="unavailable", text="The service is not answering.")


def plain_tools(tools: list[BaseTool], store: Store, caller: Caller) -> list[StructuredTool]:
    """A stock agent asks its questions in its reply, so it gets no tool for that."""

    def plain(tool: BaseTool) -> StructuredTool:
        def run(**args: Any) -> str:
            return observation(_result(tool, args, store, caller))

        schema = tool_schema(tool)["function"]["parameters"]
        return StructuredTool(name=tool.name, description=tool.description, args_schema=schema, func=run)

    return [plain(tool) for tool in tools if not (isinstance(tool, ShopTool) and tool.speaks)]


def read_input(text: str, names: list[str]) -> Json:
    """A JSON object, or else the value of the first argument."""
    try:
        value, _ = json.JSONDecoder().raw_decode(text.strip())
    except ValueError:
        value = None
    return value if isinstance(value, dict) else dict.fromkeys(names[:1], text.strip().strip("\"'"))


def _hint(field: Json) -> str:
    return "|".join(field.get("enum", ())) or str(field.get("anyOf", [field])[0].get("type", "string"))


def text_tool(tool: StructuredTool) -> Tool:
    """The textbook agent hands a tool one string, which alone would shut it out of any with two arguments."""

    def run(text: str) -> str:
        return str(tool.invoke(read_input(text, list(tool.args))))

    shape = json.dumps({name: _hint(field) for name, field in tool.args.items()})
    return Tool(name=tool.name, description=f"{tool.description} Input: {shape}", func=run)
