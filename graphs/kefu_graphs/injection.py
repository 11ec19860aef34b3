"""The arguments that LangGraph fills in for a tool, and that no model sees: the runtime, the state and the store."""

from types import FunctionType
from typing import Any, get_args, get_origin, get_type_hints

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, InjectedToolArg, InjectedToolCallId
from langchain_core.tools.base import get_all_basemodel_annotations
from langgraph.prebuilt import InjectedState, InjectedStore, ToolRuntime
from langgraph.runtime import Runtime

from kefu_graphs.state import State
from kefu_tools.contract.errors import SettingsError

Marker = InjectedState | InjectedStore | type[ToolRuntime[Any, Any]]


def _marker(hint: Any) -> Any:
    if (get_origin(hint) or hint) is ToolRuntime:
        return ToolRuntime
    if isinstance(hint, type) and issubclass(hint, InjectedToolArg):
        return hint()
    return hint if isinstance(hint, InjectedToolArg) else next(filter(None, map(_marker, get_args(hint))), None)


def injected_arguments(tool: BaseTool, *, has_store: bool) -> dict[str, Marker]:
    """Raises `SettingsError` for one that kefu cannot fill in, unless it has a default."""
    schema = tool.get_input_schema()
    function = getattr(tool, "func", None) or getattr(tool, "coroutine", None)
    hints = get_type_hints(function, include_extras=True) if isinstance(function, FunctionType) else {}
    wanted: dict[str, Marker] = {}
    for name, hint in (hints | get_all_basemodel_annotations(schema)).items():
        if (marker := _marker(hint)) is None or isinstance(marker, InjectedToolCallId):
            continue
        if not (lack := _lack(marker, has_store=has_store)):
            wanted[name] = marker
        elif (field := getattr(schema, "model_fields", {}).get(name)) is None or field.is_required():
            raise SettingsError(f"The tool {tool.name} cannot be given its argument {name}: {lack}.")
    return wanted


def _lack(marker: object, *, has_store: bool) -> str | None:
    if isinstance(marker, InjectedState):
        is_known = marker.field is None or marker.field in State.__annotations__
        return None if is_known else f"kefu's state has messages and facts, but no {marker.field}"
    if isinstance(marker, InjectedStore):
        return None if has_store else "the agent was made with no store="
    return None if marker is ToolRuntime else "kefu fills in only ToolRuntime, InjectedState and InjectedStore"


def injected_values(
    wanted: dict[str, Marker],
    state: dict[str, Any],
    runtime: Runtime[Any],
    config: RunnableConfig,
    call_id: str,
    tools: list[BaseTool],
) -> dict[str, Any]:
    def value(marker: Marker) -> Any:
        if isinstance(marker, InjectedState):
            return state[marker.field] if marker.field else state
        if isinstance(marker, InjectedStore):
            return runtime.store
        return ToolRuntime(
            state=state,
            context=runtime.context,
            config=config,
            stream_writer=runtime.stream_writer,
            tool_call_id=call_id,
            store=runtime.store,
            tools=tools,
            execution_info=runtime.execution_info,
            server_info=runtime.server_info,
        )

    return {name: value(marker) for name, marker in wanted.items()}
