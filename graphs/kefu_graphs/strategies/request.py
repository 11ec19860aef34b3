"""What a strategy is asked to put to the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import BaseMessage

from kefu_graphs.phrases import say
from kefu_graphs.run import Run
from kefu_graphs.state import Messages, note
from kefu_tools.contract.declare import observation
from kefu_tools.contract.results import Result


@dataclass(frozen=True)
class Request:
    """In the prompt's order. Up to `primer` it is the same for every customer, so that prefix caches hit.

    primer, earlier: whole turns, real or worked examples.
    context: the clock and remembered facts. It goes into the customer's message, as many servers take only one
        system message.
    corrections: outputs that were sent back, each with what was wrong.
    options: for the model call. `prefix_messages`, if it is there, is set to the length of the prefix.
    guided: it is for a small model, which is shown its own steps, thoughts included, just as the examples are.
    hint: what the classifier added to the message.
    """

    role: str
    tools: tuple[str, ...]
    earlier: Sequence[Messages]
    context: str
    turn: Messages
    primer: Sequence[Messages] = ()
    corrections: tuple[tuple[str, str], ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    guided: bool = False
    hint: str = ""

    @property
    def question(self) -> str:
        return f"{self.context}\n{self.turn[0].text}" if self.context else str(self.turn[0].text)

    def call_options(self, prefix: Sequence[BaseMessage]) -> dict[str, Any]:
        """`prefix` is the messages of the primer."""
        return {name: len(prefix) + 1 if name == "prefix_messages" else value for name, value in self.options.items()}


def context_of(run: Run) -> str:
    now = note(run.turn[0]).at or run.store.now()
    lines = [say("en", "prompt.context", now=f"{now:%Y-%m-%d %H:%M}", weekday=f"{now:%A}")]
    if run.facts:
        lines.append(say("en", "prompt.facts"))
        lines += [f"- {subject}: {observation(Result.model_validate(fact))}" for subject, fact in run.facts.items()]
    return say("en", "prompt.enclosed", lines="\n".join(lines))
