"""One reader for each way of asking for a step. Models drift between formats, so each also knows the others."""

import re
from collections.abc import Collection

from kefu_graphs.strategies.parsing.literals import decode, leading_values, unfence
from kefu_graphs.strategies.parsing.markers import marked_step
from kefu_graphs.strategies.parsing.markup import json_calls, marked_calls, markup_start, visible, written_calls
from kefu_graphs.strategies.parsing.step import Call, FormatError, Parsed, finishes

_OBJECT = r"""(?:```\w*\s*)?(?:\[\s*)?\{\s*["'“]?"""
_ANY_OBJECT = re.compile(rf"{_OBJECT}\w[\w ]*[\"'”]?\s*[:：]")
_STEP_KEY = re.compile(
    r"""[{,]\s*["'“]?(?:action(?:[_ ]input)?|thought|final[_ ]answer|tool_calls?|arguments|parameters)"""
    r"""["'”]?\s*[:：]""",
    re.IGNORECASE,
)
_LABEL = re.compile(r"^\W*(?:thought|思考)[*_]*[:：][*_]*|\W*\b(?:action|行动)[*_]*[:：]\W*$", re.IGNORECASE)
_ENDS_THOUGHT = re.compile(r"(?:observation|final answer|action input|观察|最终答案)[*_]*[:：]", re.IGNORECASE)
_ANSWER_KEYS = ("answer", "final_answer", "text", "response", "message", "content")


def parse_react(text: str) -> Parsed:
    """`Thought:`, then `Action:` and `Action Input:`, or `Final Answer:`. Text without markers is the answer."""
    text = visible(text)
    return _settled(_template_step(text) or _json_step(text) or marked_step(text) or Parsed(answer=text))


def parse_json_step(text: str) -> Parsed:
    """A thought, then one `{"action": …, "action_input": …}` object, whose action may be `Final Answer`."""
    step = parse_react(text)
    if step.answer is not None and unfence(step.answer).startswith("{"):
        raise FormatError('The step must be one JSON object with the keys "action" and "action_input".')
    return step


def parse_content(text: str, tool_names: Collection[str]) -> Parsed:
    """The text of a function-calling reply: the answer, or the calls that the server left in it."""
    text = visible(text)
    step = _template_step(text) or _json_step(text) or _bare_step(text, tool_names)
    if step is None and re.search(r"^\W*(?:Thought|Action Input|Final Answer|最终答案)\W*[:：]", text, re.MULTILINE):
        step = marked_step(text)
    return _settled(step or Parsed(answer=text))


def _template_step(text: str) -> Parsed | None:
    start = markup_start(text)
    if start is None or _ENDS_THOUGHT.search(text, 0, start):
        return None
    return Parsed(_thought(text[:start]), tuple(marked_calls(text[start:])))


def _json_step(text: str) -> Parsed | None:
    opened = _step_object(text)
    if opened is None or not _STEP_KEY.search(text, opened.start()):
        return None
    before = text[: opened.start()]
    if re.search(r"(?:action|行动)[*_]*[:：][\s*_`]*(?!json)\w", before, re.IGNORECASE):
        return None
    value = _first_value(text[opened.start() :])
    fields = {key.lower().replace(" ", "_"): item for key, item in value.items()} if isinstance(value, dict) else {}
    thought = _thought(before) or str(fields.get("thought") or "")
    if calls := json_calls(value):
        return Parsed(thought, tuple(calls))
    if "final_answer" in fields:
        return Parsed(thought, (Call("Final Answer", fields["final_answer"]),))
    raise FormatError('The JSON names no action: give a tool or "Final Answer" under the key "action".')


def _bare_step(text: str, tool_names: Collection[str]) -> Parsed | None:
    """A call with no markup at all counts only if it names a real tool."""
    code = unfence(text)
    if (named := re.match(r"\[?(?:functions\.)?([\w-]+)\s*([({])", code)) and named[1] in tool_names:
        calls = written_calls(code) or [Call(named[1], code[named.start(2) :])]
        return Parsed(calls=tuple(calls))
    opened = _step_object(text)
    if opened and any(name in text[opened.start() :] for name in tool_names):
        calls = json_calls(_first_value(text[opened.start() :]))
        if any(call.name in tool_names for call in calls):
            return Parsed(_thought(text[: opened.start()]), tuple(calls))
    return None


def _step_object(text: str) -> re.Match[str] | None:
    """Where the first JSON object opens, unless it is part of an input, an observation or an answer."""
    opened = _ANY_OBJECT.search(text)
    return None if opened is None or _ENDS_THOUGHT.search(text, 0, opened.start()) else opened


def _first_value(text: str) -> object:
    return leading_values(re.sub(r"^```\w*\s*", "", text))[0]


def _thought(text: str) -> str:
    return _LABEL.sub("", text.strip()).strip()


def _settled(step: Parsed) -> Parsed:
    """Turn the action `Final Answer` into an answer, and refuse an answer that no customer should see."""
    if calls := tuple(call for call in step.calls if not finishes(call)):
        return Parsed(step.thought, calls)
    answer = _answer_text(step.calls[0].args) if step.calls else (step.answer or "")
    if not answer.strip():
        raise FormatError("The reply is empty: call a tool or answer the customer.")
    if markup_start(answer) is not None or _STEP_KEY.search(answer):
        raise FormatError("The answer contains a tool call: either make the call or answer in plain words.")
    return Parsed(step.thought, answer=answer.strip())


def _answer_text(value: object) -> str:
    if isinstance(value, str) and re.fullmatch(r'\{.*\}|"[^"]*"', value, re.DOTALL):
        value = decode(value)
    if isinstance(value, dict):
        value = next((value[key] for key in _ANSWER_KEYS if key in value), value or None)
    if isinstance(value, dict | list):
        raise FormatError("The Final Answer must be plain text for the customer, not JSON.")
    return "" if value is None else str(value)
