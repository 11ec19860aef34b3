"""From a model's output to the one form that every strategy stores: a message with tool calls."""

import json
from typing import Any

from langchain_core.messages import AIMessage, ToolCall
from langchain_core.messages.tool import tool_call

from kefu_graphs.phrases import say
from kefu_graphs.run import Run, new_message_id
from kefu_graphs.state import Note, calls_of, noted
from kefu_graphs.strategies import Strategy
from kefu_graphs.strategies.parsing import Call, FormatError, Parsed, bind_arguments

# How providers say that the output was cut.
_ENDINGS = ("finish_reason", "stop_reason", "done_reason", "status")
_CUT = {"length", "max_tokens", "content_filter", "incomplete"}
_RAW_CALLS = ("tool_calls", "function_call")


def _storable(text: str) -> str:
    return text.replace("\x00", "").encode(errors="replace").decode()


def read_output(output: AIMessage, strategy: Strategy) -> Parsed:
    if any(str(output.response_metadata.get(key)).lower() in _CUT for key in _ENDINGS):
        raise FormatError(say("en", "prompt.cut_off"))
    text = _storable(str(output.text))
    calls = [Call(call["name"], call["args"]) for call in output.tool_calls]
    calls += [Call(call["name"] or "", call["args"]) for call in output.invalid_tool_calls]
    if not calls:
        return strategy.read(text)
    try:
        beside = strategy.read(text)
    except FormatError:
        beside = Parsed()
    return Parsed(thought=beside.thought or beside.answer or "", calls=tuple(calls), answer=beside.answer)


def replayed(output: AIMessage) -> dict[str, Any]:
    """What a provider needs sent back, such as its reasoning. Raw calls are not, as they may be invalid JSON."""
    return {name: value for name, value in output.additional_kwargs.items() if name not in _RAW_CALLS and value}


def _arguments(run: Run, call: Call) -> dict[str, Any]:
    if call.fault:
        raise FormatError(call.fault)
    if run.tools.get(call.name) is None:
        return {}
    bound = bind_arguments(call.args, run.tools.parameters(call.name))
    try:
        # Through JSON, so that whatever is left can be checkpointed and sent in the next request.
        text = _storable(json.dumps(bound, ensure_ascii=False, allow_nan=False, default=str)).replace("\\u0000", "")
        storable: dict[str, Any] = json.loads(text, parse_int=lambda digits: digits if digits[18:] else int(digits))
    except (ValueError, TypeError, RecursionError):
        raise FormatError(say("en", "prompt.not_json")) from None
    return storable


def step_message(run: Run, output: AIMessage, parsed: Parsed) -> AIMessage:
    """Every call gets an id of its own. The model's words go in the note, since no check has passed them."""
    offered = [*(call["id"] for call in output.tool_calls), *(call["id"] for call in output.invalid_tool_calls)]
    taken = {call["id"] for turn in run.turns for call in calls_of(turn)}
    calls: list[ToolCall] = []
    faults: dict[str, str] = {}
    for index, call in enumerate(parsed.calls):
        given = offered[index] if index < len(offered) else None
        call_id = given if given and given not in taken else f"call_{new_message_id()}"
        taken.add(call_id)
        try:
            args = _arguments(run, call)
        except FormatError as error:
            args, faults[call_id] = {}, str(error)
        name = "".join(c if c.isascii() and (c.isalnum() or c in "-_") else "_" for c in call.name[:64]) or "unnamed"
        calls.append(tool_call(name=call.name if run.tools.get(call.name) else name, args=args, id=call_id))
    # Blocks such as Anthropic's signed thinking must go back as they came.
    blocks = [] if isinstance(output.content, str) else output.content
    kept = [
        b for b in blocks if isinstance(b, dict) and ("thinking" in b.get("type", "") or b.get("type") == "reasoning")
    ]
    message = AIMessage([*kept] or "", id=new_message_id(), tool_calls=calls, additional_kwargs=replayed(output))
    said = Note(thought=parsed.thought, plan=parsed.plan, faults=faults, remark=parsed.answer or "")
    return noted(message, run.stamp("model"), said)
