"""`act` and `cot`: each half of ReAct by itself, for comparison only."""

from dataclasses import replace

from langchain_core.messages import AIMessage

from kefu_graphs.run import Run
from kefu_graphs.strategies.react import ReAct
from kefu_graphs.strategies.request import Request


class ActOnly(ReAct):
    name = "act"
    action = "Action: {tool}\nAction Input: {args}"
    answer = "Final Answer: {text}"


class ThinkOnly(ReAct):
    """Its agent has no tools."""

    name = "cot"

    async def ask(self, run: Run, request: Request) -> AIMessage:
        # The role's list of rules tells the model to call tools, which a small one then tries to do.
        who, _, _ = request.role.partition("\n- ")
        return await super().ask(run, replace(request, role=who))
