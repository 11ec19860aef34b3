"""A result may repeat its call's arguments, so under `composed` an argument holds no word of the model's own."""

import re
import unicodedata
from collections.abc import Iterator

from langchain_core.messages import HumanMessage, ToolCall

from kefu_graphs.run import Run
from kefu_graphs.state import results_of
from kefu_tools.contract.declare import copied_kinds
from kefu_tools.contract.intents import Records

# No result repeats the first. Code reads the others, and writes them afresh.
_NEVER_REPEATED = ("words", "expression", "date")


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (text for pair in value.items() for each in pair for text in _texts(each))
    elif isinstance(value, list | tuple):
        yield from (text for each in value for text in _texts(each))
    elif isinstance(value, str):
        yield _plain(value)


def _is_theirs(run: Run, number: str, records: Records) -> bool:
    try:
        found = records.mentions(run.caller, number)
    except Exception:  # The shop's system is down, so nothing shows that it is.
        return False
    return bool(found.numbered) and found.masked.strip("# ") == ""


def own_words(run: Run, call: ToolCall, records: Records) -> list[str]:
    """The arguments that are not the customer's words, their record's id, a value from a result, or the tool's own."""
    if (tool := run.tools.get(call["name"])) is None:
        return []
    messages = [message for turn in run.turns for message in turn]
    said = [_plain(str(message.text)) for message in messages if isinstance(message, HumanMessage)]
    data = [result.data for result in results_of(messages) if result.outcome != "invalid"]
    data += [fact.get("data", {}) for fact in run.facts.values()]
    schema = run.tools.schema(call["name"])
    known = {*_texts(data), *_texts(schema), *re.findall(r"\w+", _plain(schema["function"].get("description", "")))}
    kinds = copied_kinds(tool)
    known |= {
        _plain(str(value))
        for name, value in call["args"].items()
        if kinds.get(name) == "id" and _is_theirs(run, str(value), records)
    }
    return [
        name
        for name, value in call["args"].items()
        if kinds.get(name) not in _NEVER_REPEATED
        and not all(text in known or any(text in words for words in said) for text in _texts(value))
    ]
