"""One parser for each way of asking a model for a step. Models drift between formats, so each also knows the others.

Each takes the model's text and the names of the tools, and raises `FormatError` if the text is neither whole calls nor
an answer that a customer may see.
"""

import re
from collections.abc import Collection

from kefu_graphs.strategies.parsing.calls import find_calls, json_calls, normalized_keys
from kefu_graphs.strategies.parsing.elements import TAG
from kefu_graphs.strategies.parsing.literals import decode, leading_values, unfence
from kefu_graphs.strategies.parsing.markers import headings_as_markers, parse_marked_step
from kefu_graphs.strategies.parsing.markup import markup_start, starts_with_untagged_reasoning, visible
from kefu_graphs.strategies.parsing.step import MALFORMED_CALL, Call, FormatError, Parsed, is_final_answer

# A step in JSON.
_FENCE = r"```\w*\s*"
_OPEN_QUOTE = r"""\s*["'“]?"""
_CLOSE_QUOTE_AND_COLON = r"""["'”]?\s*[:：]"""
_OBJECT_START = re.compile(rf"(?:{_FENCE})?(?:\[\s*)?\{{{_OPEN_QUOTE}\w[\w ]*{_CLOSE_QUOTE_AND_COLON}")
_STEP_KEYS = r"action(?:[_ ]input)?|thought|final[_ ]answer|tool_calls?|arguments|parameters"
_STEP_KEY = re.compile(rf"[{{,]{_OPEN_QUOTE}(?:{_STEP_KEYS}){_CLOSE_QUOTE_AND_COLON}", re.IGNORECASE)
_ANSWER_KEYS = ("answer", "final_answer", "text", "response", "message", "content")
_OBJECT_OR_STRING = re.compile(r'\{.*\}|"[^"]*"', re.DOTALL)

# ReAct's markers, as far as they matter to the other formats.
_COLON = r"[*_]*[:：]"
_LEADING_THOUGHT_MARKER = rf"^\W*(?:thought|思考){_COLON}[*_]*"
_TRAILING_ACTION_MARKER = rf"\W*\b(?:action|行动){_COLON}\W*$"
_MARKERS_AROUND_THOUGHT = re.compile(f"{_LEADING_THOUGHT_MARKER}|{_TRAILING_ACTION_MARKER}", re.IGNORECASE)
_ACTION_WITH_NAME = re.compile(rf"(?:action|行动){_COLON}[\s*_`]*(?!json)\w", re.IGNORECASE)
# JSON or markup after one of these is a part of its value, and no step.
_VALUE_MARKER = re.compile(rf"(?:observation|final answer|action input|观察|最终答案){_COLON}", re.IGNORECASE)
# An ordinary reply may have `Action:` or `Answer:` in it, but none of these.
_UNMISTAKABLE_MARKER = re.compile(r"^\W*(?:Thought|Action Input|Final Answer|最终答案)\W*[:：]", re.MULTILINE)

_WHOLE_SENTENCES = re.compile(r"[^{\[]*(?:[.!?]\s|[。！？])")


def parse_react(text: str, tool_names: Collection[str] = ()) -> Parsed:
    """Parse `Thought:`, then `Action:` and `Action Input:`, or `Final Answer:`. Text without markers is the answer."""
    text = headings_as_markers(visible(text))
    step = (
        _step_in_markup(text, tool_names)
        or _step_in_json(text)
        or parse_marked_step(text)
        or _step_in_plain_text(text, tool_names)
    )
    return _calls_or_answer(step, tool_names)


def parse_json_step(text: str, tool_names: Collection[str] = ()) -> Parsed:
    """Parse a thought, then one `{"action": …, "action_input": …}` object, whose action may be `Final Answer`."""
    step = parse_react(text, tool_names)
    if step.answer is not None and unfence(step.answer).startswith("{"):
        raise FormatError('The step must be one JSON object with the keys "action" and "action_input".')
    return step


def parse_content(text: str, tool_names: Collection[str]) -> Parsed:
    """Parse the text of a function-calling reply: the answer, or the calls that the server left in it."""
    text = headings_as_markers(visible(text))
    step = _step_in_markup(text, tool_names) or _step_in_json(text)
    if step is None and _UNMISTAKABLE_MARKER.search(text):
        step = parse_marked_step(text)
    if step is None:
        step = _step_in_plain_text(text, tool_names)
    return _calls_or_answer(step, tool_names)


def _step_in_markup(text: str, tool_names: Collection[str]) -> Parsed | None:
    """Calls in a chat template's markup, such as `<tool_call>`. None if the text has none."""
    start = markup_start(text)
    if start is None or _VALUE_MARKER.search(text, 0, start):
        return None
    _, calls = find_calls(text[start:], tool_names, in_markup=True)
    if not calls:
        raise FormatError(MALFORMED_CALL)
    return Parsed(_as_thought(text[:start]), tuple(calls))


def _step_in_json(text: str) -> Parsed | None:
    """A step that is written as a JSON object. None if the text's first object is something else."""
    start = _json_step_start(text)
    if start is None:
        return None
    value = leading_values(re.sub(f"^{_FENCE}", "", text[start:]))[0]
    fields = normalized_keys(value) if isinstance(value, dict) else {}
    thought = _as_thought(text[:start]) or str(fields.get("thought") or "")
    if calls := json_calls(value):
        return Parsed(thought, tuple(calls))
    if "final_answer" in fields:
        return Parsed(thought, (Call("Final Answer", fields["final_answer"]),))
    raise FormatError('The JSON names no action: give a tool or "Final Answer" under the key "action".')


def _json_step_start(text: str) -> int | None:
    """Where the first JSON object opens, unless it is a tool's arguments, an observation or a part of an answer."""
    first_object = _OBJECT_START.search(text)
    if first_object is None:
        return None
    start = first_object.start()
    if _VALUE_MARKER.search(text, 0, start) or _ACTION_WITH_NAME.search(text, 0, start):
        return None
    if not _STEP_KEY.search(text, start):
        return None
    return start


def _step_in_plain_text(text: str, tool_names: Collection[str]) -> Parsed:
    """Calls that only a tool's name gives away, with the sentences before them as the thought. Or else the answer."""
    start, calls = find_calls(text, tool_names)
    if not calls:
        return Parsed(answer=text)
    before_any_tag = TAG.split(text[:start], maxsplit=1)[0]
    sentences = _WHOLE_SENTENCES.match(before_any_tag)
    thought = _as_thought(sentences[0]) if sentences else ""
    return Parsed(thought, tuple(calls))


def _as_thought(text: str) -> str:
    return _MARKERS_AROUND_THOUGHT.sub("", text.strip()).strip()


def _calls_or_answer(step: Parsed, tool_names: Collection[str]) -> Parsed:
    """Turn the action `Final Answer` into an answer, and refuse an answer that no customer should see."""
    tool_calls = tuple(call for call in step.calls if not is_final_answer(call))
    if tool_calls:
        return Parsed(step.thought, tool_calls)

    answer = step.answer or ""
    if step.calls:
        answer = _final_answer_text(step.calls[0].args)
    if not answer.strip():
        raise FormatError("The reply is empty: call a tool or answer the customer.")
    if starts_with_untagged_reasoning(answer):
        raise FormatError('The reply holds your reasoning: start the answer on a new line, with "Final Answer:".')
    if _contains_call(answer, tool_names):
        raise FormatError("The answer contains a tool call: either make the call or answer in plain words.")
    return Parsed(step.thought, answer=answer.strip())


def _contains_call(answer: str, tool_names: Collection[str]) -> bool:
    if markup_start(answer) is not None or _STEP_KEY.search(answer):
        return True
    _, calls = find_calls(answer, tool_names)
    return bool(calls)


def _final_answer_text(value: object) -> str:
    """The words in the input of the action `Final Answer`, which a model may quote or wrap in an object."""
    if isinstance(value, str) and _OBJECT_OR_STRING.fullmatch(value):
        value = decode(value)
    if isinstance(value, dict):
        value = _unwrap_answer(value)
    if isinstance(value, dict | list):
        raise FormatError("The Final Answer must be plain text for the customer, not JSON.")
    return "" if value is None else str(value)


def _unwrap_answer(wrapper: dict[str, object]) -> object:
    for key in _ANSWER_KEYS:
        if key in wrapper:
            return wrapper[key]
    return wrapper or None
