import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from huggingface_hub import constants

from kefu.models.embedded import EmbeddedModel
from kefu.models.embedded.catalog import DEFAULT, FALLBACK, Catalog
from kefu.models.settings import EmbeddedSettings
from kefu_tools.contract.errors import ModelError
from tests.agent.models.hub import Hub, tiny_checkpoint


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with Hub({FALLBACK.or_else.repository: tiny_checkpoint(sharded=True)}) as server:
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def catalog(hub):
    return Catalog(EmbeddedSettings().cache_folder)


def test_the_default_is_downloaded_with_its_size_stated(hub, catalog, tiny_gguf, caplog):
    hub.repositories[DEFAULT.repository] = {DEFAULT.files[0]: tiny_gguf.read_bytes()}
    assert str(EmbeddedModel().describe()) == "Qwen3-1.7B Q8_0, to be downloaded on first use (1.8 GB)"
    assert hub.requests == []

    assert catalog.fetch(None) == EmbeddedModel().describe().path
    assert "Downloading Qwen3-1.7B (1.8 GB)" in caplog.text


def test_the_fallback_is_announced_and_later_starts_need_no_network(hub, catalog, caplog):
    path = catalog.fetch(None)
    assert "did not serve Qwen3-1.7B, so kefu falls back to SmolLM3-3B" in caplog.text

    hub.requests.clear()
    assert (catalog.fetch(None), hub.requests) == (path, [])
    assert EmbeddedModel().describe().fallback


def test_a_published_file_of_the_fallback_is_not_converted(hub, catalog, tiny_gguf, caplog):
    hub.repositories[FALLBACK.repository] = {FALLBACK.files[0]: tiny_gguf.read_bytes()}
    assert catalog.fetch(None).read_bytes() == tiny_gguf.read_bytes()
    assert ("(1.9 GB)" in caplog.text, "Converting" in caplog.text) == (True, False)


def test_no_hub_is_one_line_and_settles_nothing(hub, catalog):
    hub.repositories.clear()
    with pytest.raises(ModelError, match=r"Cannot download .* HF_ENDPOINT"):
        catalog.fetch(None)
    assert catalog.default() is DEFAULT


def test_a_download_that_breaks_off_can_be_run_again(hub, catalog, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    hub.cut = FALLBACK.or_else.files[-1]
    with pytest.raises(ModelError, match="Run the command again"):
        catalog.fetch(FALLBACK)
    assert catalog.find(FALLBACK) is None

    hub.cut = "nothing"
    assert EmbeddedModel(model="smollm3").invoke("Hello", grammar='root ::= "ok"').text == "ok"


def test_an_interrupted_conversion_leaves_nothing_behind(catalog, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    folder = EmbeddedSettings().cache_folder / "models"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("gguf.quantize", interrupt)
        catalog.fetch(FALLBACK)
    assert [path for path in folder.iterdir() if path.suffix != ".lock"] == []

    (folder / "killed.part").write_bytes(b"GGUF")
    converted = catalog.fetch(FALLBACK)
    assert [path for path in folder.iterdir() if path.suffix != ".lock"] == [converted]


def test_starts_at_the_same_moment_share_one_download_and_conversion(hub, catalog, caplog):
    with ThreadPoolExecutor(3) as pool:
        paths = set(pool.map(catalog.fetch, [None] * 3))
    assert (len(paths), caplog.text.count("Converting"), caplog.text.count("Downloading")) == (1, 1, 1)
