import asyncio
import json

import pytest
import xllamacpp
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from langchain_core.callbacks import UsageMetadataCallbackHandler
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from kefu.models.load import load_model
from kefu.settings import load_settings
from kefu_tools.contract.errors import ModelError
from tests.loopback import Loopback, Response, completion, failure, wire_call

KEY = "sk-test-0123456789"
SIGNATURE = {"google": {"thought_signature": "c2lnbmVk"}}


@pytest.fixture
def server():
    with Loopback() as running:
        yield running


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr("kefu.models.hosted.model.sleep", waited.append)
    return waited


def hosted(url, name="mock", **limits):
    return load_model(load_settings(model=name, base_url=url, api_key=KEY, limits=limits))


@pytest.fixture
def model(server, waits):
    return hosted(server.url)


def error_of(model):
    with pytest.raises(ModelError) as raised:
        model.invoke("Hello")
    line = str(raised.value)
    assert KEY not in line and "\n" not in line
    return line


def test_an_answer_comes_with_its_usage_and_reaches_callbacks(server, model):
    body = completion("你好")
    body["usage"]["prompt_tokens_details"] = {"cached_tokens": 64}
    server.script.append(body)
    counter = UsageMetadataCallbackHandler()

    message = model.invoke("Hello", {"callbacks": [counter]})

    assert (message.text, message.response_metadata["finish_reason"]) == ("你好", "stop")
    assert counter.usage_metadata["mock"]["input_token_details"] == {"cache_read": 64}
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"


def test_every_way_of_calling_sends_one_whole_chat_completion(server):
    server.respond = "Hi."
    model = hosted(server.url, "gpt-5-codex")
    assert [chunk.text for chunk in model.stream("Hello")] == ["Hi."]
    assert asyncio.run(model.ainvoke("Hello")).text == "Hi."
    assert server.paths == ["/v1/chat/completions"] * 2
    assert not any(request["stream"] for request in server.requests)


@pytest.mark.parametrize("refusal", [failure(400, "Unsupported parameter: 'stop'"), failure(422, "参数错误")])
def test_a_refused_stop_is_left_out_from_then_on_and_applied_locally(server, model, refusal):
    server.respond = lambda request: refusal if "stop" in request else "Action: a\nObservation: invented"
    texts = [model.invoke("Hello", stop=["\nObservation"]).text for _ in range(2)]
    assert texts == ["Action: a"] * 2
    assert ["stop" in request for request in server.requests] == [True, False, False]


def test_stop_is_kept_when_it_was_not_the_cause(server, model):
    server.script.extend([failure(400, "Too long."), failure(400, "Too long."), "Hi."])
    with pytest.raises(ModelError, match="Too long"):
        model.invoke("Hello", stop=["X"])
    model.invoke("Hello", stop=["X"])
    assert server.requests[-1]["stop"] == ["X"]


def test_a_stop_marker_counts_only_after_thinking_and_completes_the_step(server, model):
    step = "<think>\nObservation: maybe</think>Action: a"
    server.script.append(completion(f"{step}\nObservation: and on and", finish_reason="length"))
    message = model.invoke("Hello", stop=["\nObservation"])
    assert (message.text, message.response_metadata["finish_reason"]) == (step, "stop")


def test_thinking_is_switched_off_where_it_needs_streaming(server, model):
    refusal = failure(400, "parameter.enable_thinking must be set to false for non-streaming calls")
    server.respond = lambda request: "Hi." if request.get("enable_thinking") is False else refusal
    assert model.invoke("Hello").text == "Hi."


@pytest.mark.parametrize(
    "message",
    [
        {"tool_calls": [{"function": {"name": "query_order", "arguments": {"order_id": "88231"}}}]},
        {"tool_calls": [wire_call("query_order", json.dumps('{"order_id": "88231"}'))]},
        {"tool_calls": [wire_call("query_order", "{'order_id': '88231'}", id=None)]},
        {"tool_calls": [wire_call("query_order", '```json\n{"order_id": 88231}\n```', id=7)]},
        {"tool_calls": [wire_call("functions.query_order", [{"order_id": "88231"}])]},
        {"tool_calls": [wire_call("query_order", "88231")]},
        {"tool_calls": {"name": "query_order", "parameters": {"order_id": "88231"}}},
        {"function_call": {"name": "query_order", "arguments": '{"order_id": "88231"}'}},
    ],
)
def test_a_call_is_read_in_any_unambiguous_shape(server, model, query_order, message):
    server.script.append(completion(**message))
    calls = model.bind_tools([query_order]).invoke("Hello").tool_calls
    assert [(call["name"], call["args"]) for call in calls] == [("query_order", {"order_id": "88231"})]


@pytest.mark.parametrize("arguments", ['{"order_id": "882', '{"order_id": 882', '{"order_id": "1"}{"order_id": "2"}'])
def test_unreadable_arguments_are_never_repaired_and_never_sent_back(server, model, query_order, arguments):
    server.script.extend([completion(calls=[wire_call("query_order", arguments)]), "Sorry."])
    message = model.bind_tools([query_order]).invoke("Hello")
    assert (message.tool_calls, message.invalid_tool_calls[0]["args"]) == ([], arguments)

    model.invoke([HumanMessage("Hello"), message, ToolMessage("Bad arguments.", tool_call_id="call_1")])
    assert server.requests[1]["messages"][1]["tool_calls"][0]["function"]["arguments"] == "{}"


@pytest.mark.parametrize("reason", ["length", "MAX_TOKENS", "content_filter"])
def test_every_kind_of_cut_is_reported_as_length(server, model, reason):
    server.script.append(completion("Your refund of 19", finish_reason=reason))
    assert model.invoke("Hello").response_metadata["finish_reason"] == "length"


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ({"content": None}, ""),
        ({"content": [{"type": "thinking", "text": "Hmm"}, {"type": "text", "text": "Hi"}, "."]}, "Hi."),
        ({"content": None, "refusal": "I cannot."}, "I cannot."),
        ({"content": "Half \ud83d"}, "Half ?"),
    ],
)
def test_content_is_text_whatever_its_shape_and_usage_may_be_missing(server, model, message, text):
    server.script.append({"choices": [{"message": message}], "usage": None})
    answer = model.invoke("Hello")
    assert (answer.content, answer.usage_metadata["total_tokens"]) == (text, 0)


FIELDS = ["content", "text", "type", "tool_calls", "function_call", "function", "name", "arguments", "prompt_tokens"]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=6) | st.just("query_order"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=3),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(message=st.dictionaries(st.sampled_from(FIELDS), ANY_JSON), usage=ANY_JSON, reason=ANY_JSON)
def test_no_shape_of_message_raises(server, model, query_order, message, usage, reason):
    server.script.append({"choices": [{"message": message, "finish_reason": reason}], "usage": usage})
    assert isinstance(model.bind_tools([query_order]).invoke("Hello").content, str)


def test_reasoning_and_signatures_are_replayed_even_when_ids_were_replaced(server, model, query_order):
    calls = [wire_call("query_order", {"order_id": "1"}, extra_content=SIGNATURE), wire_call("query_order", "2")]
    server.script.extend([completion(calls=calls, reasoning_content="Look it up."), "Done."])
    message = model.bind_tools([query_order]).invoke("Hello")
    renamed = [call | {"id": f"new_{at}"} for at, call in enumerate(message.tool_calls)]

    model.invoke(
        [AIMessage("By code."), AIMessage("", tool_calls=renamed, additional_kwargs=message.additional_kwargs)]
    )

    by_code, replayed = server.requests[1]["messages"]
    assert (message.text, by_code["reasoning_content"], replayed["reasoning_content"]) == ("", "", "Look it up.")
    assert [call.get("extra_content") for call in replayed["tool_calls"]] == [SIGNATURE, None]


@pytest.mark.parametrize(
    ("kept", "complaint", "is_right"),
    [
        ({}, "The `reasoning_content` must be passed back to the API.", lambda sent: "reasoning_content" in sent),
        ({}, "Function call is missing a thought_signature.", lambda sent: "extra_content" in sent["tool_calls"][0]),
        (
            {"reasoning_content": "Hm"},
            "'reasoning_content' is unsupported",
            lambda sent: "reasoning_content" not in sent,
        ),
    ],
)
def test_history_written_elsewhere_is_adapted_to_what_the_server_wants(server, model, kept, complaint, is_right):
    server.respond = lambda request: "Hi." if is_right(request["messages"][0]) else failure(400, complaint)
    history = [AIMessage("", tool_calls=[{"name": "query_order", "args": {}, "id": "a"}], additional_kwargs=kept)]
    assert [model.invoke(history).text for _ in range(2)] == ["Hi.", "Hi."]
    assert len(server.requests) == 3


PASSING = [
    failure(429),
    failure(500),
    Response(b"<html>Bad gateway</html>", 502),
    Response(b"<html>Sign in</html>"),
    Response({"choices": []}),
    Response({"choices": None, "error": {"message": "Overloaded"}}),
    Response(completion("Half", finish_reason="insufficient_system_resource")),
    Response(drop=True),
    Response(b'{"choices"', headers={"Content-Length": 99, "Connection": "close"}),
]


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_is_retried_but_only_so_often(server, model, fault):
    server.script.extend([fault, fault, "Hi."])
    server.respond = fault
    assert model.invoke("Hello").text == "Hi."
    assert server.url in error_of(model)
    assert len(server.requests) == 6


@pytest.mark.parametrize("hang", [Response(delay=60), Response(b"\n" * 6000, drip=0.01)])
def test_a_server_that_hangs_or_trickles_is_given_up_on(server, hang):
    server.respond = hang
    assert "did not answer within 0.2 s" in error_of(hosted(server.url, model_seconds=0.2, model_retries=0))


def test_retry_after_is_honoured_up_to_a_cap(server, model, waits):
    server.script.extend([failure(429, retry_after=2), failure(503, retry_after=3600), "Hi."])
    model.invoke("Hello")
    assert waits == [2, 5]


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (failure(401, f"Incorrect API key provided: {KEY}"), "rejected the API key"),
        (Response([{"error": {"message": "API key not valid."}}], 400), "rejected the API key"),
        (failure(404, "model not found"), "has no model 'mock'"),
        (failure(402, f"No balance\nfor {KEY}"), "HTTP 402 (No balance for [key])"),
        (Response({"error": {"message": "Pay up", "code": "insufficient_quota"}}, 429), "Pay up"),
    ],
)
def test_a_lasting_fault_is_one_clear_line_at_once(server, model, fault, advice):
    server.respond = fault
    assert advice in error_of(model)
    assert len(server.requests) == 1


def test_a_dead_endpoint_is_named_without_its_password(waits):
    with Loopback() as stopped:
        pass
    line = error_of(hosted(stopped.url.replace("//", "//user:hunter2@")))
    assert f"{stopped.url} cannot be reached" in line
    assert "hunter2" not in line


def test_llama_cpps_own_server_is_understood(tiny_gguf):
    options = xllamacpp.CommonParams()
    options.model.path, options.n_ctx, options.api_keys, options.verbosity = str(tiny_gguf), 512, [KEY], -1
    options.cpuparams.n_threads = options.cpuparams_batch.n_threads = 1
    llama = xllamacpp.Server(options)

    message = hosted(f"{llama.listening_address}/v1").invoke("Hello", extra_body={"grammar": 'root ::= "你好"'})

    assert (message.text, message.response_metadata["finish_reason"]) == ("你好", "stop")
    assert "rejected the API key" in error_of(load_model(load_settings(model="m", base_url=llama.listening_address)))


def test_half_a_surrogate_pair_in_the_history_does_not_stop_the_request(server, model):
    server.script.append("Hi.")
    model.invoke("Half \ud83d")
    assert server.requests[0]["messages"][0]["content"] == "Half ?"
