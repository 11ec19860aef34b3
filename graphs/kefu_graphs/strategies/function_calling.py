"""`tools`: the provider's own function calling."""

from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import Runnable

from kefu_graphs.state import Messages, join_turns, note, with_text
from kefu_graphs.strategies.prompt import Prompt
from kefu_graphs.strategies.strategy import Forms, Strategy


class FunctionCalling(Strategy):
    name = "tools"

    def build(self, prompt: Prompt) -> tuple[Runnable[Any, AIMessage], Messages]:
        messages = prompt.messages()
        if prompt.shows_thoughts:
            messages = [_with_thought(message) for message in messages]
        options = prompt.call_options(len(join_turns(prompt.examples)))
        if not prompt.tools:
            return prompt.model.bind(**options), messages
        if choice := options.pop("tool_choice", None):
            return prompt.model.bind_tools(prompt.tools, tool_choice=choice).bind(**options), messages
        return prompt.model.bind_tools(prompt.tools).bind(**options), messages

    def forms(self, turn: Messages) -> Forms:
        return Forms(['{aside}<tool_call>{{"name":"{tool}","arguments":{args}}}</tool_call>'], "{aside}{text}")


def _with_thought(message: BaseMessage) -> BaseMessage:
    if isinstance(message, AIMessage) and (thought := note(message).thought):
        return with_text(message, f"{thought}\n{message.text}".strip())
    return message
