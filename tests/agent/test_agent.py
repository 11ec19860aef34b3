import asyncio
import threading
from datetime import timedelta

import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.tools import tool

from kefu import Agent, ConflictError, KefuError, MessageError, Reply, SettingsError, current_caller
from kefu.testing import ScriptedModel, call
from tests.conftest import NOW

TRACK = call("query_logistics", number="123456")
TV = call("apply_refund", order_id="70004", kind="quality", reason="no picture")


def test_a_thread_goes_on_after_a_restart_and_under_another_strategy(start):
    start(TRACK, "It is due tomorrow.").ask("Where is 123456?", thread="t1")
    model = ScriptedModel(["Final Answer: ZTO has it, and it is due on 30 June."])
    with Agent("react", model=model) as agent:
        assert agent.ask("Which courier?", thread="t1").status == "answered"
        assert [message.type for message in agent.history("t1")] == ["human", "ai", "tool", "ai", "human", "ai"]
    assert 'Action: query_logistics\nAction Input: {"number":"123456"}' in model.requests[0].text


def test_reads_in_one_step_run_side_by_side(start):
    both = threading.Barrier(2, timeout=10)

    @tool
    def meet(name: str) -> str:
        """Returns only once the other call has begun."""
        both.wait()
        return name

    reply = start([call("meet", name="a"), call("meet", name="b")], "Both came.", tools=[meet]).ask("Go")
    assert [step.observation for step in reply.steps] == ['{"result":"a"}', '{"result":"b"}']


def test_a_users_tool_may_be_async_and_learns_the_customer_from_the_caller(start):
    @tool
    async def points() -> dict:
        """The customer's loyalty points."""
        return {"customer": current_caller().customer, "points": 420}

    reply = start(call("points"), "You have 420 points.", tools=[points]).ask("My points?", customer="c1002")
    assert (reply.status, reply.sources[0].ref) == ("answered", "points")
    assert "c1002" in reply.steps[0].observation


def test_streams_give_each_step_and_then_the_reply(start):
    agent = start(TRACK, "It is due tomorrow.", TRACK, "Still tomorrow.")

    async def collect():
        return [event async for event in agent.astream("And now?")]

    for step, reply in (list(agent.stream("Where is 123456?")), asyncio.run(collect())):
        assert isinstance(reply, Reply)
        assert reply.steps == [step]


def test_a_message_id_makes_a_retry_harmless_even_after_the_turn_left_the_window(start):
    agent = start(respond=lambda messages: "Hello.", limits={"window_turns": 2})
    first = agent.ask("Hi", message_id="m1")
    for _ in range(4):
        agent.ask("Hi again")
    assert agent.ask("Hi", message_id="m1") == first
    assert len(agent.turns()) == len(agent.model.requests) == 5
    with pytest.raises(MessageError, match="already used"):
        agent.ask("Something else", message_id="m1")


@pytest.mark.parametrize(
    ("text", "cause"), [("", "empty"), (" \n\u200b", "empty"), ("x" * 2001, "2,000"), (None, "text")]
)
def test_a_bad_message_is_refused_and_leaves_no_thread(start, text, cause):
    agent = start()
    with pytest.raises(MessageError, match=cause):
        agent.ask(text, thread="t1")
    assert agent.shop.threads.owner("t1") is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"strategy": "magic"}, "strategy"),
        ({"now": NOW.replace(tzinfo=None)}, "timezone"),
        ({"model": 7}, "chat model"),
        ({"model": GenericFakeChatModel(messages=iter(()))}, "no function calling"),
        ({"shop": object()}, "order and orders"),
        ({"tools": ["query"]}, "neither"),
        ({"settings": {"limits": {"stepz": 1}}}, "no such setting"),
    ],
)
def test_a_bad_argument_is_named(opened, options, cause):
    with pytest.raises(SettingsError, match=cause):
        Agent(**{"model": ScriptedModel()} | options)


@pytest.mark.parametrize("strategy", ["tools", "react"])
def test_a_confirmation_comes_with_the_answer_to_another_question_but_not_with_the_lookups_for_it(start):
    lookups = call("query_order", order_id="70004"), call("search_knowledge", query="VIP benefits")
    reply = start(*lookups, TV).ask("What do VIPs get? Also refund 70004, it has no picture")
    assert (reply.status, "10% off" in reply.text, "signed" in reply.text) == ("needs_confirmation", True, False)


def test_a_closed_agent_says_so(start):
    agent = start()
    agent.close()
    with pytest.raises(KefuError, match="closed"):
        agent.ask("Hello")


def test_the_agent_is_silent_while_staff_have_the_thread(start):
    agent = start("Welcome back.")
    assert agent.hand_off(language="en").status == "handed_off"
    (ticket,) = agent.desk.waiting()
    agent.desk.reply(ticket.id, "How can I help?", staff="amy")
    held = agent.ask("Are you there?")
    assert (held.status, held.text, agent.model.requests) == ("handed_off", "", [])
    agent.desk.hand_back(ticket.id, staff="amy")
    assert agent.ask("Thanks").text == "Welcome back."
    assert [turn.actor for turn in agent.turns()][1:3] == ["staff:amy", "customer:c1001"]


def test_staff_decide_once_and_the_customer_is_told(each_database, start):
    agent = start(TV)
    agent.confirm(agent.ask("70004 is faulty").pending.id)
    (ticket,) = agent.desk.waiting()
    agent.desk.reject(ticket.id, staff="amy", note="The seal was broken.")
    with pytest.raises(ConflictError):
        agent.desk.approve(ticket.id, staff="bob")
    assert agent.shop.refunds("70004")[0].status == "rejected"
    assert agent.turns()[-1].text.endswith("rejected by our staff.\nThe seal was broken.")


def test_retention_erases_only_idle_threads_that_wait_for_no_one(start):
    before = start(respond=lambda messages: "Hello.", now=NOW - timedelta(days=40))
    for thread in ("idle", "resumed"):
        before.ask("Hi", thread=thread)
    before.hand_off(thread="waiting")
    agent = start("Hello.")
    agent.ask("Hi", thread="resumed")
    assert agent.erase_before(NOW - timedelta(days=30)) == 1
    assert sorted(agent.shop.threads.find()) == ["resumed", "waiting"]
