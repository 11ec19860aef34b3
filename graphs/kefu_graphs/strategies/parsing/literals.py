"""Decode JSON as models write it: fenced, single-quoted, with trailing commas or full-width punctuation."""

import json
import re
from collections.abc import Iterable

from kefu_graphs.strategies.parsing.step import FormatError

_DOUBLE_QUOTED = r'"(?:[^"\\]|\\.)*"'
_SINGLE_QUOTED = r"(?<!\w)'(?:[^'\\]|\\.)*'"  # After a letter, it is an apostrophe.
_CURLY_QUOTED = r"“[^”]*”"
QUOTED = f"{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}|{_CURLY_QUOTED}"
QUOTED_STRING = re.compile(QUOTED, re.DOTALL)

# Whole strings are matched first, so that what is inside them is passed over.
_STRING_OR_BRACKET = re.compile(rf'{QUOTED}|[][{{}}()"]', re.DOTALL)
_BARE_KEY = r"[{,]\s*[A-Za-z_]\w*:"
_STRING_OR_LOOSE_SYNTAX = re.compile(rf"{QUOTED}|[：，]|{_BARE_KEY}", re.DOTALL)
_FULL_WIDTH = {"：": ": ", "，": ", "}
_ESCAPE_OR_QUOTE = re.compile(r'\\.|"')
_REQUOTED = {'"': '\\"', "\\'": "'"}

_CODE_FENCE = re.compile(r"```(?:[\w-]*[ \t]*\n|json)?(?P<code>.*?)(?:```|\Z)", re.DOTALL)
# The ways of saying "no arguments".
_NOTHING_IN_ENGLISH = r"none|null|nil|n/a|empty|no (?:input|arguments?|parameters?)(?: needed| required)?|-"
_NOTHING_IN_CHINESE = r"无|空|没有|(?:无需?|不需要)(?:参数|输入)"
_NOTHING = re.compile(rf"[(（]?(?:|{_NOTHING_IN_ENGLISH}|{_NOTHING_IN_CHINESE})[)）]?[.。]?", re.IGNORECASE)

_CONSTANTS = {"null": None, "None": None, "true": True, "True": True, "false": False, "False": False}
_INVALID = "The JSON is not valid: write one complete object, with its keys and strings in double quotes."


def unfence(text: str) -> str:
    """The inside of the code fence that the text starts with, or else the text."""
    text = text.strip()
    if fenced := _CODE_FENCE.match(text):
        return fenced["code"].strip()
    return text


def means_nothing(text: str) -> bool:
    """Whether the text is empty or only says so, as `None` and `(no input)` do."""
    return bool(_NOTHING.fullmatch(text))


def bracket_end(text: str, start: int = 0) -> int | None:
    """The index after the bracket that closes the one at `start`, or None if the text is cut before it."""
    depth = 0
    for match in _STRING_OR_BRACKET.finditer(text, start):
        token = match[0]
        if token == '"':  # A string that is never closed.
            return None
        if token in ("{", "[", "("):
            depth += 1
        elif token in ("}", "]", ")"):
            depth -= 1
        if depth == 0:
            return match.end()
    return None


def decode_scalar(text: str) -> object:
    """The value of an unquoted word. It is a number only if nothing is lost, so `007`, `12E3` and `1.50` stay text."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if re.fullmatch(r"0|-?[1-9][0-9]{0,30}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]+\.[0-9]+", text) and repr(float(text)) == text:
        return float(text)
    return text


def dict_of_pairs(pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    """Like `dict`, but a key with two different values is a `FormatError`."""
    found: dict[str, object] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise FormatError(f"The key {key} has two different values: give it once.")
    return found


_JSON = json.JSONDecoder(
    strict=False,
    parse_float=decode_scalar,
    parse_int=decode_scalar,
    parse_constant=str,
    object_pairs_hook=dict_of_pairs,
)


def decode(text: str) -> object:
    """The value of one whole object, list or quoted string."""
    try:
        try:
            return _JSON.decode(text)
        except ValueError:
            return _decode_as_yaml(_STRING_OR_LOOSE_SYNTAX.sub(_standard_syntax, text))
    except RecursionError:
        raise FormatError(_INVALID) from None


def leading_values(text: str) -> list[object]:
    """The objects and lists that the text starts with. What follows them is dropped."""
    values = []
    while text.startswith(("{", "[")):
        end = bracket_end(text)
        if end is None:
            raise FormatError("The JSON is cut off before its closing bracket: write it again, whole.")
        values.append(decode(text[:end]))
        text = text[end:].lstrip(" \t\r\n,;")
    return values


def single_value(text: str) -> object:
    """The one object or list that the text starts with, or None if it is empty."""
    # Streaming servers sometimes send an empty object first, or the same object twice.
    values = [value for value in leading_values(text) if value]
    if not values:
        return None
    if any(value != values[0] for value in values):
        raise FormatError("The arguments hold several JSON objects: make one call for each.")
    return values[0]


def _standard_syntax(match: re.Match[str]) -> str:
    """Rewrite one string, bare key or full-width mark so that YAML reads it."""
    token = match[0]
    if token.startswith('"'):
        return token
    if token.endswith(":"):  # YAML wants a space after a bare key.
        return f"{token} "
    if token in _FULL_WIDTH:
        return _FULL_WIDTH[token]
    inside_quotes = _ESCAPE_OR_QUOTE.sub(lambda part: _REQUOTED.get(part[0], part[0]), token[1:-1])
    return f'"{inside_quotes}"'


def _decode_as_yaml(text: str) -> object:
    """YAML's flow style is JSON with bare words and trailing commas, and its nodes keep each scalar's spelling."""
    import yaml

    seen: set[int] = set()

    def value_of(node: yaml.Node | None) -> object:
        # A node that is met twice is an alias, with which a short text can stand for a huge value.
        if node is None or id(node) in seen:
            raise FormatError(_INVALID)
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            return dict_of_pairs((str(value_of(key)), value_of(item)) for key, item in node.value)
        if isinstance(node, yaml.SequenceNode):
            return [value_of(item) for item in node.value]
        if isinstance(node, yaml.ScalarNode) and node.style:
            # A quoted string. YAML leaves the two halves of an escaped emoji apart, so they are joined here.
            return node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if not node.value:
            raise FormatError(_INVALID)
        return decode_scalar(node.value)

    try:
        return value_of(yaml.compose(text, Loader=yaml.BaseLoader))
    except (yaml.YAMLError, ValueError):
        raise FormatError(_INVALID) from None
