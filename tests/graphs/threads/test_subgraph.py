"""`agent.graph` as a node of the user's own graph."""

import asyncio
from dataclasses import dataclass

import pytest
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolRuntime
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from kefu import ThreadAccessError
from kefu.testing import call

CONFIG = {"configurable": {"thread_id": "t", "customer_id": "c1001"}}
CANCEL = call("cancel_order", order_id="70001")


def parent_of(node, saver=None):
    builder = StateGraph(MessagesState).add_node("support", node).add_edge(START, "support")
    return builder.compile(saver or InMemorySaver())


def say(words):
    return {"messages": [("user", words)]}


def texts(messages):
    return [(message.type, message.text) for message in messages]


def by_events(parent, given):
    async def listen():
        return [event async for event in parent.astream_events(given, CONFIG)]

    asyncio.run(listen())


WAYS = {
    "invoke": lambda parent, given: parent.invoke(given, CONFIG),
    "ainvoke": lambda parent, given: asyncio.run(parent.ainvoke(given, CONFIG)),
    "astream_events": by_events,
}


@pytest.mark.parametrize(
    ("way", "answers"),
    [
        ("invoke", [say("yes")]),
        ("astream_events", [say("hmm"), say("yes")]),
        ("ainvoke", [Command(resume=True)]),
        ("invoke", [Command(resume=7), Command(resume="hmm"), Command(resume="确认")]),
    ],
)
def test_a_confirmation_is_typed_or_resumed_and_both_graphs_end_with_the_same_history(start, way, answers):
    agent = start(CANCEL)
    parent = parent_of(agent.graph)
    for given in [say("Cancel 70001"), *answers[:-1]]:
        WAYS[way](parent, given)
        assert parent.get_state(CONFIG).tasks[0].interrupts[0].value["id"] == agent.pending("t").id
    WAYS[way](parent, answers[-1])
    assert (agent.shop.order("70001").status, agent.pending("t")) == ("cancelled", None)
    assert texts(parent.get_state(CONFIG).values["messages"]) == texts(agent.history("t"))


def test_an_earlier_resume_is_not_taken_for_the_answer_to_a_later_question(start):
    agent = start(CANCEL, call("apply_refund", order_id="88231", kind="quality", reason="broken"))
    parent = parent_of(agent.graph)
    parent.invoke(say("Cancel 70001"), CONFIG)
    parent.invoke(Command(resume="Rather refund 88231, it is broken"), CONFIG)
    assert "changed nothing" in parent.invoke(Command(resume=False), CONFIG)["messages"][-1].text
    assert (len(agent.turns("t")), agent.shop.refunds("88231")) == (3, [])


def test_a_long_thread_has_each_turn_once_even_when_both_graphs_share_a_saver(start):
    saver = InMemorySaver()
    agent = start(respond=lambda _: "Noted.", limits={"window_turns": 2}, checkpointer=saver)
    parent, words = parent_of(agent.graph, saver), ["one", "two", "three", "four", "five"]
    for each in words:
        state = parent.invoke(say(each), CONFIG)
    assert [turn.text for turn in agent.turns("t")] == words
    assert texts(state["messages"]) == texts(agent.history("t"))


@pytest.mark.parametrize("wrapped", [False, True])
def test_staff_replies_reach_the_parent_in_their_place(start, wrapped):
    agent = start(call("hand_off", reason="asked"))
    parent = parent_of((lambda state: agent.graph.invoke(state)) if wrapped else agent.graph)
    parent.invoke(say("A person, please"), CONFIG)
    agent.desk.reply(agent.desk.waiting()[0].id, "Amy here.", staff="amy")
    assert texts(parent.invoke(say("Hello Amy"), CONFIG)["messages"])[-2:] == [
        ("ai", "Amy here."),
        ("human", "Hello Amy"),
    ]
    with pytest.raises(ThreadAccessError):
        parent.invoke(say("Hello"), {"configurable": {"thread_id": "t", "customer_id": "c1002"}})


def test_a_tool_has_the_parents_context_and_store_and_can_send_it_to_another_node(start):
    @dataclass
    class Context:
        customer_id: str

    class State(MessagesState):
        lead: str

    @tool
    def to_sales(runtime: ToolRuntime[Context]) -> Command:
        """Pass the customer to sales."""
        runtime.store.put(("leads",), runtime.context.customer_id, {})
        update = {"lead": "warm", "messages": [ToolMessage("Passed on.", tool_call_id=runtime.tool_call_id)]}
        return Command(goto="sales", update=update, graph=Command.PARENT)

    agent, store = start(call("to_sales"), "Thank you.", tools=[to_sales]), InMemoryStore()
    builder = StateGraph(State, context_schema=Context).add_node("support", agent.graph).add_edge(START, "support")
    builder.add_node("sales", lambda state: {"messages": [AIMessage(f"A {state['lead']} welcome.")]})
    config = {"configurable": {"thread_id": "t"}}
    state = builder.compile(store=store).invoke(say("I want more"), config, context=Context("c1002"))
    assert (state["messages"][-1].text, store.search(("leads",))[0].key) == ("A warm welcome.", "c1002")
    assert agent.shop.threads.owner("t") == "c1002"
