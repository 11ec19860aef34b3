"""Ways to ask a model for a step. All share one loop, one tool node and one stored form."""

from importlib import import_module

from kefu_graphs.strategies.prompt import Prompt
from kefu_graphs.strategies.strategy import Forms, Strategy

__all__ = ["Forms", "Prompt", "Strategy", "make_strategy"]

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


def make_strategy(name: str) -> Strategy:
    """The built-in strategy of this name."""
    module, class_name = _STRATEGIES[name]
    strategy: Strategy = getattr(import_module(f"{__name__}.{module}"), class_name)()
    return strategy
