"""What a model may write in place of a clean step. parsing/ has many more spellings of each."""

import pytest

from tests.scripts import (
    SIGNED,
    amounts,
    each_strategy,  # noqa: F401
    only,
    ran,
)

pytestmark = only("react", "react-json")


@pytest.fixture
def action(strategy):
    if strategy == "react":
        return lambda tool, given: f"Thought: look\nAction: {tool}\nAction Input: {given}"
    return lambda tool, given: f'Thought: look\n{{"action": "{tool}", "action_input": {given}}}'


@pytest.mark.parametrize(
    "dress",
    [
        "{}\nFinal Answer: INVENTED",
        '{}\nObservation: {{"status": "INVENTED"}}\nThought: INVENTED',
        '<think>INVENTED\nAction: cancel_order\nAction Input: 70001\n{{"action": "list_orders"}}</think>\n{}',
    ],
)
def test_only_the_action_runs_and_the_rest_stays_out_of_history(start, action, dress):
    agent = start(dress.format(action("query_order", '"88231"')), SIGNED)
    reply = agent.ask("Where is 88231?")
    assert (reply.text, ran(reply)) == (SIGNED, [("query_order", {"order_id": "88231"})])
    assert "INVENTED" not in repr(agent.history()) + reply.model_dump_json() + agent.model.requests[-1].text


def test_markers_are_normalised_and_the_customers_words_are_not(start):
    given = '{"order_id": 88231, "kind": "quality", "reason": "故障：**不回充**"}'
    agent = start(f"**Action：** apply_refund\n**Action Input：** {given}")
    agent.confirm(agent.ask("88231 退款").pending.id)
    assert [entry.reason for entry in agent.shop.refunds("88231")] == ["故障：**不回充**"]


def test_a_bare_value_or_a_word_for_nothing_is_bound(start, action):
    agent = start(action("query_order", '"order_id=88231"'), action("list_orders", '"无"'), SIGNED)
    assert ran(agent.ask("Where is 88231?")) == [("query_order", {"order_id": "88231"}), ("list_orders", {})]


def test_arguments_are_validated(start, action):
    agent = start(action("apply_refund", '{"order_id": "88231", "kind": "because", "reason": "x"}'), "Is it faulty?")
    reply = agent.ask("Refund 88231")
    assert (reply.steps[0].outcome, reply.pending, amounts(agent)) == ("invalid", None, [])
    assert "kind" in reply.steps[0].observation


def test_a_plain_sentence_is_the_answer_and_is_checked(start):
    agent = start("Hello! How can I help?", respond=lambda _: "Your refund of ¥4,321 has been approved.")
    assert agent.ask("Hi").text == "Hello! How can I help?"
    assert agent.ask("And my refund?").reason == "ungrounded"


def test_half_a_step_is_sent_back_with_the_cause_and_then_the_turn_stops(start):
    agent = start(respond=lambda _: "Thought: I should look")
    reply = agent.ask("Where is 88231?")
    assert (reply.status, reply.reason, reply.usage.model_calls) == ("stopped", "format", 3)
    assert "incomplete" in agent.model.requests[-1].text
    assert "person" in reply.text
    assert "Thought" not in reply.text


def test_a_thought_marker_that_the_model_repeats_is_not_doubled_in_the_history(start):
    step = 'Thought: Thought: I must look.\nAction: query_order\nAction Input: {"order_id": "88231"}'
    agent = start("Thought: hm", step, "Final Answer: It has arrived.")
    assert agent.ask("Where is 88231?").text == "It has arrived."
    assert "Thought: I must look." in agent.model.requests[-1].text
    assert "Thought: Thought" not in agent.model.requests[-1].text
