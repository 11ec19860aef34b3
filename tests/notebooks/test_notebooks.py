"""The notebooks, executed on recorded outputs of the real model, and on a mock of a hosted one."""

import re

import pytest

from tests.loopback import Loopback

nbformat = pytest.importorskip("nbformat")

from tests.notebooks.record import NOTEBOOKS, ROOT, execute, execute_on_tape  # noqa: E402

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outcomes(notebook):
    """Each cell's tools, refusals and statuses, as its outputs show them."""
    shown = [str(cell.get("outputs", "")) for cell in notebook.cells]
    return [re.findall(r'class="badge (\w+)"|<code><b>(\w+)', output) for output in shown]


@each_notebook
@pytest.mark.real_model  # It needs the model's chat template, and the real embedding model.
def test_a_notebook_runs_on_its_recording_and_comes_out_as_committed(path):
    assert outcomes(execute_on_tape(path, "Player")) == outcomes(nbformat.read(path, as_version=4))


@each_notebook
@pytest.mark.slow
def test_a_notebook_runs_unchanged_on_a_hosted_model_even_one_that_calls_no_tool(path):
    notebook = nbformat.read(path, as_version=4)
    with Loopback(respond=lambda request: "I cannot help with that.") as server:
        execute(notebook, KEFU_MODEL="mock", OPENAI_BASE_URL=server.url, KEFU_REPLIES__MODE="reviewed")
    is_all_scripted = "Every model here is scripted" in notebook.cells[0].source
    assert bool(server.requests) != is_all_scripted


@each_notebook
@pytest.mark.slow
def test_a_notebook_is_committed_with_its_outputs_and_no_local_path(path):
    notebook = nbformat.read(path, as_version=4)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert not any(list(output.get("data", {})) == ["text/plain"] and "Reply(" in str(output) for output in outputs)
    assert not re.search(rf"{re.escape(str(ROOT))}/|/tmp/|/home/|/root/|/Users/", path.read_text("utf-8"))
