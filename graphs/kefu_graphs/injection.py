"""The arguments that LangGraph fills in for a tool, and that no model sees: the runtime, the state and the store."""

from collections.abc import Collection
from types import FunctionType
from typing import Any, get_args, get_origin, get_type_hints

from langchain_core.tools import BaseTool, InjectedToolArg, InjectedToolCallId
from langchain_core.tools.base import get_all_basemodel_annotations
from langgraph.prebuilt import InjectedState, InjectedStore, ToolRuntime

from kefu_tools.contract.errors import SettingsError

Marker = InjectedState | InjectedStore | type[ToolRuntime[Any, Any]]


def injected_arguments(tool: BaseTool, *, has_store: bool, state_keys: Collection[str]) -> dict[str, Marker]:
    """Find the tool's injected arguments. Raises `SettingsError` for a required one that kefu cannot fill in."""
    schema = tool.get_input_schema()
    function = getattr(tool, "func", None) or getattr(tool, "coroutine", None)
    hints = get_type_hints(function, include_extras=True) if isinstance(function, FunctionType) else {}
    wanted: dict[str, Marker] = {}
    for name, hint in (hints | get_all_basemodel_annotations(schema)).items():
        marker = _marker_in(hint)
        if marker is None or isinstance(marker, InjectedToolCallId):  # LangChain fills in the call's id itself.
            continue
        problem = _why_unavailable(marker, has_store, {"messages", "facts", *state_keys})
        field = getattr(schema, "model_fields", {}).get(name)
        if problem is None:
            wanted[name] = marker
        elif field is None or field.is_required():
            raise SettingsError(f"The tool {tool.name} cannot be given its argument {name}: {problem}.")
    return wanted


def injected_values(wanted: dict[str, Marker], runtime: ToolRuntime[Any, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, marker in wanted.items():
        if isinstance(marker, InjectedState):
            values[name] = runtime.state.get(marker.field) if marker.field else runtime.state
        elif isinstance(marker, InjectedStore):
            values[name] = runtime.store
        else:
            values[name] = runtime
    return values


def _marker_in(hint: Any) -> Any:
    """The mark of an injected argument in a type hint, at any depth."""
    if (get_origin(hint) or hint) is ToolRuntime:
        return ToolRuntime
    if isinstance(hint, type) and issubclass(hint, InjectedToolArg):
        return hint()
    if isinstance(hint, InjectedToolArg):
        return hint
    for inner in get_args(hint):
        if marker := _marker_in(inner):
            return marker
    return None


def _why_unavailable(marker: object, has_store: bool, state_keys: set[str]) -> str | None:
    if isinstance(marker, InjectedState):
        if marker.field and marker.field not in state_keys:
            return f"kefu's state has messages and facts, but no {marker.field}"
    elif isinstance(marker, InjectedStore):
        if not has_store:
            return "the agent was made with no store="
    elif marker is not ToolRuntime:
        return "kefu fills in only ToolRuntime, InjectedState and InjectedStore"
    return None
