"""Real llama.cpp. The everyday tests give it random weights and a grammar, so they need no download."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from langchain_core.messages import HumanMessage, SystemMessage

from kefu import Agent
from kefu.models.embedded import EmbeddedModel
from kefu.models.embedded.engine import Engine
from kefu.models.settings import EmbeddedSettings
from kefu_graphs.model_calls.recorder import CallRecorder
from kefu_tools.contract.errors import ModelError

RULES = SystemMessage("You serve the customers of a shop. " * 4)


@pytest.fixture
def new_model(tiny_gguf, tmp_path):
    """Each has an engine of its own, as a new process would."""
    contexts = iter(range(1024, 2048))

    def start(**settings):
        defaults = {"threads": 1, "context": next(contexts), "cache": tmp_path / "kefu"}
        return EmbeddedModel(model=str(tiny_gguf), settings=EmbeddedSettings(**defaults | settings))

    return start


def exactly(text):
    return f"root ::= {json.dumps(text, ensure_ascii=False)}"


def cached_tokens(model, words, rules=RULES):
    message = model.invoke([rules, HumanMessage(words)], prefix_messages=1, max_tokens=1)
    return message.usage_metadata["input_token_details"]["cache_read"]


def saved_prefixes():
    return sorted(Path("kefu/prefixes").iterdir())


def test_a_grammar_a_stop_and_a_limit_shape_the_output(new_model):
    model = new_model()
    outputs = [
        model.invoke("Hi", grammar=exactly("你好 END"), **options)
        for options in ({}, {"stop": [" E"]}, {"max_tokens": 3})
    ]
    assert [(message.text, message.response_metadata["finish_reason"]) for message in outputs] == [
        ("你好 END", "stop"),
        ("你好", "stop"),
        ("你", "length"),
    ]


def test_the_model_can_go_on_with_the_last_message_for_one_line(new_model, monkeypatch):
    prompts, complete = [], Engine.complete
    monkeypatch.setattr(Engine, "complete", lambda self, *given: prompts.append(given[0]) or complete(self, *given))
    message = new_model().invoke("So: a\nSo:", continue_after="So:", grammar=exactly("b\nc"))
    assert (prompts[0].endswith("So: a\nSo:"), message.text) == (True, "b")


def test_a_written_call_becomes_a_tool_call_unless_it_was_cut(new_model, query_order):
    written = '<tool_call>{"name":"query_order","arguments":{"order_id":"88231"}}</tool_call>'
    model = new_model().bind_tools([query_order])
    message = model.invoke("Hi", grammar=exactly(written))
    assert (message.text, message.tool_calls[0]["args"]) == ("", {"order_id": "88231"})
    assert model.invoke("Hi", grammar=exactly(written), max_tokens=len(written) - 5).tool_calls == []


def test_the_prefix_is_computed_once_across_starts_and_holds_no_customer_words(new_model):
    model = new_model()
    assert cached_tokens(model, "My phone is 13800138000") == 0
    [saved] = saved_prefixes()
    first = saved.read_bytes()
    assert cached_tokens(new_model(), "Hello") > len(RULES.text)

    saved.unlink()
    cached_tokens(new_model(), "Quite different words")
    assert saved.read_bytes() == first


@pytest.mark.slow
def test_a_slow_machines_first_reading_of_the_prefix_does_not_use_up_the_turn(new_model, monkeypatch):
    post, monotonic, hours = Engine._post, time.monotonic, []

    def slow_on_the_prefix(engine, path, body):
        if body.get("n_predict") == 0:
            hours.append(1)
        return post(engine, path, body)

    monkeypatch.setattr(Engine, "_post", slow_on_the_prefix)
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + 3600 * len(hours))
    with Agent(model=new_model(context=16384)) as agent:
        reply = agent.ask("Where is order 88231? And what do VIP members get?")
    assert hours
    assert reply.reason != "time"
    assert reply.usage.model_calls > 1


def test_a_prefix_is_restored_after_another_displaced_it(new_model):
    model = new_model()
    cached_tokens(model, "Hello")
    cached_tokens(model, "你好", SystemMessage("你是客服。"))
    assert cached_tokens(model, "Hello") > len(RULES.text)


def test_a_prefix_file_that_is_cut_short_is_computed_again(new_model):
    cached_tokens(new_model(), "Hello")
    [saved] = saved_prefixes()
    saved.write_bytes(saved.read_bytes()[:5000])
    assert cached_tokens(new_model(), "Hello") == 0
    assert cached_tokens(new_model(), "Hello") > len(RULES.text)


def test_prefixes_stay_within_their_space(new_model):
    model = new_model(prefix_cache_mb=1)
    for number in range(7):
        cached_tokens(model, "Hello", SystemMessage(str(number) * 900))
    assert 500_000 < sum(path.stat().st_size for path in saved_prefixes()) <= 1_000_000


def test_a_named_file_runs_without_a_writable_cache(new_model):
    Path("kefu").write_text("A file is in the way.")
    assert cached_tokens(new_model(), "Hello") == 0


def test_a_prompt_too_long_is_one_line_and_the_model_goes_on(new_model):
    model = new_model()
    with pytest.raises(ModelError, match=r"Raise embedded\.context"):
        model.invoke("x" * 5000)
    assert model.invoke("Hi", grammar=exactly("ok")).text == "ok"


def test_calls_from_many_threads_each_get_their_own_output(new_model):
    model, words = new_model(), [f"word{number}" for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda word: model.invoke(word, grammar=exactly(word)).text, words)) == words


def test_a_file_that_was_cut_short_is_one_line(tiny_gguf):
    Path("cut.gguf").write_bytes(tiny_gguf.read_bytes()[:-2000])
    with pytest.raises(ModelError, match="damaged or incomplete"):
        EmbeddedModel(model="cut.gguf").load()


@pytest.mark.slow
def test_a_process_prints_nothing_of_llama_cpp_ignores_proxies_and_exits_cleanly(tiny_gguf, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "unusable://")
    program = f"from kefu.models.embedded import *; EmbeddedModel(model={str(tiny_gguf)!r}).invoke('Hi', max_tokens=2)"
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"")


@pytest.mark.slow
def test_a_process_can_exit_in_the_middle_of_a_call(tiny_gguf):
    program = f"""
import threading, time
from kefu.models.embedded import EmbeddedModel
model = EmbeddedModel(model={str(tiny_gguf)!r}, max_tokens=6000)
model.load()
endless = lambda: [model.invoke("Hi", grammar='root ::= "a" root') for _ in range(99)]
threading.Thread(target=endless, daemon=True).start()
time.sleep(0.3)
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60).returncode == 0


@pytest.mark.real_model
def test_converted_weights_still_know_things():
    model = EmbeddedModel(model="smollm2-135m", settings=EmbeddedSettings(threads=1, context=512))
    assert "Paris" in model.invoke("What is the capital of France?", max_tokens=20).text


def test_a_trace_gets_the_very_prompt_and_grammar_that_llama_cpp_got(new_model):
    model, messages, recorder = new_model(), [RULES, HumanMessage("Hi")], CallRecorder()
    with recorder.recording():
        model.invoke(messages, prefix_messages=1, grammar=exactly("你好"))
    (call,) = recorder.calls
    parts = dict(call.request)
    assert parts["fixed prompt"] + parts["prompt"] == model.prompt(messages)
    assert (parts["grammar"], call.output) == (exactly("你好"), "你好")
