"""JSON as models write it: fenced, single-quoted, with trailing commas or full-width punctuation."""

import json
import re
from collections.abc import Iterable

from kefu_graphs.strategies.parsing.step import FormatError

QUOTED = r""""(?:[^"\\]|\\.)*"|(?<!\w)'(?:[^'\\]|\\.)*'|“[^”]*”"""
_TOKEN = re.compile(rf"""{QUOTED}|[][{{}}()"]""", re.DOTALL)
_FOREIGN = re.compile(rf"{QUOTED}|[：，]|[{{,]\s*[A-Za-z_]\w*:", re.DOTALL)
_FENCED = re.compile(r"```(?:[\w-]*[ \t]*\n|json)?(.*?)(?:```|\Z)", re.DOTALL)
_CONSTANTS = {"null": None, "None": None, "true": True, "True": True, "false": False, "False": False}
_INVALID = "The JSON is not valid: write one complete object, with its keys and strings in double quotes."


def unfence(text: str) -> str:
    """The inside of the code fence that the text starts with, or else the text."""
    text = text.strip()
    return fenced[1].strip() if (fenced := _FENCED.match(text)) else text


def closing(text: str, start: int = 0) -> int | None:
    """The index after the bracket that closes the one at `start`, or None if the text is cut before it."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        if token[0] == '"':
            return None
        depth += (token[0] in ("{", "[", "(")) - (token[0] in ("}", "]", ")"))
        if depth == 0:
            return token.end()
    return None


def scalar(text: str) -> object:
    """A number only where nothing is lost, so `007`, `12E3` and `1.50` stay as written."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if re.fullmatch(r"0|-?[1-9][0-9]{0,30}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]+\.[0-9]+", text) and repr(float(text)) == text:
        return float(text)
    return text


def unique(pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise FormatError(f"The key {key} has two different values: give it once.")
    return found


_JSON = json.JSONDecoder(
    strict=False, parse_float=scalar, parse_int=scalar, parse_constant=str, object_pairs_hook=unique
)


def decode(text: str) -> object:
    """The value of one whole object, list or quoted string."""
    try:
        try:
            return _JSON.decode(text)
        except ValueError:
            return _decode_loosely(_FOREIGN.sub(_as_json, text))
    except RecursionError:
        raise FormatError(_INVALID) from None


def leading_values(text: str) -> list[object]:
    """The objects and lists that the text starts with. What follows them is dropped."""
    values = []
    while text.startswith(("{", "[")):
        if (end := closing(text)) is None:
            raise FormatError("The JSON is cut off before its closing bracket: write it again, whole.")
        values.append(decode(text[:end]))
        text = text[end:].lstrip(" \t\r\n,;")
    return values


def _as_json(token: re.Match[str]) -> str:
    text = token[0]
    if text[0] == '"':
        return text
    if text.endswith(":"):  # YAML wants a space after a bare key.
        return f"{text} "
    if len(text) == 1:
        return {"：": ": ", "，": ", "}[text]
    swaps = {'"': '\\"', "\\'": "'"}
    return '"' + re.sub(r'\\.|"', lambda part: swaps.get(part[0], part[0]), text[1:-1]) + '"'


def _decode_loosely(text: str) -> object:
    # YAML's flow style is JSON with bare words and trailing commas, and its nodes keep each scalar's spelling.
    import yaml

    seen: set[int] = set()

    def value(node: yaml.Node | None) -> object:
        if node is None or id(node) in seen:
            raise FormatError(_INVALID)
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            return unique((str(value(key)), value(item)) for key, item in node.value)
        if isinstance(node, yaml.SequenceNode):
            return [value(item) for item in node.value]
        if isinstance(node, yaml.ScalarNode) and node.style:
            return node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if not node.value:
            raise FormatError(_INVALID)
        return scalar(node.value)

    try:
        return value(yaml.compose(text, Loader=yaml.BaseLoader))
    except (yaml.YAMLError, ValueError):
        raise FormatError(_INVALID) from None
