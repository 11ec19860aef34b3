import pytest
from langchain_core.tools import tool

from kefu.models.embedded.convert import convert
from tests.agent.models.hub import tiny_checkpoint


@pytest.fixture(autouse=True)
def own_cache(request, tmp_path, monkeypatch):
    if not request.node.get_closest_marker("real_model"):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def tiny_gguf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    for name, content in tiny_checkpoint().items():
        (folder / name).write_bytes(content)
    convert({path.name: path for path in folder.iterdir()}, folder / "tiny.gguf", "Tiny")
    return folder / "tiny.gguf"


@pytest.fixture
def query_order():
    @tool
    def query_order(order_id: str) -> str:
        """Look up an order."""
        return f"{order_id} has shipped."

    return query_order
