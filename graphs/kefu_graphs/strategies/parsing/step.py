"""One step of a model, whichever format it came in."""

import re
from dataclasses import dataclass

_FINISHING = re.compile(r"final[ _]?(?:answer|response)|finish|最终(?:答案|回答|回复)", re.IGNORECASE)


class FormatError(Exception):
    """The output cannot be read. The message is one sentence that tells the model what was wrong."""


@dataclass(frozen=True)
class Call:
    """`args` are as the model wrote them: a dict, a string, a list or None. `bind_arguments` reads them.

    A call with a `fault` is not run, and has that for its result.
    """

    name: str
    args: object
    fault: str = ""


@dataclass(frozen=True)
class Parsed:
    """Holds either calls or an answer."""

    thought: str = ""
    calls: tuple[Call, ...] = ()
    answer: str | None = None
    plan: tuple[str, ...] = ()


def named_call(name: str, args: object) -> Call:
    """Some models put the namespace that they were trained with before the name."""
    return Call(re.sub(r"^(?:functions?|tools?|default_api)\.", "", name.strip()), args)


def finishes(call: Call) -> bool:
    """Whether the action is the answer itself, as in `Action: Final Answer`."""
    return bool(_FINISHING.fullmatch(call.name))
