"""Claude's signed thinking and its cache marks, on mocks of what Anthropic and OpenRouter document."""

import hashlib
import json

import pytest

from kefu import Agent
from kefu.testing import ScriptedModel
from tests.loopback import Loopback, completion, failure, wire_call

ORDER = {"order_id": "88231"}
MARK = {"type": "ephemeral"}
INVENTED = "It cost ¥4,321."


def signature(request, messages):
    """It covers the system prompt, the tools and the earlier messages, and not the cache marks."""
    prefix = json.dumps([request.get("system"), request["tools"], messages], sort_keys=True)
    return hashlib.sha256(prefix.encode()).hexdigest()


class Claude:
    """Plays texts and lookups, each after signed thinking, and refuses thinking whose prefix has changed."""

    def __init__(self, script):
        self.script, self.refusals, self.accepted = list(script), 0, []

    def __call__(self, request):
        messages, signed = request["messages"], 0
        for index, message in enumerate(messages):
            for block in self.thinking_in(message):
                if block["signature"] != signature(request, messages[:index]):
                    self.refusals += 1
                    return failure(400, "Invalid `signature`. The block is bound to a different conversation.")
                signed += 1
        self.accepted.append(signed)
        return self.answer(self.script.pop(0), signature(request, messages), f"toolu_{len(self.accepted)}")


class ThroughOpenRouter(Claude):
    def model(self, server):
        return {"model": "anthropic/claude-opus-5-5"}, {"base_url": server.url}

    def thinking_in(self, message):
        return message.get("reasoning_details", ())

    def answer(self, output, signed, call_id):
        details = [{"type": "reasoning.text", "text": "Hm.", "signature": signed, "format": "anthropic-claude-v1"}]
        if isinstance(output, str):
            return completion(output, reasoning="Hm.", reasoning_details=details)
        return completion(calls=[wire_call("query_order", output, call_id)], reasoning="Hm.", reasoning_details=details)


class Directly(Claude):
    def model(self, server):
        chat = pytest.importorskip("langchain_anthropic").ChatAnthropic
        return {"model": chat(model="claude-opus-5-5", base_url=server.url.removesuffix("/v1"), api_key="unused")}, {}

    def thinking_in(self, message):
        blocks = message["content"] if isinstance(message["content"], list) else []
        return [block for block in blocks if block["type"] == "thinking"]

    def answer(self, output, signed, call_id):
        block, reason = {"type": "text", "text": output}, "end_turn"
        if not isinstance(output, str):
            block, reason = {"type": "tool_use", "id": call_id, "name": "query_order", "input": output}, "tool_use"
        content = [{"type": "thinking", "thinking": "Hm.", "signature": signed}, block]
        usage = {"input_tokens": 100, "output_tokens": 10}
        fields = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-opus-5-5"}
        return fields | {"content": content, "stop_reason": reason, "usage": usage}


@pytest.fixture(params=[ThroughOpenRouter, pytest.param(Directly, marks=pytest.mark.slow)])
def claude(request, opened):
    """Opens an agent on a mock that plays the script. Returns the agent, the mock, and the requests."""

    def claude(*script, **settings):
        mock = request.param(script)
        server = opened.enter_context(Loopback(respond=mock))
        model, own = mock.model(server)
        return opened.enter_context(Agent("tools", **model, settings=own | settings)), mock, server.requests

    return claude


def test_signed_thinking_goes_back_until_the_turns_before_it_leave_the_window(claude):
    agent, mock, _ = claude(*[ORDER, "It has arrived."] * 5, limits={"window_turns": 3})
    assert {agent.ask("Where is 88231?").status for _ in range(5)} == {"answered"}
    first_of_each_turn, second_of_each_turn = mock.accepted[::2], mock.accepted[1::2]
    assert [count > 0 for count in first_of_each_turn] == [False, True, True, False, True]
    assert (all(second_of_each_turn), mock.refusals) == (True, 0)


def test_thinking_that_followed_a_rejected_draft_is_not_sent_back(claude):
    agent, mock, _ = claude(INVENTED, ORDER, "It has arrived.", ORDER, INVENTED, "It has arrived.", "Bye.")
    assert {agent.ask(text).status for text in ("Where is 88231?", "Sure?", "Thanks")} == {"answered"}
    assert (mock.refusals, mock.accepted[-1] > 0) == (0, True)


@pytest.mark.slow
def test_a_thread_goes_on_after_the_shop_has_changed_its_instructions(claude):
    claude(ORDER, "It has arrived.")[0].ask("Where is 88231?")
    agent, mock, _ = claude("Bye.", shop={"instructions": "Be brief."})
    assert (agent.ask("Thanks").text, mock.refusals) == ("Bye.", 0)


def marked_texts(request):
    contents = [request.get("system"), *(message["content"] for message in request["messages"])]
    blocks = [block for content in contents if isinstance(content, list) for block in content]
    return [block["text"] for block in blocks if block.get("cache_control") == MARK]


def test_the_shared_prefix_and_the_conversation_are_marked_for_the_cache(claude):
    agent, _, requests = claude(ORDER, "It has arrived.")
    agent.ask("Where is 88231?")
    for request in requests:
        [system] = marked_texts(request)
        assert (system.startswith("You are the customer-service agent"), request["cache_control"]) == (True, MARK)


@pytest.mark.slow
def test_a_review_is_marked_only_after_its_instructions(opened):
    server = opened.enter_context(Loopback(["1 true"]))
    settings = {"base_url": server.url, "replies": {"mode": "reviewed", "reviewer": "anthropic/claude-haiku-5-5"}}
    opened.enter_context(Agent("tools", model=ScriptedModel(["Hello."]), settings=settings)).ask("Hi")
    [request] = server.requests
    assert marked_texts(request) == [request["messages"][-2]["content"][0]["text"]]
    assert "cache_control" not in request


@pytest.mark.parametrize(("model", "marked"), [("gpt-6-luna", [False] * 3), ("claude-opus-5-5", [True, False, False])])
@pytest.mark.slow
def test_no_marks_go_to_another_model_or_to_a_server_that_refuses_them(opened, model, marked):
    def strict(request):
        return failure(400, "Unknown field: cache_control") if "cache_control" in json.dumps(request) else "Hello."

    server = opened.enter_context(Loopback(respond=strict))
    agent = opened.enter_context(Agent("tools", model=model, settings={"base_url": server.url}))
    while len(server.requests) < 3:
        assert agent.ask("Hi").text == "Hello."
    assert ["cache_control" in json.dumps(request) for request in server.requests] == marked


@pytest.mark.parametrize(
    ("reasoning", "is_kept"),
    [
        ({"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "MUSING"}]}]}, False),
        (
            {"reasoning_details": [{"type": "reasoning.encrypted", "data": "MUSING", "format": "google-gemini-v1"}]},
            True,
        ),
        ({"reasoning_content": "MUSING"}, True),
    ],
    ids=["mistral", "gemini", "deepseek"],
)
@pytest.mark.slow
def test_other_reasoning_outlasts_the_turns_before_it_only_where_its_provider_needs_it(serve, reasoning, is_kept):
    step = completion(calls=[wire_call("query_order", ORDER)], **reasoning)
    agent, server = serve("Hello.", step, "It has arrived.", "Bye.", window_turns=2)
    for text in ("Hi", "Where is 88231?", "Thanks"):
        agent.ask(text)
    assert ["MUSING" in json.dumps(request) for request in server.requests[-2:]] == [True, is_kept]
