"""Parse a step that is written with ReAct's markers: `Thought:`, `Action:`, `Action Input:` and `Final Answer:`."""

import re
from collections.abc import Sequence

from kefu_graphs.strategies.parsing.calls import json_calls
from kefu_graphs.strategies.parsing.literals import bracket_end, leading_values, unfence
from kefu_graphs.strategies.parsing.step import MALFORMED_CALL, Call, FormatError, Parsed, named_call

# A match of `_MARKER`. Its `lastgroup` says which marker it is.
Marker = re.Match[str]

# Any spelling counts at the start of a line. Inside a line only the prompt's own does, since prose has colons too.
_AT_LINE_START = r"^[ \t>#-]*(?:\d+[.)] *)?"
_INSIDE_LINE = r"(?<![A-Za-z*_])(?=[*_]*(?-i:Action|Final Answer|Observation))"
_BOLD = r"(?P<bold>[*_]{0,3})"
_MARKER_WORD = (
    r"(?P<input>action[ _]?\d*[ _]?input|(?:行动|动作|工具)(?:输入|参数))"
    r"|(?P<action>action|行动|动作)"
    r"|(?P<answer>final[ _]?answer|answer|最终(?:答案|回答|回复))"
    r"|(?P<thought>thought|思考|想法)"
    r"|(?P<observation>observation|观察(?:结果)?)"
    r"|(?P<question>question)"
)
_STEP_NUMBER = r"(?: ?\d+)?"
_COLON = r"(?:(?P=bold)[ \t]*[:：]|[ \t]*[:：](?P=bold)?)"  # The bold may close before it, after it, or later.
_MARKER = re.compile(
    f"(?:{_AT_LINE_START}|{_INSIDE_LINE}){_BOLD}(?:{_MARKER_WORD}){_STEP_NUMBER}{_COLON}", re.IGNORECASE | re.MULTILINE
)

_HEADING_WORD = r"thought|action(?:[ _]input)?|final[ _]answer|observation|思考|行动(?:输入)?|最终答案|观察"
_HEADING = re.compile(rf"^(?:#+[ \t]*\**|\*\*)({_HEADING_WORD})\**[ \t\r]*$", re.IGNORECASE | re.MULTILINE)

_NO_ACTION = re.compile(r"\W*(?:none|null|n/a|no action|无|不需要|$)(?![A-Za-z_])", re.IGNORECASE)
_NAME_AND_REST = re.compile(
    r"""[\s`*"'“\[]*(?P<name>final answer|[\w.-]*\w)[`*"'”\]]*"""  # The name, in any quotes or Markdown.
    r"[ \t]*(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)
_STARTS_WITH_OBJECT = re.compile(r"\[?\s*\{")
# A line, and any `key: value` lines after it.
_VALUE_LINES = re.compile(r".*(?:\n[ \t]*[a-z_]+[ \t]*[=:：].*)*")
# A server that cuts at the stop sequence can leave its first letters behind.
_STOP_REMNANT = re.compile(r"\n\W*Obs(?:e|er|erv|erva|ervat|ervati|ervatio|ervation)?\W*\Z")


def headings_as_markers(text: str) -> str:
    """Rewrite Markdown headings as markers, so that `### Action Input` becomes `Action Input:`."""
    # An answer may well have a section called Action, and no other.
    if all(heading.lower() in ("action", "行动") for heading in _HEADING.findall(text)):
        return text
    return _HEADING.sub(r"\1:", text)


def parse_marked_step(text: str) -> Parsed | None:
    """The first action or answer in the text, without whatever follows it. None if the text has no markers."""
    markers = list(_MARKER.finditer(text))
    if all(marker["question"] for marker in markers):
        return None
    thought = text[: markers[0].start()].strip()
    for index, marker in enumerate(markers):
        later = markers[index + 1 :]
        body = _body(text, marker, later)
        if marker["observation"]:
            raise FormatError("Observations come from tools: write an Action and its Action Input, then stop.")
        if marker["answer"]:
            return Parsed(thought, answer=_read_answer(text, marker, later))
        if marker["thought"]:
            thought = body
        elif marker["action"] and not _NO_ACTION.match(body):
            return Parsed(thought, _read_action(text, marker, later))
    raise FormatError(
        "The step is incomplete: after the Thought, write an Action and its Action Input, or a Final Answer."
    )


def _body(text: str, marker: Marker, later: Sequence[Marker]) -> str:
    """The text from a marker to the first of the `later` ones."""
    end = later[0].start() if later else len(text)
    body = _STOP_REMNANT.sub("", text[marker.end() : end]).strip()
    bold = marker["bold"]
    if marker[0].count(bold) == 1:  # In `**Action: name**`, the bold closes after the value.
        return body.replace(bold, "", 1)
    return body


def _read_answer(text: str, marker: Marker, later: Sequence[Marker]) -> str:
    """An answer may well have a line such as `Action: post it back`, so only a further step ends it."""
    further_steps = [later[index] for index in range(len(later)) if _starts_a_step(later, index)]
    answer = _body(text, marker, further_steps)
    if answer.count("```") % 2 == 1:  # The whole step was in a code fence.
        return answer.removesuffix("```").strip()
    return answer


def _starts_a_step(markers: Sequence[Marker], index: int) -> bool:
    kind = markers[index].lastgroup
    next_kind = markers[index + 1].lastgroup if index + 1 < len(markers) else None
    if kind == "action":
        return next_kind == "input"
    if kind == "question":
        return next_kind in ("thought", "action")
    return True


def _read_action(text: str, marker: Marker, later: Sequence[Marker]) -> tuple[Call, ...]:
    remainder = unfence(text[marker.end() :])
    if _STARTS_WITH_OBJECT.match(remainder) and (calls := json_calls(leading_values(remainder)[0])):
        return tuple(calls)

    action = _NAME_AND_REST.match(_body(text, marker, later))
    if not action:
        raise FormatError("The Action must be the name of one tool.")
    name, after_name = action["name"], action["rest"].strip()
    if later and later[0]["input"]:
        is_answer = name.lower().startswith("fin")  # `Final Answer` or `Finish`
        action_input = _read_input(text, later[0], later[1:], is_answer=is_answer)
        if action_input:
            return (named_call(name, action_input),)
        if not after_name.startswith(("(", "[", "{")):
            return (named_call(name, None),)
    return (named_call(name, _inline_arguments(after_name)),)


def _inline_arguments(text: str) -> str | None:
    """The arguments right after a tool's name: `(88231)`, `[88231]` or JSON."""
    if text.startswith("("):
        end = bracket_end(text)
        if end is None:
            raise FormatError(MALFORMED_CALL)
        return text[1 : end - 1]
    if text.startswith("[") and text.endswith("]"):
        return text[1:-1]
    if text.startswith(("{", "[", "```")):
        return unfence(text)
    return None


def _read_input(text: str, marker: Marker, later: Sequence[Marker], *, is_answer: bool) -> str:
    """The value of `Action Input:`. Unless it is the answer, the prose on the lines after it is dropped."""
    remainder = unfence(text[marker.end() :])
    # A marker inside a JSON string is the customer's text, not the next part of the step.
    if remainder.startswith("{") and (end := bracket_end(remainder)):
        return remainder[:end]
    body = unfence(_body(text, marker, later))
    if is_answer or body.startswith(("{", "[")):
        return body
    lines = _VALUE_LINES.match(body)
    return lines[0].strip() if lines else body
