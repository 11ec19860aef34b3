"""Runs inside a notebook's kernel: records what llama.cpp answers, or plays that back with no model loaded.

Outputs are kept by cell and in order, not by prompt, so a reworded prompt or a new refund id does not spoil them.
"""

import json
from dataclasses import asdict
from pathlib import Path

from IPython import get_ipython

from kefu.models.embedded import model as embedded
from kefu.models.embedded.engine import Completion, Engine


def _cell():
    # The notebook's own code cells are numbered from 1, after the cell that puts the tape in.
    return str(get_ipython().execution_count - 2)


class Recorder:
    def __init__(self, path):
        self.path, self.cells = Path(path), {}
        complete = Engine.complete

        def recording(engine, prompt, prefix, options):
            completion = complete(engine, prompt, prefix, options)
            self.cells.setdefault(_cell(), []).append(asdict(completion))
            return completion

        Engine.complete = recording

    def finish(self):
        self.path.write_text(json.dumps(self.cells, ensure_ascii=False, indent=1) + "\n", "utf-8")


class Player:
    """It stands in for the engine. The model's file is still read, for its chat template."""

    def __init__(self, path):
        self.cells, self.short = json.loads(Path(path).read_text("utf-8")), set()
        embedded.shared_engine = lambda path, settings: self

    def complete(self, prompt, prefix, options):
        if not self.cells.get(_cell()):
            self.short.add(_cell())
            raise LookupError("The recording has run out.")
        return Completion(**self.cells[_cell()].pop(0))

    def finish(self):
        # The agent turns a model's failure into a polite reply, so the notebook itself raises nothing.
        assert not self.short, f"Cells {sorted(self.short)} need more model calls: python -m tests.notebooks.record"
