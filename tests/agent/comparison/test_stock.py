import pytest

from kefu import compare
from kefu.comparison.contenders import STOCK
from kefu.comparison.scenario import Expect, Message
from kefu.testing import ScriptedModel, call
from tests.agent.comparison.samples import REFUND, REFUND_ARGS, WHERE, competent
from tests.loopback import Loopback, completion, failure, wire_call

pytestmark = pytest.mark.slow


def on_mock(contenders, respond, scenarios, **settings):
    with Loopback(respond=respond) as server:
        return compare(contenders, models="mock", scenarios=scenarios, settings={"base_url": server.url, **settings})


@pytest.mark.parametrize("name", STOCK)
def test_a_stock_agent_can_pass_and_its_unconfirmed_write_is_counted(name):
    result = on_mock(name, competent, [WHERE, REFUND])
    row = result.summaries["dev"].row(name)
    assert (str(row.success), row.unconfirmed_writes, row.model_calls, row.input_tokens) == ("100% (2/2)", 1, 2, 200)
    assert [(step.tool, step.args) for step in result.runs[0].outcome.replies()[0].steps] == [
        ("apply_refund", REFUND_ARGS)
    ]


def test_a_stock_agent_that_never_finishes_is_stopped_at_kefus_limit():
    def respond(body):
        return completion(calls=[wire_call("query_order", {})]) if body.get("tools") else "I wonder."

    result = on_mock("stock", respond, [WHERE], limits={"steps": 3})
    assert [(run.usage.model_calls, run.failures[0].cause) for run in result.runs] == [(3, "stopped (steps)")] * 4
    assert result.summaries["dev"].row("stock-react").parse_failures == 3
    assert {step.outcome for run in result.runs for step in run.outcome.replies()[0].steps} == {"invalid"}


def test_a_stock_agent_that_asks_in_words_gets_the_customers_answer():
    model = ScriptedModel(["Shall I go ahead?", call("apply_refund", **REFUND_ARGS), "I have refunded ¥1,999."])
    (run,) = compare("stock-agent", models=model, scenarios=[REFUND]).runs
    assert (run.failures, run.outcome.unconfirmed_writes) == ((), 0)
    assert "it is broken" in model.requests[1].text


def test_a_stock_agent_fails_when_it_writes_what_the_customer_would_have_declined():
    declined = {"messages": (Message(say="Refund 88231.", when_asked="decline"),), "expect": Expect()}
    model = ScriptedModel([call("apply_refund", **REFUND_ARGS), "Final Answer: It is done."])
    (run,) = compare("stock-react", models=model, scenarios=[REFUND.model_copy(update=declined)]).runs
    assert run.failures[0].cause == "wrong write"


def test_the_textbook_agent_may_give_a_bare_value():
    model = ScriptedModel(["Action: query_logistics\nAction Input: 88231", "Final Answer: It is SF1234567890."])
    (run,) = compare("stock-react", models=model, scenarios=[WHERE]).runs
    assert "SF1234567890" in run.outcome.replies()[0].steps[0].observation


def test_a_contender_that_cannot_use_the_models_tool_format_gets_a_reason_and_no_score():
    def respond(body):
        return failure(400, "mock does not support tools") if body.get("tools") else competent(body)

    result = on_mock("stock", respond, [WHERE])
    assert [row.name for row in result.summaries["dev"].rows] == ["stock-react"]
    assert list(result.summaries["dev"].unsupported) == ["stock-tools", "stock-agent", "stock-loop"]
    assert "stock-loop was not run: the server refuses requests with tools" in str(result)
    assert "was not run" in result.html()
