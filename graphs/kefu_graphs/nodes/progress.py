"""Whether a turn should go on."""

import json
import re
import time
import unicodedata
from collections import Counter

from langchain_core.messages import ToolMessage

from kefu_graphs.outcomes import Reason, Usage
from kefu_graphs.run import Run
from kefu_graphs.state import calls_of, result_of
from kefu_graphs.toolset import is_write
from kefu_tools.mentions.ids import ids_in

_REPEATS = 3


def _normalised(args: object) -> str:
    text = unicodedata.normalize("NFKC", json.dumps(args, sort_keys=True, ensure_ascii=False, default=str))
    return re.sub(r"[\s\"#]", "", text).casefold()


def _is_looping(run: Run) -> bool:
    calls = {call["id"]: (call["name"], _normalised(call["args"])) for call in calls_of(run.turn)}
    if len(calls) < _REPEATS:
        return False
    seen = Counter((calls.get(m.tool_call_id), m.text) for m in run.turn if isinstance(m, ToolMessage))
    return any(count >= _REPEATS for count in seen.values())


def exceeded(run: Run, usage: Usage, reviews: int) -> Reason | None:
    """The limit that forbids another model call. `reviews` are the calls in `usage` that were no step."""
    limits: dict[Reason, bool] = {
        "loop": _is_looping(run),
        "time": time.monotonic() >= run.deadline.at,
        "tool_calls": len(calls_of(run.turn)) > run.limits.tool_calls,
        "steps": usage.model_calls - reviews >= run.limits.steps,
        "tokens": usage.input_tokens + usage.output_tokens >= run.limits.tokens,
    }
    return next((reason for reason, reached in limits.items() if reached), None)


def is_decided(run: Run, *, one_call_per_step: bool) -> bool:
    """Whether the results so far end the turn, with no further model call.

    After a write the model gets another step only if more may be coming, so that several orders share one
    confirmation: the message names a number that no write has used, or names none and several were looked up.
    """
    observed = [(is_write(run.tools.get(m.name)), result_of(m)) for m in run.turn if isinstance(m, ToolMessage)]
    if any(result.ends and not writes for writes, result in observed):
        return True
    if not any(result.proposal or result.ends for _, result in observed):
        return False
    if named := ids_in(run.turn[0].text):
        written = _normalised([call["args"] for call in calls_of(run.turn) if is_write(run.tools.get(call["name"]))])
        return all(_normalised(number) in written for number in named)
    kinds = Counter(kind for kind, _ in {(s.kind, s.ref) for _, result in observed for s in result.sources})
    written_kinds = {source.kind for writes, result in observed if writes for source in result.sources}
    return not (one_call_per_step and any(kinds[kind] > 1 for kind in written_kinds))
