"""The base class of strategies."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.runnables import Runnable

from kefu_graphs.state import Messages
from kefu_graphs.strategies.parsing import Parsed, parse_content
from kefu_graphs.strategies.prompt import Prompt
from kefu_graphs.toolset import Toolset


@dataclass(frozen=True)
class Forms:
    """Templates of what the model may write next, from which the embedded model's grammar is made.

    Their fields are `{thought}`, `{tool}`, `{args}` and `{text}`, and `{aside}` for a thought that may be left out.

    Attributes:
        calls: The form of a step's first call, and of each that may follow it.
        answer: The form of a reply.
        rules: GBNF for any further field. It may hold a `{thought}`.
    """

    calls: Sequence[str]
    answer: str
    rules: Mapping[str, str] = field(default_factory=dict)


class Strategy(ABC):
    """How a step is asked for and read back. Every guard applies whatever a strategy does.

    A strategy keeps no state, since one object serves all of an agent's threads.

    Attributes:
        name: What replies and traces call it.
        one_call_per_step: Its format has room for only one tool call.
        always_thinks: Its format always has a thought.
        reads_each_result: False if it makes all its calls before it sees any result.
        marks_remarks: Words for the customer beside a call need a `Say:` line, which the model is told.
    """

    name = "custom"
    one_call_per_step = False
    always_thinks = False
    reads_each_result = True
    marks_remarks = False

    @abstractmethod
    def build(self, prompt: Prompt) -> tuple[Runnable[Any, AIMessage], Any]:
        """Return what to invoke, such as `prompt.model`, and the input to invoke it with."""

    def parse(self, text: str, tools: Toolset) -> Parsed:
        """Read the text of the model's output. Its native `tool_calls`, if it has any, are read by the model node.

        Raises:
            FormatError: The text is malformed. The error's message goes to the model, which tries again.
        """
        return parse_content(text, tools.names)

    def forms(self, turn: Messages) -> Forms | None:
        """The templates of the next output. With none, the embedded model writes freely."""
        return None

    def planned_step(self, turn: Messages) -> Parsed | None:
        """The next step, if an earlier output has already settled it."""
        return None
