"""A thread with no owner opens to nobody, and input that was refused has no later effect."""

import asyncio

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command

from kefu import ThreadAccessError, UnavailableError
from kefu_tools.store.erasure import erase_thread
from tests.scripts import amounts, refund

OWNER = {"configurable": {"thread_id": "t", "customer_id": "c1001"}}
STRANGER = {"configurable": {"thread_id": "t", "customer_id": "c1002"}}


def parent_of(agent):
    return StateGraph(MessagesState).add_node("kefu", agent.graph).add_edge(START, "kefu").compile(InMemorySaver())


def saying(text):
    return {"messages": [("user", text)]}


def test_erasing_without_the_users_checkpointer_says_that_it_failed(start):
    own = start("Hello.", checkpointer=InMemorySaver())
    own.ask("I live at 12 Secret Lane", thread="t")
    with pytest.raises(UnavailableError, match="your own checkpointer"):
        start().erase("c1001")
    assert own.erase("c1001") == 1


def test_checkpoints_that_outlive_their_owner_open_to_nobody(start):
    agent = start(respond=lambda _: "Hello.", checkpointer=InMemorySaver())
    agent.ask("I live at 12 Secret Lane", thread="t")
    erase_thread(agent.shop, "t")
    assert (agent.history("t", customer="c1002"), agent.graph.get_state(STRANGER).values) == ([], {})
    with pytest.raises(ThreadAccessError):
        agent.ask("Hi", thread="t", customer="c1002")
    with pytest.raises(ThreadAccessError):
        agent.history("t", customer="c1002")


def test_a_strangers_resume_in_a_parent_graph_never_confirms(start):
    agent = start(refund())
    app = parent_of(agent)
    [asked] = app.invoke(saying("Refund 88231"), OWNER)["__interrupt__"]
    with pytest.raises(ThreadAccessError):
        app.invoke(Command(resume=True), STRANGER)
    for _ in range(2):
        assert "__interrupt__" in app.invoke(None, OWNER)
    assert amounts(agent) == []
    app.invoke(Command(resume={"id": asked.value["id"], "confirm": True}), OWNER)
    assert amounts(agent) == [1999]


def test_a_strangers_message_in_a_parent_graph_never_enters_the_thread(start):
    agent = start(respond=lambda _: "Hello.")
    app = parent_of(agent)
    app.invoke(saying("one"), OWNER)
    with pytest.raises(ThreadAccessError):
        app.invoke(saying("Bob was here"), STRANGER)
    app.invoke(None, OWNER)
    app.invoke(saying("two"), OWNER)
    assert [turn.text for turn in agent.turns("t")] == ["one", "two"]


def test_a_parent_graphs_events_show_no_blocked_draft(start):
    app = parent_of(start("Your tracking number is YT5550001112.", "I have no tracking number for that."))

    async def listen():
        return [event async for event in app.astream_events(saying("Where is it?"), OWNER)]

    events = repr(asyncio.run(listen()))
    assert ("Your tracking number is" in events, "I have no tracking number" in events) == (False, True)
