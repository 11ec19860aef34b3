"""`react`: Thought, Action and Observation as text, through `langchain_classic`'s `create_react_agent`."""

import json
from collections.abc import Sequence

from langchain_classic.agents import AgentOutputParser, create_react_agent
from langchain_core.agents import AgentAction, AgentActionMessageLog
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, Generation
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder
from langchain_core.tools import BaseTool

from kefu_graphs.phrases import say
from kefu_graphs.state import Messages, note
from kefu_graphs.strategies.parsing import Parsed, parse_react
from kefu_graphs.strategies.request import Request
from kefu_graphs.strategies.strategy import Ask, Forms, Strategy
from kefu_graphs.toolset import Toolset, signature


class _KeepMessage(AgentOutputParser):
    """Hands on the whole message, since `Strategy.read` parses it only once its `finish_reason` is known."""

    def parse(self, text: str) -> AgentActionMessageLog:
        return self.parse_result([ChatGeneration(message=AIMessage(text))])

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> AgentActionMessageLog:
        first = result[0]
        message = first.message if isinstance(first, ChatGeneration) else AIMessage(first.text)
        return AgentActionMessageLog(tool="", tool_input="", log=first.text, message_log=[message])


def as_json(args: object) -> str:
    return json.dumps(args, ensure_ascii=False, separators=(",", ":"), default=str)


class ReAct(Strategy):
    name = "react"
    one_call_per_step = always_thinks = True
    action = "Thought: {thought}\nAction: {tool}\nAction Input: {args}"
    answer = "Thought: {thought}\nFinal Answer: {text}"

    def __init__(self, model: BaseChatModel, tools: Toolset) -> None:
        super().__init__(model, tools)
        self._prompt = ChatPromptTemplate(
            [
                ("system", "{role}\n\n" + say.entry("en", f"prompt.formats.{self.name}")),
                MessagesPlaceholder("history"),
                ("human", "{input}{agent_scratchpad}"),
            ]
        ).partial(tools="", tool_names="")

    async def ask(self, request: Request, call: Ask) -> AIMessage:
        primer = [message for turn in request.primer for message in self._as_text(turn)]
        history = [*primer, *(message for turn in request.earlier for message in self._as_text(turn))]
        question, steps = request.question, self._steps(request.turn)
        if request.guided and steps:
            # A small model that is sent its steps as a scratchpad in the question tends to repeat them.
            *taken, last = self._as_text([HumanMessage(question), *request.turn[1:]])
            history, question, steps = [*history, *taken], str(last.text), []
        steps += request.corrections
        agent = create_react_agent(
            self._model.bind(**request.call_options(primer)),  # type: ignore[arg-type]
            [tool for name in request.tools if (tool := self._tools.get(name))],
            self._prompt,
            _KeepMessage(),
            self._describe,
        )
        scratchpad = [(AgentAction("", "", ("" if i else "\n\n") + log), seen) for i, (log, seen) in enumerate(steps)]
        given = {"role": request.role, "history": history, "input": question, "intermediate_steps": scratchpad}
        output: AIMessage = (await call(agent, given, kefu_strategy=self.name)).message_log[0]
        return output

    def read(self, text: str) -> Parsed:
        return parse_react(text, self._tools.names)

    def forms(self, turn: Messages) -> Forms:
        return Forms([self.action], self.answer)

    def _describe(self, tools: list[BaseTool]) -> str:
        return "\n".join(signature(self._tools.schema(tool.name)) for tool in tools)

    def _steps(self, turn: Sequence[BaseMessage]) -> list[tuple[str, str]]:
        """Each call as this strategy would have written it, with its observation."""
        observed = {message.tool_call_id: self._seen(message) for message in turn if isinstance(message, ToolMessage)}
        return [
            (self._written(message, call["name"], as_json(call["args"])), observed.get(call["id"] or "", ""))
            for message in turn
            if isinstance(message, AIMessage)
            for call in message.tool_calls
        ]

    def _written(self, step: AIMessage, tool: str, args: str) -> str:
        return self.action.format(thought=note(step).thought or say("en", "prompt.no_thought"), tool=tool, args=args)

    def _seen(self, message: ToolMessage) -> str:
        return str(message.text)

    def _as_text(self, turn: Messages) -> Messages:
        messages: Messages = [HumanMessage(turn[0].text)] if isinstance(turn[0], HumanMessage) else []
        for written, seen in self._steps(turn):
            messages += [AIMessage(written), HumanMessage(f"Observation: {seen}")] if seen else [AIMessage(written)]
        if isinstance(last := turn[-1], AIMessage) and not last.tool_calls:
            thought = note(last).thought or say("en", "prompt.can_answer")
            messages.append(AIMessage(self.answer.format(thought=thought, text=self._quoted(str(last.text)))))
        return messages

    def _quoted(self, text: str) -> str:
        return text
