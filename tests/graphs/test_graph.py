"""`agent.graph`, used as a LangGraph user would."""

import asyncio
import json
import runpy
from pathlib import Path

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langgraph.types import Command

from kefu import ConfirmationError, MessageError, ThreadAccessError
from kefu.testing import call

CONFIG = {"configurable": {"thread_id": "t1", "customer_id": "c1001"}}
ASK = {"messages": [("user", "Refund 88231, it is broken")]}
REFUND = call("apply_refund", order_id="88231", kind="quality", reason="broken")


@pytest.mark.parametrize(
    ("resume", "refunds"), [(True, 1), ("yes", 1), ("确认", 1), (False, 0), ({"confirm": True}, 1)]
)
def test_an_interrupt_asks_and_a_resume_answers(start, resume, refunds):
    agent = start(REFUND)
    (asked,) = agent.graph.invoke(ASK, CONFIG)["__interrupt__"]
    assert asked.value["actions"][0]["amount"] == "1999.00"
    assert agent.graph.get_state(CONFIG).next == ("confirm",)
    agent.graph.invoke(Command(resume=resume), CONFIG)
    assert len(agent.shop.refunds("88231")) == refunds
    assert agent.graph.get_state(CONFIG).next == ()


@pytest.mark.parametrize("resume", [1, ["yes"], {"id": "CF2AAAAAAAAA", "confirm": True}, {"confirm": None}])
def test_an_unclear_resume_is_refused_and_the_question_stays_open(start, resume):
    agent = start(REFUND)
    agent.graph.invoke(ASK, CONFIG)
    with pytest.raises(ConfirmationError):
        agent.graph.invoke(Command(resume=resume), CONFIG)
    assert not agent.shop.refunds("88231")
    assert "submitted" in agent.graph.invoke(Command(resume=True), CONFIG)["messages"][-1].text


def test_going_back_and_forking_never_refunds_twice(start):
    agent = start(respond=lambda messages: REFUND if len(messages) == 2 else "It already has a refund.")
    agent.graph.invoke(ASK, CONFIG)
    receipt = agent.graph.invoke(Command(resume=True), CONFIG)["messages"][-1].text
    earlier = {snapshot.next: snapshot.config for snapshot in agent.graph.get_state_history(CONFIG)}
    assert agent.graph.invoke(Command(resume=True), earlier["confirm",])["messages"][-1].text == receipt
    assert "__interrupt__" not in agent.graph.invoke(None, earlier["tools",])
    assert len(agent.shop.refunds("88231")) == 1


def test_the_graph_needs_a_customer_and_keeps_others_out(start):
    agent = start("Hello.")
    with pytest.raises(MessageError, match="customer_id"):
        agent.graph.invoke(ASK, {"configurable": {"thread_id": "t1"}})
    with pytest.raises(MessageError, match="_id"):
        agent.graph.invoke(ASK)
    agent.graph.invoke(ASK, CONFIG)
    theirs = {"configurable": {"thread_id": "t1", "customer_id": "c1002"}}
    for use in (
        lambda: agent.graph.invoke(ASK, theirs),
        lambda: agent.graph.get_state(theirs),
        lambda: agent.graph.update_state(theirs, ASK),
    ):
        with pytest.raises(ThreadAccessError):
            use()
    with pytest.raises(ThreadAccessError):
        list(agent.graph.get_state_history(theirs))


def test_the_async_graph_streams_each_node(start):
    agent = start(REFUND)

    async def converse():
        nodes = [name async for update in agent.graph.astream(ASK, CONFIG) for name in update]
        await agent.graph.ainvoke(Command(resume=True), CONFIG)
        return nodes, [snapshot async for snapshot in agent.graph.aget_state_history(CONFIG)]

    nodes, history = asyncio.run(converse())
    assert nodes == ["model", "tools", "model", "__interrupt__"]
    assert "submitted" in history[0].values["messages"][-1].text


def test_callbacks_see_the_model_and_the_tools(start):
    seen = []

    class Listener(BaseCallbackHandler):
        def on_chat_model_start(self, *args, **details):
            seen.append("model")

        def on_tool_start(self, tool, *args, **details):
            seen.append(tool["name"])

    start(call("get_current_time"), "It is 14:30.").graph.invoke(ASK, CONFIG | {"callbacks": [Listener()]})
    assert seen == ["model", "get_current_time", "model"]


def test_langgraph_json_names_the_graph():
    root = Path(__file__).parents[2]
    path, name = json.loads((root / "langgraph.json").read_text())["graphs"]["kefu"].split(":")
    assert {"model", "tools", "confirm"} <= set(runpy.run_path(str(root / path))[name]().nodes)
