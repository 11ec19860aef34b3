"""The checkpointed state, and the `Note` that kefu keeps on each message.

A tool message holds its `Result` as its `artifact`. Notes, results and the dialogue state are stored as plain JSON,
so that any checkpointer can hold them and no class name is part of the format.
"""

import hashlib
import uuid
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Annotated, Any, NotRequired, TypeVar

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage, ToolCall, ToolMessage
from langgraph.graph.message import add_messages
from typing_extensions import TypedDict  # Before Python 3.12, pydantic makes no schema from the one in `typing`.

from kefu_graphs.dialogue_state import RouterPlan
from kefu_graphs.images import images_of
from kefu_graphs.outcomes import Answer, Pending, Reason, Receipt, Review, Status, Usage
from kefu_tools.contract.results import Record, Result, Source
from kefu_tools.language import Language

Messages = list[BaseMessage]
Facts = dict[str, dict[str, Any]]
# The actor of a step that the classifier chose, with no language model.
ROUTER = "router"
_Message = TypeVar("_Message", bound=BaseMessage)


class State(TypedDict):
    """What a checkpoint holds.

    Attributes:
        messages: The window: the latest whole turns. Older ones are archived in the shop's database.
        facts: The latest result about each subject, such as "order 88231", from the archived turns.
        dialogue: A `Dialogue`, as JSON.
        middleware: The values that LangChain middleware keeps under its own `state_schema`.
    """

    messages: Annotated[list[AnyMessage], add_messages]
    facts: NotRequired[Facts]
    dialogue: NotRequired[dict[str, Any]]
    middleware: NotRequired[dict[str, Any]]


class Note(Record):
    """What kefu records about a message. One that the calling program wrote into the thread has no `at`."""

    at: datetime | None = None
    actor: str = ""

    # On the customer's message, once the graph has received it.
    language: Language | None = None
    context: str = ""  # What the model is told beside the message: the time, the dialogue state and old facts.
    sent_as: str = ""  # A digest of the words that were sent, if middleware has since changed them.
    answers: Answer | None = None  # Its yes or no to the open confirmation.
    rest: str = ""  # What it asks for besides, as in "Yes, and where is my lamp?"
    viewing: str = ""  # The product whose page it was sent from, as the page named it. No model is shown this.
    is_repeated: bool = False  # kefu has put a visitor's question again, after their sign-in.
    images_hidden: bool = False  # The model cannot take its images, and is only told of them.
    receipt_text: str = ""  # What came of its yes or no, while the rest is being answered.

    # On any message that the model node wrote.
    thought: str = ""
    usage: Usage = Usage()
    rejected: tuple[str, ...] = ()  # Why each output before this one was sent back.
    reviews: tuple[Review, ...] = ()
    in_short: str = ""  # A small model's restatement of the customer's message.
    hint: str = ""  # What a small model was told beside that message.
    strategy: str = ""
    model: str = ""
    prompt_digest: str = ""  # Of the prompt that led to its signed reasoning, if it has any.

    # On a step: a message with tool calls.
    plan: tuple[str, ...] = ()
    faults: dict[str, str] = {}  # Why a call must not run, by its id.
    routed: RouterPlan | None = None
    remark: str = ""  # The model's words beside the calls. No check has passed them.

    # On a message that ends a turn.
    status: Status | None = None
    reason: Reason | None = None
    detail: str = ""
    picks: str = ""  # The lines and phrases that a composed reply was made from.
    sources: tuple[Source, ...] = ()
    choices: tuple[str, ...] = ()
    pending: Pending | None = None
    after_staff: bool = False  # Staff have written since `pending` was first asked.
    receipts: tuple[Receipt, ...] = ()
    needs_sign_in: bool = False  # A visitor has asked for something that takes a customer.
    withheld: bool = False  # The turn's message was refused, so later prompts leave the turn out.


_NO_NOTE = Note()


def note(message: BaseMessage) -> Note:
    """The message's note. It is empty if there is none."""
    stored = message.response_metadata.get("kefu")
    if not stored:
        return _NO_NOTE
    return Note.model_validate(stored)


def with_note(message: _Message, *notes: Note) -> _Message:
    """A copy of the message, with the fields that these notes set added to its own note."""
    stored = dict(message.response_metadata.get("kefu", {}))
    for each in notes:
        stored |= each.model_dump(mode="json", exclude_defaults=True)
    return message.model_copy(update={"response_metadata": message.response_metadata | {"kefu": stored}})


def with_text(message: _Message, text: str) -> _Message:
    """A copy of the message that says something else. A customer's message keeps its images."""
    if images := images_of(message):
        return message.model_copy(update={"content": [{"type": "text", "text": text}, *images]})
    return message.model_copy(update={"content": text})


def text_digest(message: BaseMessage) -> str:
    """Identifies what a message said when it was first stored."""
    return note(message).sent_as or hashlib.sha256(str(message.text).encode()).hexdigest()[:16]


def new_message_id() -> str:
    return uuid.uuid4().hex[:16]


def from_staff(message: BaseMessage) -> bool:
    return isinstance(message, AIMessage) and note(message).actor.startswith("staff:")


def split_turns(messages: Sequence[BaseMessage]) -> list[Messages]:
    """Group messages into turns. A turn opens with a message from the customer or from staff."""
    turns: list[Messages] = []
    for message in messages:
        if not turns or isinstance(message, HumanMessage) or from_staff(message):
            turns.append([])
        turns[-1].append(message)
    return turns


def join_turns(turns: Iterable[Messages]) -> Messages:
    return [message for turn in turns for message in turn]


def calls_of(messages: Sequence[BaseMessage]) -> list[ToolCall]:
    """The tool calls in these messages, oldest first."""
    return [call for message in messages if isinstance(message, AIMessage) for call in message.tool_calls]


def tool_messages(messages: Sequence[BaseMessage]) -> list[ToolMessage]:
    return [message for message in messages if isinstance(message, ToolMessage)]


def latest_results(turn: Sequence[BaseMessage]) -> list[ToolMessage]:
    """The tool messages at the end of a turn, which answer its last step."""
    start = len(turn)
    while start and isinstance(turn[start - 1], ToolMessage):
        start -= 1
    return tool_messages(turn[start:])


def result_of(message: ToolMessage) -> Result:
    if note(message).at:
        return Result.model_validate(message.artifact)
    return Result(data={"result": str(message.text)})  # The calling program wrote it into the thread.


def results_of(messages: Sequence[BaseMessage]) -> list[Result]:
    """What tools returned and what confirmed writes came to, oldest first."""
    results: list[Result] = []
    for message in messages:
        if isinstance(message, ToolMessage):
            results.append(result_of(message))
        else:
            results += [receipt.result for receipt in note(message).receipts]
    return results


def usage_of(turn: Sequence[BaseMessage]) -> Usage:
    return sum((note(message).usage for message in turn if isinstance(message, AIMessage)), Usage())
