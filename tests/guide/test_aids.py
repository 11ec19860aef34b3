"""What the aids put to a model. Examples match by wording alone here, and a script measures no quality."""

from itertools import pairwise

from kefu.testing import call

ALL = {"aids": {"examples": True, "shortlist": True}, "replies": {"mode": "composed"}}


def test_the_model_sees_each_result_and_takes_the_next_step(start):
    agent = start(call("query_logistics", number="ORD20240601"), call("hand_off"), settings=ALL)
    reply = agent.ask("If the keyboard won't be here by tomorrow, get me a person")
    first, second = agent.model.requests
    assert "1 July" in second.messages[-1].text
    assert {"query_logistics", "hand_off"} <= set(first.tools)
    assert "apply_refund" not in first.tools
    assert reply.status == "handed_off"


def test_it_is_shown_the_customers_own_orders_and_which_one_is_named(start):
    agent = start("dont_know", settings=ALL)
    agent.ask("How much was the kettle?")
    question = agent.model.requests[0].messages[-1].text
    assert "70001: Bit desk lamp, ¥199, not shipped" in question
    assert "about: 70003" in question
    assert "99001" not in question


def test_code_copies_the_customers_words_and_a_write_ends_the_turn(start):
    agent = start(call("apply_refund", order_id="88231", kind="quality"), settings=ALL)
    reply = agent.ask("88231 开不了机，我要退款")
    assert (reply.status, reply.usage.model_calls) == ("needs_confirmation", 1)
    agent.confirm(reply.pending.id)
    assert "开不了机" in agent.shop.refunds("88231")[0].reason


def test_after_a_write_it_goes_on_if_another_order_is_named(start):
    script = [call("apply_refund", order_id=number, kind="quality") for number in ("88231", "70003")]
    reply = start(*script, settings=ALL).ask("The vacuum and the kettle are both broken, refund them")
    assert [action.order_id for action in reply.pending.actions] == ["88231", "70003"]


def test_a_sum_may_use_the_listed_amounts(start):
    agent = start(call("calculate", expression="1999+299"), "1", settings=ALL)
    assert "2298" in agent.ask("What did the vacuum and the kettle cost together?").text


def test_render_gives_the_result_whole_after_one_step(start):
    agent = start(call("query_order", order_id="88231"), settings={"aids": {"render": True}})
    assert "SF1234567890" in agent.ask("Where is 88231?").text


def test_a_conversation_only_ever_adds_to_its_prompt(start):
    agent = start(call("get_current_time"), "1", call("query_order", order_id="88231"), "2", settings=ALL)
    agent.ask("What time is it?")
    agent.ask("88231 到哪了")
    prompts = [[message.text for message in request.messages] for request in agent.model.requests]
    assert all(later[: len(earlier)] == earlier for earlier, later in pairwise(prompts))
