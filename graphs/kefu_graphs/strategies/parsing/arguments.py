"""Turn a call's arguments, in whichever shape they came, into the object that the tool's schema validates."""

import re
from typing import Any

from kefu_graphs.strategies.parsing.coercion import Schema, coerce, declared_types
from kefu_graphs.strategies.parsing.literals import (
    QUOTED,
    QUOTED_STRING,
    bracket_end,
    decode,
    dict_of_pairs,
    means_nothing,
    single_value,
    unfence,
)
from kefu_graphs.strategies.parsing.step import FormatError

# Keys under which a model may wrap the real arguments.
_WRAPPER_KEYS = ("arguments", "parameters", "args", "action_input", "input", "properties", "kwargs")

_PAIR_START = r"(?:^|[,;&，；\s])\s*"
_KEY_AND_SIGN = r"""["']?(?P<key>[A-Za-z_]\w*)["']?\s*(?P<sign>=(?!=)|[:：])"""
_FLAT_OBJECT = r"\{[^{}]*\}"
# Strings and objects are matched too, so that a key inside one is passed over.
_KEY_OR_VALUE = re.compile(f"{_PAIR_START}{_KEY_AND_SIGN}|{QUOTED}|{_FLAT_OBJECT}", re.DOTALL)


def bind_arguments(raw: object, schema: Schema) -> dict[str, Any]:
    """Read a call's arguments by name. Keys that the schema does not know are kept, so that validation rejects them.

    Args:
        raw: the arguments as the model wrote them: an object, JSON text, `key=value` pairs or one bare value.
        schema: the JSON schema of the tool's parameters.

    Raises:
        FormatError: they are cut off or ambiguous.
    """
    try:
        arguments = _by_name(raw, schema)
    except RecursionError:
        raise FormatError("The arguments are nested too deeply: write one flat JSON object.") from None
    parameters = _parameters(schema)
    return {key: coerce(value, parameters.get(key)) for key, value in arguments.items()}


def _parameters(schema: Schema) -> Schema:
    return schema.get("properties") or {}


def _by_name(raw: object, schema: Schema) -> dict[str, object]:
    if raw is None or raw == []:
        return {}
    if isinstance(raw, str):
        return _from_text(unfence(raw).strip("`"), schema)
    if isinstance(raw, dict):
        return _from_object(raw, schema)
    if isinstance(raw, list) and len(raw) == 1 and isinstance(raw[0], dict):
        return _from_object(raw[0], schema)
    return _from_bare_value(raw, schema)


def _from_object(raw: dict[Any, object], schema: Schema) -> dict[str, object]:
    if len(raw) == 1:
        [(key, value)] = raw.items()
        is_wrapper = key in _WRAPPER_KEYS and key not in _parameters(schema)
        if is_wrapper and (isinstance(value, dict) or str(value).startswith("{")):
            return _by_name(value, schema)
    # Some servers write a call without arguments as {"": ""}.
    return {str(key): value for key, value in raw.items() if key or value}


def _from_text(text: str, schema: Schema) -> dict[str, object]:
    if means_nothing(text):
        return {}
    if QUOTED_STRING.fullmatch(text):
        inner = str(decode(text)).strip()
        if _is_encoded_twice(inner, schema) or (means_nothing(inner) and not schema.get("required")):
            return _from_text(inner, schema)
        return _from_bare_value(inner, schema)
    if _is_json(text):
        return _by_name(single_value(text), schema)
    if pairs := _from_pairs(text, schema):
        return pairs
    return _from_bare_value(_unquoted(text), schema)


def _is_encoded_twice(inner: str, schema: Schema) -> bool:
    """Whether the inside of a quoted string is itself arguments, and not one argument's value."""
    if inner in ("", "null") or inner.startswith(("{", "[", '"')):
        return True
    return inner.partition("=")[0] in _parameters(schema)


def _is_json(text: str) -> bool:
    if text.startswith("["):  # "[urgent] it broke" is a bare value.
        return bracket_end(text) in (None, len(text))
    return text.startswith("{")


def _from_pairs(text: str, schema: Schema) -> dict[str, object]:
    """Read `a=1, b="x"`. Empty if the text does not start with a key."""
    if text.startswith("(") and bracket_end(text) == len(text):
        text = text[1:-1].strip()
    parameters = _parameters(schema)
    # A colon is common in prose, so it counts only after a key of the schema.
    keys = [match for match in _KEY_OR_VALUE.finditer(text) if match["sign"] == "=" or match["key"] in parameters]
    if not keys or keys[0].start() != 0:
        return {}
    value_ends = [key.start() for key in keys[1:]] + [len(text)]
    pairs = []
    for key, end in zip(keys, value_ends, strict=True):
        value = text[key.end() : end].strip().rstrip(",;，；")
        pairs.append((key["key"], _unquoted(value)))
    return dict_of_pairs(pairs)


def _unquoted(text: str) -> str:
    if QUOTED_STRING.fullmatch(text):
        return str(decode(text))
    if text.startswith(('"', "'", "“")) and not QUOTED_STRING.match(text):
        raise FormatError("A string is cut off before its closing quote: write the arguments again, whole.")
    return text


def _from_bare_value(value: object, schema: Schema) -> dict[str, object]:
    """Give a value with no name to the one parameter that it can be for."""
    parameters = _parameters(schema)
    if not parameters:
        return {}
    names = schema.get("required") or list(parameters)
    if len(names) != 1:
        raise FormatError(f"The arguments must be one JSON object with the keys {', '.join(names)}.")
    [name] = names
    if isinstance(value, list) and "array" not in declared_types(parameters.get(name, {})):
        if len(value) != 1:
            raise FormatError(f"The argument {name} takes one value: make one call for each.")
        value = value[0]
    return {name: value}
