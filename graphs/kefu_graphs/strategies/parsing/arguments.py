"""Turn a call's arguments, in whichever shape they came, into the object that the tool's schema validates."""

import re
from typing import Any

from kefu_graphs.strategies.parsing.literals import QUOTED, closing, decode, leading_values, scalar, unfence, unique
from kefu_graphs.strategies.parsing.step import FormatError

Schema = dict[str, Any]

_NOTHING = re.compile(
    r"[(（]?(?:|none|null|nil|n/a|empty|no (?:input|arguments?|parameters?)(?: needed| required)?|-"
    r"|无|空|没有|(?:无需?|不需要)(?:参数|输入))[)）]?[.。]?",
    re.IGNORECASE,
)
_WRAPPERS = ("arguments", "parameters", "args", "action_input", "input", "properties", "kwargs")
_KEY = re.compile(
    rf"""(?:^|[,;&，；\s])\s*["']?([A-Za-z_]\w*)["']?\s*(=(?!=)|[:：])|{QUOTED}|\{{[^{{}}]*\}}""", re.DOTALL
)
_EXACT_INTEGERS = 2**53


def bind_arguments(raw: object, schema: Schema) -> dict[str, Any]:
    """Keys that the schema does not know are kept, so that validation rejects them."""
    properties = schema.get("properties") or {}
    try:
        named = _named(raw, schema)
    except RecursionError:
        raise FormatError("The arguments are nested too deeply: write one flat JSON object.") from None
    return {key: _typed(value, properties.get(key)) for key, value in named.items()}


def _named(raw: object, schema: Schema) -> dict[str, object]:
    if raw is None or raw == []:
        return {}
    if isinstance(raw, str):
        return _from_text(unfence(raw).strip("`"), schema)
    if isinstance(raw, dict):
        key = next(iter(raw), None)
        wrapped = len(raw) == 1 and key in _WRAPPERS and key not in (schema.get("properties") or {})
        if wrapped and (isinstance(raw[key], dict) or str(raw[key]).startswith("{")):
            return _named(raw[key], schema)
        # Some servers write a call without arguments as {"": ""}.
        return {str(key): value for key, value in raw.items() if key or value}
    if isinstance(raw, list) and len(raw) == 1 and isinstance(raw[0], dict):
        return _named(raw[0], schema)
    return _bare(raw, schema)


def _from_text(text: str, schema: Schema) -> dict[str, object]:
    if _NOTHING.fullmatch(text):
        return {}
    if re.fullmatch(QUOTED, text, re.DOTALL):
        inner = str(decode(text)).strip()
        is_encoded = (
            inner in ("", "null") or inner[0] in '{["' or inner.partition("=")[0] in schema.get("properties", ())
        )
        return _from_text(inner, schema) if is_encoded else _bare(inner, schema)
    if text.startswith("{") or (text.startswith("[") and closing(text) in (None, len(text))):
        return _named(_only(leading_values(text)), schema)
    if pairs := _pairs(text, schema.get("properties") or {}):
        return pairs
    return _bare(_unquoted(text), schema)


def _only(values: list[object]) -> object:
    # Streaming servers sometimes send an empty object first, or the same object twice.
    filled = [value for value in values if value]
    if any(value != filled[0] for value in filled):
        raise FormatError("The arguments hold several JSON objects: make one call for each.")
    return filled[0] if filled else None


def _pairs(text: str, properties: Schema) -> dict[str, object]:
    """`a=1, b="x"`. A colon is common in prose, so it counts only after a key of the schema."""
    if text.startswith("(") and closing(text) == len(text):
        text = text[1:-1].strip()
    keys = [key for key in _KEY.finditer(text) if key[2] == "=" or key[1] in properties]
    if not keys or keys[0].start():
        return {}
    ends = [key.start() for key in keys[1:]] + [len(text)]
    values = (text[key.end() : end].strip().rstrip(",;，；") for key, end in zip(keys, ends, strict=True))
    return unique((key[1], _unquoted(value)) for key, value in zip(keys, values, strict=True))


def _unquoted(text: str) -> str:
    if re.fullmatch(QUOTED, text, re.DOTALL):
        return str(decode(text))
    if text.startswith(('"', "'", "“")) and not re.match(QUOTED, text, re.DOTALL):
        raise FormatError("A string is cut off before its closing quote: write the arguments again, whole.")
    return text


def _bare(value: object, schema: Schema) -> dict[str, object]:
    properties = schema.get("properties") or {}
    if not properties:
        return {}
    wanted = schema.get("required") or list(properties)
    if len(wanted) != 1:
        raise FormatError(f"The arguments must be one JSON object with the keys {', '.join(wanted)}.")
    if isinstance(value, list) and "array" not in _types(properties.get(wanted[0], {})):
        if len(value) != 1:
            raise FormatError(f"The argument {wanted[0]} takes one value: make one call for each.")
        value = value[0]
    return {wanted[0]: value}


def _options(schema: Schema) -> list[Schema]:
    return [option for option in (schema, *schema.get("anyOf", ())) if isinstance(option, dict)]


def _types(schema: Schema) -> set[str]:
    declared = [option.get("type", "object" if "$ref" in option else []) for option in _options(schema)]
    return {name for names in declared for name in ([names] if isinstance(names, str) else names)}


def _typed(value: object, schema: object) -> object:
    """Undo what the format did to a value: an id written as a number, or a list written as a string."""
    if not isinstance(schema, dict):
        return value
    types = _types(schema)
    if isinstance(value, str):
        value = _from_string(value, types)
    if "array" in types and not types & {"string", "object"} and value is not None:
        items = next((option["items"] for option in _options(schema) if "items" in option), None)
        return [_typed(item, items) for item in (value if isinstance(value, list) else [value])]
    if types - {"null"} == {"string"} and isinstance(value, int | float) and not isinstance(value, bool):
        return _digits(value)
    return value


def _from_string(text: str, types: set[str]) -> object:
    if "null" in types and (text in ("null", "None") or ("string" not in types and _NOTHING.fullmatch(text))):
        return None
    if "string" in types:
        return text
    if types & {"array", "object"} and text.startswith(("[", "{")):
        return _only(leading_values(text)) or decode(text[: closing(text)])
    return scalar(text) if types & {"integer", "number", "boolean"} else text


def _digits(number: float) -> str:
    if isinstance(number, int) or not number.is_integer():
        return str(number)
    if abs(number) >= _EXACT_INTEGERS:
        raise FormatError("A long id was written as a number and lost digits: write it in double quotes.")
    return str(int(number))
