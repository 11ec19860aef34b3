"""`plan`: Plan-and-Execute. The model writes a plan, works through it, and plans again when a result upsets it."""

import re
from dataclasses import replace
from itertools import takewhile

from langchain_core.messages import AIMessage, ToolMessage

from kefu_graphs.phrases import say
from kefu_graphs.state import Messages, calls_of, note, result_of
from kefu_graphs.strategies.parsing import FormatError, Parsed
from kefu_graphs.strategies.react import ReAct
from kefu_graphs.strategies.strategy import Forms

_ITEM = re.compile(r"^[ \t]*(?:\d+[.)、]|[-*•] )[ \t]*(\S.*)", re.MULTILINE)
_PLAN = re.compile(
    rf"^[ \t#*_]*(?:(?:new |revised )?plan|计划)[*_]*[:：\n][*_]*(?P<first>.*)(?P<items>(?:\n+{_ITEM.pattern[1:]})*)",
    re.IGNORECASE | re.MULTILINE,
)
_ENDS_PLAN = re.compile(r"^\W*(?:action|final answer)\W*[:：]", re.IGNORECASE | re.MULTILINE)
_STEPS = r'"Plan:\n1. " thought ("\n2. " thought ("\n3. " thought ("\n4. " thought)?)?)?'
_THOUGHT = '"Thought: " {thought}'
_ACTION = "{opening}\nAction: {tool}\nAction Input: {args}"


def _upsets(message: ToolMessage) -> bool:
    return result_of(message).outcome != "ok"


class PlanAndExecute(ReAct):
    name = "plan"

    def read(self, text: str) -> Parsed:
        step = _ENDS_PLAN.search(text)
        if not (found := _PLAN.search(text, 0, step.start() if step else len(text))):
            return super().read(text)
        if step is None:
            raise FormatError("After the Plan, write its first Action and Action Input, or a Final Answer.")
        lines = _ITEM.findall(found["first"]) or [found["first"].strip()]
        plan = tuple(filter(None, [*lines, *_ITEM.findall(found["items"])]))
        return replace(super().read(text[: found.start()] + text[found.end() :]), plan=plan)

    def forms(self, turn: Messages) -> Forms:
        latest = takewhile(lambda message: isinstance(message, ToolMessage), reversed(turn))
        is_upset = any(isinstance(message, ToolMessage) and _upsets(message) for message in latest)
        plan = rf'("\n" {_STEPS})'
        opening = f"{_THOUGHT} {plan}" if is_upset or not calls_of(turn) else f"{_THOUGHT} {plan}?"
        return Forms([_ACTION], self.answer, {"opening": opening})

    def _written(self, step: AIMessage, tool: str, args: str) -> str:
        if not (plan := note(step).plan):
            return super()._written(step, tool, args)
        thought = [f"Thought: {note(step).thought}"] if note(step).thought else []
        opening = "\n".join([*thought, "Plan:", *(f"{number}. {line}" for number, line in enumerate(plan, 1))])
        return _ACTION.format(opening=opening, tool=tool, args=args)

    def _seen(self, message: ToolMessage) -> str:
        return f"{message.text}\n{say('en', 'prompt.upset')}" if _upsets(message) else str(message.text)
