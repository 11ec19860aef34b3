"""Turn a model's output into the one form that every strategy stores: a message with tool calls, or a draft reply."""

import json
import re
from typing import Any

from langchain_core.messages import AIMessage, ToolCall
from langchain_core.messages.tool import tool_call

from kefu_graphs.context import TurnContext
from kefu_graphs.nodes.hooks import SendBack
from kefu_graphs.phrases import say
from kefu_graphs.state import Note, calls_of, join_turns, new_message_id, with_note
from kefu_graphs.strategies import Strategy
from kefu_graphs.strategies.parsing import Call, FormatError, Parsed, bind_arguments
from kefu_graphs.strategies.parsing.stop_reasons import is_complete
from kefu_graphs.strategies.reasoning import reasoning_blocks
from kefu_tools.contract.inputs import storable

# Where providers say why the output ended.
_STOP_REASON_FIELDS = ("finish_reason", "stop_reason", "done_reason", "status")
_RAW_CALL_FIELDS = ("tool_calls", "function_call")
_LONGEST_INTEGER = 18


def parse_output(context: TurnContext, output: AIMessage, strategy: Strategy) -> AIMessage:
    """Return the step or the draft reply in a model's output. Raises `SendBack` if there is neither."""
    try:
        parsed = _parse(context, output, strategy)
    except FormatError as error:
        advice = say("en", "prompt.format_error", problem=error)
        raise SendBack(str(output.text), str(error), advice, "format") from None
    return to_message(context, parsed, output)


def to_message(context: TurnContext, parsed: Parsed, output: AIMessage | None = None) -> AIMessage:
    """The message for a parsed output. Words beside tool calls go in its note, since no check has passed them."""
    output = output or AIMessage("")
    # A provider needs its reasoning sent back. Its raw calls are dropped, as they may be invalid JSON.
    extras = {name: value for name, value in output.additional_kwargs.items() if name not in _RAW_CALL_FIELDS and value}
    if not parsed.calls:
        draft = AIMessage(parsed.answer or "", id=new_message_id(), additional_kwargs=extras)
        return with_note(draft, context.stamp("model"), Note(thought=parsed.thought))

    calls: list[ToolCall] = []
    faults: dict[str, str] = {}
    for call, call_id in zip(parsed.calls, _call_ids(context, output, len(parsed.calls)), strict=True):
        try:
            arguments = _arguments(context, call)
        except FormatError as error:
            arguments = {}
            faults[call_id] = str(error)
        calls.append(tool_call(name=_sendable_name(context, call.name), args=arguments, id=call_id))
    step = AIMessage(reasoning_blocks(output) or "", id=new_message_id(), tool_calls=calls, additional_kwargs=extras)
    details = Note(thought=parsed.thought, plan=parsed.plan, faults=faults, remark=parsed.answer or "")
    return with_note(step, context.stamp("model"), details)


def _parse(context: TurnContext, output: AIMessage, strategy: Strategy) -> Parsed:
    if _is_cut_off(output):
        raise FormatError(say("en", "prompt.cut_off"))
    text = storable(str(output.text))
    native_calls = [Call(call["name"], call["args"]) for call in output.tool_calls]
    native_calls += [Call(call["name"] or "", call["args"]) for call in output.invalid_tool_calls]
    if not native_calls:
        return strategy.parse(text, context.tools)
    try:
        beside = strategy.parse(text, context.tools)
    except FormatError:
        beside = Parsed()
    return Parsed(thought=beside.thought or beside.answer or "", calls=tuple(native_calls), answer=beside.answer)


def _is_cut_off(output: AIMessage) -> bool:
    for field in _STOP_REASON_FIELDS:
        reason = output.response_metadata.get(field)
        if reason and isinstance(reason, str):
            # Only the first field counts: beside `finish_reason`, vLLM's `stop_reason` is the stop sequence itself.
            return not is_complete(reason)
    return False


def _call_ids(context: TurnContext, output: AIMessage, count: int) -> list[str]:
    """The provider's id for each call, or a new one where that is missing or already used."""
    offered = [call["id"] for call in output.tool_calls] + [call["id"] for call in output.invalid_tool_calls]
    offered += [None] * count
    used = {call["id"] for call in calls_of(join_turns(context.turns))}
    ids = []
    for call_id in offered[:count]:
        if not call_id or call_id in used:
            call_id = f"call_{new_message_id()}"
        used.add(call_id)
        ids.append(call_id)
    return ids


def _arguments(context: TurnContext, call: Call) -> dict[str, Any]:
    if call.fault:
        raise FormatError(call.fault)
    if context.tools.get(call.name) is None:
        return {}
    bound = bind_arguments(call.args, context.tools.parameters(call.name))
    try:
        # Through JSON, so that whatever is left can be checkpointed and sent in the next request.
        text = storable(json.dumps(bound, ensure_ascii=False, allow_nan=False, default=str)).replace("\\u0000", "")
        arguments: dict[str, Any] = json.loads(text, parse_int=_storable_integer)
    except (ValueError, TypeError, RecursionError):
        raise FormatError(say("en", "prompt.not_json")) from None
    return arguments


def _storable_integer(digits: str) -> int | str:
    """A checkpoint cannot hold an integer of more than 64 bits."""
    return digits if len(digits) > _LONGEST_INTEGER else int(digits)


def _sendable_name(context: TurnContext, name: str) -> str:
    """An unknown tool's name is sent back with the history, and providers allow only some characters in it."""
    if context.tools.get(name):
        return name
    return re.sub(r"[^A-Za-z0-9_-]", "_", name[:64]) or "unnamed"
