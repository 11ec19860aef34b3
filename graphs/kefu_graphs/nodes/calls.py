"""Calling one tool, with what LangGraph's tools expect: injected arguments, and a `Command` as the answer."""

import time
from dataclasses import replace
from typing import Any

from langchain_core.messages import ToolMessage, convert_to_messages
from langchain_core.tools import BaseTool
from langgraph.runtime import get_runtime
from langgraph.types import Command

from kefu_graphs.injection import injected_values
from kefu_graphs.persistence.holds import hold_of
from kefu_graphs.run import Run
from kefu_graphs.waiting.deadline import Deadline
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.foreign import read_message
from kefu_tools.contract.results import Result


def deadline_for(run: Run, tool: BaseTool, *, within_turn: bool) -> Deadline:
    declared = tool.timeout if isinstance(tool, ShopTool) else None
    seconds = float(declared or (tool.metadata or {}).get("timeout") or run.limits.tool_seconds)
    return Deadline(min(seconds, run.deadline.at - time.monotonic()) if within_turn else seconds)


async def call_tool(run: Run, tool: BaseTool, args: dict[str, Any], call_id: str, deadline: Deadline) -> Result:
    """Raises `OutOfTime`, and whatever the tool does."""
    if wanted := run.tools.injected(tool):
        hold, runtime = hold_of(run.config), get_runtime()
        if hold and (parent := hold.parent):
            store = parent.store if runtime.store is None else runtime.store
            runtime = runtime.override(context=parent.context, store=store, stream_writer=parent.stream_writer)
        state = {"messages": [message for turn in run.turns for message in turn], "facts": run.facts}
        args = args | injected_values(wanted, state, runtime, run.config, call_id, [*run.tools])
    call = {"type": "tool_call", "name": tool.name, "args": args, "id": call_id}
    output = await run.waiter.invoke(tool, call, run.config, deadline)
    parts = output if isinstance(output, list) else [output]
    messages = [each for part in parts for each in (_obey(run, part) if isinstance(part, Command) else [part])]
    answers = (each for each in messages if isinstance(each, ToolMessage) and each.tool_call_id == call_id)
    return read_message(tool, next(answers, None) or ToolMessage("", tool_call_id=call_id))


def _obey(run: Run, command: Command[Any]) -> list[Any]:
    """A command's messages. The rest of it is for a parent graph, since only code decides where this one goes."""
    update = dict(command.update) if isinstance(command.update, dict) else {"messages": command.update}
    messages = update.pop("messages", None) or []
    if hold := hold_of(run.config):
        hold.commands.append(replace(command, update=update))
    return convert_to_messages(messages if isinstance(messages, list) else [messages])
