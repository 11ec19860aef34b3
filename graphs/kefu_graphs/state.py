"""The checkpointed state: LangChain messages, each with a note of kefu's in `response_metadata["kefu"]`.

A note has `at` and `actor`. Beyond those:

- a message that opens a turn has `language`, and `answers` if it answers a confirmation;
- a step has `thought`, `usage`, `rejected` (outputs that were sent back) and `faults` (calls that could not be read);
- a message that ends a turn also has `status`, and may have `reason`, `detail`, `sources`, `pending` and `receipts`.

A tool message holds its `Result` as its `artifact`.
"""

from collections.abc import Sequence
from typing import Annotated, Any, NotRequired, TypedDict, TypeVar

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage, ToolCall, ToolMessage
from langgraph.graph.message import add_messages

from kefu_tools.contract.results import Result

Messages = list[BaseMessage]
_Message = TypeVar("_Message", bound=BaseMessage)


class State(TypedDict):
    """`messages` is a window of whole turns. `facts` holds, by subject, the results of turns that have left it."""

    messages: Annotated[list[AnyMessage], add_messages]
    facts: NotRequired[dict[str, dict[str, Any]]]


def note(message: BaseMessage) -> dict[str, Any]:
    found: dict[str, Any] = message.response_metadata.get("kefu", {})
    return found


def noted(message: _Message, **fields: Any) -> _Message:
    """A copy with more in its note. Empty values are left out."""
    kept = note(message) | {name: value for name, value in fields.items() if value}
    return message.model_copy(update={"response_metadata": message.response_metadata | {"kefu": kept}})


def from_staff(message: BaseMessage) -> bool:
    return bool(note(message).get("actor", "").startswith("staff:"))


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
    if note(message):
        return Result.model_validate(message.artifact)
    return Result(data={"result": str(message.text)})  # Put into the thread by the calling program.


def results_of(messages: Sequence[BaseMessage]) -> list[Result]:
    """What tools returned and what the ledger receipted, oldest first."""
    results: list[Result] = []
    for message in messages:
        if isinstance(message, ToolMessage):
            results.append(result_of(message))
        results += [Result.model_validate(receipt["result"]) for receipt in note(message).get("receipts", ())]
    return results


def pending_id(messages: Sequence[BaseMessage]) -> str | None:
    """The confirmation that the last message asks for."""
    found: str | None = note(messages[-1]).get("pending", {}).get("id") if messages else None
    return found
