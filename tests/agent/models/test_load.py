import sys
from pathlib import Path

import pytest

from kefu.models.embedded import EmbeddedModel
from kefu.models.hosted import HostedModel
from kefu.models.load import load_model
from kefu.settings import load_settings
from kefu_tools.contract.errors import KefuError
from tests.loopback import Loopback

LOCAL = "http://localhost:11434/v1"


@pytest.mark.parametrize(
    ("given", "kind", "name"),
    [
        ({}, EmbeddedModel, None),
        ({"api_key": "sk-1"}, EmbeddedModel, None),
        ({"model": "SmolLM2", "api_key": "sk-1"}, EmbeddedModel, "smollm2"),
        ({"model": "gpt-6-luna", "api_key": "sk-1"}, HostedModel, "gpt-6-luna"),
        ({"model": "qwen3", "base_url": LOCAL}, HostedModel, "qwen3"),
        ({"model": "served.gguf", "base_url": LOCAL}, HostedModel, "served.gguf"),
    ],
)
def test_the_settings_choose_the_model(given, kind, name):
    model = load_model(load_settings(**given))
    assert (type(model), model.model) == (kind, name)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"model": "gpt-6-luna"}, "needs OPENAI_API_KEY or OPENAI_BASE_URL"),
        ({"base_url": LOCAL}, "no model is named"),
        ({"model": "m", "base_url": "http://localhost:port/v1"}, "no valid host and port"),
        ({"model": "m", "api_key": "sk-“1”"}, "Copy the key again"),
        ({"model": "missing.gguf"}, "No such file"),
        ({"model": "page.gguf"}, "not a GGUF model file"),
        ({"model": "cut.gguf"}, "damaged or incomplete"),
    ],
)
def test_a_setting_that_cannot_work_is_named_at_once(given, cause):
    Path("page.gguf").write_text("<html>Sign in</html>")
    Path("cut.gguf").write_bytes(b"GGUF\x03\x00\x00\x00\x09")
    with pytest.raises(KefuError, match=cause):
        load_model(load_settings(**given))


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_a_local_server_needs_no_key(ending):
    with Loopback(["Hi."]) as server:
        assert load_model(load_settings(model="m", base_url=server.url + ending)).invoke("Hello").text == "Hi."
    assert server.paths == ["/v1/chat/completions"]


def test_a_system_without_libgomp_is_told_what_to_install(tiny_gguf, tmp_path, monkeypatch):
    failure = "libgomp.so.1: cannot open shared object file: No such file or directory"
    (tmp_path / "xllamacpp.py").write_text(f"raise ImportError({failure!r})")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "xllamacpp", raising=False)
    with pytest.raises(KefuError, match="apt-get install libgomp1"):
        load_model(load_settings(model=str(tiny_gguf), embedded={"context": 777})).load()
