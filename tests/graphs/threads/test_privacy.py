"""Whose data a customer can reach, what is on record, and erasing it."""

import pytest
from langgraph.types import Command

from kefu import KefuError
from kefu.testing import call
from tests.conftest import NOW
from tests.scripts import (
    LOOK_UP,
    SIGNED,
    amounts,
    each_strategy,  # noqa: F401
    only,
    refund,
)


@pytest.mark.parametrize(("theirs", "nobodys"), [("99001", "99002"), ("YT9900112233", "YT9900112234")])
def test_another_customers_order_is_as_unknown_as_one_that_does_not_exist(start, theirs, nobodys):
    def seen(number):
        calls = [call(tool, order_id=number) for tool in ("query_order", "query_refund", "cancel_order")]
        calls += [call("query_logistics", number=number), refund(number)]
        calls += [call("change_address", order_id=number, address="1 Century Avenue")]
        reply = start(calls, respond=lambda _: "It is ¥699.").ask(f"Where is {number}?", thread=number)
        assert {step.outcome for step in reply.steps if step.tool} == {"not_found"}
        return reply.model_dump_json(exclude={"usage"}).replace(number, "NUMBER")

    assert seen(theirs) == seen(nobodys)


@only("tools")
def test_a_thread_and_its_confirmation_belong_to_one_customer(start):
    agent = start(refund())
    pending = agent.ask("Refund 88231", thread="t").pending
    config = {"configurable": {"thread_id": "t", "customer_id": "c1002"}}
    for attempt in (
        lambda: agent.ask("yes", thread="t", customer="c1002"),
        lambda: agent.history("t", customer="c1002"),
        lambda: agent.confirm(pending.id, thread="t", customer="c1002"),
        lambda: agent.confirm(pending.id, customer="c1002"),
        lambda: agent.graph.invoke(Command(resume=True), config),
        lambda: agent.graph.get_state(config),
        lambda: list(agent.graph.get_state_history(config)),
    ):
        with pytest.raises(KefuError):
            attempt()
    assert (amounts(agent), agent.pending("t")) == ([], pending)


def test_each_step_confirmation_and_write_has_its_time_and_actor(start):
    agent = start(LOOK_UP, refund())
    agent.confirm(agent.ask("Refund 88231", thread="t").pending.id)
    steps = [(step.tool, step.actor, step.at) for turn in agent.turns("t") for step in turn.reply.steps]
    assert steps == [
        ("query_order", "model", NOW),
        ("apply_refund", "model", NOW),
        ("apply_refund", "customer:c1001", NOW),
    ]
    assert [(entry.event, entry.actor, entry.at) for entry in agent.shop.audit.entries("t")] == [
        ("confirmation.asked", "kefu", NOW),
        ("confirmation.confirmed", "customer:c1001", NOW),
        ("write.done", "tool:apply_refund", NOW),
    ]


@only("tools")
def test_erasing_a_customer_leaves_the_ledger_and_none_of_their_words(each_database, start):
    moved = call("change_address", order_id="70001", address="PRIVATE street")
    script = [refund(), moved, call("hand_off", reason="PRIVATE"), LOOK_UP]
    agent = start(*script, respond=lambda _: SIGNED, limits={"window_turns": 2})
    agent.confirm(agent.ask("Refund 88231, PRIVATE").pending.id)
    for words in ("Send 70001 to PRIVATE street", "A person, PRIVATE", "PRIVATE"):
        agent.ask(words)
    agent.ask("Hello", customer="c1002")
    assert agent.erase("c1001") == 1
    assert (agent.history(), amounts(agent), len(agent.turns(customer="c1002"))) == ([], [1999], 1)
    assert not [
        path.name for path in agent.settings.home.iterdir() if path.is_file() and b"PRIVATE" in path.read_bytes()
    ]
    assert "PRIVATE" not in repr([agent.desk.waiting(), agent.shop.audit.entries()])
