"""What a prompt holds, and that it only grows."""

import json
from datetime import timedelta
from itertools import count, pairwise

import pytest
from langchain_core.messages import HumanMessage

from kefu.testing import call
from tests.conftest import NOW
from tests.loopback import failure
from tests.scripts import CONFIG, LOOK_UP, SIGNED, first_and_slow, only

IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,UElYRUxT"}}
WITH_IMAGE = {"messages": [HumanMessage([{"type": "text", "text": "Is this mine?"}, IMAGE])]}


@pytest.fixture(params=first_and_slow("tools", "react", "react-json", "plan", "rewoo"))
def strategy(request):
    return request.param


def test_each_prompt_starts_with_the_one_before_it(start, monkeypatch):
    conversation = [
        ("Where is 88231?", [LOOK_UP, SIGNED]),
        ("Cancel 70001", [call("cancel_order", order_id="70001")]),
        ("Who pays the postage?", ["I don't know."]),
        ("Yes. Also, where is 70002?", [call("query_order", order_id="70002"), "It is on its way."]),
        ("Thanks", ["Bye."]),
    ]
    agent = start(*(output for _, outputs in conversation for output in outputs))
    seconds = count(step=5)
    monkeypatch.setattr(agent.shop, "now", lambda: NOW + timedelta(seconds=next(seconds)))
    for message, _ in conversation:
        assert agent.ask(message).status != "stopped"

    prompts = [[(each.type, each.content) for each in request.messages] for request in agent.model.requests]
    for earlier, later in pairwise(prompts):
        assert later[: len(earlier)] == earlier
    [answer] = [text for _, text in prompts[-1] if "Also, where is 70002?" in text]
    assert "has been cancelled" in answer
    assert "Not done yet" not in answer


@only("tools", "react")
def test_an_image_stays_in_the_thread_and_reaches_the_model(serve):
    agent, server = serve("It looks like yours.", "Bye.")
    state = agent.graph.invoke(WITH_IMAGE, CONFIG)
    agent.ask("Thanks")
    assert IMAGE in state["messages"][0].content
    assert [json.dumps(request).count("UElYRUxT") for request in server.requests] == [1, 1]


@only("tools")
def test_a_model_that_takes_no_images_is_told_of_them_and_the_thread_goes_on(serve):
    def text_only(request):
        return failure(400, "Unknown variant `image_url`.") if "UElYRUxT" in json.dumps(request) else "I can't see it."

    agent, server = serve(respond=text_only)
    assert agent.graph.invoke(WITH_IMAGE, CONFIG)["messages"][-1].text == "I can't see it."
    assert "attached an image" in server.requests[-1]["messages"][-1]["content"]
    assert agent.ask("Thanks").usage.model_calls == 1
