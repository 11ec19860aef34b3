import asyncio

import pytest
from langchain_core.messages import AIMessage

from kefu.testing import ScriptedModel, call
from kefu_graphs.strategies.parsing import bind_arguments, parse_json_step, parse_react
from kefu_tools.contract.errors import ModelError


@pytest.mark.parametrize(
    ("strategy", "parse"), [("react", parse_react), ("act", parse_react), ("react-json", parse_json_step)]
)
def test_a_text_strategy_gets_calls_in_its_own_format_one_at_a_time(strategy, parse):
    model = ScriptedModel([[call("query_order", order_id="88231"), call("list_orders")]])
    steps = [parse(model.invoke("Hi", {"metadata": {"kefu_strategy": strategy}}).text) for _ in range(2)]
    assert [(made.name, bind_arguments(made.args, {})) for step in steps for made in step.calls] == [
        ("query_order", {"order_id": "88231"}),
        ("list_orders", {}),
    ]


def test_bound_tools_get_native_calls_and_the_request_is_recorded(query_order):
    model = ScriptedModel([[call("query_order", order_id="1"), call("query_order", order_id="2")]])
    message = asyncio.run(model.bind_tools([query_order]).ainvoke("Hi"))
    assert len({made["id"] for made in message.tool_calls}) == 2
    assert message.usage_metadata["output_tokens"] > 0
    assert [(request.text, request.tools) for request in model.requests] == [("Hi", ["query_order"])]


def test_entries_play_in_order_and_then_the_script_says_that_it_ran_out():
    model = ScriptedModel(["One.", AIMessage("Two."), lambda messages: messages[0].text, TimeoutError()])
    assert [model.invoke("Three.").text for _ in range(3)] == ["One.", "Two.", "Three."]
    with pytest.raises(TimeoutError):
        model.invoke("Hi")
    with pytest.raises(ModelError, match="no entry for model call 5"):
        model.invoke("Hi")


def test_respond_never_runs_out():
    model = ScriptedModel(["First."], respond=lambda messages: "Again.")
    assert [model.invoke("Hi").text for _ in range(3)] == ["First.", "Again.", "Again."]
