"""`act` and `cot`: each half of ReAct by itself, for comparison only."""

from kefu_graphs.strategies.react import ReAct


class ActOnly(ReAct):
    name = "act"
    action_form = "Action: {tool}\nAction Input: {args}"
    answer_form = "Final Answer: {text}"


class ThinkOnly(ReAct):
    """Its agent has no tools."""

    name = "cot"
