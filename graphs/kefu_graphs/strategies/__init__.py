"""Ways to ask a model for a step. All share one loop, one executor and one stored form."""

from importlib import import_module

from langchain_core.language_models import BaseChatModel

from kefu_graphs.strategies.request import Request
from kefu_graphs.strategies.strategy import Forms, Strategy
from kefu_graphs.toolset import Toolset

__all__ = ["Forms", "Request", "Strategy", "make_strategy"]

# Imported on demand, since `langchain_classic` is slow to import.
_STRATEGIES = {
    "tools": ("function_calling", "FunctionCalling"),
    "react": ("react", "ReAct"),
    "react-json": ("react_json", "ReActJson"),
    "plan": ("plan", "PlanAndExecute"),
    "rewoo": ("rewoo", "ReWoo"),
    "act": ("ablations", "ActOnly"),
    "cot": ("ablations", "ThinkOnly"),
}


def make_strategy(name: str, model: BaseChatModel, tools: Toolset) -> Strategy:
    module, kind = _STRATEGIES[name]
    strategy: Strategy = getattr(import_module(f"{__name__}.{module}"), kind)(model, tools)
    return strategy
