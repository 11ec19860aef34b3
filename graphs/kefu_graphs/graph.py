"""The graph: three nodes, and one rule that routes between them.

message ─▶ model ⇄ tools
             ⇅
           confirm (interrupt, then commit once)
"""

from functools import partial
from typing import Literal

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore

from kefu_graphs.context import Resources
from kefu_graphs.nodes.confirm import confirm_node, needs_confirm_node
from kefu_graphs.nodes.hooks import Decider
from kefu_graphs.nodes.model import model_node
from kefu_graphs.nodes.tools import tools_node
from kefu_graphs.state import State, calls_of, note
from kefu_graphs.threads.gate import Gate
from kefu_graphs.threads.guarded import GuardedGraph, RunContext, guard


def next_node(state: State) -> Literal["model", "tools", "confirm", "__end__"]:
    """The thread's last message says what comes next."""
    last = state["messages"][-1]
    if calls_of([last]):
        return "tools"
    if needs_confirm_node(last):
        return "confirm"
    if note(last).status:
        return "__end__"
    return "model"


def build_graph(
    resources: Resources, decider: Decider, gate: Gate, checkpointer: BaseCheckpointSaver[str], store: BaseStore | None
) -> GuardedGraph:
    builder = StateGraph(State, context_schema=RunContext)
    builder.add_node("model", partial(model_node, resources=resources, decider=decider))
    builder.add_node("tools", partial(tools_node, resources=resources, hooks=decider.hooks))
    builder.add_node("confirm", partial(confirm_node, resources=resources))

    builder.add_edge(START, "model")
    builder.add_conditional_edges("model", next_node)
    builder.add_edge("tools", "model")
    builder.add_conditional_edges("confirm", next_node)
    return guard(builder.compile(checkpointer, store=store, name="kefu"), gate)
