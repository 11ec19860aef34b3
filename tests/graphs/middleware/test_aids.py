"""What the aids put to a model. Examples match by wording alone here, and a script measures no quality."""

from datetime import date
from itertools import pairwise

import pytest

from kefu.testing import call
from kefu_graphs.middleware.small_model.comparing import compared
from tests.conftest import NOW

ALL = {"aids": {"examples": True, "shortlist": True}, "replies": {"mode": "composed"}}


def test_the_model_sees_each_result_and_takes_the_next_step(start):
    agent = start(call("query_logistics", number="ORD20240601"), call("hand_off"), settings=ALL)
    reply = agent.ask("If the keyboard won't be here by tomorrow, get me a person")
    first, second = agent.model.requests
    assert "1 July" in second.messages[-1].text
    assert {"query_logistics", "hand_off"} <= set(first.tools)
    assert "search_products" not in first.tools
    assert reply.status == "handed_off"


def test_it_is_shown_the_customers_own_orders_and_which_one_is_named(start):
    agent = start("dont_know", settings=ALL)
    agent.ask("How much was the kettle?")
    question = agent.model.requests[0].messages[-1].text
    assert "They name:\n70003: Bit electric kettle, ¥299, delivered" in question
    assert "70001" not in question


def test_with_none_named_it_is_shown_the_likely_ones_once(start):
    agent = start("dont_know", "dont_know", settings=ALL)
    agent.ask("Where is my parcel?")
    agent.ask("When will it come?")
    first, second = (request.messages[-1].text for request in agent.model.requests)
    assert ("70001: Bit desk lamp, ¥199, not shipped" in first, "88231" in first) == (True, False)
    assert "Their orders:\nas above" in second


@pytest.mark.parametrize(
    ("message", "line", "added"),
    [
        ("超过两百五就取消70001", "order 70001: lamp, ¥199", " (under 250)"),
        ("if 88231 was over 1,500 return it", "price ¥1,999, no discount", " (over 1500)"),
        ("if it's not here by friday", "arrives Tuesday 30 June, tomorrow", " (before Friday 3)"),
        ("明天到不了就退", "arrives Wednesday 1 July, in 2 days", " (after Tuesday 30)"),
        ("unless it comes by 1 July", "arrives Wednesday 1 July, in 2 days", " (by Wednesday 1, not after it)"),
        ("unless it comes by 10 July", "order 70001: lamp, ¥199", ""),
    ],
)
def test_a_result_is_set_against_the_figures_of_a_condition(message, line, added):
    assert compared(line, message, NOW.date()) == line + added


@pytest.mark.parametrize(
    ("today", "message", "line", "added"),
    [
        ("2026-12-30", "if it's not here by tomorrow", "arrives Friday 1 January, in 2 days", " (after Thursday 31)"),
        ("2026-12-30", "1月3日前到不了就退", "arrives Thursday 31 December, tomorrow", " (before Sunday 3)"),
        (
            "2027-01-02",
            "if it's not here by tomorrow",
            "placed Tuesday 1 September, 123 days ago",
            " (before Sunday 3)",
        ),
    ],
)
def test_days_are_compared_across_the_new_year(today, message, line, added):
    assert compared(line, message, date.fromisoformat(today)) == line + added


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


def test_a_question_that_has_been_answered_is_not_suggested_again(start):
    agent = start("whats_wrong", "dont_know", settings=ALL)
    agent.ask("I want to return the vacuum")
    agent.ask("I just want to return it")
    first, second = (request.messages[-1].text.rpartition("Likely: ")[2] for request in agent.model.requests)
    assert ("whats_wrong" in first, "whats_wrong" in second, "apply_refund" in second) == (True, False, True)
