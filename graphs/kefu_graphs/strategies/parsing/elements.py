"""Read a call's arguments from XML-like elements or attributes, whatever the tags are called.

<function=query_order><parameter=order_id>88231</parameter></function>
<tool_call>query_order<arg_key>order_id</arg_key><arg_value>88231</arg_value></tool_call>
<query_order order_id="88231"/>
"""

import re

from kefu_graphs.strategies.parsing.literals import QUOTED, dict_of_pairs
from kefu_graphs.strategies.parsing.step import MALFORMED_CALL, FormatError

TAG = re.compile(
    r"<[^\s<>][^<>\n]{0,300}>"  # <tool_call>, <|python_tag|>
    r"|\[/?[A-Z_]{3,}\]"  # [TOOL_CALLS]
    r"|✿\w+✿"  # ✿FUNCTION✿
    r"|```\w*"  # a code fence
)
# How a closing tag starts: `</`, or `<|/` and the like.
CLOSING_TAG_START = r"<[^\w<>]*/"

_CLOSING_TAG = re.compile(rf"\s*{CLOSING_TAG_START}")
_ATTRIBUTE = re.compile(rf"(?P<name>[\w-]+)\s*=\s*(?P<value>{QUOTED}|[^\s<>/]+)")
_QUOTES = "\"'“”"


def read_elements(
    text: str, name_end: int, name_tag: re.Match[str] | None, tool_name: re.Pattern[str]
) -> tuple[object, int]:
    """Return the arguments that follow a tool's name, and where they end.

    Args:
        text: the model's output.
        name_end: where the tool's name ends.
        name_tag: the tag that the name is inside, as in `<function=query_order>`, if it is inside one.
        tool_name: matches any tool's name, which shows where the next call starts.

    Raises:
        FormatError: an element is not closed, so the text was cut.
    """
    attributes = {}
    start = name_end
    if name_tag:
        start = name_tag.end()
        attributes = {key: value.strip(_QUOTES) for key, value in _ATTRIBUTE.findall(text[name_end:start])}
        if name_tag[0].endswith("/>"):
            return attributes, start
    name_has_own_element = name_tag is None and bool(_CLOSING_TAG.match(text, start, start + 40))
    pairs, end = _read_children(text, start, tool_name, name_has_own_element=name_has_own_element)
    return _as_arguments(pairs) or attributes, end


def _read_children(
    text: str, position: int, tool_name: re.Pattern[str], *, name_has_own_element: bool
) -> tuple[list[tuple[str, str]], int]:
    """Return the key and the text of each element from `position` to the end of the call, and that end."""
    pairs: list[tuple[str, str]] = []
    depth = 1  # The element that holds the tool's name is open.
    key: str | None = ""  # That of the element just opened, and None after a closing tag.
    end = None  # The last place at which every element was closed,
    pairs_at_end = 0  # and how many pairs had been read by then.

    for tag in TAG.finditer(text, position):
        value = text[position : tag.start()].strip()
        position = tag.end()
        is_closing = bool(_CLOSING_TAG.match(tag[0]))

        if value and key is None:  # Prose follows the call.
            break
        if end is not None:
            opens_next_call = not is_closing and tool_name.search(tag[0])
            if opens_next_call or tool_name.fullmatch(value):
                break
        if not is_closing:
            if value:
                raise FormatError(MALFORMED_CALL)
            depth += 1
            key = _key_of(tag[0])
            continue

        if value and key is not None:
            pairs.append((key, value))
        depth -= 1
        key = None
        if depth <= 0:
            end, pairs_at_end = position, len(pairs)
            # After `<name>query_order</name>`, the arguments are still to come, beside that element.
            if depth < 0 or not name_has_own_element:
                break

    if end is None or pairs_at_end < len(pairs):
        raise FormatError(MALFORMED_CALL)
    return pairs, end


def _key_of(tag: str) -> str:
    """The parameter that an opening tag names: in its first attribute, or else by its own last word."""
    if attribute := _ATTRIBUTE.search(tag):
        return attribute["value"].strip(_QUOTES)
    words: list[str] = re.findall(r"\w+", tag)
    return words[-1] if words else ""


def _as_arguments(pairs: list[tuple[str, str]]) -> object:
    if len(pairs) == 1:
        [(key, value)] = pairs
        if not key:  # <query_order>88231</query_order>
            return value
    keys, values = pairs[::2], pairs[1::2]
    if len(keys) == len(values) and all(element.endswith("value") for element, _ in values):
        # <key>order_id</key><value>88231</value>
        return dict_of_pairs((key, value) for (_, key), (_, value) in zip(keys, values, strict=True))
    return dict_of_pairs(pairs)
