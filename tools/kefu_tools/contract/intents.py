"""What customers ask for, and what must be found out from them before a tool can be called."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kefu_tools.contract.results import Caller, Record


class Intent(Record):
    """One kind of thing that customers want. It leads to a tool call, a help article, or an approved phrase.

    Attributes:
        subject: The folder that has its example messages and its label. Empty for one of the shop's own.
        tool: The tool that serves it, and `arguments` the slots that the intent itself fills.
        order_states: The states of the orders that it is usually about, the likeliest first.
        aspects: The topics of a result's lines, each with a pattern for the words that ask about it.
        look_first: An intent whose answer is given along with this one's write.
        otherwise: The intent to take instead, if the customer has no such order.
        instead: By the state of the order, the intent that does for it what this one cannot.
        offers: It reports a problem and asks for nothing, so these intents are offered as choices.
        article: The shop's article on it is the answer: any `on_topic`, or only one `close` to the message's words.
        phrase: What is said if there is no tool and no article.
        follow_ups: What customers often ask next. "How long will it take?" is then read as one of these.
        shown_by: Finds what a message must have to be of this intent: a sum to work out, or a word for its write.
        made_of: Pairs of lists in the example files, whose messages, joined, are examples of this one.
        role: A special part that it plays in the dialogue. See the constants below.
        also: More tools that a small model is offered for it.
        examples: For one of the shop's own, messages that call for it. `label` is its text as a choice.
    """

    name: str
    subject: str = ""
    tool: str | None = None
    arguments: dict[str, Any] = {}
    order_states: tuple[str, ...] = ()
    aspects: dict[str, str] = {}
    look_first: str | None = None
    otherwise: str | None = None
    instead: dict[str, str] = {}
    offers: tuple[str, ...] = ()
    article: str | None = None
    phrase: str = "dont_know"
    follow_ups: tuple[str, ...] = ()
    shown_by: Callable[[str], object] | None = None
    made_of: tuple[tuple[str, str], ...] = ()
    role: str = ""
    also: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    label: str = ""

    @property
    def action(self) -> str:
        """Intents with the same action differ only in a slot, such as the reason for a return."""
        if self.offers:
            return f"report for {self.tool}"
        if self.role == SMALL_TALK:
            return self.phrase
        if self.article or self.role in (CONDITION, COMPARISON) or self.tool == "open_request":
            return self.name
        return self.tool or self.name


def any_of(pattern: str) -> Callable[[str], object]:
    """A `shown_by` that looks for a regular expression, in any case."""
    return re.compile(pattern, re.IGNORECASE).search


# Values of `Intent.article`.
ON_TOPIC, CLOSE = "on_topic", "close"

# Values of `Intent.role`.
SMALL_TALK = "small talk"  # It counts only where the message has nothing else.
DETAILS = "details"  # It only adds to, or corrects, what was said before.
GIVING_UP = "giving up"  # It drops the task or the confirmation in hand.
PRODUCT = "a product"  # It is about one or more products, which may have been named earlier.
# These two need a result read, which a model does better. The words are also its hint.
CONDITION = "a condition"
COMPARISON = "a sum or comparison"

# The pick of a composed reply that asks which order the customer means.
WHICH = "which_order"


@dataclass(frozen=True)
class Slot:
    """An argument of a tool, as the router gathers it.

    Attributes:
        name: The argument, or `argument.key` for one entry of an object. One that begins with "_" is no argument,
            and only tells a later slot something.
        question: What the customer is asked. With none, the slot is filled only if a message happens to give it.
        find: Finds its value in a message, or returns None. The second argument says whether it was just asked for.
        options: The values that it may have, by their labels, which are offered as choices.
        implied_by: For each value, the intents whose messages imply it. Under None, some that imply no value.
        default: The value to use without asking, where no answer could change the outcome.
    """

    name: str
    question: str = ""
    find: Callable[[str, bool], Any] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    default: Any = None
    implied_by: Mapping[str | None, Sequence[str]] = field(default_factory=dict)


# Gives a tool's slots, other than its order, from the ones that are filled so far.
SlotRule = Callable[[Caller, Mapping[str, Any]], Sequence[Slot]]
