"""The tool node's work. Every call gets a result, reads run side by side, and a write is only proposed."""

import time
from functools import partial

from langchain_core.messages import AIMessage, ToolCall, ToolMessage
from langchain_core.tools import BaseTool, ToolException
from langgraph.errors import GraphInterrupt
from pydantic import ValidationError

from kefu_graphs.run import Run, say
from kefu_graphs.state import calls_of, note
from kefu_graphs.toolset import is_write
from kefu_graphs.waiting.background import finish_by, start
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.foreign import run_tool
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Result, acting_for


def _invalid(key: str, **values: object) -> Result:
    return Result(outcome="invalid", data={"message": say("en", f"prompt.{key}", **values)})


def _unavailable(run: Run) -> Result:
    """An outage or a timeout. The exception's text stays in the log: it may hold anything."""
    text = say(run.language, "turn.unavailable")
    return Result(outcome="unavailable", data={"message": say("en", "prompt.unavailable")}, text=text)


def seconds_for(run: Run, tool: BaseTool) -> float:
    declared = tool.timeout if isinstance(tool, ShopTool) else None
    return float(declared or (tool.metadata or {}).get("timeout") or run.limits.tool_seconds)


def _objection(run: Run, call: ToolCall, fault: str | None) -> Result | None:
    """Why the call may not run, if it may not."""
    name = call["name"]
    if name in run.tools.withheld:
        return Result(outcome="refused", text=say(run.language, "turn.read_only"))
    if run.tools.get(name) is None:
        return _invalid("unknown_tool", name=name, names=", ".join(run.tools.names))
    if fault:
        return _invalid("bad_arguments", problems=fault)
    parameters = run.tools.parameters(name)
    known = parameters.get("properties", {})
    if (unknown := sorted(set(call["args"]) - set(known))) and not parameters.get("additionalProperties"):
        return _invalid("unknown_arguments", unknown=", ".join(unknown), known=", ".join(known) or "none")
    return None


def _validation_problems(tool: BaseTool, error: Exception) -> str | None:
    if not isinstance(error, ValidationError) or error.title != getattr(tool.args_schema, "__name__", None):
        return None
    return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())


def _attempt(run: Run, tool: BaseTool, call: ToolCall) -> Result:
    try:
        with acting_for(run.caller):
            result = run_tool(tool, call["args"], call["id"] or "", run.config)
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
    if written := run.store.confirmations.written(result.proposal.key):
        return written.receipt or Result(outcome="refused", text=say(run.language, "turn.outcome_unknown"))
    proposal = result.proposal.model_copy(update={"tool": tool.name, "args": call["args"]})
    return result.model_copy(update={"proposal": proposal})


def _execute(run: Run, tool: BaseTool, call: ToolCall, deadline: float) -> Result:
    """Failures are retried within the one timeout. For a write, this is only its proposal."""
    for _ in range(run.limits.read_retries + 1):
        try:
            return _attempt(run, tool, call)
        except (Exception, SystemExit) as error:
            log_failure(f"Tool {tool.name}", error)
        if time.monotonic() >= deadline:
            break
    return _unavailable(run)


def run_calls(run: Run) -> list[ToolMessage]:
    step = run.turn[-1]
    calls = step.tool_calls if isinstance(step, AIMessage) else []
    allowance = run.limits.tool_calls - len(calls_of(run.turn[:-1]))
    faults = note(step).faults
    results: dict[int, Result] = {}
    running = {}
    for index, call in enumerate(calls):
        objection = (
            _objection(run, call, faults.get(call["id"] or "")) if index < allowance else _invalid("too_many_calls")
        )
        if objection:
            results[index] = objection
        elif tool := run.tools.get(call["name"]):
            deadline = min(time.monotonic() + seconds_for(run, tool), run.deadline.at)
            running[index] = deadline, start(partial(_execute, run, tool, call, deadline))
    for index, (deadline, future) in running.items():
        try:
            results[index] = finish_by(deadline, future)
        except TimeoutError as error:
            log_failure(f"Tool {calls[index]['name']}", error)
            results[index] = _unavailable(run)
    return [run.observed(call, results[index]) for index, call in enumerate(calls)]


def cut_short(run: Run, call: ToolCall) -> ToolMessage:
    """The result of a call that a crash left without one. A write had not got past its proposal."""
    key = "prompt.write_cut_short" if is_write(run.tools.get(call["name"])) else "prompt.unavailable"
    return run.observed(call, Result(outcome="unavailable", data={"message": say("en", key)}))
