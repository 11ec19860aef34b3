"""Call one tool as LangGraph would: fill in its injected arguments, and accept a `Command` as its answer."""

from dataclasses import replace
from typing import Any

from langchain_core.messages import BaseMessage, ToolMessage, convert_to_messages
from langchain_core.tools import BaseTool
from langgraph.prebuilt import ToolRuntime
from langgraph.types import Command

from kefu_graphs.context import TurnContext
from kefu_graphs.injection import injected_values
from kefu_graphs.runtime.deadline import Deadline
from kefu_graphs.runtime.runnables import invoke
from kefu_graphs.state import join_turns
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.results import Result
from kefu_tools.contract.user_tools import read_message


def timeout_of(context: TurnContext, tool: BaseTool) -> float:
    """The seconds that the tool declares, or else `limits.tool_seconds`."""
    if isinstance(tool, ShopTool) and tool.timeout:
        return tool.timeout
    return float((tool.metadata or {}).get("timeout") or context.limits.tool_seconds)


async def call_tool(
    context: TurnContext, tool: BaseTool, arguments: dict[str, Any], call_id: str, deadline: Deadline
) -> Result:
    """Raises `OutOfTime`, and whatever the tool does."""
    if wanted := context.tools.injected(tool):
        arguments = arguments | injected_values(wanted, tool_runtime(context, call_id))
    call = {"type": "tool_call", "name": tool.name, "args": arguments, "id": call_id}
    output = await deadline.wait_for(invoke(tool, call, context.config))
    return read_message(tool.name, answer_in(context, output, call_id))


def tool_runtime(context: TurnContext, call_id: str) -> ToolRuntime[Any, Any]:
    runtime = context.runtime
    return ToolRuntime(
        state={**context.middleware_state, "messages": join_turns(context.turns), "facts": context.facts},
        context=runtime.context,
        config=context.config,
        stream_writer=runtime.stream_writer,
        tool_call_id=call_id,
        store=runtime.store,
        tools=list(context.tools),
        execution_info=runtime.execution_info,
        server_info=runtime.server_info,
    )


def answer_in(context: TurnContext, output: Any, call_id: str) -> ToolMessage:
    """Find the call's message in what a tool returned: a message, a `Command`, or a list of those."""
    messages: list[Any] = []
    for part in output if isinstance(output, list) else [output]:
        messages += _apply(context, part) if isinstance(part, Command) else [part]
    for message in messages:
        if isinstance(message, ToolMessage) and message.tool_call_id == call_id:
            return message
    return ToolMessage("", tool_call_id=call_id)


def _apply(context: TurnContext, command: Command[Any]) -> list[BaseMessage]:
    """Return a command's messages. The rest is for middleware or a parent graph: only code routes this graph."""
    update = dict(command.update) if isinstance(command.update, dict) else {"messages": command.update}
    messages = update.pop("messages", None) or []
    context.tool_updates.append(update)
    if context.call.parent:
        context.call.parent.commands.append(replace(command, update=update))
    return convert_to_messages(messages if isinstance(messages, list) else [messages])
