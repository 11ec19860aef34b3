"""The model's reviewed words are the reply, and code adds only the confirmation."""

import json

import pytest
from langchain_core.messages import AIMessage

from kefu import Agent
from kefu.testing import ScriptedModel, call
from kefu_graphs.strategies.parsing.remarks import split_remark
from tests.scripts import LOOK_UP, SIGNED, first_and_slow, only

CANCEL = call("cancel_order", order_id="70001")
BOTH = "Where is order 88231? And cancel 70001."


@pytest.fixture(params=first_and_slow("react", "tools", "react-json", "plan", "rewoo"))
def strategy(request):
    return request.param


def beside(strategy, words, step):
    """The output of a model that says something beside its call."""
    arguments = json.dumps(step.args)
    if strategy == "tools":
        return AIMessage(words, tool_calls=[{"name": step.tool, "args": step.args, "id": "call_1"}])
    if strategy == "rewoo":
        return f"Plan: do it.\nSay: {words}\n#E1 = {step.tool} {arguments}"
    if strategy == "react-json":
        return f'Thought: do it.\nSay: {words}\n{{"action": "{step.tool}", "action_input": {arguments}}}'
    opening = "Plan:\n1. do it" if strategy == "plan" else "Thought: do it."
    return f"{opening}\nSay: {words}\nAction: {step.tool}\nAction Input: {arguments}"


def reviewed(*verdicts):
    return {"replies": {"mode": "reviewed", "reviewer": ScriptedModel(verdicts)}}


def before_the_confirmation(reply):
    assert reply.status == "needs_confirmation"
    return reply.text.partition("Please confirm")[0].strip()


def test_words_beside_a_write_open_the_reply_and_the_model_is_not_called_again(start, strategy):
    agent = start(LOOK_UP, beside(strategy, SIGNED, CANCEL), settings=reviewed("1 true"))
    reply = agent.ask(BOTH)
    assert before_the_confirmation(reply) == SIGNED
    assert (len(agent.model.requests), reply.usage.model_calls) == (2, 3)
    assert ('"Say:"' in agent.model.requests[0].text) == (strategy != "tools")


@only("tools", "react")
@pytest.mark.parametrize("words", ["", "The white one is in stock."])
def test_the_catalogue_that_an_exchange_was_chosen_from_is_never_pasted(start, strategy, words):
    lookups = [call("search_products", query="laptop"), call("read_product", source_id="KET-1")]
    swap = call(
        "exchange_items", order_id="70003", item_ids=["KET-1"], new_skus=["KET-1-W"], reason="x", kind="quality"
    )
    agent = start(lookups, beside(strategy, words, swap) if words else swap, settings=reviewed("1 true"))
    reply = agent.ask("The kettle in 70003 leaks. Can I have a white one?")
    assert before_the_confirmation(reply) == words
    assert len(agent.model.requests) == (2 if strategy == "tools" else 3)


@only("tools")
@pytest.mark.parametrize(("message", "model_calls"), [("Cancel 70001, the 1000-lumen lamp", 1), (BOTH, 2)])
@pytest.mark.slow
def test_after_words_beside_a_write_only_an_order_that_was_passed_over_takes_another_call(start, message, model_calls):
    agent = start(beside("tools", "Sorry to hear it.", CANCEL), "I could not look at the other one.")
    assert agent.ask(message).usage.model_calls == model_calls


def test_a_model_that_said_nothing_of_another_question_is_asked_for_its_reply(start):
    reply = start(LOOK_UP, CANCEL, SIGNED, settings=reviewed("1 true")).ask("Where is my vacuum? And cancel 70001.")
    assert before_the_confirmation(reply) == SIGNED


@only("tools")
def test_words_written_before_a_lookups_result_cannot_stand_for_it(start):
    calls = [{"name": each.tool, "args": each.args, "id": each.tool} for each in (LOOK_UP, CANCEL)]
    agent = start(AIMessage("Let me see.", tool_calls=calls), SIGNED, settings=reviewed("1 true"))
    assert before_the_confirmation(agent.ask("Where is my vacuum? And cancel 70001.")) == SIGNED


@only("tools")
def test_rejected_words_are_rewritten_if_a_question_depends_on_them_and_else_left_out(start):
    lie = beside("tools", "I have cancelled it.", CANCEL)
    agent = start(LOOK_UP, lie, SIGNED, lie, settings=reviewed("1 false", "1 true", "1 false"))
    assert before_the_confirmation(agent.ask(BOTH)) == SIGNED
    assert before_the_confirmation(agent.ask("Cancel 70001", thread="other")) == ""


@only("tools")
def test_words_about_a_lookup_get_one_rewrite_even_if_the_model_repeats_its_call(start):
    lie = beside("tools", "I have cancelled it.", CANCEL)
    agent = start(call("list_orders"), respond=lambda _: lie, settings=reviewed("1 false", "1 false"))
    reply = agent.ask("Cancel whatever has not shipped")
    assert (before_the_confirmation(reply), len(agent.model.requests), len(reply.pending.actions)) == ("", 3, 1)


@only("tools")
def test_a_reply_that_the_model_was_called_again_for_is_kept(start):
    agent = start(CANCEL, "I can't text 5550123, sorry.", settings=reviewed("1 true"))
    assert before_the_confirmation(agent.ask("Cancel 70001, and text me on 5550123")) == "I can't text 5550123, sorry."


@only("tools")
@pytest.mark.slow
def test_the_refusal_of_a_write_is_told_if_the_model_has_not_seen_it(start):
    calls = [{"name": "cancel_order", "args": {"order_id": order}, "id": order} for order in ("70001", "88231")]
    agent = start(AIMessage("Sorry to hear it.", tool_calls=calls), settings=reviewed("1 true"))
    opening, refusal = before_the_confirmation(agent.ask("Cancel 70001 and 88231")).split("\n", 1)
    assert (opening, "88231" in refusal) == ("Sorry to hear it.", True)


@pytest.mark.parametrize(
    ("output", "remark"),
    [
        ("Thought: t\nSay: One.\n\n- Two.\nAction: a\nAction Input: {}", "One.\n\n- Two."),
        ("Action: a\nAction Input: {}\n**Say:** One.", "One."),
        ("Action: a\nAction Input: {}\nObservation: done\nSay: It is done.", ""),
        ("<think>\nSay: a secret\n</think>Action: a", ""),
    ],
)
def test_a_say_line_is_read_wherever_it_stands_before_an_observation(output, remark):
    assert split_remark(output)[0] == remark


@only("react")
@pytest.mark.slow
def test_an_answer_may_have_a_line_that_starts_with_say(start):
    answer = "Tell the courier.\nSay: it is for me."
    assert start(f"Thought: t\nFinal Answer: {answer}").ask("What do I tell the courier?").text == answer


@pytest.mark.parametrize(
    ("shop", "named"), [({}, "of an online shop."), ({"name": "Dock"}, "of the online shop Dock.")]
)
@pytest.mark.slow
def test_a_real_shop_is_never_introduced_as_the_demo(shop, named):
    class NoOrders:
        def order(self, order_id): ...

        def orders(self, customer_id, limit):
            return []

    with Agent("tools", model=ScriptedModel(["Hello."]), shop=NoOrders(), settings={"shop": shop}) as agent:
        agent.ask("Who are you?", customer="ann")
        assert named in agent.model.requests[0].text
        assert "比特严选" not in agent.model.requests[0].text
