"""One reader for each way of asking for a step. Models drift between formats, so each also knows the others."""

import re
from collections.abc import Collection

from kefu_graphs.strategies.parsing.calls import TAG, UNREADABLE, find_calls, json_calls
from kefu_graphs.strategies.parsing.literals import decode, leading_values, unfence
from kefu_graphs.strategies.parsing.markers import headings_as_markers, marked_step
from kefu_graphs.strategies.parsing.markup import markup_start, visible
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
_WHOLE_SENTENCES = re.compile(r"[^{\[]*(?:[.!?]\s|[。！？])")
_ANSWER_KEYS = ("answer", "final_answer", "text", "response", "message", "content")


def parse_react(text: str, tool_names: Collection[str] = ()) -> Parsed:
    """`Thought:`, then `Action:` and `Action Input:`, or `Final Answer:`. Text without markers is the answer."""
    text = headings_as_markers(visible(text))
    step = _template_step(text, tool_names) or _json_step(text) or marked_step(text)
    return _settled(step or _unmarked_step(text, tool_names), tool_names)


def parse_json_step(text: str, tool_names: Collection[str] = ()) -> Parsed:
    """A thought, then one `{"action": …, "action_input": …}` object, whose action may be `Final Answer`."""
    step = parse_react(text, tool_names)
    if step.answer is not None and unfence(step.answer).startswith("{"):
        raise FormatError('The step must be one JSON object with the keys "action" and "action_input".')
    return step


def parse_content(text: str, tool_names: Collection[str]) -> Parsed:
    """The text of a function-calling reply: the answer, or the calls that the server left in it."""
    text = headings_as_markers(visible(text))
    step = _template_step(text, tool_names) or _json_step(text)
    if step is None and re.search(r"^\W*(?:Thought|Action Input|Final Answer|最终答案)\W*[:：]", text, re.MULTILINE):
        step = marked_step(text)
    return _settled(step or _unmarked_step(text, tool_names), tool_names)


def _template_step(text: str, tool_names: Collection[str]) -> Parsed | None:
    start = markup_start(text)
    if start is None or _ENDS_THOUGHT.search(text, 0, start):
        return None
    if not (calls := find_calls(text[start:], tool_names, in_markup=True)[1]):
        raise FormatError(UNREADABLE)
    return Parsed(_thought(text[:start]), tuple(calls))


def _unmarked_step(text: str, tool_names: Collection[str]) -> Parsed:
    start, calls = find_calls(text, tool_names)
    if not calls:
        return Parsed(answer=text)
    sentences = _WHOLE_SENTENCES.match(TAG.split(text[:start], maxsplit=1)[0])
    return Parsed(_thought(sentences[0]) if sentences else "", tuple(calls))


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


def _step_object(text: str) -> re.Match[str] | None:
    """Where the first JSON object opens, unless it is part of an input, an observation or an answer."""
    opened = _ANY_OBJECT.search(text)
    return None if opened is None or _ENDS_THOUGHT.search(text, 0, opened.start()) else opened


def _first_value(text: str) -> object:
    return leading_values(re.sub(r"^```\w*\s*", "", text))[0]


def _thought(text: str) -> str:
    return _LABEL.sub("", text.strip()).strip()


def _settled(step: Parsed, tool_names: Collection[str]) -> Parsed:
    """Turn the action `Final Answer` into an answer, and refuse an answer that no customer should see."""
    if calls := tuple(call for call in step.calls if not finishes(call)):
        return Parsed(step.thought, calls)
    answer = _answer_text(step.calls[0].args) if step.calls else (step.answer or "")
    if not answer.strip():
        raise FormatError("The reply is empty: call a tool or answer the customer.")
    if markup_start(answer) is not None or _STEP_KEY.search(answer) or find_calls(answer, tool_names)[1]:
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
