"""Give an argument the type that its JSON schema declares, where the model's format has changed it."""

from typing import Any

from kefu_graphs.strategies.parsing.literals import bracket_end, decode, decode_scalar, means_nothing, single_value
from kefu_graphs.strategies.parsing.step import FormatError

Schema = dict[str, Any]

_LARGEST_EXACT_FLOAT = 2**53


def coerce(value: object, schema: object) -> object:
    """Undo what the format did to a value: an id written as a number, or a list written as a string."""
    if not isinstance(schema, dict):
        return value
    types = declared_types(schema)
    if isinstance(value, str):
        value = _from_string(value, types)

    must_be_list = "array" in types and types.isdisjoint({"string", "object"})
    if must_be_list and value is not None:
        items = value if isinstance(value, list) else [value]
        item_schema = _item_schema(schema)
        return [coerce(item, item_schema) for item in items]

    must_be_string = types - {"null"} == {"string"}
    if must_be_string and isinstance(value, int | float) and not isinstance(value, bool):
        return _number_as_string(value)
    return value


def declared_types(schema: Schema) -> set[str]:
    """The JSON types that a schema allows."""
    types = set()
    for alternative in _alternatives(schema):
        declared = alternative.get("type")
        if isinstance(declared, str):
            types.add(declared)
        elif declared:
            types.update(declared)
        elif "$ref" in alternative:
            types.add("object")
    return types


def _alternatives(schema: Schema) -> list[Schema]:
    return [each for each in (schema, *schema.get("anyOf", ())) if isinstance(each, dict)]


def _item_schema(schema: Schema) -> object:
    for alternative in _alternatives(schema):
        if "items" in alternative:
            return alternative["items"]
    return None


def _from_string(text: str, types: set[str]) -> object:
    if "null" in types and text in ("null", "None"):
        return None
    if "string" in types:
        return text
    if "null" in types and means_nothing(text):
        return None
    if types & {"array", "object"} and text.startswith(("[", "{")):
        # `single_value` gives None for an empty list or object, which is a value here.
        return single_value(text) or decode(text[: bracket_end(text)])
    if types & {"integer", "number", "boolean"}:
        return decode_scalar(text)
    return text


def _number_as_string(number: float) -> str:
    if isinstance(number, int) or not number.is_integer():
        return str(number)
    if abs(number) >= _LARGEST_EXACT_FLOAT:
        raise FormatError("A long id was written as a number and lost digits: write it in double quotes.")
    return str(int(number))
