"""What the router and a small model learn from: kinds of message, worked examples, and the records in view."""

from collections.abc import Sequence
from typing import Any, Protocol

from kefu_tools.contract.results import Caller, Record, Result

# The pick that asks which record the customer means.
WHICH = "which_order"
# The label of a message that makes a step depend on a result.
CONDITION = "a condition"


class Intent(Record):
    """One kind of thing that customers want.

    call, args: the router's step. The other arguments are taken from the message.
    also: more tools that a model is offered for such a message.
    say: approved phrases that may answer it. With no `call`, the router says the first.
    keys: those that an argument of the call may have, where it is an object.
    routine: one read answers it, so `auto` may leave the model out.
    prefers: the states of the records that it is usually about, the likeliest first.
    when_named: it is likely, whatever the wording, once a message names so many records.
    continues: such a message goes on with the one before it.
    catches_the_rest: it stands for a message that is like no other.
    small_talk: it counts only where the message has nothing else.
    searches: its call looks for the message in the shop's articles, so it is likely wherever one of them fits.
    takes_steps: what a hint calls it, if it needs several steps or records, and no one call stands for it.
    """

    name: str
    messages: tuple[str, ...]
    call: str | None = None
    args: dict[str, Any] = {}
    also: tuple[str, ...] = ()
    say: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    routine: bool = False
    prefers: tuple[str, ...] = ()
    when_named: int | None = None
    continues: bool = False
    catches_the_rest: bool = False
    small_talk: bool = False
    searches: bool = False
    takes_steps: str = ""

    @property
    def label(self) -> str:
        """For a hint: words that a small model can copy into its step."""
        return self.takes_steps or (" ".join([self.call, *self.args.values()]) if self.call else self.say[0])

    @property
    def tools(self) -> tuple[str, ...]:
        return (self.call, *self.also) if self.call else self.also


class WorkedStep(Record):
    """`seen` has the gists of the result's lines. A write that waits for confirmation has none."""

    thought: str
    tool: str
    args: dict[str, Any] = {}
    seen: tuple[str, ...] = ()


class Worked(Record):
    """A whole turn, as a small model is shown it. `reply` is its picks.

    in_short, named, earlier, all, likely: its hint. The middle three are ids in the listing.
    plain: it is shown with no thoughts, where the strategy allows that.
    plan: what a planning strategy writes first. By default it is the steps' thoughts.
    branches: a later call is made only because of an earlier one's result.
    """

    message: str
    in_short: str = ""
    named: tuple[str, ...] = ()
    earlier: tuple[str, ...] = ()
    all: tuple[str, ...] = ()
    likely: tuple[str, ...]
    plain: bool = False
    plan: tuple[str, ...] = ()
    branches: bool = False
    steps: tuple[WorkedStep, ...] = ()
    thought: str = ""
    reply: str = ""


class Listed(Record):
    """One of the customer's own records, such as an order.

    gist: its line in the prompt. label: its button. figures: those of the gist that a sum may use.
    values: what the arguments of a call about it may be, by name.
    """

    id: str
    gist: str
    label: str
    states: tuple[str, ...] = ()
    figures: tuple[str, ...] = ()
    values: dict[str, list[Any]] = {}


class Mentions(Record):
    """The records that a text refers to. A number that is none of the customer's is `unknown`."""

    numbered: tuple[str, ...] = ()
    described: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    masked: str = ""


class Records(Protocol):
    """The records that a conversation may be about. The graph knows no more of them than this.

    lister: the tool that lists them.
    """

    lister: str

    def listed(self, caller: Caller, text: str) -> Sequence[Listed]:
        """The latest ones, and any that the text gives a number for."""

    def mentions(self, caller: Caller, text: str) -> Mentions:
        """`masked` is the text with # for each record's number."""

    def subject_of(self, subject: str) -> str | None:
        """The id in a result's `subject`, if that is one of these records."""

    def ask_which(self, caller: Caller, candidates: Sequence[Listed]) -> Result:
        """The question that offers these to choose from."""
