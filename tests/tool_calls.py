"""Calling one shop tool as a turn would, with no graph."""

from kefu_tools.contract.results import acting_for
from tests.conftest import caller


def run_tool(tools, name, language="en", /, **args):
    tool = next(tool for tool in tools if tool.name == name)
    with acting_for(caller(language)):
        return tool.invoke({"type": "tool_call", "id": "1", "name": name, "args": args}).artifact
