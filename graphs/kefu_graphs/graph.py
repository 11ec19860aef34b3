"""The loop.

message ─▶ model ⇄ tools
             └───▶ confirm (interrupt, then commit once)
"""

from typing import Literal

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from kefu_graphs.nodes import arrival
from kefu_graphs.nodes.answers import read_resume
from kefu_graphs.nodes.model import ModelNode
from kefu_graphs.nodes.tools import run_calls
from kefu_graphs.persistence.gate import Gate
from kefu_graphs.persistence.guarded import GuardedGraph
from kefu_graphs.run import Run
from kefu_graphs.state import State, calls_of, note, split_turns
from kefu_graphs.toolset import Toolset
from kefu_graphs.waiting.waiter import BlockingWaiter, run_blocking

Node = Literal["model", "tools", "confirm", "__end__"]


def next_node(last: BaseMessage) -> Node:
    """The thread's last message says what comes next."""
    if calls_of([last]):
        return "tools"
    if note(last).pending or note(last).answers:
        return "confirm"
    return "__end__" if note(last).status else "model"


def build_graph(
    model_node: ModelNode, toolset: Toolset, gate: Gate, checkpointer: BaseCheckpointSaver[str] | None
) -> GuardedGraph:
    def run_of(state: State, config: RunnableConfig) -> Run:
        turns, facts = split_turns(state["messages"]), state.get("facts", {})
        return Run(gate.store, toolset, gate.limits, config, turns, facts, BlockingWaiter())

    def model(state: State, config: RunnableConfig) -> Command[Node]:
        run, changes = arrival.receive(before := run_of(state, config))
        last = run.turn[-1]
        if next_node(last) == "model":
            changes.append(last := run_blocking(model_node.next_message(run)))
        remembered = {} if run.facts is before.facts else {"facts": run.facts}
        return Command(update={"messages": changes, **remembered}, goto=next_node(last))

    def tools(state: State, config: RunnableConfig) -> dict[str, object]:
        return {"messages": run_calls(run_of(state, config))}

    def confirm(state: State, config: RunnableConfig) -> dict[str, object]:
        run = run_of(state, config)
        if not (pending := note(run.turn[-1]).pending):
            return {"messages": [arrival.carry_out(run, run.turn[-1])]}  # The answer was typed in the chat.
        said_yes = read_resume(interrupt(pending.model_dump(mode="json")), pending.id) is True
        answer = arrival.answer_message(run, pending.id, confirm=said_yes)
        return {"messages": [answer, arrival.carry_out(run, answer)]}

    builder = StateGraph(State)
    builder.add_node(model, destinations=("tools", "confirm", "__end__"))
    builder.add_node(tools)
    builder.add_node(confirm)
    builder.add_edge(START, "model")
    builder.add_edge("tools", "model")
    compiled = builder.compile(checkpointer, name="kefu")
    return GuardedGraph(gate=gate, **{name: value for name, value in vars(compiled).items() if name[:2] != "__"})
