import asyncio
import json
import threading

import httpx
import httpx2
import pytest
import xllamacpp
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from langchain_core.callbacks import UsageMetadataCallbackHandler
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_openai import ChatOpenAI

from kefu.models.load import hardened, load_model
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
    monkeypatch.setattr("time.sleep", waited.append)
    return waited


def hosted(url, name="mock", **limits):
    return load_model(load_settings(model=name, base_url=url, api_key=KEY, limits=limits))


@pytest.fixture
def model(server, waits):
    return hosted(server.url)


def awaited(model, *arguments):
    return asyncio.run(model.ainvoke(*arguments))


def error_of(model, ask=lambda model, text: model.invoke(text)):
    with pytest.raises(ModelError) as raised:
        ask(model, "Hello")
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


@pytest.mark.parametrize("reason", ["length", "MAX_TOKENS", "content_filter", "content_filter: RECITATION"])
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
    Response({"error": {"message": "You exceeded your current quota", "code": "insufficient_quota"}}, 429),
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
    model = hosted(server.url, model_seconds=0.1, model_retries=0)
    assert "did not answer within 0.1 s" in error_of(model)
    assert "lower reasoning_effort" in error_of(model, awaited)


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


def test_calls_wait_together_without_a_thread_each():
    async def many(count):
        arrived, threads = asyncio.Barrier(count), set()
        body = json.dumps(completion("Hi.")).encode()

        async def answer(reader, writer):
            await reader.readuntil(b"}]")
            await arrived.wait()
            threads.update(threading.enumerate())
            writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
            writer.close()

        before = set(threading.enumerate())
        async with await asyncio.start_server(answer, "127.0.0.1") as listening:
            model = hosted(f"http://127.0.0.1:{listening.sockets[0].getsockname()[1]}/v1")
            answers = await asyncio.gather(*(model.ainvoke("Hello") for _ in range(count)))
        return {each.text for each in answers}, len(threads - before)

    texts, new_threads = asyncio.run(many(80))
    assert texts == {"Hi."}
    assert new_threads <= 32  # The most that asyncio's default executor has.


def test_one_model_serves_one_event_loop_after_another_and_learns_on_each(server):
    server.respond = lambda request: failure(400, "'stop' is unsupported") if "stop" in request else "Hi."
    model = hosted(server.url, model_retries=0).bind(stop=["X"])
    assert [awaited(model, "Hello").text for _ in range(3)] == ["Hi."] * 3
    assert len(server.requests) == 4


def test_reasoning_effort_and_extra_fields_reach_the_server_beside_the_tools(server, query_order):
    server.respond = "Hi."
    extra = {"thinking": {"type": "disabled"}}
    model = load_model(load_settings(model="m", base_url=server.url, reasoning_effort="low", extra_body=extra))
    model.bind_tools([query_order]).invoke("Hello")
    [sent] = server.requests
    assert (sent["reasoning_effort"], sent["thinking"], len(sent["tools"])) == ("low", extra["thinking"], 1)


@pytest.mark.parametrize("library", [httpx, httpx2])
def test_a_users_own_http_client_carries_every_request(server, library):
    server.respond = "Hi."
    with library.Client(headers={"X-Team": "shop"}) as own:
        given = ChatOpenAI(model="m", base_url=server.url, api_key=KEY, http_client=own, streaming=True)
        model = hardened(given, load_settings())
        assert (model.invoke("Hello").text, awaited(model, "Hello").text) == ("Hi.", "Hi.")
    assert [headers["X-Team"] for headers in server.headers] == ["shop"] * 2


def test_structured_output_still_works(server, model):
    server.script.append('{"fine": true}')
    schema = {"title": "verdict", "type": "object", "properties": {"fine": {"type": "boolean"}}}
    assert model.with_structured_output(schema).invoke("Hello") == {"fine": True}


def test_a_filter_that_leaves_no_message_is_a_cut_and_is_not_asked_again(server, model):
    server.script.append({"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]})
    assert model.invoke("Hello").response_metadata["finish_reason"] == "length"


@pytest.mark.parametrize(("counts", "warnings"), [([900, 3200, 3900], 1), ([900, 5000, 3200], 0), ([900], 0)])
def test_ollama_near_its_default_context_is_warned_of_once(server, model, caplog, counts, warnings):
    for count in counts:
        server.script.append(completion("Hi.") | {"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": count}})
        model.invoke("Hello")
    assert caplog.text.count("OLLAMA_CONTEXT_LENGTH") == warnings
