"""Faults of OpenAI-compatible servers, over real HTTP."""

import json
import re

import pytest
from langchain_openai import ChatOpenAI

from kefu import Agent
from tests.loopback import Loopback, Response, completion, failure, function_call, responded, wire_call
from tests.scripts import (
    SIGNED,
    amounts,
    each_strategy,  # noqa: F401
    only,
    ran,
)

ORDER = {"order_id": "88231"}
CALL = json.dumps({"name": "query_order", "arguments": ORDER})


def sent_calls(server):
    return [made for message in server.requests[-1]["messages"] for made in message.get("tool_calls", ())]


@only("react", "react-json")
def test_a_refused_stop_is_dropped_for_good_and_applied_locally(serve):
    step = "Action: query_order\nAction Input: 88231\nObservation: INVENTED"
    agent, server = serve(failure(400, "Unsupported parameter: 'stop'"), step, SIGNED)
    assert agent.ask("Where is 88231?").text == SIGNED
    assert ["stop" in request for request in server.requests] == [True, False, False]
    assert "INVENTED" not in json.dumps(server.requests[-1])


@only("tools")
@pytest.mark.parametrize("id", [None, "", "call_1"])
def test_missing_and_repeated_call_ids_are_made_unique(serve, id):
    both = [wire_call("query_order", ORDER, id), wire_call("query_order", {"order_id": "70001"}, id)]
    agent, server = serve(completion(calls=both), completion(calls=[wire_call("list_orders", {}, id)]), SIGNED)
    assert agent.ask("Where is 88231?").text == SIGNED
    ids = [made["id"] for made in sent_calls(server)]
    assert len(set(filter(None, ids))) == 3
    assert ids == [message["tool_call_id"] for message in server.requests[-1]["messages"] if message["role"] == "tool"]


@only("tools")
@pytest.mark.parametrize("arguments", [ORDER, [ORDER], 88231, json.dumps(json.dumps(ORDER)), "{'order_id': 88231}"])
def test_arguments_in_another_shape_are_read(serve, arguments):
    made = {"id": "1", "type": "function", "function": {"name": "query_order", "arguments": arguments}}
    agent, _ = serve(completion(calls=[made]), SIGNED)
    assert ran(agent.ask("Where is 88231?")) == [("query_order", ORDER)]


@only("tools")
def test_invalid_arguments_get_an_error_result_and_history_holds_valid_json(serve):
    agent, server = serve(completion(calls=[wire_call("query_order", '{"order_id": "882')]), "Which order?")
    assert [step.outcome for step in agent.ask("Where is it?").steps] == ["invalid"]
    assert [json.loads(made["function"]["arguments"]) for made in sent_calls(server)] == [{}]


@only("tools")
def test_a_stray_tag_beside_a_call_is_kept_from_the_customer(serve):
    agent, _ = serve(completion("Certainly.\n\n<tools>", calls=[wire_call("cancel_order", {"order_id": "70001"})]))
    reply = agent.ask("Cancel 70001")
    assert (reply.status, "<" in reply.text + reply.steps[0].thought) == ("needs_confirmation", False)


def test_a_call_left_in_the_text_passes_the_same_checks_and_is_never_shown(serve):
    theirs = CALL.replace("88231", "99001")
    agent, _ = serve(
        f"One moment.<tool_call>{CALL}</tool_call>", f"<tool_call>{theirs}</tool_call>", respond="<tool_call>{"
    )
    reply = agent.ask("Where is 88231?")
    assert [step.outcome for step in reply.steps if step.tool] == ["ok", "not_found"]
    assert reply.reason == "format"
    assert "tool_call" not in reply.text


def test_nothing_that_was_cut_is_run_or_sent(serve, strategy):
    args = {"order_id": "88231", "kind": "quality", "reason": "it is bro"}
    cut_call = completion(calls=[wire_call("apply_refund", args)], finish_reason="length")
    if strategy != "tools":
        cut_call = completion("Action: cancel_order\nAction Input: 70001", finish_reason="length")
    agent, _ = serve(cut_call, respond=completion("Certainly, the first thing to", finish_reason="length"))
    reply = agent.ask("Refund 88231")
    assert (reply.status, reply.pending, ran(reply), amounts(agent)) == ("stopped", None, [], [])
    assert "Certainly" not in reply.text


@only("tools")
def test_reasoning_and_signatures_survive_a_restart_and_stay_hidden(serve):
    signature = {"google": {"thought_signature": "SIGNATURE"}}
    step = completion(calls=[wire_call("query_order", ORDER, extra_content=signature)], reasoning_content="MUSING")
    first, server = serve(step, SIGNED)
    reply = first.ask("Where is 88231?")
    second, restarted = serve("You're welcome.")
    second.ask("Thanks")
    for request in (server.requests[-1], restarted.requests[-1]):
        [sent] = [message for message in request["messages"] if message.get("tool_calls")]
        assert (sent["reasoning_content"], sent["tool_calls"][0]["extra_content"]) == ("MUSING", signature)
    assert "MUSING" not in reply.model_dump_json()


@pytest.mark.parametrize(
    "fault",
    [
        failure(429, retry_after_ms=1),
        failure(500, retry_after_ms=1),
        pytest.param(Response(delay=30), marks=pytest.mark.slow),
        pytest.param(Response({"choices": []}), marks=pytest.mark.slow),
        pytest.param(Response(drop=True), marks=pytest.mark.slow),
    ],
    ids=["429", "500", "hangs", "no choices", "hangs up"],
)
def test_a_failing_server_is_retried_then_a_person_is_offered_and_the_thread_goes_on(serve, fault):
    agent, server = serve(fault, fault, fault, "Hello.", model_retries=1, model_seconds=1)
    reply = agent.ask("Hi")
    assert (reply.status, reply.reason, len(server.requests)) == ("stopped", "model_error", 2)
    assert "person" in reply.text
    assert agent.ask("Hi again").text == "Hello."


@only("tools")
def test_a_key_that_the_server_repeats_reaches_no_reply_and_no_log(serve, caplog):
    agent, _ = serve(respond=failure(401, "Incorrect API key provided: sk-test-0123456789"))
    with caplog.at_level("DEBUG", "kefu"):
        reply = agent.ask("Hi")
    assert reply.reason == "model_error"
    assert "0123456789" not in reply.model_dump_json() + caplog.text


def test_a_users_own_chat_openai_keeps_its_options_and_survives_a_refused_stop(opened):
    server = opened.enter_context(Loopback([failure(400, "Unsupported parameter: 'stop'"), "Final Answer: Hello."]))
    model = ChatOpenAI(model="mock", base_url=server.url, api_key="sk-test", temperature=0.3)
    with Agent("react", model=model) as agent:
        assert agent.ask("Hi").text == "Hello."
    assert server.requests[-1]["temperature"] == 0.3


WANTS_RESPONSES = failure(
    400, "Function tools with reasoning_effort are not supported for mock in /v1/chat/completions. Use /v1/responses."
)


@only("tools")
def test_a_model_that_wants_the_responses_api_gets_it_from_then_on(serve):
    musing = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "MUSING"}
    step = responded(musing, function_call("query_order", {"order_id": 88231}))
    agent, server = serve(WANTS_RESPONSES, step, responded(SIGNED), responded("You're welcome."))
    reply = agent.ask("Where is 88231?")
    assert (reply.text, ran(reply), reply.usage.input_tokens) == (SIGNED, [("query_order", ORDER)], 200)
    assert agent.ask("Thanks").text == "You're welcome."
    assert server.paths == ["/v1/chat/completions", *["/v1/responses"] * 3]
    sent = server.requests[2]
    assert [item["type"] for item in sent["input"][-3:]] == ["reasoning", "function_call", "function_call_output"]
    assert (sent["input"][-3], sent["store"]) == (musing, False)
    assert "query_order" in [tool["name"] for tool in sent["tools"]]
    assert "MUSING" not in reply.model_dump_json()


def test_the_responses_api_can_be_chosen_and_stop_is_applied_locally(opened):
    step = responded("Action: query_order\nAction Input: 88231\nObservation: INVENTED")
    server = opened.enter_context(Loopback([step, responded(f"Final Answer: {SIGNED}")]))
    settings = {"base_url": server.url, "use_responses_api": True, "reasoning_effort": "low"}
    with Agent("react", model="mock", settings=settings) as agent:
        assert agent.ask("Where is 88231?").text == SIGNED
    assert (server.paths[0], server.requests[0]["reasoning"]) == ("/v1/responses", {"effort": "low"})
    assert "INVENTED" not in json.dumps(server.requests[-1])


@only("tools")
def test_an_incomplete_response_is_neither_run_nor_sent(serve):
    cut = responded(function_call("cancel_order", {"order_id": "70001"}), status="incomplete")
    agent, _ = serve(WANTS_RESPONSES, cut, respond=responded("Certainly, the", status="incomplete"))
    reply = agent.ask("Cancel 70001")
    assert (reply.status, reply.pending) == ("stopped", None)
    assert "Certainly" not in reply.text


@only("tools")
def test_a_gateway_without_the_responses_api_is_reported_by_its_first_refusal(serve):
    agent, _ = serve(WANTS_RESPONSES, failure(404, "No such route"))
    assert "reasoning_effort are not supported" in agent.ask("Hi").detail


def taking_turns(request):
    """The strictest rule, that of Mistral's templates: calls and results aside, user and assistant alternate."""
    spoken = [each["role"] for each in request["messages"] if "tool_calls" not in each]
    roles = [role for role in spoken if role in ("user", "assistant")]
    return roles == (["user", "assistant"] * len(roles))[: len(roles)]


@pytest.mark.parametrize("refusal", [failure(400, "Conversation roles must alternate"), failure(400, "参数错误")])
def test_a_server_that_wants_turns_taken_gets_them_after_staff_have_spoken(serve, refusal):
    hand_off = completion(calls=[wire_call("hand_off", {"reason": "asked"}, "abcDEF123")])
    agent, server = serve(hand_off, respond=lambda request: "How can I help?" if taking_turns(request) else refusal)
    assert agent.ask("This is beyond you").status == "handed_off"
    [ticket] = agent.desk.waiting()
    agent.desk.reply(ticket.id, "Sam here, it is sorted.", staff="sam")
    agent.desk.hand_back(ticket.id, staff="sam")
    assert [agent.ask(text).text for text in ("Thanks. One more thing", "Hello?")] == ["How can I help?"] * 2
    assert "it is sorted" in json.dumps(server.requests[-1])


@only("tools")
def test_a_server_that_wants_ids_of_nine_characters_gets_them(serve):
    def strict(request):
        ids = re.findall(r'"(?:tool_call_)?id": "([^"]*)"', json.dumps(request["messages"]))
        if bad := [each for each in ids if not re.fullmatch(r"[A-Za-z0-9]{9}", each)]:
            return failure(400, f"Tool call id was {bad[0]} but must be a-z, A-Z, 0-9, with a length of 9.")
        assert ids[0] == ids[1]
        return SIGNED

    agent, server = serve('[TOOL_CALLS]query_order[ARGS]{"order_id": "88231"}', respond=strict)
    assert [agent.ask(text).text for text in ("Where is order 88231?", "Hello?")] == [SIGNED] * 2
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    "written",
    [
        '<‖DSML‖tool_calls>\n<‖DSML‖invoke name="query_order">\n'
        '<‖DSML‖parameter name="order_id" string="true">88231</‖DSML‖parameter>\n</‖DSML‖invoke>\n</‖DSML‖tool_calls>',
        "call:query_order{order_id:88231}",
        '<|tool_call>call:query_order{order_id:<|"|>88231<|"|>}<tool_call|>',
        '### Thought\nI should look it up.\n### Action\nquery_order\n### Action Input\n{"order_id": "88231"}',
        'Action: query\\_order\nAction Input: {"order\\_id": "88231"}',
    ],
)
def test_a_call_in_a_models_own_markup_runs(serve, written):
    agent, _ = serve(written, SIGNED)
    reply = agent.ask("Where is order 88231?")
    assert (reply.text, ran(reply)) == (SIGNED, [("query_order", ORDER)])
