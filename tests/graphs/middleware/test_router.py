"""The router takes a turn by itself, or under `auto` leaves it to the model."""

import pytest
from langchain_core.tools import tool

from kefu import Agent
from kefu.factory import open_agent_for_customers
from kefu.testing import ScriptedModel, call


def steps(reply):
    return [(step.actor, step.tool, *step.args.values()) for step in reply.steps]


@pytest.fixture
def router(opened):
    return opened.enter_context(Agent("router"))


def test_the_router_answers_with_no_language_model(router):
    reply = router.ask("Where is order 88231?")
    assert steps(reply) == [("router", "query_logistics", "88231")]
    assert ("SF1234567890" in reply.text, reply.usage.model_calls) == (True, 0)


def test_it_offers_the_likely_orders_and_goes_on_with_the_one_picked(router):
    asked = router.ask("Where's my package?")
    assert asked.status == "needs_input"
    assert asked.choices == ["ORD20240601 (Bit mechanical keyboard)", "70002 (Bit power bank)", "70001 (Bit desk lamp)"]
    assert steps(router.ask(asked.choices[1])) == [("router", "query_logistics", "70002")]


def test_it_asks_what_is_wrong_before_choosing_a_refunds_kind(router):
    asked = router.ask("帮我把88231退了")
    assert (asked.status, asked.steps) == ("needs_input", [])
    reply = router.ask(asked.choices[0])
    assert (reply.status, reply.steps[0].args["kind"]) == ("needs_confirmation", "quality")
    assert router.shop.refunds("88231") == []


def test_an_order_is_found_by_its_goods_or_by_the_talk_so_far(router):
    assert steps(router.ask("How much did I pay for the kettle?")) == [("router", "query_order", "70003")]
    assert router.ask("It's broken, refund it").pending.actions[0].order_id == "70003"


def test_each_request_in_a_message_gets_its_call(router):
    reply = router.ask("Where is parcel 123456? Is there a discount for members?")
    assert {step.tool for step in reply.steps} == {"query_logistics", "search_knowledge"}


def test_it_says_what_the_shop_cannot_do(opened):
    with Agent("router", read_only=True) as agent:
        reply = agent.ask("Cancel order 70001")
    assert ("can't do that here" in reply.text, reply.pending) == (True, None)


def test_a_users_tool_is_found_by_its_examples(opened):
    @tool
    def wrapping_paper() -> str:
        """Wrapping paper in stock."""
        return "We have blue paper."

    wrapping_paper.metadata = {"examples": ["Do you have [red] wrapping paper?"]}
    with Agent("router", tools=[wrapping_paper]) as agent:
        assert agent.ask("Do you have any wrapping paper?").text == "We have blue paper."


@pytest.mark.parametrize("strategy", ["auto"])
def test_auto_takes_a_sure_read_or_write_and_leaves_conditions_to_the_model(start):
    agent = start(call("query_order", order_id="70002"), "It has shipped.")
    assert steps(agent.ask("Where is my order 88231?", thread="a")) == [("router", "query_logistics", "88231")]
    assert steps(agent.ask("Cancel order 70001", thread="b")) == [("router", "cancel_order", "70001")]
    assert agent.ask("If 70002 hasn't shipped, cancel it", thread="c").steps[0].actor == "model"


@pytest.mark.parametrize("strategy", ["auto"])
@pytest.mark.parametrize(
    ("question", "answer", "actor"),
    [
        ("Where is my order?", "70002 (Bit power bank)", "router"),
        ("Where is my order?", "70002", "router"),
        ("Where is my order?", "Power bank", "router"),
        ("我的快递到哪了", "充电宝", "router"),
        ("Where is my order?", "70002, and if it is late get me a person", "model"),
    ],
)
def test_auto_finishes_its_own_question_when_the_answer_only_picks_a_choice(start, question, answer, actor):
    agent = start(call("query_logistics", number="70002"), "It is on its way.")
    assert agent.ask(question, thread="a").choices
    assert steps(agent.ask(answer, thread="a")) == [(actor, "query_logistics", "70002")]


def test_chat_and_serve_use_auto_only_on_the_embedded_model_with_no_strategy_set():
    for arguments, strategy in (({}, "auto"), ({"strategy": "tools"}, "tools"), ({"model": ScriptedModel()}, "tools")):
        with open_agent_for_customers(**arguments) as agent:
            assert agent.settings.strategy == strategy


@pytest.mark.parametrize(
    "text", ["转人工", "好的，转人工", "人工客服！", "I want a human", "can i talk to a real person please"]
)
def test_a_request_for_a_person_is_told_with_no_model(start, text):
    agent = start()
    assert agent.asks_for_a_person(text)
    assert (agent.ask(text).status, agent.model.requests) == ("handed_off", [])


@pytest.mark.parametrize("text", ["人工客服几点上班", "Where is 88231?", "yes", "好的", "Who signed for it?", "", "🙂"])
def test_other_messages_are_not_taken_for_one(start, text):
    assert not start().asks_for_a_person(text)
