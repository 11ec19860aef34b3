"""Users' own LangChain tools: reading what they return, and giving their writes a proposal and a receipt."""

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
    if isinstance(tool, StructuredTool | Tool) and tool.func is None:
        message = asyncio.run(tool.ainvoke(call, config))
    else:
        message = tool.invoke(call, config)
    if not isinstance(message, ToolMessage):
        raise TypeError(f"{tool.name} returned a {type(message).__name__}, which kefu cannot use.")
    return read_message(tool.name, message)


def read_message(tool_name: str, message: ToolMessage) -> Result:
    """The result in a tool's message. A built-in tool's is its artifact, and any other's is made from its content."""
    if isinstance(message.artifact, Result):
        return message.artifact
    text = str(message.text)
    if message.content and not text:
        text = json.dumps(message.content, default=str)
    if message.status == "error":
        return Result(outcome="invalid", data={"message": text})
    source = Source(kind="tool", ref=tool_name, at=current_caller().now)
    return Result(data={"result": json_or_text(text)}, sources=(source,))


def json_or_text(text: str) -> Any:
    """The object or list in the text, or else the text itself. Decimals stay text, so that no digit is lost."""
    if not text.startswith(("{", "[")):
        return text
    try:
        return json.loads(text, parse_float=str)
    except ValueError:
        return text


def as_reply(result: Result) -> Result:
    """The result with text for the customer. A user's tool has none, so its raw output stands in."""
    if result.text:
        return result
    value = result.data.get("result", "")
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return result.model_copy(update={"text": text})


def is_mcp(tool: BaseTool) -> bool:
    module = getattr(getattr(tool, "coroutine", None), "__module__", None) or ""
    return "mcp" in (tool.metadata or {}) or module.startswith(_MCP_ADAPTERS)


def declared_as_write(tool: BaseTool) -> bool | None:
    """Whether the tool says that it writes. None if it does not say."""
    metadata = tool.metadata or {}
    if "write" in metadata:
        return bool(metadata["write"])
    if not is_mcp(tool):
        return None
    # As in the protocol, an MCP tool may change things unless it says that it only reads.
    hints = (metadata.get("mcp") or {}).get("tool", {}).get("annotations", metadata)
    return hints.get("read_only_hint", hints.get("readOnlyHint")) is not True


def is_marked_write(tool: BaseTool) -> bool:
    return declared_as_write(tool) is True


def is_safe_to_repeat(tool: BaseTool) -> bool:
    """Whether calling the tool changes nothing. A `ShopTool` only reads or proposes, and any other must say so."""
    return isinstance(tool, ShopTool) or declared_as_write(tool) is False


class UserWrite(ShopTool):
    """Stands in for a user's write, and only proposes it. `original` is called once the customer has confirmed."""

    original: BaseTool

    def receipt(self, caller: Caller, proposal: Proposal, result: Result) -> Result:
        """What the customer is told of the tool's result, or of its refusal."""
        if result.outcome != "ok":
            text = say(caller.language, "people.refused", action=proposal.summary, cause=result.data["message"])
            return result.model_copy(update={"outcome": "refused", "text": text})
        text = say(caller.language, "people.done", result=as_reply(result).text or proposal.summary)
        return result.model_copy(update={"text": text})


def as_write(tool: BaseTool) -> UserWrite:
    """Wrap a user's tool, so that calling it asks the customer to confirm."""
    label = (tool.metadata or {}).get("label", tool.name.replace("_", " "))

    def propose(caller: Caller, **args: Any) -> Result:
        identity = json.dumps([caller.customer, args], sort_keys=True, default=str)
        key = f"{tool.name}:{hashlib.sha256(identity.encode()).hexdigest()[:32]}"
        details = ", ".join(f"{name}: {value}" for name, value in args.items())
        summary = f"{label} ({details})" if details else label
        data = {"state": "not done: waits for the customer's confirmation"}
        return Result(data=data, proposal=Proposal(key=key, subject=key, summary=summary))

    return UserWrite(
        name=tool.name,
        description=tool.description,
        args_schema=tool.tool_call_schema,
        metadata=tool.metadata,
        function=propose,
        original=tool,
    )
