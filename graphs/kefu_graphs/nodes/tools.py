"""The tool node. Every call gets a result, reads run side by side, and a write is only proposed."""

import asyncio
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, ToolException
from langgraph.errors import GraphInterrupt
from pydantic import ValidationError

from kefu_graphs.context import Resources, TurnContext
from kefu_graphs.nodes.hooks import Hook, ToolHandler, wrapped
from kefu_graphs.nodes.tool_calls import call_tool, timeout_of
from kefu_graphs.phrases import say
from kefu_graphs.runtime.deadline import Deadline
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import State, calls_of, note
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Result, acting_for
from kefu_tools.contract.user_tools import UserWrite, is_safe_to_repeat


async def tools_node(
    state: State, config: RunnableConfig, *, resources: Resources, hooks: Sequence[Hook]
) -> dict[str, Any]:
    """Add a result for each call of the last step."""
    context = TurnContext(resources, state, config)
    calls, run = calls_of(context.turn[-1:]), wrapped(run_call, hooks, "wrap_tool")
    with context.store.wording.in_use(), acting_for(context.caller):
        results = await asyncio.gather(*(_result_of(context, call, run) for call in calls))
        context.turn.extend([context.tool_message(call, result) for call, result in zip(calls, results, strict=True)])
    return context.state_update()


async def _result_of(context: TurnContext, call: ToolCall, run: ToolHandler) -> Result:
    """Any error that is left counts as an outage. Its text stays in the log, because it may hold anything."""
    if call not in calls_of(context.turn)[: context.limits.tool_calls]:
        return _invalid("too_many_calls")
    if fault := note(context.turn[-1]).faults.get(call["id"] or ""):
        return _invalid("bad_arguments", problems=fault)
    try:
        return await run(context, call)
    except Exception as error:
        log_failure(f"Tool {call['name']}", error)
        return unavailable(context)


async def run_call(context: TurnContext, call: ToolCall) -> Result:
    """Check a call and run it. A failure is retried within the one timeout, if the tool is safe to repeat."""
    if call["name"] in context.tools.withheld:
        return Result(outcome="refused", text=say(context.language, "turn.read_only"))
    tool = context.tools.get(call["name"])
    if tool is None:
        return _invalid("unknown_tool", name=call["name"], names=", ".join(context.tools.names))
    if problem := _check_argument_names(context, tool, call):
        return problem

    deadline = Deadline(min(timeout_of(context, tool), context.call.deadline.seconds_left))
    retries = context.limits.read_retries if is_safe_to_repeat(tool) else 0
    for _ in range(retries):
        try:
            return await _attempt(context, tool, call, deadline)
        except Exception as error:
            if deadline.has_passed:
                raise
            log_failure(f"Tool {tool.name}", error)
    return await _attempt(context, tool, call, deadline)


def _check_argument_names(context: TurnContext, tool: BaseTool, call: ToolCall) -> Result | None:
    parameters = context.tools.parameters(tool.name)
    known = parameters.get("properties", {})
    unknown = sorted(set(call["args"]) - set(known))
    if unknown and not parameters.get("additionalProperties"):
        return _invalid("unknown_arguments", unknown=", ".join(unknown), known=", ".join(known) or "none")
    # LangChain checks nothing against a plain JSON schema, such as an MCP tool's.
    missing = [name for name in parameters.get("required", ()) if name not in call["args"]]
    if missing and isinstance(tool.args_schema, dict):
        return _invalid("bad_arguments", problems="; ".join(f"{name}: Field required" for name in missing))
    return None


async def _attempt(context: TurnContext, tool: BaseTool, call: ToolCall, deadline: Deadline) -> Result:
    try:
        result = await call_tool(context, tool, call["args"], call["id"] or "", deadline)
    except GraphInterrupt as asked:
        # Resuming would run the whole node again, so the tool's question ends the turn instead.
        return Result(data={"asked": True}, text=str(asked.args[0][0].value), ends="needs_input")
    except ToolException as error:
        return Result(outcome="invalid", data={"message": str(error)})
    except ValidationError as error:
        if error.title != getattr(tool.args_schema, "__name__", None):
            raise  # It is about something inside the tool, not about the model's arguments.
        problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        return _invalid("bad_arguments", problems="; ".join(problems))
    if result.proposal is None:
        return result

    confirmations, key = context.store.confirmations, result.proposal.key
    if isinstance(tool, UserWrite):  # kefu cannot tell whether it is still in effect, so it may be asked for again.
        key = await in_thread(confirmations.next_key, key)
    if written := await in_thread(confirmations.written, key):
        return written.receipt or Result(outcome="refused", text=say(context.language, "turn.outcome_unknown"))
    proposal = result.proposal.model_copy(update={"tool": tool.name, "args": call["args"]})
    return result.model_copy(update={"proposal": proposal})


def interrupted_result(context: TurnContext, call: ToolCall) -> ToolMessage:
    """The result of a call that a crash left without one. A write had not got past its proposal."""
    phrase = "prompt.write_cut_short" if context.tools.is_write(call["name"]) else "prompt.unavailable"
    return context.tool_message(call, Result(outcome="unavailable", data={"message": say("en", phrase)}))


def unavailable(context: TurnContext) -> Result:
    """The result of an outage or a timeout."""
    text = say(context.language, "turn.unavailable")
    return Result(outcome="unavailable", data={"message": say("en", "prompt.unavailable")}, text=text)


def _invalid(phrase: str, **values: object) -> Result:
    """The result of a call that the model must mend."""
    return Result(outcome="invalid", data={"message": say("en", f"prompt.{phrase}", **values)})
