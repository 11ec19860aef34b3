"""The loop.

message ─▶ model ⇄ tools
             └───▶ confirm (interrupt, then commit once)
"""

from typing import Literal

from langchain_core.messages import BaseMessage
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore
from langgraph.types import Command, interrupt

from kefu_graphs.nodes import arrival
from kefu_graphs.nodes.answers import read_resume
from kefu_graphs.nodes.confirm import carry_out
from kefu_graphs.nodes.model import ModelNode
from kefu_graphs.nodes.node import Node
from kefu_graphs.nodes.questions import answer_message, with_lapse_notice
from kefu_graphs.nodes.tools import run_calls
from kefu_graphs.outcomes import Answer
from kefu_graphs.persistence.gate import Gate
from kefu_graphs.persistence.guarded import Context, GuardedGraph, guard
from kefu_graphs.run import Run
from kefu_graphs.state import Messages, State, calls_of, note
from kefu_graphs.toolset import Toolset

NextNode = Literal["model", "tools", "confirm", "__end__"]


def next_node(last: BaseMessage) -> NextNode:
    """The thread's last message says what comes next."""
    if calls_of([last]):
        return "tools"
    if note(last).pending or note(last).answers:
        return "confirm"
    return "__end__" if note(last).status else "model"


def build_graph(
    model_node: ModelNode, toolset: Toolset, gate: Gate, checkpointer: BaseCheckpointSaver[str], store: BaseStore | None
) -> GuardedGraph:
    async def model(before: Run) -> Command[NextNode]:
        run, changes = await arrival.receive(before)
        last = run.turn[-1]
        if next_node(last) == "model":
            last = with_lapse_notice(run, await model_node.next_message(run))
            changes.append(last)
        remembered = {} if run.facts is before.facts else {"facts": run.facts}
        return Command(update={"messages": changes, **remembered}, goto=next_node(last))

    async def tools(run: Run) -> dict[str, Messages]:
        return {"messages": await run_calls(run)}

    async def confirm(run: Run) -> dict[str, Messages]:
        if not (pending := note(run.turn[-1]).pending):
            return {"messages": [await carry_out(run, run.turn[-1])]}  # The answer came as a message.
        said_yes = read_resume(interrupt(pending.model_dump(mode="json")), pending.id) is True
        answer = answer_message(run.caller, Answer(id=pending.id, confirm=said_yes))
        return {"messages": [answer, await carry_out(run, answer)]}

    builder = StateGraph(State, context_schema=Context)
    builder.add_node("model", Node(model, toolset, gate), destinations=("tools", "confirm", "__end__"))
    builder.add_node("tools", Node(tools, toolset, gate))
    builder.add_node("confirm", Node(confirm, toolset, gate))
    builder.add_edge(START, "model")
    builder.add_edge("tools", "model")
    return guard(builder.compile(checkpointer, store=store, name="kefu"), gate)
