"""`rewoo`: the model writes every call up front, code runs them, and the model then answers.

An argument such as "#E1.order_id" stands for a value in an earlier result. Calls that wait for none run together.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from kefu_graphs.phrases import say
from kefu_graphs.state import Messages, calls_of, note, result_of
from kefu_graphs.strategies.parsing import Call, FormatError, Parsed, bind_arguments
from kefu_graphs.strategies.parsing.markup import visible
from kefu_graphs.strategies.react import ReAct, as_json
from kefu_graphs.strategies.strategy import Forms
from kefu_tools.contract.results import Result

_START = re.compile(r"^[\W\d]*?#E(\d{1,3})\W*?=[\s`*]*", re.MULTILINE)
_REFERENCE = re.compile(r"#E(\d{1,3})((?:\.\w+|\[\d+\])*)")
_BARE_REFERENCE = re.compile(rf'"(?:[^"\\]|\\.)*"|(?P<bare>{_REFERENCE.pattern})')
_PLAN = re.compile(r"^\W*(?:plan|thought)\W*?[:：][*_]*(.*)", re.IGNORECASE | re.MULTILINE)
_MOST_UNDER_A_GRAMMAR = 4


@dataclass(frozen=True)
class _Entry:
    """A line of the plan. Its `round` comes after that of every call that it refers to."""

    number: int
    call: Call
    round: int


def _entries(plan: Sequence[str]) -> list[_Entry]:
    entries: dict[int, _Entry] = {}
    for line in plan:
        label, _, tool, args = line.split(" ", 3)
        number, needed = int(label[2:]), {int(number) for number, _ in _REFERENCE.findall(args)}
        if number in entries or not needed <= entries.keys():
            raise FormatError(f"{label} must have a number of its own, and refer only to calls before it.")
        after = max((entries[earlier].round + 1 for earlier in needed), default=0)
        entries[number] = _Entry(number, Call(tool, json.loads(args)), after)
    return sorted(entries.values(), key=lambda entry: entry.round)


def _within(value: Any, key: str) -> Iterator[Any]:
    """The values under this key or index, the shallowest first. A plan cannot know how a result is nested."""
    queue = [value]
    for each in queue:
        fields = each if isinstance(each, dict) else dict(enumerate(each)) if isinstance(each, list) else {}
        yield from (inner for name, inner in fields.items() if str(name) == key)
        queue += fields.values()


def _looked_up(reference: re.Match[str], results: Mapping[int, Result]) -> Any:
    result = results.get(int(reference[1]))
    value: Any = result.data if result and result.outcome == "ok" else None
    for key in re.findall(r"\w+", reference[2]) or ["result"]:
        value = next(_within(value, key), None)
    if value is None:
        raise LookupError(say("en", "prompt.no_such_value", reference=reference[0]))
    return value


def _filled(value: Any, results: Mapping[int, Result]) -> Any:
    if isinstance(value, dict):
        return {name: _filled(inner, results) for name, inner in value.items()}
    if isinstance(value, list):
        return [_filled(inner, results) for inner in value]
    if not isinstance(value, str):
        return value
    if whole := _REFERENCE.fullmatch(value):
        return _looked_up(whole, results)
    return _REFERENCE.sub(lambda reference: str(_looked_up(reference, results)), value)


def _ready(call: Call, results: Mapping[int, Result]) -> Call:
    try:
        return Call(call.name, _filled(call.args, results))
    except LookupError as missing:
        return Call(call.name, call.args, fault=str(missing))


class ReWoo(ReAct):
    name = "rewoo"
    one_call_per_step = reads_each_result = False

    def read(self, text: str) -> Parsed:
        before, *parts = _START.split(visible(text))
        if not parts:
            if (step := super().read(text)).answer is not None and _PLAN.match(step.answer):
                raise FormatError("After the Plan, write each call on a line: #E1 = the tool's name {its arguments}")
            return step
        plan = tuple(self._line(number, written) for number, written in zip(parts[::2], parts[1::2], strict=True))
        first = tuple(entry.call for entry in _entries(plan) if entry.round == 0)
        thought = " ".join(line.strip() for part in (before, *parts[1::2]) for line in _PLAN.findall(part))
        return Parsed(thought or before.strip(), first, plan=plan)

    def planned(self, turn: Messages) -> Parsed | None:
        start = max((index for index, message in enumerate(turn) if note(message).plan), default=None)
        if start is None:
            return None
        entries, rounds = _entries(note(turn[start]).plan), sum(1 for m in turn[start:] if calls_of([m]))
        observed = [message for message in turn[start:] if isinstance(message, ToolMessage)]
        results: dict[int, Result] = {}
        for entry in entries:
            if message := next((each for each in observed if each.name == entry.call.name), None):
                results[entry.number] = result_of(observed.pop(observed.index(message)))
        calls = tuple(_ready(entry.call, results) for entry in entries if entry.round == rounds)
        return Parsed(calls=calls) if calls else None

    def forms(self, turn: Messages) -> Forms:
        further = [f"\n#E{number} = {{tool}} {{args}}" for number in range(2, _MOST_UNDER_A_GRAMMAR + 1)]
        return Forms([] if calls_of(turn) else ["Plan: {thought}\n#E1 = {tool} {args}", *further], self.answer)

    def _line(self, number: str, written: str) -> str:
        """One call, in the form that is stored and traced."""
        quoted = _BARE_REFERENCE.sub(lambda found: f'"{found[0]}"' if found["bare"] else found[0], written)
        call = super().read(f"Action: {_PLAN.split(quoted)[0]}").calls[:1]
        if not call:
            raise FormatError(f"#E{number} must be a call of a tool. The Final Answer comes after the results.")
        known = call[0].name in self._tools.names
        args = bind_arguments(call[0].args, self._tools.parameters(call[0].name)) if known else {}
        return f"#E{number} = {call[0].name} {as_json(args)}"

    def _steps(self, turn: Sequence[BaseMessage]) -> list[tuple[str, str]]:
        """Each plan, with the values that its references came to, and all of its results."""
        observed = {message.tool_call_id: str(message.text) for message in turn if isinstance(message, ToolMessage)}
        plans: list[list[AIMessage]] = []
        for message in turn:
            if isinstance(message, AIMessage) and message.tool_calls:
                plans += [[]] if note(message).plan or not plans else []
                plans[-1].append(message)
        steps = []
        for plan in plans:
            calls = list(enumerate(calls_of(plan), 1))
            lines = [f"#E{number} = {call['name']} {as_json(call['args'])}" for number, call in calls]
            seen = [f"#E{number}\n{text}" for number, call in calls if (text := observed.get(call["id"] or ""))]
            thought = note(plan[0]).thought or say("en", "prompt.no_thought")
            steps.append(("\n".join([f"Plan: {thought}", *lines]), "\n".join(seen)))
        return steps
