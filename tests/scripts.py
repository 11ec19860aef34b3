"""Steps and checks that tests of the graph share."""

import pytest
from langchain_core.messages import AIMessage, ToolMessage

from kefu.testing import call

LOOK_UP = call("query_order", order_id="88231")
SIGNED = "It was signed for on 22 June."
CONFIG = {"configurable": {"thread_id": "default-c1001", "customer_id": "c1001"}}


def first_and_slow(first, *others):
    """The everyday run takes one strategy, and CI takes them all."""
    return [first, *(pytest.param(other, marks=pytest.mark.slow) for other in others)]


def only(*strategies):
    return pytest.mark.parametrize("strategy", first_and_slow(*strategies))


def refund(order_id="88231", **more):
    return call("apply_refund", **{"order_id": order_id, "kind": "quality", "reason": "broken"} | more)


def amounts(agent, order_id="88231"):
    return [entry.amount for entry in agent.shop.refunds(order_id)]


def ran(reply):
    return [(step.tool, step.args) for step in reply.steps if step.outcome == "ok"]


def assert_every_call_has_a_result(messages):
    waiting = []
    for message in messages:
        if isinstance(message, ToolMessage):
            waiting.remove(message.tool_call_id)
        else:
            assert not waiting
            waiting = [made["id"] for made in message.tool_calls] if isinstance(message, AIMessage) else []
    assert not waiting


@pytest.fixture(name="strategy", params=first_and_slow("tools", "react", "react-json"))
def each_strategy(request):
    """Import this into a test module to run all of its tests under each strategy."""
    return request.param
