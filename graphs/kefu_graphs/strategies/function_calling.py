"""`tools`: the provider's own function calling."""

from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from langchain_core.runnables import Runnable

from kefu_graphs.run import Run
from kefu_graphs.strategies.parsing import Parsed, parse_content
from kefu_graphs.strategies.request import Request
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.errors import SettingsError


class FunctionCalling:
    name = "tools"
    one_call_per_step = False
    action = '<tool_call>{{"name":"{tool}","arguments":{args}}}</tool_call>'
    answer = "{text}"

    def __init__(self, model: BaseChatModel, tools: Toolset) -> None:
        self._model = model
        self._tools = tools
        try:
            self._with_all = self._bind(tools.names)
        except (NotImplementedError, AttributeError):
            raise SettingsError(f"{type(model).__name__} has no function calling. Use strategy='react'.") from None

    def _bind(self, names: tuple[str, ...]) -> Runnable[Any, AIMessage]:
        return self._model.bind_tools([self._tools.schema(name) for name in names])

    async def ask(self, run: Run, request: Request) -> AIMessage:
        primer = [message for turn in request.primer for message in turn]
        messages: list[BaseMessage] = [SystemMessage(request.role), *primer]
        messages += [message for turn in request.earlier for message in turn]
        messages += [HumanMessage(request.question), *request.turn[1:]]
        for output, advice in request.corrections:
            messages += [AIMessage(output or "…"), HumanMessage(advice)]
        bound = self._with_all if request.tools == self._tools.names else self._bind(request.tools)
        return await run.ask(bound.bind(**request.call_options(primer)), messages, kefu_strategy=self.name)

    def read(self, text: str) -> Parsed:
        return parse_content(text, self._tools.names)
