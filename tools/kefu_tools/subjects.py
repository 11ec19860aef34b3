"""The built-in subjects, and the examples in their folders. A new subject is listed here."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from kefu_tools.addresses.subject import ADDRESSES
from kefu_tools.arithmetic.subject import ARITHMETIC
from kefu_tools.clock.subject import CLOCK
from kefu_tools.contract.intents import Intent
from kefu_tools.contract.worked import WorkedExample
from kefu_tools.exchanges.subject import EXCHANGES
from kefu_tools.knowledge.subject import KNOWLEDGE
from kefu_tools.language import Language
from kefu_tools.lookups.subject import LOOKUPS
from kefu_tools.orders.subject import ORDERS
from kefu_tools.people.subject import PEOPLE
from kefu_tools.products.subject import PRODUCTS
from kefu_tools.requests.subject import REQUESTS
from kefu_tools.returns.subject import RETURNS

SUBJECTS = (ORDERS, RETURNS, ADDRESSES, EXCHANGES, REQUESTS, KNOWLEDGE, CLOCK, ARITHMETIC, PRODUCTS, LOOKUPS, PEOPLE)
_FOLDER = Path(__file__).parent


@cache
def built_in_intents() -> tuple[Intent, ...]:
    return tuple(
        intent.model_copy(update={"subject": subject.name}) for subject in SUBJECTS for intent in subject.intents
    )


def example_messages(language: Language) -> dict[str, list[str]]:
    """The messages of each intent, from which the classifier learns."""
    examples = {}
    for subject in SUBJECTS:
        for intent, lines in _read(_FOLDER / subject.name / "examples" / f"{language}.toml").items():
            examples[intent] = lines.splitlines()
    return examples


def worked_examples() -> list[WorkedExample]:
    return [WorkedExample(**fields) for table in _worked_tables() for fields in table.get("worked", ())]


def worked_orders() -> dict[str, str]:
    """The orders of the customer in the worked examples: each id's gist."""
    return {gist.partition(":")[0]: gist for table in _worked_tables() for gist in table.get("listing", ())}


@cache
def _worked_tables() -> list[dict[str, Any]]:
    return [_read(path) for path in sorted(_FOLDER.glob("*/worked.toml"))]


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
