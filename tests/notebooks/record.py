"""Execute the notebooks on the real embedded model, and record its outputs for CI to replay.

python -m tests.notebooks.record [--replay] [NUMBER...]

`--replay` renews a notebook's outputs from its recording, with no model.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
_CREDIT = (
    "---\n*These outputs are from a real model, {model}, on a CPU. CI executes this notebook by replaying that run's "
    "recorded model outputs. `python -m tests.notebooks.record` runs it on the model again.*"
)


def recording_of(path):
    return Path(__file__).parent / "recordings" / f"{path.stem}.json"


def execute(path, tape, recording):
    """`tape` is a class of `tape.py`. The cells that put it in and take it out are not left in the notebook."""
    notebook = nbformat.read(path, as_version=4)
    start = f"from tests.notebooks.tape import {tape}\n_tape = {tape}({str(recording)!r})"
    notebook.cells = [nbformat.v4.new_code_cell(start), *notebook.cells, nbformat.v4.new_code_cell("_tape.finish()")]
    theirs = ("KEFU_MODEL", "KEFU_HOME", "KEFU_DATABASE_URL", "OPENAI_BASE_URL", "OPENAI_API_KEY")
    environment = {name: value for name, value in os.environ.items() if name not in theirs}
    # A busy machine must not put a turn that ran out of time into the outputs.
    environment["KEFU_LIMITS__TURN_SECONDS"] = "900"
    with tempfile.TemporaryDirectory() as homes:
        client = NotebookClient(notebook, timeout=1800, record_timing=False, coalesce_streams=True)
        client.execute(cwd=path.parent, env=environment | {"PYTHONPATH": str(ROOT), "TMPDIR": homes})
    notebook.cells = notebook.cells[1:-1]
    return notebook


def _tidy(notebook, model):
    """Notices on stderr, such as a download's, are about this machine and not about the run."""
    for number, cell in enumerate((cell for cell in notebook.cells if cell.cell_type == "code"), 1):
        cell.execution_count = number
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = number
    notebook.cells[-1].source = _CREDIT.format(model=model)
    notebook.metadata.language_info = {"name": "python"}


def record(path, tape):
    recording = recording_of(path)
    recording.parent.mkdir(exist_ok=True)
    notebook = execute(path, tape, recording)
    recorded = json.loads(recording.read_text("utf-8"))
    _tidy(notebook, recorded["model"])
    nbformat.write(notebook, path)
    print(f"{path.name}: {sum(map(len, recorded['cells'].values()))} model calls", flush=True)


if __name__ == "__main__":
    numbers = [argument for argument in sys.argv[1:] if argument != "--replay"]
    for chosen in NOTEBOOKS:
        if not numbers or chosen.name.partition("-")[0] in numbers:
            record(chosen, "Player" if "--replay" in sys.argv else "Recorder")
