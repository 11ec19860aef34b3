"""The checkpointed state: LangChain messages, each with a `Note` of kefu's, and the facts of earlier turns.

A tool message holds its `Result` as its `artifact`. Notes and results are stored as plain JSON, so that any
checkpointer can hold them and no class name is part of the format.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, NotRequired, TypeVar

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage, ToolCall, ToolMessage
from langgraph.graph.message import add_messages
from typing_extensions import TypedDict  # Before Python 3.12, pydantic makes no schema from the one in `typing`.

from kefu_graphs.outcomes import Answer, Pending, Reason, Receipt, Review, Status, Usage
from kefu_tools.contract.results import Record, Result, Source
from kefu_tools.language import Language

Messages = list[BaseMessage]
Facts = dict[str, dict[str, Any]]
_Message = TypeVar("_Message", bound=BaseMessage)


class State(TypedDict):
    """`messages` is a window of whole turns. `facts` holds, by subject, the results of turns that have left it."""

    messages: Annotated[list[AnyMessage], add_messages]
    facts: NotRequired[Facts]


class Note(Record):
    """What kefu knows of a message. One that the calling program wrote into the thread has no `at`."""

    at: datetime | None = None
    actor: str = ""

    # On a message that opens a turn, once the graph has taken it in.
    language: Language | None = None
    answers: Answer | None = None

    # On whatever the model node wrote. `rejected` has why each output before it was sent back. `in_short` is
    # a small model's restatement of the message, and `hint` what it was then told.
    thought: str = ""
    usage: Usage = Usage()
    rejected: tuple[str, ...] = ()
    reviews: tuple[Review, ...] = ()
    in_short: str = ""
    hint: str = ""
    strategy: str = ""
    model: str = ""

    # On a step: any new plan, why a call's arguments could not be read, by the call's id, and the words beside them.
    plan: tuple[str, ...] = ()
    faults: dict[str, str] = {}
    remark: str = ""

    # On a message that ends a turn. `picks` is what a composed reply was made from.
    status: Status | None = None
    reason: Reason | None = None
    detail: str = ""
    picks: str = ""
    sources: tuple[Source, ...] = ()
    choices: tuple[str, ...] = ()
    pending: Pending | None = None
    receipts: tuple[Receipt, ...] = ()


_BLANK = Note()


def note(message: BaseMessage) -> Note:
    stored = message.response_metadata.get("kefu")
    return Note.model_validate(stored) if stored else _BLANK


def noted(message: _Message, *notes: Note) -> _Message:
    """A copy of the message, with what these notes say laid over its own."""
    stored = dict(message.response_metadata.get("kefu", {}))
    for each in notes:
        stored |= each.model_dump(mode="json", exclude_defaults=True)
    return message.model_copy(update={"response_metadata": message.response_metadata | {"kefu": stored}})


def from_staff(message: BaseMessage) -> bool:
    return isinstance(message, AIMessage) and note(message).actor.startswith("staff:")


def split_turns(messages: Sequence[BaseMessage]) -> list[Messages]:
    """A turn opens with a message from the customer or from staff."""
    turns: list[Messages] = []
    for message in messages:
        if not turns or isinstance(message, HumanMessage) or from_staff(message):
            turns.append([])
        turns[-1].append(message)
    return turns


def calls_of(messages: Sequence[BaseMessage]) -> list[ToolCall]:
    return [call for message in messages if isinstance(message, AIMessage) for call in message.tool_calls]


def result_of(message: ToolMessage) -> Result:
    if note(message).at:
        return Result.model_validate(message.artifact)
    return Result(data={"result": str(message.text)})  # Put into the thread by the calling program.


def results_of(messages: Sequence[BaseMessage]) -> list[Result]:
    """What tools returned and what the ledger receipted, oldest first."""
    results: list[Result] = []
    for message in messages:
        if isinstance(message, ToolMessage):
            results.append(result_of(message))
        elif isinstance(message, AIMessage):
            results += [receipt.result for receipt in note(message).receipts]
    return results


def usage_of(turn: Sequence[BaseMessage]) -> Usage:
    return sum((note(message).usage for message in turn if isinstance(message, AIMessage)), Usage())


def pending_id(messages: Sequence[BaseMessage]) -> str | None:
    """The confirmation that the last message asks for."""
    pending = note(messages[-1]).pending if messages else None
    return pending.id if pending else None
