"""The parts of a prompt, which a strategy lays out in its own format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue_state import Dialogue
from kefu_graphs.phrases import say
from kefu_graphs.state import Messages, join_turns, note, with_text
from kefu_graphs.strategies.reasoning import PromptDigest, has_bound_reasoning
from kefu_tools.contract.declare import observation
from kefu_tools.contract.results import Result

_LONGEST_QUOTED_OUTPUT = 1500


@dataclass(frozen=True)
class Prompt:
    """What one model call is to hold. Up to `examples` it is the same for every customer, so prefix caches hit.

    Attributes:
        model: The chat model to call.
        system: The role text. A strategy adds its own format to it.
        tools: The tools on offer, each as an OpenAI function schema.
        examples: Worked turns, for a small model.
        turns: The conversation, as LangChain messages with `tool_calls`. The last turn is the current one.
        corrections: This step's outputs that were sent back, each with what the model is told about it.
        options: Keyword arguments for the model call.
        shows_thoughts: Whether earlier steps are shown with their thoughts, just as the examples are.
    """

    model: BaseChatModel
    system: SystemMessage
    tools: Sequence[dict[str, Any]]
    turns: Sequence[Messages]
    examples: Sequence[Messages] = ()
    corrections: tuple[tuple[str, str], ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    shows_thoughts: bool = False

    @classmethod
    def of(cls, context: TurnContext, model: BaseChatModel, role: str) -> Self:
        tools = [context.tools.schema(name) for name in context.tools.names]
        return cls(model, SystemMessage(role), tools, context.visible_turns)

    @property
    def conversation(self) -> list[Messages]:
        """`turns` as they are to be sent: with only the reasoning that is still valid, and each message's context.

        The context is put in the customer's message, since many servers take only one system message.
        """
        turns = [[_with_context(turn[0]), *turn[1:]] for turn in self.turns]
        if not any(map(has_bound_reasoning, join_turns(turns))):
            return turns
        digest = PromptDigest(self.tools, [self.system, *join_turns(self.examples)])
        return [[digest.admit(message) for message in turn] for turn in turns]

    @property
    def digest(self) -> str:
        """Identifies the whole prompt. A message with signed reasoning keeps it."""
        return PromptDigest(self.tools, self.messages()).value

    def messages(self) -> Messages:
        """The whole prompt as chat messages."""
        messages = [self.system, *join_turns(self.examples), *join_turns(self.conversation)]
        for output, advice in self.corrections:
            messages += [AIMessage(output or "…"), HumanMessage(advice)]
        return messages

    def with_correction(self, output: str, advice: str) -> Self:
        return replace(self, corrections=(*self.corrections, (output[:_LONGEST_QUOTED_OUTPUT], advice)))

    def call_options(self, example_messages: int) -> dict[str, Any]:
        """`options`, with the embedded model's `prefix_messages` set to cover the system message and the examples."""
        if "prefix_messages" in self.options:
            return {**self.options, "prefix_messages": 1 + example_messages}
        return dict(self.options)


def context_text(context: TurnContext) -> str:
    """What the model is told beside a new message. It is stored with that message, so a prompt only ever grows."""
    now = note(context.turn[0]).at or context.store.now()
    lines = [say("en", "prompt.context", now=f"{now:%Y-%m-%d %H:%M}", weekday=f"{now:%A}")]
    if not note(context.turn[0]).answers:  # A yes or no settles the confirmation, and the state is then out of date.
        lines += _dialogue_lines(context.dialogue)

    facts = [f"- {subject}: {observation(Result.model_validate(fact))}" for subject, fact in context.facts.items()]
    facts_text = "\n".join([say("en", "prompt.facts"), *facts])
    if facts and not any(facts_text in note(turn[0]).context for turn in context.visible_turns):
        lines.append(facts_text)
    return "\n".join(lines)


def receipt_context(receipt: str) -> str:
    """What the model is told when a message held a yes or no as well as a question."""
    return say("en", "prompt.receipt", text=receipt)


def _dialogue_lines(dialogue: Dialogue) -> list[str]:
    lines = []
    if focus := [*dialogue.focus.orders, *dialogue.focus.products]:
        lines.append(say("en", "prompt.dialogue.focus", subjects=", ".join(focus)))
    if task := dialogue.task:
        known = observation(Result(data=task.slots)) if task.slots else "{}"
        lines.append(say("en", "prompt.dialogue.task", tool=task.tool, known=known, missing=", ".join(task.missing)))
    if dialogue.choices:
        numbered = "; ".join(f"{number}. {choice.label}" for number, choice in enumerate(dialogue.choices, 1))
        lines.append(say("en", "prompt.dialogue.choices", choices=numbered))
    if dialogue.confirmation:
        actions = "; ".join(action.summary for action in dialogue.confirmation.actions)
        lines.append(say("en", "prompt.dialogue.confirmation", actions=actions))
    return lines


def _with_context(message: BaseMessage) -> BaseMessage:
    details = note(message)
    lines = details.context
    if details.images_hidden:
        message = message.model_copy(update={"content": str(message.text)})
        lines += f"\n{say('en', 'prompt.images_hidden')}"
    if not lines or not isinstance(message, HumanMessage):
        return message
    return with_text(message, f"{say('en', 'prompt.enclosed', lines=lines.strip())}\n{message.text}")
