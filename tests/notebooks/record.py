"""Execute the notebooks on SmolLM3, and record its outputs for CI to replay.

python -m tests.notebooks.record [--replay] [NUMBER...]

`--replay` renews a notebook's outputs from its recording, without running the model. It leaves out a notebook that
shows seconds, which would be the replay's and not the model's.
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
_SHOWS_SECONDS = ("6-compare-strategies",)
_OF_THE_DEVELOPER = ("KEFU_MODEL", "KEFU_HOME", "KEFU_DATABASE_URL", "OPENAI_BASE_URL", "OPENAI_API_KEY")


def recording_of(path):
    return Path(__file__).parent / "recordings" / f"{path.stem}.json"


def execute(notebook, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in _OF_THE_DEVELOPER}
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), environment.get("PYTHONPATH")]))
    # A busy machine must not put a turn that ran out of time into the outputs.
    environment["KEFU_LIMITS__TURN_SECONDS"] = "900"
    with tempfile.TemporaryDirectory() as homes:
        client = NotebookClient(notebook, timeout=1800, record_timing=False, coalesce_streams=True)
        client.execute(cwd=ROOT / "notebooks", env=environment | {"TMPDIR": homes} | variables)
    return notebook


def execute_on_tape(path, tape):
    """`tape` is a class of `tape.py`. The cells that put it in and take it out are not left in the notebook."""
    notebook = nbformat.read(path, as_version=4)
    start = f"from tests.notebooks.tape import {tape}\n_tape = {tape}({str(recording_of(path))!r})"
    notebook.cells = [nbformat.v4.new_code_cell(start), *notebook.cells, nbformat.v4.new_code_cell("_tape.finish()")]
    execute(notebook, KEFU_MODEL="smollm3")
    notebook.cells = notebook.cells[1:-1]
    return notebook


def _tidy(notebook):
    """Notices on stderr, such as a download's, are about this machine and not about the run."""
    for number, cell in enumerate((cell for cell in notebook.cells if cell.cell_type == "code"), 1):
        cell.execution_count = number
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = number
    notebook.metadata.language_info = {"name": "python"}


def record(path, tape):
    recording_of(path).parent.mkdir(exist_ok=True)
    notebook = execute_on_tape(path, tape)
    _tidy(notebook)
    nbformat.write(notebook, path)
    calls = sum(map(len, json.loads(recording_of(path).read_text("utf-8")).values()))
    print(f"{path.name}: {calls} model calls", flush=True)


if __name__ == "__main__":
    numbers = [argument for argument in sys.argv[1:] if argument != "--replay"]
    is_replay = "--replay" in sys.argv
    for chosen in NOTEBOOKS:
        if numbers and chosen.name.partition("-")[0] not in numbers:
            continue
        if is_replay and chosen.stem in _SHOWS_SECONDS:
            print(f"{chosen.name}: left out, since it shows seconds")
        else:
            record(chosen, "Player" if is_replay else "Recorder")
