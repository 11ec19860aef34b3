"""Users' own LangChain tools: reading what they return, and giving their writes a proposal and a commit."""

import asyncio
import hashlib
import json
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool, Tool

from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.results import Caller, Proposal, Result, Source, current_caller
from kefu_tools.language import say

_MCP_ADAPTERS = ("langchain.mcp", "langchain_mcp_adapters")


def run_tool(tool: BaseTool, args: dict[str, Any], call_id: str, config: RunnableConfig | None = None) -> Result:
    """Run a tool for the current caller, on this thread."""
    call = {"type": "tool_call", "name": tool.name, "args": args, "id": call_id}
    only_async = isinstance(tool, StructuredTool | Tool) and tool.func is None
    message = asyncio.run(tool.ainvoke(call, config)) if only_async else tool.invoke(call, config)
    if not isinstance(message, ToolMessage):
        raise TypeError(f"{tool.name} returned a {type(message).__name__}, which kefu cannot use.")
    return read_message(tool, message)


def read_message(tool: BaseTool, message: ToolMessage) -> Result:
    if isinstance(message.artifact, Result):
        return message.artifact
    text = str(message.text) or (json.dumps(message.content, default=str) if message.content else "")
    if message.status == "error":
        return Result(outcome="invalid", data={"message": text})
    try:
        value = json.loads(text, parse_float=str) if text.startswith(("{", "[")) else text
    except ValueError:
        value = text
    source = Source(kind="tool", ref=tool.name, at=current_caller().now)
    return Result(data={"result": value}, sources=(source,))


def as_reply(result: Result) -> Result:
    """A user's tool writes for the model. Its output goes to the customer only where nothing else can say it."""
    value = result.data.get("result", "")
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return result if result.text else result.model_copy(update={"text": text})


def is_mcp(tool: BaseTool) -> bool:
    module = getattr(getattr(tool, "coroutine", None), "__module__", None) or ""
    return "mcp" in (tool.metadata or {}) or module.startswith(_MCP_ADAPTERS)


def is_marked_write(tool: BaseTool) -> bool:
    """As in the protocol, an MCP tool may change things unless it says that it only reads."""
    metadata = tool.metadata or {}
    if "write" in metadata or not is_mcp(tool):
        return bool(metadata.get("write"))
    hints = (metadata.get("mcp") or {}).get("tool", {}).get("annotations", metadata)
    return hints.get("read_only_hint", hints.get("readOnlyHint")) is not True


class ForeignWrite(ShopTool):
    """It only proposes. Once the customer has confirmed, `original` is called, outside any transaction."""

    original: BaseTool

    def receipt(self, caller: Caller, proposal: Proposal, result: Result) -> Result:
        text = say(caller.language, "people.done", result=as_reply(result).text or proposal.summary)
        return result.model_copy(update={"text": text})


def as_write(tool: BaseTool) -> ForeignWrite:
    """The business key is the tool, the customer and the arguments, so the same request is carried out once."""

    def propose(caller: Caller, **args: Any) -> Result:
        identity = json.dumps([caller.customer, args], sort_keys=True, default=str)
        key = f"{tool.name}:{hashlib.sha256(identity.encode()).hexdigest()[:32]}"
        details = ", ".join(f"{name}: {value}" for name, value in args.items())
        action = (tool.metadata or {}).get("label", tool.name.replace("_", " "))
        summary = f"{action} ({details})" if details else action
        data = {"state": "not done: waits for the customer's confirmation"}
        return Result(data=data, proposal=Proposal(key=key, subject=key, summary=summary))

    return ForeignWrite(
        name=tool.name,
        description=tool.description,
        args_schema=tool.tool_call_schema,
        metadata=tool.metadata,
        function=propose,
        original=tool,
    )
