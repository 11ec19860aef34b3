"""One call of the graph: who is asking, on which thread, and how long they may take."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime
from langgraph.types import Command

from kefu_graphs.runtime.deadline import Deadline

# LangGraph copies the keys of `configurable` into each checkpoint's metadata, unless they begin with "__".
CALL_KEY = "__kefu_call"


@dataclass(frozen=True)
class ParentGraph:
    """The graph that kefu's is a node of. `commands` collects what tools return for it."""

    runtime: Runtime[Any]
    commands: list[Command[Any]] = field(default_factory=list)


class NodeOutput(NamedTuple):
    """What a node returned, as LangGraph hands it to a checkpointer's `put_writes`."""

    writes: Sequence[tuple[str, Any]]
    task_id: str
    task_path: str


@dataclass(frozen=True)
class GraphCall:
    """What the gate settles before any node runs. Nodes and the checkpointer find it in the config.

    Attributes:
        saver_key: The thread's id in the checkpointer.
        forked_from: The earlier checkpoint that the caller chose to go on from.
        unsaved: Nodes' outputs, by the checkpoint that they ran on. Each is stored together with the next one.
        untracked: The values of middleware that last for this call only, and are never checkpointed.
    """

    thread: str
    customer: str
    deadline: Deadline
    saver_key: str = ""
    forked_from: str | None = None
    parent: ParentGraph | None = None
    unsaved: dict[str | None, list[NodeOutput]] = field(default_factory=dict)
    untracked: dict[str, Any] = field(default_factory=dict)


def call_in(config: RunnableConfig) -> GraphCall | None:
    """None outside a run, as in `get_state`."""
    call: GraphCall | None = config["configurable"].get(CALL_KEY)
    return call


def with_configurable(config: RunnableConfig, **values: Any) -> RunnableConfig:
    """A copy of the config, with these values added to its `configurable`."""
    return {**config, "configurable": config.get("configurable", {}) | values}
