"""The result of parsing one step of a model, whichever format it came in."""

import re
from dataclasses import dataclass

MALFORMED_CALL = "The tool call is incomplete or malformed: make the call again, whole."

_FINAL_ANSWER_NAME = re.compile(r"final[ _]?(?:answer|response)|finish|最终(?:答案|回答|回复)", re.IGNORECASE)
_NAMESPACE = re.compile(r"^(?:functions?|tools?|default_api)\.")


class FormatError(Exception):
    """The model's output cannot be parsed. The message is one sentence that tells the model what was wrong."""


@dataclass(frozen=True)
class Call:
    """A tool call as the model wrote it.

    args: a dict, a string, a list or None. `bind_arguments` turns them into what the tool takes.
    fault: why the call cannot be run, if it cannot. The model gets this in place of a result.
    """

    name: str
    args: object
    fault: str = ""


@dataclass(frozen=True)
class Parsed:
    """One step of a model: its thought, and tool calls or an answer. Beside calls, `answer` is its remark."""

    thought: str = ""
    calls: tuple[Call, ...] = ()
    answer: str | None = None
    plan: tuple[str, ...] = ()


def named_call(name: str, args: object) -> Call:
    """Make a call, without the namespace that some models put before the name, as in `functions.query_order`."""
    return Call(_NAMESPACE.sub("", name.strip()), args)


def is_final_answer(call: Call) -> bool:
    """Whether the action is the answer itself, as in `Action: Final Answer`."""
    return bool(_FINAL_ANSWER_NAME.fullmatch(call.name))
