"""`plan`: Plan-and-Execute. The model writes a plan, works through it, and plans again when a call does not succeed."""

import re
from dataclasses import replace

from langchain_core.messages import AIMessage, ToolMessage

from kefu_graphs.phrases import say
from kefu_graphs.state import Messages, calls_of, latest_results, note, result_of
from kefu_graphs.strategies.parsing import FormatError, Parsed
from kefu_graphs.strategies.react import ReAct
from kefu_graphs.strategies.strategy import Forms
from kefu_graphs.toolset import Toolset

_LIST_ITEM = r"[ \t]*(?:\d+[.)、]|[-*•] )[ \t]*(\S.*)"
_HEADING = r"[ \t#*_]*(?:(?:new |revised )?plan|计划)[*_]*[:：\n][*_]*"
_ITEMS = re.compile(f"^{_LIST_ITEM}", re.MULTILINE)
_PLAN = re.compile(rf"^{_HEADING}(?P<first_line>.*)(?P<items>(?:\n+{_LIST_ITEM})*)", re.IGNORECASE | re.MULTILINE)
_ACTION_OR_ANSWER = re.compile(r"^\W*(?:action|final answer)\W*[:：]", re.IGNORECASE | re.MULTILINE)

_ACTION_FORM = "{opening}\nAction: {tool}\nAction Input: {args}"
_THOUGHT_RULE = '"Thought: " {thought}'
_PLAN_RULE = r'("\n" "Plan:\n1. " thought ("\n2. " thought ("\n3. " thought ("\n4. " thought)?)?)?)'


class PlanAndExecute(ReAct):
    name = "plan"

    def _parse_step(self, text: str, tools: Toolset) -> Parsed:
        step = _ACTION_OR_ANSWER.search(text)
        plan = _PLAN.search(text, 0, step.start() if step else len(text))
        if plan is None:
            return super()._parse_step(text, tools)
        if step is None:
            raise FormatError("After the Plan, write its first Action and Action Input, or a Final Answer.")
        lines = _ITEMS.findall(plan["first_line"]) or [plan["first_line"].strip()]
        lines += _ITEMS.findall(plan["items"])
        parsed = super()._parse_step(text[: plan.start()] + text[plan.end() :], tools)
        return replace(parsed, plan=tuple(line for line in lines if line))

    def forms(self, turn: Messages) -> Forms:
        needs_a_plan = not calls_of(turn) or any(_has_failed(message) for message in latest_results(turn))
        opening = f"{_THOUGHT_RULE} {_PLAN_RULE}"
        if not needs_a_plan:
            opening += "?"
        return Forms([_ACTION_FORM], self.answer_form, {"opening": opening})

    def _written_action(self, step: AIMessage, tool: str, arguments: str) -> str:
        details = note(step)
        if not details.plan:
            return super()._written_action(step, tool, arguments)
        lines = ["Plan:", *(f"{number}. {line}" for number, line in enumerate(details.plan, 1))]
        if details.thought:
            lines.insert(0, f"Thought: {details.thought}")
        return _ACTION_FORM.format(opening="\n".join(lines), tool=tool, args=arguments)

    def _observation(self, message: ToolMessage) -> str:
        if _has_failed(message):
            return f"{message.text}\n{say('en', 'prompt.upset')}"
        return str(message.text)


def _has_failed(message: ToolMessage) -> bool:
    return result_of(message).outcome != "ok"
