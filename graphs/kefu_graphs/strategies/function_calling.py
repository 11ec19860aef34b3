"""`tools`: the provider's own function calling."""

from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from langchain_core.runnables import Runnable

from kefu_graphs.state import Messages, note
from kefu_graphs.strategies.parsing import Parsed, parse_content
from kefu_graphs.strategies.request import Request
from kefu_graphs.strategies.strategy import Ask, Forms, Strategy
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.errors import SettingsError


def _with_thought(message: BaseMessage) -> BaseMessage:
    thought = note(message).thought if isinstance(message, AIMessage) else ""
    return message.model_copy(update={"content": f"{thought}\n{message.text}".strip()}) if thought else message


class FunctionCalling(Strategy):
    name = "tools"

    def __init__(self, model: BaseChatModel, tools: Toolset) -> None:
        super().__init__(model, tools)
        try:
            self._with_all = self._bind(tools.names)
        except (NotImplementedError, AttributeError):
            raise SettingsError(f"{type(model).__name__} has no function calling. Use strategy='react'.") from None

    def _bind(self, names: tuple[str, ...]) -> Runnable[Any, AIMessage]:
        return self._model.bind_tools([self._tools.schema(name) for name in names])

    async def ask(self, request: Request, call: Ask) -> AIMessage:
        primer = [message for turn in request.primer for message in turn]
        messages: list[BaseMessage] = [SystemMessage(request.role), *primer]
        messages += [message for turn in request.earlier for message in turn]
        messages += [HumanMessage(request.question), *request.turn[1:]]
        if request.guided:
            messages = [*map(_with_thought, messages)]
        for output, advice in request.corrections:
            messages += [AIMessage(output or "…"), HumanMessage(advice)]
        bound = self._with_all if request.tools == self._tools.names else self._bind(request.tools)
        step: AIMessage = await call(bound.bind(**request.call_options(primer)), messages, kefu_strategy=self.name)
        return step

    def read(self, text: str) -> Parsed:
        return parse_content(text, self._tools.names)

    def forms(self, turn: Messages) -> Forms:
        return Forms(['{aside}<tool_call>{{"name":"{tool}","arguments":{args}}}</tool_call>'], "{aside}{text}")
