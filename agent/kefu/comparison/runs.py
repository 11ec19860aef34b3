"""A judged run, and the file that runs are appended to as they finish."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from kefu.comparison.contenders import ROUTER, STOCK
from kefu.comparison.conversation import Outcome
from kefu.comparison.judge import Failure, judge
from kefu.comparison.scenario import Scenario
from kefu_graphs.outcomes import Usage
from kefu_tools.contract.errors import DataError
from kefu_tools.contract.results import Record

RunKey = tuple[str, str, str, int]
NO_MODEL = "no model"


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:12]


def _contents(path: Path) -> list[str]:
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [hashlib.sha256(file.read_bytes()).hexdigest() for file in files if file.is_file()]


def shop_digest(scenario: Scenario) -> str:
    """Of the shop as it is at the start. An imported file counts by what it holds, not by where it is."""
    imports = {kind: [_contents(path) for path in paths] for kind, paths in scenario.shop.imports.items()}
    return digest(scenario.now, scenario.shop.model_dump(exclude={"imports"}, exclude_defaults=True), imports)


def script_digest(scenario: Scenario) -> str:
    """Of all that the agent meets. When only the expectations change, an old run is judged again, not run again."""
    messages = [
        (each.say, each.when_asked, each.typing, *filter(None, [each.if_asked, each.confirms]))
        for each in scenario.messages
    ]
    results = [scenario.results] if scenario.results else []
    return digest(shop_digest(scenario), scenario.customer, scenario.language, scenario.outage, messages, *results)


class ScenarioRun(Record):
    """One contender on one scenario, once.

    setup: a digest of the model, prompts, aids and limits. script: the scenario's `script_digest`.
    floor: the router was not asked for, and played only to be measured against.
    routine_read: the scenario is one that a single read answers.
    processor: of the machine that played it. A comparison may be resumed on another, where seconds mean something else.
    unsupported: why the contender cannot run on this model. Such a run has no outcome and no score.
    """

    model: str
    contender: str
    trial: int = 1
    setup: str
    script: str
    scripted: bool = False
    floor: bool = False
    routine_read: bool = False
    command: str = ""
    processor: str = ""
    scenario: Scenario
    unsupported: str | None = None
    outcome: Outcome = Outcome()
    failures: tuple[Failure, ...] = ()

    @property
    def key(self) -> RunKey:
        return self.model, self.contender, self.scenario.id, self.trial

    @property
    def row(self) -> tuple[str, str, str]:
        return self.scenario.split, self.model, self.contender

    @property
    def passed(self) -> bool:
        return not self.failures and not self.unsupported

    @property
    def obstacle(self) -> str | None:
        """Why the run says nothing of its contender: it could not be played, or the model could not be reached."""
        errors = (reply.detail or reply.text for reply in self.outcome.replies() if reply.reason == "model_error")
        return self.unsupported or next(errors, None)

    @property
    def routed(self) -> bool:
        """Whether the router decided every step, with no call of a model."""
        steps = [step for reply in self.outcome.replies() for step in reply.steps]
        return bool(steps) and all(step.actor == ROUTER for step in steps) and not self.usage.model_calls

    @property
    def seconds(self) -> float:
        return sum(exchange.seconds for exchange in self.outcome.exchanges)

    @property
    def usage(self) -> Usage:
        replies = self.outcome.replies()
        return Usage(**{name: sum(getattr(reply.usage, name) for reply in replies) for name in Usage.model_fields})

    def judged(self, scenario: Scenario, outcome: Outcome) -> Self:
        failures = tuple(judge(scenario, outcome, stock=self.contender in STOCK))
        return self.model_copy(update={"scenario": scenario, "outcome": outcome, "failures": failures})

    def line(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def explain(self) -> str:
        """The conversation with its steps, a line each, and what the judge found."""
        lines = [f"{self.scenario.id} · {self.contender} · {self.usage.model_calls} calls · {self.seconds:.0f} s"]
        for exchange in self.outcome.exchanges:
            lines.append(f"  > {exchange.turn.text}")
            for step in exchange.reply.steps:
                thought = f"({step.thought}) " if step.thought else ""
                action = f"{step.tool} {json.dumps(step.args, ensure_ascii=False)}" if step.tool else "sent back"
                lines.append(f"    {thought}{action} → {step.observation[:120]}")
            lines.append(f"  < [{exchange.reply.status}] {exchange.reply.text[:300]}")
        lines += [f"  ✗ {failure}" for failure in self.failures]
        return "\n".join(line.replace("\n", " ⏎ ") for line in lines)


class RunLog:
    """`runs.jsonl`, which several processes may append to. With no folder, runs are kept in memory."""

    def __init__(self, folder: Path | None) -> None:
        self._path = folder / "runs.jsonl" if folder else None
        self._added: list[ScenarioRun] = []
        try:
            if folder:
                folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise DataError(f"Cannot write to {folder}: {error.strerror}.") from None

    def add(self, run: ScenarioRun) -> None:
        if self._path is None:
            self._added.append(run)
            return
        with self._path.open("ab+", buffering=0) as file:
            # A killed process may have left half a line, which must not take this one with it.
            file.seek(max(file.tell() - 1, 0))
            start = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(start + run.line().encode() + b"\n")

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
        runs = []
        for number, line in enumerate(self._path.read_bytes().splitlines(), 1):
            try:
                runs.append(ScenarioRun.model_validate_json(line))
            except ValidationError as error:
                if error.errors()[0]["type"] != "json_invalid":
                    raise DataError(f"{self._path}, line {number}, is not a run. Use another folder.") from None
        return runs
