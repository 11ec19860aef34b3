"""The built-in intents and worked examples, from each subject's `examples.toml`.

In a message, # stands for an order or tracking number.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from kefu_tools.contract.intents import Intent, Worked


class Example(NamedTuple):
    text: str


def example_files() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*/examples.toml"))


@cache
def _tables() -> list[dict[str, Any]]:
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in example_files()]


def built_in_intents() -> list[Intent]:
    return [
        Intent(**fields | {"name": name, "messages": "".join(fields["messages"].values()).splitlines()})
        for table in _tables()
        for name, fields in table["intents"].items()
    ]


def worked_examples() -> list[Worked]:
    return [Worked(**fields) for table in _tables() for fields in table.get("worked", ())]


def worked_listing() -> dict[str, str]:
    """The records of the customer in the worked examples: each id's gist."""
    return {gist.partition(":")[0]: gist for table in _tables() for gist in table.get("listing", ())}


def built_in_examples() -> list[Example]:
    """Every message that the router or the model learns from."""
    texts = [text for intent in built_in_intents() for text in intent.messages]
    return [Example(text) for text in [*texts, *(worked.message for worked in worked_examples())]]
