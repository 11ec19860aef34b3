"""The tool node's work. Every call gets a result, reads run side by side, and a write is only proposed."""

import time
from functools import partial

from langchain_core.messages import AIMessage, ToolCall, ToolMessage
from langchain_core.tools import BaseTool, ToolException
from langgraph.errors import GraphInterrupt
from pydantic import ValidationError

from kefu_graphs.nodes.calls import call_tool, deadline_for
from kefu_graphs.phrases import say
from kefu_graphs.run import Run
from kefu_graphs.state import Messages, calls_of, note
from kefu_graphs.toolset import is_write
from kefu_graphs.waiting.deadline import Deadline
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Result, acting_for


def _invalid(key: str, **values: object) -> Result:
    return Result(outcome="invalid", data={"message": say("en", f"prompt.{key}", **values)})


def _unavailable(run: Run) -> Result:
    """An outage or a timeout. The exception's text stays in the log: it may hold anything."""
    text = say(run.language, "turn.unavailable")
    return Result(outcome="unavailable", data={"message": say("en", "prompt.unavailable")}, text=text)


def _objection(run: Run, call: ToolCall, fault: str | None) -> Result | None:
    """Why the call may not run, if it may not."""
    name = call["name"]
    if name in run.tools.withheld:
        return Result(outcome="refused", text=say(run.language, "turn.read_only"))
    if (tool := run.tools.get(name)) is None:
        return _invalid("unknown_tool", name=name, names=", ".join(run.tools.names))
    if fault:
        return _invalid("bad_arguments", problems=fault)
    parameters = run.tools.parameters(name)
    known = parameters.get("properties", {})
    if (unknown := sorted(set(call["args"]) - set(known))) and not parameters.get("additionalProperties"):
        return _invalid("unknown_arguments", unknown=", ".join(unknown), known=", ".join(known) or "none")
    # Nothing checks arguments against a plain JSON schema, such as an MCP tool's, before a write is proposed.
    missing = [each for each in parameters.get("required", ()) if each not in call["args"]]
    if missing and isinstance(tool.args_schema, dict):
        return _invalid("bad_arguments", problems="; ".join(f"{each}: Field required" for each in missing))
    return None


def _validation_problems(tool: BaseTool, error: Exception) -> str | None:
    if not isinstance(error, ValidationError) or error.title != getattr(tool.args_schema, "__name__", None):
        return None
    return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())


async def _attempt(run: Run, tool: BaseTool, call: ToolCall, deadline: Deadline) -> Result:
    try:
        with acting_for(run.caller):
            result = await call_tool(run, tool, call["args"], call["id"] or "", deadline)
    except GraphInterrupt as asked:
        # Resuming would run the whole node again, so the tool's question ends the turn instead.
        return Result(data={"asked": True}, text=str(asked.args[0][0].value), ends="needs_input")
    except ToolException as error:
        return Result(outcome="invalid", data={"message": str(error)})
    except Exception as error:
        if problems := _validation_problems(tool, error):
            return _invalid("bad_arguments", problems=problems)
        raise
    if result.proposal is None:
        return result
    if written := await run.waiter.blocking(partial(run.store.confirmations.written, result.proposal.key)):
        return written.receipt or Result(outcome="refused", text=say(run.language, "turn.outcome_unknown"))
    proposal = result.proposal.model_copy(update={"tool": tool.name, "args": call["args"]})
    return result.model_copy(update={"proposal": proposal})


async def _execute(run: Run, call: ToolCall, objection: Result | None) -> Result:
    """Failures are retried within the one timeout. For a write, this is only its proposal."""
    if objection or (tool := run.tools.get(call["name"])) is None:
        return objection or _unavailable(run)
    deadline = deadline_for(run, tool, within_turn=True)
    for _ in range(run.limits.read_retries + 1):
        try:
            return await _attempt(run, tool, call, deadline)
        except (Exception, SystemExit) as error:
            log_failure(f"Tool {tool.name}", error)
        if time.monotonic() >= deadline.at:
            break
    return _unavailable(run)


async def run_calls(run: Run) -> Messages:
    step = run.turn[-1]
    calls = step.tool_calls if isinstance(step, AIMessage) else []
    allowance, faults = run.limits.tool_calls - len(calls_of(run.turn[:-1])), note(step).faults
    objections = [
        _objection(run, call, faults.get(call["id"] or "")) if index < allowance else _invalid("too_many_calls")
        for index, call in enumerate(calls)
    ]
    results = await run.waiter.together([_execute(run, *each) for each in zip(calls, objections, strict=True)])
    return [run.observed(call, result) for call, result in zip(calls, results, strict=True)]


def cut_short(run: Run, call: ToolCall) -> ToolMessage:
    """The result of a call that a crash left without one. A write had not got past its proposal."""
    key = "prompt.write_cut_short" if is_write(run.tools.get(call["name"])) else "prompt.unavailable"
    return run.observed(call, Result(outcome="unavailable", data={"message": say("en", key)}))
