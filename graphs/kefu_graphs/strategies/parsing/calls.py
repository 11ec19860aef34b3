"""Calls that a server left in a reply's text.

Every model family has its own markup, so none is listed here. A call is found by the name of a known tool, wherever
that name is not part of a sentence. Its arguments are whatever follows: an object, brackets, elements or pairs.
"""

import re
from collections.abc import Collection

from kefu_graphs.strategies.parsing.literals import QUOTED, closing, leading_values, unique
from kefu_graphs.strategies.parsing.step import Call, FormatError, named_call

UNREADABLE = "The tool call is incomplete or malformed: make the call again, whole."
TAG = re.compile(r"<[^\s<>][^<>\n]{0,300}>|\[/?[A-Z_]{3,}\]|✿\w+✿|```\w*")

_NAME_KEYS = ("action", "name", "tool", "tool_name", "function")
_ARGUMENT_KEYS = ("action_input", "arguments", "parameters", "args", "input", "tool_input", "params")
_OBJECT = r"""\{(?=\s*["'“]?\w[\w ]{0,40}["'”]?\s*[:：])"""
_ATTRIBUTE = re.compile(rf"([\w-]+)\s*=\s*({QUOTED}|[^\s<>/]+)")
# What may stand between a name and its arguments: marks, a call's number, words that announce them, and opening tags
# that name no parameter.
_ANNOUNCING = rf"(?:{'|'.join(_ARGUMENT_KEYS)}|action input|json|with|commentary|参数|输入)(?![a-z_])"
_GAP = re.compile(
    rf"(?:(?!<[^\w<>]*/|<[^<>]*=)(?:{TAG.pattern})|:\d+(?=<)|{_ANNOUNCING}|[^\w<{{(]){{0,80}}+", re.IGNORECASE
)
_PAIRS = re.compile(r"(?:[ \t-]*[a-z]\w*[ \t]*[=:：][^\n<]+\n?)+")
_LABEL = re.compile(
    r"(?:(?:call|tool|function|action|name|\bto|工具|调用)[\"'*]*\s*[:：=]\W{0,4}|\b(?:functions?|tools?|default_api)\.)\Z",
    re.IGNORECASE,
)
_WORD_BEFORE = re.compile(r"[^\W\d_][ ,，、:：(（`*\"'“「]{0,4}\Z")
_WORD_AFTER = re.compile(r"[ ,，、:：)）`*\"'”」—–-]{0,6}(?:[a-zA-Z]+\b|[^\x00-\x7f\W])")
_ARGUMENTS_FOLLOW = re.compile(r"\((?!e?s\))|\[|\W{1,6}[a-z_]+=")
_PARAMETER_SOON = re.compile(r".{0,40}?[a-z]_[a-z]", re.DOTALL)
_IN_LINK = re.compile(r"://[^\s<>\"]*\Z")
_NEAR = 200


def json_calls(value: object) -> list[Call]:
    """The calls that a JSON value spells, in any provider's keys. Empty if it is some other JSON."""
    if isinstance(value, list):
        return [call for item in value for call in json_calls(item)]
    if not isinstance(value, dict):
        return []
    fields = {str(key).lower().replace(" ", "_"): item for key, item in value.items()}
    name_key = next((key for key in _NAME_KEYS if isinstance(fields.get(key), str)), None)
    if name_key is None:
        return json_calls([fields.get(key) for key in ("tool_calls", "tool_call", "function_call", *_NAME_KEYS)])
    inline = {key: item for key, item in fields.items() if key not in (name_key, "thought", "type", "id")}
    return [named_call(fields[name_key], next((fields[key] for key in _ARGUMENT_KEYS if key in fields), inline))]


def find_calls(text: str, tool_names: Collection[str], *, in_markup: bool = False) -> tuple[int, list[Call]]:
    """Where the first call starts, and every call. If one cannot be read, none is run.

    `in_markup` says that the text is known to be calls, so that a JSON one counts whichever tool it names.
    """
    spelt = "|".join(re.escape(name) for name in tool_names) or "(?!)"
    names = re.compile(rf"(?<![A-Za-z0-9_])(?:{spelt})(?![A-Za-z0-9_])")
    anchors = re.compile(rf"{_OBJECT}|{names.pattern}")
    start, at, calls = len(text), 0, list[Call]()
    while (anchor := anchors.search(text, at)) and (in_markup or names.search(text, at)):
        if anchor[0] == "{":
            end = _closed(text, anchor.start())
            found = json_calls(leading_values(text[anchor.start() : end]))
            found = found if in_markup or any(call.name in tool_names for call in found) else []
        else:
            found, end = _call_at(text, anchor, names)
        if found:
            start, calls = min(start, anchor.start()), calls + found
        at = end if found else anchor.end()
    return start, calls


def _closed(text: str, start: int) -> int:
    if (end := closing(text, start)) is None:
        raise FormatError(UNREADABLE)
    return end


def _call_at(text: str, name: re.Match[str], names: re.Pattern[str]) -> tuple[list[Call], int]:
    """The call that this name starts and where it ends, or no call if the name is part of a sentence or a link."""
    start, after = name.span()
    before, following = text[max(0, start - _NEAR) : start], text[after : after + _NEAR]
    if _IN_LINK.search(before):
        return [], after
    tag = TAG.match(text, max(0, text.rfind("<", 0, start)))
    around = tag if tag and tag.start() < start and tag.end() > after else None
    unlabelled = _LABEL.sub("", before).rstrip()
    after_tag = any(each.end() == len(unlabelled) for each in TAG.finditer(unlabelled))
    gap = _GAP.match(text, around.end() if around else after)
    given = gap.end() if gap else after

    if text.startswith("{", given):
        return [Call(name[0], leading_values(text[given:])[0])], _closed(text, given)
    if around or (after_tag and TAG.match(following.lstrip())):
        arguments, end = _elements(text, around, after, names)
        return [Call(name[0], arguments)], end
    if not after_tag and not _LABEL.search(before) and _in_sentence(before, name[0], names.sub("it", following)):
        return [], after
    if following.startswith("("):
        end = _closed(text, after)
        return [Call(name[0], text[after + 1 : end - 1])], end
    if pairs := _PAIRS.match(text, given):
        return [Call(name[0], pairs[0].strip())], pairs.end()
    raise FormatError(UNREADABLE)


def _in_sentence(before: str, name: str, following: str) -> bool:
    if _ARGUMENTS_FOLLOW.match(following):
        return False
    # A tool may be named by a plain word, such as `calculate`, which a reply is free to use anywhere.
    if name.isalpha() and name.islower():
        return bool(before.strip() or following.strip())
    among_words = _WORD_BEFORE.search(before) or _WORD_AFTER.match(following)
    return bool(among_words) and not _PARAMETER_SOON.match(following)


def _key(tag: str) -> str:
    """The parameter that an opening tag names: in its first attribute, or else by its own last word."""
    attribute = _ATTRIBUTE.search(tag)
    return str(attribute[2].strip("\"'“”") if attribute else ["", *re.findall(r"\w+", tag)][-1])


def _elements(text: str, around: re.Match[str] | None, after: int, names: re.Pattern[str]) -> tuple[object, int]:
    """Arguments as elements or attributes, and where they end. Every element must be closed, or the text was cut."""
    inside = _ATTRIBUTE.findall(text[after : around.end()]) if around else []
    attributes = {key: value.strip("\"'“”") for key, value in inside}
    at = around.end() if around else after
    if around and around[0].endswith("/>"):
        return attributes, at
    after_name = bool(re.match(r"\s*<[^\w<>]*/", text[at:][:40]))
    key: str | None = ""
    depth, pairs, whole = 1, list[tuple[str, str]](), None
    for tag in TAG.finditer(text, at):
        value, at, closes = text[at : tag.start()].strip(), tag.end(), re.match(r"<[^\w<>]*/", tag[0])
        if (value and key is None) or (whole and (names.fullmatch(value) or (not closes and names.search(tag[0])))):
            break
        if value and not closes:
            raise FormatError(UNREADABLE)
        if value and key is not None:
            pairs.append((key, value))
        depth, key = (depth - 1, None) if closes else (depth + 1, _key(tag[0]))
        if closes and depth <= 0:
            whole = len(pairs), at
            # Arguments may follow an element that holds nothing but the name.
            if around or depth < 0 or not after_name:
                break
    if whole is None or whole[0] < len(pairs):
        raise FormatError(UNREADABLE)
    return _arguments(pairs) or attributes, whole[1]


def _arguments(pairs: list[tuple[str, str]]) -> object:
    if len(pairs) == 1 and not pairs[0][0]:
        return pairs[0][1]
    keys, values = pairs[::2], pairs[1::2]
    # `<key>order_id</key><value>88231</value>`
    if len(keys) == len(values) and all(key.endswith("value") for key, _ in values):
        return unique((key, value) for (_, key), (_, value) in zip(keys, values, strict=True))
    return unique(pairs)
