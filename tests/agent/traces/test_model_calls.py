"""A trace shows exactly what each model call was sent, and what it wrote."""

import json

import pytest
from langchain_core.messages import HumanMessage

from kefu import Agent, Reply
from kefu.testing import ScriptedModel
from kefu.traces import SideBySide
from kefu_graphs.model_calls import recent
from tests.loopback import completion, failure, wire_call
from tests.scripts import CONFIG, LOOK_UP, SIGNED, only


def test_a_hosted_call_shows_what_went_over_the_wire_and_what_came_back_before_any_repair(serve):
    sloppy = wire_call("query_order", "{'order_id': '88231'}")
    agent, server = serve(completion(calls=[sloppy]), SIGNED)
    first, second = agent.ask("Where is 88231?").model_calls

    sent = server.requests[0]
    parts = dict(first.request)
    assert [json.loads(line) for line in parts["tools"].splitlines()] == sent["tools"]
    assert [parts["system"], parts["user"]] == [message["content"] for message in sent["messages"]]
    assert json.loads(parts["options"]) == {key: sent[key] for key in sent.keys() - {"tools", "messages"}}
    assert json.loads(first.output) == {"tool_calls": [sloppy]}
    assert [label for label, _ in second.request] == ["tools", "system", "user", "assistant", "tool", "options"]
    assert (second.output, first.step, second.step) == (SIGNED, 0, 1)
    assert "sk-test" not in f"{first}{second}"


@only("react")
def test_an_output_that_was_sent_back_is_shown_at_its_own_step(start):
    reply = start("Thought: oops", LOOK_UP, "Thought: x\nAction:", SIGNED).ask("88231?")
    assert [step.tool for step in reply.steps] == [None, "query_order", None]
    assert [call.step for call in reply.model_calls] == [0, 1, 2, 3]
    assert reply.model_calls[0].output.endswith("oops")
    assert json.loads(dict(reply.model_calls[0].request)["options"]) == {"stop": ["\nObservation"]}


def test_a_hint_and_a_review_are_shown(start):
    settings = {"aids": {"examples": True}, "replies": {"mode": "reviewed"}}
    reply = start(LOOK_UP, SIGNED, respond=lambda _: "?", settings=settings).ask("Where is my vacuum?")
    assert "88231" in [text for label, text in reply.model_calls[0].request if label == "user"][-1]
    assert [call.purpose for call in reply.model_calls[:3]] == ["step", "step", "review"]
    assert len(reply.model_calls) == reply.usage.model_calls


def test_a_failed_call_is_shown_with_its_error(serve):
    agent, _ = serve(failure(401, "Wrong key."))
    (call,) = agent.ask("Where is 88231?").model_calls
    assert call.output.startswith("The call failed")
    assert dict(call.request)["user"].endswith("Where is 88231?")


def test_every_view_opens_to_the_request_and_keeps_it_as_text(start):
    agent = start(LOOK_UP, SIGNED)
    reply = agent.ask("<b id=x>88231</b>?")
    views = [reply, agent.trace(), SideBySide({"a": reply}), SideBySide({"a": reply.model_calls[0]})]
    for html in (view._repr_html_() for view in views):
        assert "search_knowledge" in html and "raw output" in html
        assert "&lt;b id=x&gt;" in html and "<b id" not in html


def test_requests_are_in_no_json_and_no_file_and_go_with_an_erasure(start, tmp_path):
    agent = start(LOOK_UP, SIGNED, prompt="You are Quillfeather.")
    reply = agent.ask("Where is 88231?")
    last = agent.history()[-1].id
    assert "Quillfeather" in str(recent.leading_to(last)[0])
    assert "Quillfeather" not in f"{reply!r}{reply.model_dump_json()}{agent.graph.get_state(CONFIG)}"
    assert not any(b"Quillfeather" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert Reply.model_validate_json(reply.model_dump_json()) == reply

    agent.erase("c1001")
    assert not recent.leading_to(last)


def test_an_image_is_named_and_its_bytes_are_left_out(start):
    agent = start("Thank you.")
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "QUJD" * 500}}
    agent.graph.invoke({"messages": [HumanMessage([{"type": "text", "text": "Look"}, image])]}, CONFIG)
    shown = str(agent.turns()[0].reply.model_calls[0])
    assert "data:image/png;base64,…" in shown and "QUJD" not in shown


@pytest.mark.usefixtures("opened")
def test_the_router_makes_no_model_call():
    with Agent("router", model=ScriptedModel()) as agent:
        assert agent.ask("Where is 88231?").model_calls == []
