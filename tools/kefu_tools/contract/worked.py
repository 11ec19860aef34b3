"""Worked examples: whole turns that a small model is shown before the conversation."""

from typing import Any

from kefu_tools.contract.results import Record


class WorkedStep(Record):
    """One call. `seen` has the gists of its result's lines. A write that waits for confirmation has none."""

    thought: str
    tool: str
    args: dict[str, Any] = {}
    seen: tuple[str, ...] = ()


class WorkedExample(Record):
    """A customer's message, the hint that goes with it, and what the model should do.

    Attributes:
        in_short, likely: The restatement and the likely steps in its hint.
        named, earlier, all: The ids of the orders in its hint, under one of these three headings.
        plain: It is shown with no thoughts, where the strategy allows that.
        plan: What a planning strategy writes first. By default it is the steps' thoughts.
        branches: A later call is made only because of an earlier one's result.
        reply: The picks of a composed reply, after the last `thought`.
    """

    message: str
    in_short: str = ""
    named: tuple[str, ...] = ()
    earlier: tuple[str, ...] = ()
    all: tuple[str, ...] = ()
    likely: tuple[str, ...]
    plain: bool = False
    plan: tuple[str, ...] = ()
    branches: bool = False
    steps: tuple[WorkedStep, ...] = ()
    thought: str = ""
    reply: str = ""
