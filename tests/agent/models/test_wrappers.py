"""A user's model inside LangChain's wrappers."""

import asyncio

import openai
import pytest
from langchain_core.output_parsers import StrOutputParser
from langchain_openai import ChatOpenAI

from kefu import Agent, SettingsError
from tests.loopback import Loopback, failure


@pytest.fixture
def server():
    with Loopback() as running:
        yield running


@pytest.fixture
def model(server):
    return ChatOpenAI(model="mock", base_url=server.url, api_key="sk-test", max_retries=0)


def retrying(model, **options):
    return model.with_retry(wait_exponential_jitter=False, **options)


@pytest.mark.parametrize("strategy", ["tools", "react"])
@pytest.mark.parametrize(
    "wrap",
    [
        retrying,
        lambda model: retrying(model, retry_if_exception_type=(openai.InternalServerError,)),
        lambda model: model.with_fallbacks([model]),
        lambda model: retrying(model, stop_after_attempt=1).with_fallbacks([model]).with_config(tags=["shop"]),
    ],
    ids=["retry", "retry on the SDK's error", "fallback", "nested"],
)
def test_a_wrapper_recovers_from_a_failure_and_keeps_the_models_options(server, model, strategy, wrap):
    server.script.extend([failure(503), "Hello there.", "1 true"])
    with Agent(strategy, model=wrap(model.bind(seed=7)), settings={"replies": {"mode": "reviewed"}}) as agent:
        reply = asyncio.run(agent.aask("Hi"))
    assert (reply.text, [review.passed for review in reply.reviews]) == ("Hello there.", [True])
    assert [request["seed"] for request in server.requests] == [7, 7, 7]
    assert ("tools" in server.requests[1]) == (strategy == "tools")


def test_a_wrapped_model_adapts_to_its_server(server, model):
    server.script.extend([failure(400, "Unsupported parameter: 'stop'"), "Final Answer: Hello."])
    with Agent("react", model=retrying(model), settings={"replies": {"mode": "checked"}}) as agent:
        assert agent.ask("Hi").text == "Hello."
    assert ["stop" in request for request in server.requests] == [True, False]


def test_what_cannot_work_is_named_when_the_agent_is_made(model, query_order):
    with pytest.raises(SettingsError, match="RunnableSequence is not a chat model"):
        Agent(model=model | StrOutputParser())
    with pytest.raises(SettingsError, match="has tools bound"):
        Agent(model=model.bind_tools([query_order]).with_retry())
