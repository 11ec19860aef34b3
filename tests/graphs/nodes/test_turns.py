"""Every turn ends and says how, no message is lost, and the prompt stays bounded."""

import asyncio
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.messages import HumanMessage
from langchain_core.tools import tool

from kefu.testing import call
from kefu_graphs.nodes import model, tools
from kefu_graphs.runtime.deadline import Deadline, OutOfTime
from tests.conftest import NOW
from tests.scripts import (
    LOOK_UP,
    SIGNED,
    amounts,
    assert_every_call_has_a_result,
    each_strategy,  # noqa: F401
    only,
    refund,
)


def stock_tool(function, **metadata):
    made = tool("check_stock", description="Check the stock.")(lambda: function())
    made.metadata = metadata
    return made


def interrupted(*_):
    raise KeyboardInterrupt


@pytest.fixture
def released():
    """Lets a hanging tool go when the test ends."""
    event = threading.Event()
    yield event
    event.set()


def test_turns_at_once_on_one_thread_run_one_after_the_other(each_database, start):
    agents = [start(respond=lambda _: "Noted.") for _ in range(2)]
    words = [f"message {letter}" for letter in "abcdefgh"]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda agent, text: agent.ask(text), itertools.cycle(agents), words))
    turns = agents[0].turns()
    assert sorted(turn.text for turn in turns) == words
    assert all(turn.reply.text == "Noted." for turn in turns)


def test_a_read_that_raises_is_retried_then_reported_as_an_outage_and_never_as_not_found(start, caplog):
    tries = []

    def broken():
        tries.append(1)
        raise OSError("password=hunter22 for 13812345678")

    composed = {"replies": {"mode": "composed"}}
    claim = "That product doesn't exist."
    agent = start(
        call("check_stock"), respond=lambda _: claim, tools=[stock_tool(broken, write=False)], settings=composed
    )
    with caplog.at_level("DEBUG", "kefu"):
        reply = agent.ask("Is it in stock?")
    assert (len(tries), reply.steps[0].outcome) == (2, "unavailable")
    assert "can't reach" in reply.text
    assert "exist" not in reply.text
    for secret in ("hunter22", "13812345678"):
        assert secret not in caplog.text + reply.model_dump_json() + agent.model.requests[-1].text


@only("tools")
def test_a_tool_that_hangs_is_timed_out_and_the_others_still_answer(start, released):
    agent = start([call("check_stock"), LOOK_UP], SIGNED, tools=[stock_tool(released.wait, timeout=0.05)])
    assert [step.outcome for step in agent.ask("Where is 88231?").steps] == ["unavailable", "ok"]


@only("tools")
def test_a_caller_that_is_cancelled_mid_tool_leaves_a_whole_turn(start, released):
    began = threading.Event()
    agent = start(
        call("check_stock"), "Done looking.", "Hello.", tools=[stock_tool(lambda: began.set() or released.wait())]
    )

    async def abandon():
        asking = asyncio.create_task(agent.aask("Is it there?"))
        await asyncio.to_thread(began.wait)
        asking.cancel()

    asyncio.run(abandon())
    released.set()
    agent.ask("Hi")
    assert [turn.reply.text for turn in agent.turns()] == ["Done looking.", "Hello."]


def test_calls_that_a_crash_left_open_get_results_before_the_next_request(start, monkeypatch):
    agent = start(refund(), "Hello.")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tools, "wrapped", interrupted)
        agent.ask("Refund 88231")
    assert agent.ask("yes").text == "Hello."
    assert (agent.turns()[0].reply.reason, amounts(agent)) == ("interrupted", [])
    assert_every_call_has_a_result(agent.history())


def test_a_message_stored_just_before_a_crash_gets_an_ending_and_a_yes_after_it_is_asked_again(start, monkeypatch):
    agent = start(refund(), "Hello.")
    agent.ask("Refund 88231")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(model, "receive_message", interrupted)
        agent.ask("Wait, how much?")
    assert agent.ask("yes").status == "needs_confirmation"
    assert [(turn.reply.reason, turn.at) for turn in agent.turns()] == [(None, NOW), ("interrupted", NOW), (None, NOW)]
    assert amounts(agent) == []


def test_the_same_call_with_the_same_result_is_noticed_however_it_is_spelt(start):
    spellings = itertools.cycle(["88231", " #88231", "８８２３１"])
    reply = start(respond=lambda _: call("query_order", order_id=next(spellings))).ask("Where is it?")
    assert (reply.status, reply.reason, reply.usage.model_calls) == ("stopped", "loop", 3)
    assert "SF1234567890" in reply.text
    assert "person" in reply.text


@only("tools")
def test_the_same_call_with_a_changing_result_is_no_loop(start):
    counts = itertools.count()
    agent = start(*[call("check_stock")] * 4, "Ready.", tools=[stock_tool(lambda: next(counts))])
    assert agent.ask("Is it ready?").text == "Ready."


@pytest.mark.parametrize(("limit", "value"), [("steps", 3), ("tool_calls", 2), ("tokens", 50)])
def test_each_limit_stops_the_turn_with_what_was_verified(start, limit, value):
    sums = (call("calculate", expression=f"{n}+1") for n in itertools.count())
    agent = start(LOOK_UP, respond=lambda _: next(sums), limits={limit: value})
    reply = agent.ask("Where is 88231?")
    assert (reply.status, reply.reason) == ("stopped", limit)
    assert all(words in reply.text for words in ("SF1234567890", "couldn't check anything beyond", "person"))
    assert_every_call_has_a_result(agent.history())


@only("tools")
def test_a_model_that_hangs_is_stopped_by_the_turns_time(start, released):
    reply = start(lambda _: released.wait() and "Late.", limits={"turn_seconds": 0.1}).ask("Hi")
    assert (reply.status, reply.reason) == ("stopped", "time")


def test_a_paused_deadline_goes_on_waiting():
    deadline = Deadline(0.1)
    with deadline.paused():
        assert asyncio.run(deadline.wait_for(asyncio.sleep(0.2, "Late."))) == "Late."
    with pytest.raises(OutOfTime):
        asyncio.run(deadline.wait_for(asyncio.sleep(30)))


def test_a_tool_that_is_not_marked_as_a_read_is_never_retried_and_read_only_leaves_it_out(start):
    tries = []
    unmarked = stock_tool(lambda: tries.append(1) or 1 / 0)
    assert start(call("check_stock"), "Sorry.", tools=[unmarked]).ask("In stock?").steps[0].outcome == "unavailable"
    assert len(tries) == 1
    for metadata, is_offered in (({}, False), ({"write": False}, True)):
        agent = start(tools=[stock_tool(str, **metadata)], read_only=True)
        assert any(each.name == "check_stock" for each in agent.tools) == is_offered


def test_a_long_observation_is_cut(start):
    agent = start(call("check_stock"), "Plenty.", tools=[stock_tool(lambda: "word " * 50_000)])
    agent.ask("Is it there?")
    assert len(agent.model.requests[-1].text) < 21_000


def test_after_a_hand_off_the_same_ticket_is_not_opened_again(start):
    agent = start(respond=lambda _: call("hand_off", reason="asked"))
    replies = [agent.ask("A person, please"), agent.ask("Hello?"), agent.hand_off()]
    [ticket] = agent.desk.waiting()
    assert all(reply.status == "handed_off" and ticket.id in reply.text for reply in replies)


@pytest.mark.slow
def test_fifty_turns_later_the_prompt_is_no_longer_and_still_knows_the_order(start):
    chat = [entry for _ in range(50) for entry in (call("get_current_time"), "Noted.")]
    agent = start(LOOK_UP, SIGNED, *chat, refund())
    agent.ask("Where is my vacuum?")
    for _ in range(50):
        agent.ask("Tell me more")
    agent.confirm(agent.ask("Refund that one").pending.id)
    requests = agent.model.requests
    assert "88231" in requests[-1].text
    assert "Where is my vacuum?" not in requests[-1].text
    assert max(len(each.text) for each in requests[60:]) <= max(len(each.text) for each in requests[:60])
    for request in requests:
        assert isinstance(request.messages[1], HumanMessage)
        assert_every_call_has_a_result(request.messages)
    assert (len(agent.turns()), agent.history()[0].text, amounts(agent)) == (53, "Where is my vacuum?", [1999])
