"""`react`: Thought, Action and Observation as text, through `langchain_classic`'s `create_react_agent`."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from langchain_classic.agents import create_react_agent
from langchain_core.agents import AgentAction
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder
from langchain_core.runnables import Runnable, RunnablePassthrough

from kefu_graphs.images import images_of
from kefu_graphs.phrases import say
from kefu_graphs.state import Messages, join_turns, note, tool_messages
from kefu_graphs.strategies.parsing import FormatError, Parsed, parse_react
from kefu_graphs.strategies.parsing.remarks import split_remark
from kefu_graphs.strategies.prompt import Prompt
from kefu_graphs.strategies.strategy import Forms, Strategy
from kefu_graphs.toolset import Toolset, signature

# A step as the model would have written it, and its observation.
WrittenStep = tuple[str, str]


def as_json(arguments: object) -> str:
    return json.dumps(arguments, ensure_ascii=False, separators=(",", ":"), default=str)


class ReAct(Strategy):
    """The other text strategies change its two forms, and how a step is written and parsed."""

    name = "react"
    one_call_per_step = True
    always_thinks = True
    marks_remarks = True
    action_form = "Thought: {thought}\nAction: {tool}\nAction Input: {args}"
    answer_form = "Thought: {thought}\nFinal Answer: {text}"

    def __init__(self) -> None:
        self._template = ChatPromptTemplate(
            [
                ("system", "{role}\n\n" + say.entry("en", f"prompt.formats.{self.name}")),
                MessagesPlaceholder("history"),
                ("human", "{input}{agent_scratchpad}"),
            ]
        ).partial(tools="", tool_names="")

    def build(self, prompt: Prompt) -> tuple[Runnable[Any, AIMessage], dict[str, Any]]:
        """Each step and observation is a message of its own, so that a prompt only ever grows.

        The scratchpad, where the textbook agent keeps them, holds only outputs that were sent back.
        """
        examples = join_turns(self._as_text(turn) for turn in prompt.examples)
        *history, last = examples + join_turns(self._as_text(turn) for turn in prompt.conversation)
        model: Any = prompt.model.bind(**prompt.call_options(len(examples)))
        # The model node parses the output, once it knows that it was not cut off.
        keep_message: Any = RunnablePassthrough()
        tool_list = "\n".join(signature(schema) for schema in prompt.tools)
        agent = create_react_agent(model, [], self._template, keep_message, tools_renderer=lambda _: tool_list)
        scratchpad = [(AgentAction("", "", f"\n\n{output}"), advice) for output, advice in prompt.corrections]
        role = prompt.system.text
        return agent, {"role": role, "history": history, "input": last.text, "intermediate_steps": scratchpad}

    def parse(self, text: str, tools: Toolset) -> Parsed:
        remark, rest = split_remark(text)
        if remark:
            with suppress(FormatError):
                if (step := self._parse_step(rest, tools)).calls:
                    return replace(step, answer=remark)
        return self._parse_step(text, tools)

    def _parse_step(self, text: str, tools: Toolset) -> Parsed:
        return parse_react(text, tools.names)

    def forms(self, turn: Messages) -> Forms:
        return Forms([self.action_form], self.answer_form)

    def _as_text(self, turn: Messages) -> Messages:
        """A stored turn as this strategy's model would have seen and written it."""
        messages: Messages = []
        if isinstance(turn[0], HumanMessage):
            if images := images_of(turn[0]):  # In a message of their own, since the template's input is only text.
                messages.append(HumanMessage([*images]))
            messages.append(HumanMessage(turn[0].text))
        for written, observation in self._written_steps(turn):
            messages.append(AIMessage(written))
            if observation:
                messages.append(HumanMessage(f"Observation: {observation}"))
        last = turn[-1]
        if isinstance(last, AIMessage) and not last.tool_calls:
            thought = _thought_of(last) or say("en", "prompt.can_answer")
            messages.append(AIMessage(self.answer_form.format(thought=thought, text=self._escaped(str(last.text)))))
        return messages

    def _written_steps(self, turn: Sequence[BaseMessage]) -> list[WrittenStep]:
        observations = {message.tool_call_id: self._observation(message) for message in tool_messages(turn)}
        steps = []
        for message in turn:
            if isinstance(message, AIMessage):
                for call in message.tool_calls:
                    action = self._written_action(message, call["name"], as_json(call["args"]))
                    steps.append((action, observations.get(call["id"] or "", "")))
        return steps

    def _written_action(self, step: AIMessage, tool: str, arguments: str) -> str:
        thought = _thought_of(step) or say("en", "prompt.no_thought")
        return self.action_form.format(thought=thought, tool=tool, args=arguments)

    def _observation(self, message: ToolMessage) -> str:
        return str(message.text)

    def _escaped(self, reply: str) -> str:
        return reply


def _thought_of(message: BaseMessage) -> str:
    """A scratchpad ends in "Thought: ", which a model often writes again."""
    return note(message).thought.removeprefix("Thought:").strip()
