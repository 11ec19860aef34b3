"""Tools that take the place of real ones in a scenario."""

from collections.abc import Callable, Collection
from typing import NoReturn

from langchain_core.tools import BaseTool, StructuredTool

from kefu.comparison.scenario import Scenario
from kefu_graphs.toolset import is_write
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.errors import DataError, UnavailableError
from kefu_tools.contract.user_tools import is_marked_write


def _down(*_: object, **__: object) -> NoReturn:
    raise UnavailableError("The scenario has taken it down on purpose.")


def broken(tool: BaseTool) -> BaseTool:
    """The tool during an outage."""
    if isinstance(tool, ShopTool):
        return tool.model_copy(update={"function": _down})
    return ShopTool(name=tool.name, description=tool.description, args_schema=tool.tool_call_schema, function=_down)


def stand_in(tool: BaseTool, answer: Callable[[], str]) -> BaseTool:
    """What looks like the tool to the model and the router, and runs none of its code. A write stays a write."""
    metadata = dict(tool.metadata or {})
    if is_write(tool) or is_marked_write(tool):
        metadata["write"] = True

    def run(*_: object, **__: object) -> str:
        return answer()

    return StructuredTool(
        name=tool.name, description=tool.description, args_schema=tool.tool_call_schema, func=run, metadata=metadata
    )


def with_result(tool: BaseTool, result: str) -> BaseTool:
    return stand_in(tool, lambda: result)


def check_tool_names(scenario: Scenario, tools: Collection[str]) -> None:
    """Raise `DataError` if the scenario replaces a tool that the agent does not have."""
    for field, names in (("outage", scenario.outage), ("results", scenario.results)):
        if unknown := [name for name in names if name not in tools]:
            raise DataError(f"{scenario.id}: {field} names {unknown[0]}. The tools are: {', '.join(tools)}.")
