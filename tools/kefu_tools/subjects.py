"""The built-in subjects. A new subject is listed here."""

from functools import cache

from kefu_tools.addresses.subject import ADDRESSES
from kefu_tools.arithmetic.subject import ARITHMETIC
from kefu_tools.clock.subject import CLOCK
from kefu_tools.contract.intents import Intent
from kefu_tools.exchanges.subject import EXCHANGES
from kefu_tools.knowledge.subject import KNOWLEDGE
from kefu_tools.language import say
from kefu_tools.lookups.subject import LOOKUPS
from kefu_tools.orders.subject import ORDERS
from kefu_tools.people.subject import PEOPLE
from kefu_tools.products.subject import PRODUCTS
from kefu_tools.requests.subject import REQUESTS
from kefu_tools.returns.subject import RETURNS

SUBJECTS = (ORDERS, RETURNS, ADDRESSES, EXCHANGES, REQUESTS, KNOWLEDGE, CLOCK, ARITHMETIC, PRODUCTS, LOOKUPS, PEOPLE)


@cache
def progress_keys() -> dict[str, str]:
    """For each tool that has one, the key of the phrase that says it has run."""
    tables = {subject.name: say.entry("en", subject.name).get("progress", {}) for subject in SUBJECTS}
    return {tool: f"{name}.progress.{tool}" for name, table in tables.items() for tool in table}


@cache
def built_in_intents() -> tuple[Intent, ...]:
    return tuple(
        intent.model_copy(update={"subject": subject.name}) for subject in SUBJECTS for intent in subject.intents
    )
