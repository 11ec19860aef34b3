"""The hooks through which everything optional plugs into the nodes. `kefu_graphs.middleware` has the ones in use."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolCall
from langgraph.errors import GraphBubbleUp

from kefu_graphs.context import TurnContext
from kefu_graphs.outcomes import Reason, Review, Usage
from kefu_graphs.runtime.runnables import overrides
from kefu_graphs.state import Note
from kefu_graphs.strategies import Prompt, Strategy
from kefu_tools.contract.results import Result


# LangChain's retry and fallback middleware let a `GraphBubbleUp` through, so they take neither for a model's failure.
class SendBack(GraphBubbleUp):
    """The model's output cannot be used, and the model is to try again.

    Attributes:
        cause: What was wrong, for the trace.
        advice: What the model is told.
        reason: "format" for an output that cannot be read, and "ungrounded" for a reply that failed its check.
    """

    def __init__(self, output: str, cause: str, advice: str, reason: Reason) -> None:
        super().__init__(cause)
        self.output, self.cause, self.advice, self.reason = output, cause, advice, reason


class StopTurn(GraphBubbleUp):
    """The turn cannot go on. With `withheld`, its message is the cause, and later prompts leave it out."""

    def __init__(self, reason: Reason, detail: str = "", *, withheld: bool = False) -> None:
        super().__init__(detail)
        self.reason, self.detail, self.withheld = reason, detail, withheld


@dataclass
class StepLog:
    """What the search for one step has used and rejected. It ends up in the step's note."""

    usage: Usage = field(default_factory=Usage)
    rejected: list[str] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    model: str = ""
    prompt_digest: str = ""
    in_short: str = ""
    hint: str = ""

    def as_note(self) -> Note:
        return Note.model_validate(vars(self))


@dataclass(frozen=True)
class StepRequest:
    """A request for the turn's next message. A hook passes on a changed copy, made with `dataclasses.replace`."""

    context: TurnContext
    strategy: Strategy
    prompt: Prompt
    log: StepLog


StepHandler = Callable[[StepRequest], Awaitable[AIMessage]]
ToolHandler = Callable[[TurnContext, ToolCall], Awaitable[Result]]


class Hook:
    """Code that runs before or around a step or a tool call, in the manner of LangChain's middleware.

    A step's message has tool calls, or is a draft reply, or is a finished reply, which has a status in its note.
    """

    async def before_step(self, request: StepRequest) -> StepRequest | AIMessage:
        """Return the request to go on with, or the step's message, in which case the model is not asked."""
        return request

    async def wrap_step(self, request: StepRequest, handler: StepHandler) -> AIMessage:
        """Return the step's message. `handler` asks the model for it."""
        return await handler(request)

    async def wrap_tool(self, context: TurnContext, call: ToolCall, handler: ToolHandler) -> Result:
        """Return the call's result. For a write, that is only its proposal."""
        return await handler(context, call)

    async def after_turn(self, request: StepRequest, reply: AIMessage) -> AIMessage:
        """Return the reply that ends the turn."""
        return reply

    def warm_up(self, wait: bool) -> None:
        """Load whatever the first turn would have to, in the background unless `wait`."""


@dataclass(frozen=True)
class Decider:
    """What chooses each step: a model, the strategy that prompts it, and the hooks around them, outermost first.

    Attributes:
        name: The strategy's name in replies and traces.
        role: The system prompt, without the strategy's format.
    """

    name: str
    role: str
    model: BaseChatModel
    strategy: Strategy
    hooks: Sequence[Hook]


async def run_before_step(hooks: Sequence[Hook], request: StepRequest) -> StepRequest | AIMessage:
    """Pass the request from hook to hook, until one answers it."""
    for hook in hooks:
        outcome = await hook.before_step(request)
        if isinstance(outcome, AIMessage):
            return outcome
        request = outcome
    return request


def wrapped(handler: Callable[..., Any], hooks: Sequence[Hook], method: str) -> Callable[..., Any]:
    """The handler inside each hook that has this wrapping method."""
    for hook in reversed(hooks):
        if overrides(hook, Hook, method):
            handler = partial(getattr(hook, method), handler=handler)
    return handler
