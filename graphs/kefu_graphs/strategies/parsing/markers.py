"""A step written with `Thought:`, `Action:`, `Action Input:` and `Final Answer:`."""

import re
from collections.abc import Sequence

from kefu_graphs.strategies.parsing.calls import UNREADABLE, json_calls
from kefu_graphs.strategies.parsing.literals import closing, leading_values, unfence
from kefu_graphs.strategies.parsing.step import Call, FormatError, Parsed, named_call

Marker = re.Match[str]

# Any spelling counts at the start of a line. Inside a line only the prompt's own does, since prose has colons too.
_MARKER = re.compile(
    r"(?:^[ \t>#-]*(?:\d+[.)] *)?|(?<![A-Za-z*_])(?=[*_]*(?-i:Action|Final Answer|Observation)))(?P<bold>[*_]{0,3})"
    r"(?:(?P<input>action[ _]?\d*[ _]?input|(?:行动|动作|工具)(?:输入|参数))|(?P<action>action|行动|动作)"
    r"|(?P<answer>final[ _]?answer|answer|最终(?:答案|回答|回复))|(?P<thought>thought|思考|想法)"
    r"|(?P<observation>observation|观察(?:结果)?)|(?P<question>question))"
    r"(?: ?\d+)?(?:(?P=bold)[ \t]*[:：]|[ \t]*[:：](?P=bold)?)",
    re.IGNORECASE | re.MULTILINE,
)
_HEADING = re.compile(
    r"^(?:#+[ \t]*\**|\*\*)(thought|action(?:[ _]input)?|final[ _]answer|observation|思考|行动(?:输入)?|最终答案|观察)"
    r"\**[ \t\r]*$",
    re.IGNORECASE | re.MULTILINE,
)
_NO_ACTION = re.compile(r"\W*(?:none|null|n/a|no action|无|不需要|$)(?![A-Za-z_])", re.IGNORECASE)
_ACTION = re.compile(r"""[\s`*"'“\[]*(final answer|[\w.-]*\w)[`*"'”\]]*[ \t]*(.*)""", re.IGNORECASE | re.DOTALL)
_VALUE_LINES = re.compile(r".*(?:\n[ \t]*[a-z_]+[ \t]*[=:：].*)*")
# A server that cuts at the stop sequence can leave its first letters behind.
_STOP_REMNANT = re.compile(r"\n\W*Obs(?:e|er|erv|erva|ervat|ervati|ervatio|ervation)?\W*\Z")


def headings_as_markers(text: str) -> str:
    """`### Action Input` becomes `Action Input:`. An answer may well have a section called Action, and no other."""
    if all(heading.lower() in ("action", "行动") for heading in _HEADING.findall(text)):
        return text
    return _HEADING.sub(r"\1:", text)


def marked_step(text: str) -> Parsed | None:
    """The first action or answer in the text, without whatever follows it. None if the text has no markers."""
    markers = list(_MARKER.finditer(text))
    if all(marker["question"] for marker in markers):
        return None
    thought = text[: markers[0].start()].strip()
    for index, marker in enumerate(markers):
        later = markers[index + 1 :]
        body = _up_to(text, marker, later)
        if marker["observation"]:
            raise FormatError("Observations come from tools: write an Action and its Action Input, then stop.")
        if marker["answer"]:
            return Parsed(thought, answer=_answer(text, marker, later))
        if marker["thought"]:
            thought = body
        elif marker["action"] and not _NO_ACTION.match(body):
            return Parsed(thought, _action(text, marker, later))
    raise FormatError(
        "The step is incomplete: after the Thought, write an Action and its Action Input, or a Final Answer."
    )


def _up_to(text: str, marker: Marker, later: Sequence[Marker]) -> str:
    body = _STOP_REMNANT.sub("", text[marker.end() : later[0].start() if later else None]).strip()
    # In `**Action: name**`, the bold closes after the value.
    return body.replace(marker["bold"], "", 1) if marker[0].count(marker["bold"]) == 1 else body


def _answer(text: str, marker: Marker, later: Sequence[Marker]) -> str:
    """An answer may well have a line such as `Action: post it back`, so only a further step ends it."""

    def starts_a_step(index: int) -> bool:
        following = later[index + 1].lastgroup if index + 1 < len(later) else None
        return {"action": following == "input", "question": following in ("thought", "action")}.get(
            later[index].lastgroup or "", True
        )

    answer = _up_to(text, marker, [later[index] for index in range(len(later)) if starts_a_step(index)])
    return answer.removesuffix("```").strip() if answer.count("```") % 2 else answer


def _action(text: str, marker: Marker, later: Sequence[Marker]) -> tuple[Call, ...]:
    whole = unfence(text[marker.end() :])
    if re.match(r"\[?\s*\{", whole) and (calls := json_calls(leading_values(whole)[0])):
        return tuple(calls)
    if not (action := _ACTION.match(_up_to(text, marker, later))):
        raise FormatError("The Action must be the name of one tool.")
    name, rest = action[1], action[2].strip()
    if later and later[0]["input"]:
        given = _input(text, later[0], later[1:], whole_text=name.lower().startswith("fin"))
        if given or not rest.startswith(("(", "[", "{")):
            return (named_call(name, given or None),)
    if rest.startswith("("):
        if (end := closing(rest)) is None:
            raise FormatError(UNREADABLE)
        return (named_call(name, rest[1 : end - 1]),)
    if rest.startswith("[") and rest.endswith("]"):
        return (named_call(name, rest[1:-1]),)
    return (named_call(name, unfence(rest) if rest.startswith(("{", "[", "```")) else None),)


def _input(text: str, marker: Marker, later: Sequence[Marker], *, whole_text: bool) -> str:
    rest = unfence(text[marker.end() :])
    # A marker inside a JSON string is the customer's text, not the next part of the step.
    if rest.startswith("{") and (end := closing(rest)):
        return rest[:end]
    body = unfence(_up_to(text, marker, later))
    if whole_text or body.startswith(("{", "[")):
        return body
    return lines[0].strip() if (lines := _VALUE_LINES.match(body)) else body
