"""The limits that stop a turn: on time, calls, tokens, retries, and going round in circles."""

import json
import re
import unicodedata
from collections import Counter

from kefu_graphs.nodes.hooks import SendBack, StepRequest, StopTurn
from kefu_graphs.outcomes import Usage
from kefu_graphs.state import Messages, calls_of, tool_messages, usage_of

_REPEATS_IN_A_LOOP = 3
_REWRITES = 1


def check_limits(request: StepRequest) -> None:
    """Raise `StopTurn` if the turn may not call the model again."""
    context, limits = request.context, request.context.limits
    usage = usage_of(context.turn) + request.log.usage
    if _is_looping(context.turn):
        raise StopTurn("loop")
    if context.call.deadline.has_passed:
        raise StopTurn("time")
    if len(calls_of(context.turn)) > limits.tool_calls:
        raise StopTurn("tool_calls")
    if not has_model_calls_left(request):
        raise StopTurn("steps")
    if usage.input_tokens + usage.output_tokens >= limits.tokens:
        raise StopTurn("tokens")


def has_model_calls_left(request: StepRequest) -> bool:
    """A review counts as a model call."""
    made = usage_of(request.context.turn).model_calls + request.log.usage.model_calls
    return made < request.context.limits.steps


def check_retries(request: StepRequest, problem: SendBack) -> None:
    """Count an output that was sent back. Raise `StopTurn` if the model has had all its tries."""
    log = request.log
    log.rejected.append(problem.cause)
    if problem.reason == "format":
        log.usage += Usage(parse_failures=1)
    else:
        log.usage += Usage(blocked_replies=1)
    if log.usage.parse_failures > request.context.limits.format_retries or log.usage.blocked_replies > _REWRITES:
        raise StopTurn(problem.reason, problem.cause)


def normalised(arguments: object) -> str:
    """Arguments as text that ignores case, spacing and the width of characters."""
    text = json.dumps(arguments, sort_keys=True, ensure_ascii=False, default=str)
    return re.sub(r"[\s\"#]", "", unicodedata.normalize("NFKC", text)).casefold()


def _is_looping(turn: Messages) -> bool:
    """Whether the same call has had the same result three times."""
    calls = calls_of(turn)
    if len(calls) < _REPEATS_IN_A_LOOP:
        return False
    by_id = {call["id"]: (call["name"], normalised(call["args"])) for call in calls}
    seen = Counter((by_id.get(message.tool_call_id), message.text) for message in tool_messages(turn))
    return any(count >= _REPEATS_IN_A_LOOP for count in seen.values())
