"""What the loop knows of a strategy."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import Runnable

from kefu_graphs.state import Messages
from kefu_graphs.strategies.parsing import Parsed
from kefu_graphs.strategies.request import Request
from kefu_graphs.toolset import Toolset


class Ask(Protocol):
    """Makes one model call, as `Run.ask` does."""

    async def __call__(self, model: Runnable[Any, Any], given: Any, **metadata: str) -> Any: ...


@dataclass(frozen=True)
class Forms:
    """What the model may write next, for a grammar. The fields are `{thought}`, `{tool}`, `{args}` and `{text}`.

    calls: the form of a step's first call, and of each that may follow it.
    rules: GBNF for any further field, which may hold a `{thought}`. `{aside}` is a thought that may be left out.
    """

    calls: Sequence[str]
    answer: str
    rules: Mapping[str, str] = field(default_factory=dict)


class Strategy(ABC):
    """How a step is asked for and read back.

    reads_each_result: false if it makes its calls before it sees any result.
    """

    name: str
    one_call_per_step = always_thinks = False
    reads_each_result = True

    def __init__(self, model: BaseChatModel, tools: Toolset) -> None:
        self._model = model
        self._tools = tools

    @abstractmethod
    async def ask(self, request: Request, call: Ask) -> AIMessage:
        """One model call."""

    @abstractmethod
    def read(self, text: str) -> Parsed:
        """Raises `FormatError`."""

    @abstractmethod
    def forms(self, turn: Messages) -> Forms: ...

    def planned(self, turn: Messages) -> Parsed | None:
        """The next step, if it needs no model call."""
        return None
