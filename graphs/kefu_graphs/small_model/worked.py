"""An example, written out as the turn that a model is shown."""

import re
from dataclasses import replace
from datetime import date

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from kefu_graphs.run import say
from kefu_graphs.small_model.arguments import Arithmetic, Choices, Mentioned, choices, takes_number
from kefu_graphs.state import Messages, Note, noted
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.declare import Example

# Fixed, so that an example is the same bytes for every customer on every day.
_NUMBER, _DAY = "5120", date(2025, 1, 6)
_MENTION = re.compile(r"(?: (?:order|for|on|of|in|from))* \(?#\)?|（?(?:订单)?#[）的]?")


def as_applicable(example: Example, tools: Toolset, *, numbered: bool) -> Example | None:
    """The example as it applies here: with no order to act on, or no right to act, it shows what to do instead."""
    if example.tool in tools.withheld:
        return replace(example, tool=None, args={}, reply=say(example.language, "turn.read_only"))
    if example.tool and tools.get(example.tool) is None:
        return None
    if numbered or example.unnumbered is None:
        return example
    return replace(example.unnumbered, text=_MENTION.sub("", example.text).strip())


def order_hint(number: str | None, text: str) -> str:
    return say("en", "prompt.about_order", number=number) if number and number not in text else ""


def _value(values: Choices, marked: str) -> object:
    if isinstance(values, list):
        return values[0]
    if isinstance(values, Arithmetic):
        return "*".join(values.numbers)
    return copied[1] if (copied := re.search(r"\[(.+)\]", marked)) else "…"


def as_turn(example: Example, tools: Toolset, *, call_id: str, observed: bool) -> Messages:
    """A hosted model refuses a call that is not `observed`. The embedded one is spared the tokens."""
    marked = example.text.replace("#", _NUMBER)
    text = marked.replace("[", "").replace("]", "")
    if example.tool is None:
        return [HumanMessage(text), noted(AIMessage(example.reply or ""), Note(thought=example.thought))]
    said = Mentioned(text, _DAY, _NUMBER, (example.reply,) if example.reply else ())
    args = {name: _value(values, marked) for name, values in (choices(tools, example.tool, said) or {}).items()}
    step = AIMessage("", tool_calls=[{"name": example.tool, "args": args | example.args, "id": call_id}])
    hint = order_hint(_NUMBER, text) if takes_number(tools, example.tool) else ""
    ending = [ToolMessage(say("en", "prompt.example"), tool_call_id=call_id)] if observed else []
    return [HumanMessage(f"{hint}\n{text}".strip()), noted(step, Note(thought=example.thought)), *ending]
