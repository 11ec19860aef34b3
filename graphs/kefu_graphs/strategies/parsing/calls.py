"""Find the tool calls that a server left in a reply's text.

Every model family has its own markup, so none is listed here. A call is found by the name of a known tool, wherever
that name is not part of a sentence. Its arguments are whatever follows: an object, brackets, elements or pairs.
"""

import re
from collections.abc import Collection
from typing import Any

from kefu_graphs.strategies.parsing.elements import CLOSING_TAG_START, TAG, read_elements
from kefu_graphs.strategies.parsing.literals import bracket_end, leading_values
from kefu_graphs.strategies.parsing.step import MALFORMED_CALL, Call, FormatError, named_call

# The keys of a call that is written as JSON.
_NAME_KEYS = ("action", "name", "tool", "tool_name", "function")
_ARGUMENT_KEYS = ("action_input", "arguments", "parameters", "args", "input", "tool_input", "params")
_NESTING_KEYS = ("tool_calls", "tool_call", "function_call", *_NAME_KEYS)
_OTHER_KEYS = ("thought", "type", "id")

# A brace that a key follows.
_OBJECT_START = r"""\{(?=\s*["'“]?\w[\w ]{0,40}["'”]?\s*[:：])"""

# What may stand between a tool's name and its arguments.
_PLAIN_OPENING_TAG = rf"(?!{CLOSING_TAG_START}|<[^<>]*=)(?:{TAG.pattern})"  # One that names no parameter.
_CALL_NUMBER = r":\d+(?=<)"
_ANNOUNCING_WORD = rf"(?:{'|'.join(_ARGUMENT_KEYS)}|action input|json|with|commentary|参数|输入)(?![a-z_])"
_PUNCTUATION = r"[^\w<{(]"
_FILLER = re.compile(
    rf"(?:{_PLAIN_OPENING_TAG}|{_CALL_NUMBER}|{_ANNOUNCING_WORD}|{_PUNCTUATION}){{0,80}}+", re.IGNORECASE
)
_KEY_VALUE_LINES = re.compile(r"(?:[ \t-]*[a-z]\w*[ \t]*[=:：][^\n<]+\n?)+")

# What shows that a name starts a call.
_LABEL = r"""(?:call|tool|function|action|name|\bto|工具|调用)["'*]*\s*[:：=]\W{0,4}"""  # Tool: query_order
_NAMESPACE = r"\b(?:functions?|tools?|default_api)\."  # functions.query_order
_ENDS_WITH_LABEL = re.compile(rf"(?:{_LABEL}|{_NAMESPACE})\Z", re.IGNORECASE)
_STARTS_WITH_ARGUMENTS = re.compile(r"\((?!e?s\))|\[|\W{1,6}[a-z_]+=")  # Not the plural in "order(s)".
_SNAKE_CASE_SOON = re.compile(r".{0,40}?[a-z]_[a-z]", re.DOTALL)

# What shows that a name is only mentioned.
_ENDS_WITH_WORD = re.compile(r"[^\W\d_][ ,，、:：(（`*\"'“「]{0,4}\Z")
_STARTS_WITH_WORD = re.compile(r"[ ,，、:：)）`*\"'”」—–-]{0,6}(?:[a-zA-Z]+\b|[^\x00-\x7f\W])")
_ENDS_INSIDE_LINK = re.compile(r"://[^\s<>\"]*\Z")

# How much of the text on each side of a name is looked at.
_CONTEXT_CHARACTERS = 200


def normalized_keys(value: dict[Any, object]) -> dict[str, object]:
    """An object with its keys in snake case, so that "Action Input" is `action_input`."""
    return {str(key).lower().replace(" ", "_"): item for key, item in value.items()}


def json_calls(value: object) -> list[Call]:
    """The calls that a JSON value spells, in any provider's keys. Empty if it is some other JSON."""
    if isinstance(value, list):
        return [call for item in value for call in json_calls(item)]
    if not isinstance(value, dict):
        return []
    fields = normalized_keys(value)
    for name_key in _NAME_KEYS:
        name = fields.get(name_key)
        if isinstance(name, str):
            return [named_call(name, _json_arguments(fields, name_key))]
    return json_calls([fields.get(key) for key in _NESTING_KEYS])


def _json_arguments(fields: dict[str, object], name_key: str) -> object:
    """A JSON call's arguments: under a key of their own, or else beside its name."""
    for key in _ARGUMENT_KEYS:
        if key in fields:
            return fields[key]
    return {key: item for key, item in fields.items() if key != name_key and key not in _OTHER_KEYS}


def find_calls(text: str, tool_names: Collection[str], *, in_markup: bool = False) -> tuple[int, list[Call]]:
    """Return where the first call starts, and every call.

    Args:
        text: the model's output.
        tool_names: the names to look for.
        in_markup: the text is known to be calls, so a JSON one counts whichever tool it names.

    Raises:
        FormatError: one of the calls cannot be read, so none should be run.
    """
    tool_name = _tool_name_pattern(tool_names)
    possible_start = re.compile(f"{_OBJECT_START}|{tool_name.pattern}")
    calls: list[Call] = []
    first_start = len(text)
    position = 0
    while candidate := possible_start.search(text, position):
        if not in_markup and not tool_name.search(text, position):
            break
        if candidate[0] == "{":
            end = _end_of_brackets(text, candidate.start())
            found = json_calls(leading_values(text[candidate.start() : end]))
            if not in_markup and not any(call.name in tool_names for call in found):
                found = []
        else:
            found, end = _call_at_name(text, candidate, tool_name)
        if found:
            calls += found
            first_start = min(first_start, candidate.start())
            position = end
        else:
            position = candidate.end()
    return first_start, calls


def _tool_name_pattern(tool_names: Collection[str]) -> re.Pattern[str]:
    """Match any of the names as a whole word. With no names, match nothing."""
    alternatives = "|".join(re.escape(name) for name in tool_names) or "(?!)"
    return re.compile(rf"(?<![A-Za-z0-9_])(?:{alternatives})(?![A-Za-z0-9_])")


def _end_of_brackets(text: str, start: int) -> int:
    end = bracket_end(text, start)
    if end is None:
        raise FormatError(MALFORMED_CALL)
    return end


def _call_at_name(text: str, match: re.Match[str], tool_name: re.Pattern[str]) -> tuple[list[Call], int]:
    """The call that a tool's name starts and where it ends, or no call if the name is part of a sentence or a link."""
    name = match[0]
    name_start, name_end = match.span()
    before = text[max(0, name_start - _CONTEXT_CHARACTERS) : name_start]
    after = text[name_end : name_end + _CONTEXT_CHARACTERS]
    if _ENDS_INSIDE_LINK.search(before):
        return [], name_end

    name_tag = _enclosing_tag(text, name_start, name_end)
    arguments_start = _skip_filler(text, name_tag.end() if name_tag else name_end)
    if text.startswith("{", arguments_start):  # query_order {"order_id": "88231"}
        arguments = leading_values(text[arguments_start:])[0]
        return [Call(name, arguments)], _end_of_brackets(text, arguments_start)

    follows_tag = _ends_with_tag(before)
    is_between_tags = follows_tag and TAG.match(after.lstrip())
    if name_tag or is_between_tags:
        arguments, end = read_elements(text, name_end, name_tag, tool_name)
        return [Call(name, arguments)], end

    is_announced = follows_tag or _ENDS_WITH_LABEL.search(before)
    # Another tool's name after this one would be taken for a parameter, so a plain word stands in for it.
    if not is_announced and _is_in_sentence(before, name, tool_name.sub("it", after)):
        return [], name_end

    if after.startswith("("):  # query_order(order_id="88231")
        end = _end_of_brackets(text, name_end)
        return [Call(name, text[name_end + 1 : end - 1])], end
    if lines := _KEY_VALUE_LINES.match(text, arguments_start):  # order_id: 88231
        return [Call(name, lines[0].strip())], lines.end()
    raise FormatError(MALFORMED_CALL)


def _enclosing_tag(text: str, start: int, end: int) -> re.Match[str] | None:
    """The tag that `text[start:end]` is inside, as a name is in `<function=query_order>`."""
    tag = TAG.match(text, max(0, text.rfind("<", 0, start)))
    if tag and tag.start() < start and tag.end() > end:
        return tag
    return None


def _skip_filler(text: str, position: int) -> int:
    filler = _FILLER.match(text, position)
    return filler.end() if filler else position


def _ends_with_tag(text: str) -> bool:
    """Whether a tag is the last thing in the text, apart from a label such as `call:`."""
    text = _ENDS_WITH_LABEL.sub("", text).rstrip()
    return any(tag.end() == len(text) for tag in TAG.finditer(text))


def _is_in_sentence(before: str, name: str, after: str) -> bool:
    if _STARTS_WITH_ARGUMENTS.match(after):
        return False
    # A tool may be named by a plain word, such as `calculate`, which a reply is free to use anywhere.
    if name.isalpha() and name.islower():
        return bool(before.strip() or after.strip())
    is_among_words = _ENDS_WITH_WORD.search(before) or _STARTS_WITH_WORD.match(after)
    return bool(is_among_words) and not _SNAKE_CASE_SOON.match(after)
