"""`plan` and `rewoo`, on a scripted model."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.tools import tool

from kefu.testing import call
from kefu.tools import assemble_tools
from kefu_graphs.strategies import make_strategy
from kefu_graphs.strategies.parsing import FormatError
from kefu_graphs.toolset import Toolset

under_plan, under_rewoo = (pytest.mark.parametrize("strategy", [name]) for name in ("plan", "rewoo"))
DONE = "Thought: I can answer.\nFinal Answer: That is all."


def action(name, args):
    return f"Action: {name}\nAction Input: {args}"


@under_plan
def test_a_plan_is_traced_and_stays_in_view_while_it_is_worked_through(start):
    first = "Plan:\n1. Look at 70001.\n2. Cancel it if unshipped.\n" + action("query_order", '{"order_id":"70001"}')
    agent = start(first, "Thought: It is unshipped.\n" + action("cancel_order", '{"order_id":"70001"}'))
    reply = agent.ask("Cancel 70001 unless it has shipped")
    assert [step.plan for step in reply.steps] == [["Look at 70001.", "Cancel it if unshipped."], []]
    assert first in agent.model.requests[1].text
    assert "upsets the plan. Write" not in agent.model.requests[1].text
    assert (reply.status, reply.strategy, agent.shop.refunds("70001")) == ("needs_confirmation", "plan", [])
    agent.confirm(reply.pending.id)
    assert len(agent.shop.refunds("70001")) == 1
    assert "Cancel it if unshipped." in agent.trace().html()


@under_plan
def test_a_result_that_upsets_the_plan_asks_for_a_new_one(start):
    first = "Plan:\n1. Look at 88213.\n" + action("query_order", '{"order_id":"88213"}')
    agent = start(first, "**Revised plan:**\n\n- List their orders.\n\n" + action("list_orders", "{}"), DONE)
    reply = agent.ask("Where is 88213?")
    assert "That upsets the plan. Write a new Plan" in agent.model.requests[1].messages[-1].text
    assert [step.plan for step in reply.steps] == [["Look at 88213."], ["List their orders."]]


@pytest.mark.parametrize("strategy", ["plan", "rewoo"])
def test_a_plan_with_no_step_is_never_the_reply(start):
    reply = start("Plan:\n1. Look the order up.", DONE).ask("Where is 88231?")
    assert (reply.text, reply.usage.parse_failures) == ("That is all.", 1)


@under_plan
def test_an_answer_may_hold_a_plan_of_its_own(start):
    answer = "Plan:\n1. Pack it.\n2. Post it."
    assert start(f"Thought: Easy.\nFinal Answer: Do this.\n{answer}").ask("How?").text == f"Do this.\n{answer}"


@under_rewoo
def test_later_arguments_take_earlier_results_with_no_model_call_between(start):
    plan = """Plan: Add up two orders.
#E1 = query_order {"order_id": "70001"}
#E2 = query_order[70002]
#E3 = calculate {"expression": "#E1.total + #E2.total"}
Plan: Then track the second.
#E4 = query_logistics({"number": #E2.parcels[0].number})"""
    agent = start(plan, "Thought: Done.\nFinal Answer: They come to ¥328.")
    reply = agent.ask("What do 70001 and 70002 come to, and where is the second?")
    assert [step.actor for step in reply.steps] == ["model", "model", "plan", "plan"]
    assert [step.outcome for step in reply.steps] == ["ok"] * 4
    assert reply.steps[3].args["number"] == "123456"
    assert (reply.text, reply.usage.model_calls, len(reply.steps[0].plan)) == ("They come to ¥328.", 2, 4)
    assert "328" in agent.model.requests[1].messages[-1].text


@under_rewoo
def test_independent_calls_run_at_the_same_time(start):
    both = threading.Barrier(2, timeout=5)

    @tool
    def stock(sku: str) -> str:
        """The stock of a product."""
        both.wait()
        return "plenty"

    reply = start([call("stock", sku="a"), call("stock", sku="b")], DONE, tools=[stock]).ask("Any a or b?")
    assert [step.outcome for step in reply.steps] == ["ok", "ok"]


@under_rewoo
def test_a_call_that_waits_on_a_failed_one_is_not_run(start):
    plan = '#E1 = query_order {"order_id":"99999"}\n#E2 = cancel_order {"order_id":"#E1.order_id"}'
    reply = start(plan, DONE).ask("Cancel 99999")
    assert ([step.outcome for step in reply.steps], reply.pending) == (["not_found", "invalid"], None)
    assert "#E1.order_id is in no result" in reply.steps[1].observation


@under_rewoo
def test_the_writes_of_a_plan_share_one_confirmation(start):
    plan = """#E1 = cancel_order {"order_id":"70001"}
#E2 = query_logistics {"number":"SF1234567890"}
#E3 = apply_refund {"order_id":"#E2.order_id","kind":"quality","reason":"broken"}"""
    agent = start(plan)
    reply = agent.ask("Cancel the lamp, and the vacuum is broken")
    assert ([one.order_id for one in reply.pending.actions], reply.usage.model_calls) == (["70001", "88231"], 1)
    assert agent.shop.refunds("88231") == []
    agent.confirm(reply.pending.id)
    assert [len(agent.shop.refunds(number)) for number in ("70001", "88231")] == [1, 1]


@pytest.mark.parametrize(
    "plan",
    [
        '#E1 = query_order {"order_id":"#E2.order_id"}\n#E2 = list_orders {}',
        '#E1 = query_order {"order_id":"#E1.order_id"}',
        "#E1 = list_orders {}\n#E1 = get_current_time {}",
        '#E1 = query_order {"order_id":"882',
        "#E1 = Final Answer [Hello]",
    ],
)
def test_a_plan_that_cannot_be_run_is_sent_back(home, plan):
    with pytest.raises(FormatError):
        make_strategy("rewoo").parse(plan, assemble_tools(home, ()))


PIECES = ["Plan:", "#E1", "#E2", " = ", "\n", "1. ", "look", "{", "}", '"', ".a", "[0]", "Action: ", "Final Answer: "]


@pytest.mark.parametrize("name", ["plan", "rewoo"])
@given(text=st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_any_text_is_a_step_or_a_format_error(name, text):
    try:
        step = make_strategy(name).parse(text, Toolset(()))
    except FormatError:
        return
    assert bool(step.calls) != (step.answer is not None)
