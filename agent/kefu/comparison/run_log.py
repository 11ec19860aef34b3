"""The files that runs are appended to as they finish."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from kefu.comparison.runs import RunKey, ScenarioRun, digest, script_digest
from kefu.comparison.scenario import Scenario
from kefu_graphs.model_calls.record import RequestPart
from kefu_tools.contract.errors import DataError

_MISSING = "(This text is not in requests.jsonl.)"


def _append(path: Path, line: str) -> None:
    with path.open("ab+", buffering=0) as file:
        # A killed process may have left half a line, which must not take this one with it.
        file.seek(max(file.tell() - 1, 0))
        start = b"" if file.read(1) in (b"", b"\n") else b"\n"
        file.write(start + line.encode() + b"\n")


def _with_request_texts(run: ScenarioRun, convert: Callable[[str], str]) -> ScenarioRun:
    """A copy of the run, with the text of each part of each request converted."""
    exchanges = []
    for exchange in run.outcome.exchanges:
        calls = []
        for call in exchange.model_calls:
            request = tuple(RequestPart(label, convert(text)) for label, text in call.request)
            calls.append(call.model_copy(update={"request": request}))
        exchanges.append(exchange.model_copy(update={"model_calls": tuple(calls)}))
    return run.model_copy(update={"outcome": run.outcome.model_copy(update={"exchanges": tuple(exchanges)})})


class RequestTexts:
    """`requests.jsonl`. Requests mostly repeat one another, so each text stands here once, and runs hold its digest."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._texts: dict[str, str] = {}

    def reload(self) -> None:
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with suppress(ValueError):  # Half a line.
                self._texts |= json.loads(line)

    def add(self, text: str) -> str:
        """Store the text if it is new, and return its digest."""
        key = digest(text)
        if key not in self._texts:
            _append(self._path, json.dumps({key: text}, ensure_ascii=False))
            self._texts[key] = text
        return key

    def find(self, key: str) -> str:
        return self._texts.get(key, _MISSING)


class RunLog:
    """`runs.jsonl`, which several processes may append to. With no folder, runs are kept in memory."""

    def __init__(self, folder: Path | None) -> None:
        self._path = folder / "runs.jsonl" if folder else None
        self._texts = RequestTexts((folder or Path()) / "requests.jsonl")
        self._added: list[ScenarioRun] = []
        try:
            if folder:
                folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise DataError(f"Cannot write to {folder}: {error.strerror}.") from None

    def add(self, run: ScenarioRun) -> None:
        if self._path is None:
            self._added.append(run)
        else:
            _append(self._path, _with_request_texts(run, self._texts.add).line())

    def latest(self) -> dict[RunKey, ScenarioRun]:
        """The last run under each key, in the order in which they were added."""
        found: dict[RunKey, ScenarioRun] = {}
        for run in self._read():
            found.pop(run.key, None)
            found[run.key] = run
        return found

    def current(self) -> list[ScenarioRun]:
        """Without those that a later change to the scenario, the model or the aids has made incomparable."""
        runs = list(self.latest().values())
        scripts = {run.scenario.id: run.script for run in runs}
        setups = {run.row: run.setup for run in runs}
        return [run for run in runs if (run.script, run.setup) == (scripts[run.scenario.id], setups[run.row])]

    def rejudge(self, scenarios: Sequence[Scenario]) -> None:
        """Bring stored verdicts up to date with the judge, and with these scenarios' expectations."""
        known = {(scenario.id, script_digest(scenario)): scenario for scenario in scenarios}
        for run in self.current():
            scenario = known.get((run.scenario.id, run.script), run.scenario)
            judged = (
                run.model_copy(update={"scenario": scenario}) if run.unsupported else run.judged(scenario, run.outcome)
            )
            if judged.line() != run.line():
                self.add(judged)

    def _read(self) -> list[ScenarioRun]:
        if self._path is None or not self._path.exists():
            return self._added
        runs, lines = [], self._path.read_bytes().splitlines()
        self._texts.reload()
        for number, line in enumerate(lines, 1):
            try:
                runs.append(_with_request_texts(ScenarioRun.model_validate_json(line), self._texts.find))
            except ValidationError as error:
                if error.errors()[0]["type"] != "json_invalid":
                    raise DataError(f"{self._path}, line {number}, is not a run. Use another folder.") from None
        return runs
