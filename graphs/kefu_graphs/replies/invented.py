"""Find the arguments of a tool call that the model made up. A result may repeat its arguments to the customer."""

import re
import unicodedata
from collections.abc import Iterator

from langchain_core.messages import HumanMessage, ToolCall

from kefu_graphs.context import TurnContext
from kefu_graphs.replies.figures import id_key
from kefu_graphs.replies.gathering import evidence_of
from kefu_graphs.state import join_turns, results_of
from kefu_tools.contract.declare import copied_kinds

# No result repeats the customer's `words`. Code parses the other two, and writes them afresh.
_KINDS_NEVER_REPEATED = ("words", "expression", "date")


def guessed_ids(context: TurnContext, call: ToolCall) -> list[str]:
    """The arguments with an id that is not in the customer's words, not in a result, and not one of their orders.

    "Not found" would have the customer check a number that they never gave.
    """
    kinds, evidence = copied_kinds(context.tools.get(call["name"])), evidence_of(context)
    guessed = []
    for name, value in call["args"].items():
        if kinds.get(name) != "id" or not value:
            continue
        key = id_key(str(value))
        was_typed = bool(key) and any(key in id_key(words) for words in evidence.customer_words)
        if not (was_typed or key in evidence.spellings or evidence.is_order(str(value).lstrip("#"))):
            guessed.append(name)
    return guessed


def invented_text(context: TurnContext, call: ToolCall) -> list[str]:
    """The arguments that are not the customer's words, one of their orders, a result's value, or the tool's own."""
    tool = context.tools.get(call["name"])
    if tool is None:
        return []
    messages, schema = join_turns(context.turns), context.tools.schema(tool.name)
    said = [_plain(str(message.text)) for message in messages if isinstance(message, HumanMessage)]
    data = [result.data for result in (*results_of(messages), *context.shown) if result.outcome != "invalid"]
    data += [fact.get("data", {}) for fact in context.facts.values()]
    description = _plain(schema["function"].get("description", ""))
    known = {*_texts_in(data), *_texts_in(schema), *re.findall(r"\w+", description)}

    kinds = copied_kinds(tool)
    invented = []
    for name, value in call["args"].items():
        if kinds.get(name) in _KINDS_NEVER_REPEATED:
            continue
        if all(text in known or any(text in words for words in said) for text in _texts_in(value)):
            continue
        if not (kinds.get(name) == "id" and _is_own_order(context, str(value))):
            invented.append(name)
    return invented


def _is_own_order(context: TurnContext, number: str) -> bool:
    try:
        order = context.store.order(number)
    except Exception:  # The shop's system is down, so nothing shows that it is.
        return False
    return order is not None and order.belongs_to(context.call.customer)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _texts_in(value: object) -> Iterator[str]:
    """Every string in some JSON, keys included."""
    if isinstance(value, str):
        yield _plain(value)
    elif isinstance(value, dict):
        yield from _texts_in(list(value.items()))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _texts_in(each)
