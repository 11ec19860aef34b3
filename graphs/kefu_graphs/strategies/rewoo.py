"""`rewoo`: the model writes every call up front, code runs them, and the model then answers.

An argument such as "#E1.order_id" refers to a value in an earlier result. Calls run in rounds: each call waits
only for those that it refers to.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from kefu_graphs.phrases import say
from kefu_graphs.state import Messages, calls_of, note, result_of, tool_messages
from kefu_graphs.strategies.parsing import Call, FormatError, Parsed, bind_arguments
from kefu_graphs.strategies.parsing.markup import visible
from kefu_graphs.strategies.react import ReAct, WrittenStep, as_json
from kefu_graphs.strategies.strategy import Forms
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.results import Result

_CALL_LABEL = re.compile(r"^[\W\d]*?#E(\d{1,3})\W*?=[\s`*]*", re.MULTILINE)
_REFERENCE = re.compile(r"#E(\d{1,3})((?:\.\w+|\[\d+\])*)")
_STRING_OR_BARE_REFERENCE = re.compile(rf'"(?:[^"\\]|\\.)*"|(?P<bare>{_REFERENCE.pattern})')
_THOUGHT_LINE = re.compile(r"^\W*(?:plan|thought)\W*?[:：][*_]*(.*)", re.IGNORECASE | re.MULTILINE)
_MOST_CALLS_IN_A_GRAMMAR = 4


@dataclass(frozen=True)
class _PlannedCall:
    number: int
    call: Call
    round: int


class ReWoo(ReAct):
    name = "rewoo"
    one_call_per_step = False
    reads_each_result = False

    def _parse_step(self, text: str, tools: Toolset) -> Parsed:
        """The step has the first round's calls, and the whole plan as lines such as `#E1 = tool {arguments}`."""
        opening, *parts = _CALL_LABEL.split(visible(text))
        if not parts:
            step = super()._parse_step(text, tools)
            if step.answer is not None and _THOUGHT_LINE.match(step.answer):
                raise FormatError("After the Plan, write each call on a line: #E1 = the tool's name {its arguments}")
            return step
        numbers, bodies = parts[::2], parts[1::2]
        plan = tuple(self._plan_line(number, body, tools) for number, body in zip(numbers, bodies, strict=True))
        first_round = tuple(planned.call for planned in _read_plan(plan) if planned.round == 0)
        thoughts = [line.strip() for part in (opening, *bodies) for line in _THOUGHT_LINE.findall(part)]
        return Parsed(" ".join(thoughts) or opening.strip(), first_round, plan=plan)

    def planned_step(self, turn: Messages) -> Parsed | None:
        """The next round of the latest plan, with its references filled in."""
        starts = [index for index, message in enumerate(turn) if note(message).plan]
        if not starts:
            return None
        since = turn[starts[-1] :]
        plan = _read_plan(note(since[0]).plan)
        unmatched = tool_messages(since)
        results: dict[int, Result] = {}
        for planned in plan:
            if message := next((each for each in unmatched if each.name == planned.call.name), None):
                unmatched.remove(message)
                results[planned.number] = result_of(message)
        next_round = sum(1 for message in since if calls_of([message]))
        calls = tuple(_with_values(planned.call, results) for planned in plan if planned.round == next_round)
        return Parsed(calls=calls) if calls else None

    def forms(self, turn: Messages) -> Forms:
        if calls_of(turn):
            return Forms([], self.answer_form)
        further = [f"\n#E{number} = {{tool}} {{args}}" for number in range(2, _MOST_CALLS_IN_A_GRAMMAR + 1)]
        return Forms(["Plan: {thought}\n#E1 = {tool} {args}", *further], self.answer_form)

    def _plan_line(self, number: str, written: str, tools: Toolset) -> str:
        """One call, in the form that is stored and traced."""
        quoted = _STRING_OR_BARE_REFERENCE.sub(lambda found: f'"{found[0]}"' if found["bare"] else found[0], written)
        calls = super()._parse_step(f"Action: {_THOUGHT_LINE.split(quoted)[0]}", tools).calls
        if not calls:
            raise FormatError(f"#E{number} must be a call of a tool. The Final Answer comes after the results.")
        name = calls[0].name
        arguments = bind_arguments(calls[0].args, tools.parameters(name)) if tools.get(name) else {}
        return f"#E{number} = {name} {as_json(arguments)}"

    def _written_steps(self, turn: Sequence[BaseMessage]) -> list[WrittenStep]:
        """Each plan as one step, with the values that its references came to, and all of its results."""
        observations = {message.tool_call_id: str(message.text) for message in tool_messages(turn)}
        rounds_by_plan: list[list[AIMessage]] = []
        for message in turn:
            if isinstance(message, AIMessage) and message.tool_calls:
                if note(message).plan or not rounds_by_plan:
                    rounds_by_plan.append([])
                rounds_by_plan[-1].append(message)
        steps = []
        for rounds in rounds_by_plan:
            lines = [f"Plan: {note(rounds[0]).thought or say('en', 'prompt.no_thought')}"]
            seen = []
            for number, call in enumerate(calls_of(rounds), 1):
                lines.append(f"#E{number} = {call['name']} {as_json(call['args'])}")
                if text := observations.get(call["id"] or ""):
                    seen.append(f"#E{number}\n{text}")
            steps.append(("\n".join(lines), "\n".join(seen)))
        return steps


def _read_plan(lines: Sequence[str]) -> list[_PlannedCall]:
    """The plan's calls, round by round."""
    plan: dict[int, _PlannedCall] = {}
    for line in lines:
        label, _, tool, arguments = line.split(" ", 3)
        number = int(label.removeprefix("#E"))
        needed = {int(earlier) for earlier, _ in _REFERENCE.findall(arguments)}
        if number in plan or not needed <= plan.keys():
            raise FormatError(f"{label} must have a number of its own, and refer only to calls before it.")
        its_round = max((plan[earlier].round + 1 for earlier in needed), default=0)
        plan[number] = _PlannedCall(number, Call(tool, json.loads(arguments)), its_round)
    return sorted(plan.values(), key=lambda planned: planned.round)


def _with_values(call: Call, results: Mapping[int, Result]) -> Call:
    """The call with its references replaced. One that leads nowhere is the call's fault."""
    try:
        return Call(call.name, _replace_references(call.args, results))
    except LookupError as missing:
        return Call(call.name, call.args, fault=str(missing))


def _replace_references(value: Any, results: Mapping[int, Result]) -> Any:
    if isinstance(value, dict):
        return {name: _replace_references(inner, results) for name, inner in value.items()}
    if isinstance(value, list):
        return [_replace_references(inner, results) for inner in value]
    if not isinstance(value, str):
        return value
    if whole := _REFERENCE.fullmatch(value):
        return _look_up(whole, results)
    return _REFERENCE.sub(lambda reference: str(_look_up(reference, results)), value)


def _look_up(reference: re.Match[str], results: Mapping[int, Result]) -> Any:
    result = results.get(int(reference[1]))
    value: Any = result.data if result and result.outcome == "ok" else None
    for key in re.findall(r"\w+", reference[2]) or ["result"]:
        value = _find(value, key)
    if value is None:
        raise LookupError(say("en", "prompt.no_such_value", reference=reference[0]))
    return value


def _find(value: Any, key: str) -> Any:
    """The shallowest value under this key or index. A plan cannot know how a result is nested."""
    queue = [value]
    for each in queue:
        if isinstance(each, list):
            each = {str(index): item for index, item in enumerate(each)}
        if isinstance(each, dict):
            if key in each:
                return each[key]
            queue += each.values()
    return None
