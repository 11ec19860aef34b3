"""The dialogue state: what the conversation is about, and what it is waiting for. It is the same for every strategy."""

from typing import Any

from kefu_graphs.outcomes import Pending
from kefu_tools.contract.results import Record, Result


class Task(Record):
    """A tool call whose arguments, or slots, are being gathered from the customer.

    Attributes:
        intent: The name of the intent that began it, if the router did.
        words: The request, as the customer put it.
        slots: The arguments that are known.
        missing: The slots that are still needed. The customer was asked for the first.
        side_questions: How many other questions have been answered while it waited.
    """

    tool: str
    intent: str = ""
    words: str = ""
    slots: dict[str, Any] = {}
    missing: tuple[str, ...] = ()
    side_questions: int = 0


class Choice(Record):
    """An answer that the customer was offered. Picking it starts its `task`, if it has one.

    One that `waits`, such as a remedy for a fault, is offered again after a side question.
    """

    label: str
    task: Task | None = None
    waits: bool = False


class Focus(Record):
    """What "it" may mean.

    Attributes:
        orders, products, article: The ids, the SKUs and the title that the latest replies were about.
        alternatives: The orders last listed, which "the second" or "the other one" is among.
        request: The last request that the router carried out, which a follow-up or a correction changes.
    """

    orders: tuple[str, ...] = ()
    alternatives: tuple[str, ...] = ()
    products: tuple[str, ...] = ()
    article: str = ""
    request: Task | None = None


class Dialogue(Record):
    """The state of the conversation after the last reply.

    Attributes:
        task: The task in progress. It outlasts a side question.
        suspended: The task to come back to, while a side question has needed a task of its own.
        choices: The choices that were last offered, in the order shown.
        confirmation: The writes that wait for the customer's yes or no.
        question: Identifies what the last reply asked, and `times_asked` says how often in a row.
    """

    task: Task | None = None
    suspended: Task | None = None
    focus: Focus = Focus()
    choices: tuple[Choice, ...] = ()
    confirmation: Pending | None = None
    question: str = ""
    times_asked: int = 0


class RouterPlan(Record):
    """What the router means by a step: the task behind each of its calls, and what it will say after their results."""

    tasks: tuple[Task, ...] = ()
    closing: Result | None = None
