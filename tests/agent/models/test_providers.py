"""What providers document, played by the loopback mock."""

import json

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from kefu.models.load import load_model
from kefu.settings import load_settings
from kefu_tools.contract.errors import ModelError
from tests.loopback import Loopback, Response, completion, failure, responded, wire_call
from tests.scripts import SIGNED

LOOK_UP = [wire_call("query_order", {"order_id": "88231"})]
THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": "MUSING"}], "closed": True}
UNTAGGED = "thought\nThe customer seems annoyed, so I should not mention compensation.\n"


@pytest.fixture
def server():
    with Loopback() as running:
        yield running


def hosted(server, **settings):
    return load_model(load_settings(model="mock", base_url=server.url, **settings))


def test_an_answer_in_a_data_envelope_is_read(serve):
    agent, _ = serve(*({"data": answer, "success": True} for answer in (completion(calls=LOOK_UP), completion(SIGNED))))
    assert agent.ask("Where is order 88231?").text == SIGNED


def test_reasoning_with_no_tags_is_never_sent_and_the_model_is_told_how_to_answer(serve):
    agent, server = serve(completion(calls=LOOK_UP), UNTAGGED + SIGNED, f"{UNTAGGED}Final Answer: {SIGNED}")
    assert agent.ask("Where is order 88231?").text == SIGNED
    assert "Final Answer:" in server.requests[-1]["messages"][-1]["content"]


@pytest.mark.parametrize("tag", ["think", "thought", "seed:think"])
def test_a_stop_sequence_inside_reasoning_does_not_end_the_answer(server, tag):
    answer = f"<{tag}>Then comes Observation: x</{tag}>Action: list_orders\n"
    server.script.append(f"{answer}Observation: INVENTED")
    assert hosted(server).invoke("Hello", stop=["Observation:"]).text == answer


def test_mistrals_thinking_chunks_go_back_and_stay_hidden(serve):
    answer = completion([THINKING, {"type": "text", "text": SIGNED}])
    agent, server = serve(completion([THINKING], calls=LOOK_UP), answer, "You're welcome.")
    reply = agent.ask("Where is order 88231?")
    assert (reply.text, "MUSING" in reply.model_dump_json()) == (SIGNED, False)
    agent.ask("Thanks")
    sent = [message["content"] for message in server.requests[-1]["messages"] if message["role"] == "assistant"]
    assert sent == [[THINKING], [THINKING, {"type": "text", "text": SIGNED}]]


def test_a_server_that_refuses_thinking_chunks_gets_the_text_alone(server):
    server.script.extend([completion([THINKING, {"type": "text", "text": "Hi."}])])
    server.script.extend([failure(400, "Invalid value: 'thinking'. Supported values are: 'text'."), "Bye."])
    model = hosted(server)
    assert model.invoke([HumanMessage("Hello"), model.invoke("Hello"), HumanMessage("Bye")]).text == "Bye."
    assert server.requests[-1]["messages"][1]["content"] == [{"type": "text", "text": "Hi."}]


def test_each_assistant_message_has_its_phase_unless_the_server_refuses_it(server):
    history = [
        HumanMessage("Where is it?"),
        AIMessage("I'll look.", tool_calls=[{"name": "list_orders", "args": {}, "id": "call_1"}]),
        ToolMessage("None.", tool_call_id="call_1"),
        AIMessage("You have no orders."),
        HumanMessage("Thanks"),
    ]
    server.script.extend([failure(400, "Unknown parameter: 'input[1].phase'."), responded("Bye.")])
    assert hosted(server, use_responses_api=True).invoke(history).text == "Bye."
    first, second = server.requests
    assert [item.get("phase") for item in first["input"]] == [None, "commentary", None, None, "final_answer", None]
    assert "phase" not in json.dumps(second)


@pytest.mark.parametrize(
    ("status", "should_retry", "requests"), [(429, "false", 1), (503, "false", 1), (403, "true", 3)]
)
def test_the_server_decides_whether_a_failure_is_retried(server, status, should_retry, requests):
    server.respond = failure(status, x_should_retry=should_retry, retry_after_ms=1)
    with pytest.raises(ModelError, match=f"HTTP {status}"):
        hosted(server, limits={"model_retries": 2}).invoke("Hello")
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("error", "refused"),
    [
        ({"code": "data_inspection_failed", "message": "Input data may contain inappropriate content."}, True),
        ({"message": "<400> InternalError.Algo.DataInspectionFailed: Input text data may contain…"}, True),
        ({"code": "invalid_request_error", "message": "Content Exists Risk"}, True),
        ({"code": "content_filter", "message": "The response was filtered."}, True),
        ({"message": "The context is too long.", "input": "What does Content Exists Risk mean?"}, False),
    ],
)
def test_a_refusal_by_moderation_is_told_from_other_errors_and_is_not_sent_again(server, error, refused):
    server.respond = Response({"error": error}, 400)
    with pytest.raises(ModelError) as raised:
        hosted(server).invoke("Hello", stop=["Observation:"])
    assert getattr(raised.value, "refused_content", False) is refused
    assert (len(server.requests) == 1) is refused


def test_a_message_that_moderation_refuses_does_not_fail_the_turns_after_it(serve):
    def moderated(request):
        if "FORBIDDEN" in json.dumps(request):
            return Response({"error": {"code": "data_inspection_failed", "message": "Inappropriate content."}}, 400)
        return "Hello."

    agent, _ = serve(respond=moderated)
    assert [agent.ask(text).status for text in ("Hi", "FORBIDDEN", "Hi again")] == ["answered", "stopped", "answered"]


@pytest.mark.parametrize("reason", ["refusal", "repetition", "a_reason_of_next_year"])
@pytest.mark.slow
def test_half_a_sentence_is_not_sent_whatever_the_reason_that_it_stopped(serve, reason):
    agent, _ = serve(completion("You can send it back if", finish_reason=reason), "Hello.")
    assert agent.ask("Hi").text == "Hello."
