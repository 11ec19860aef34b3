"""A judged run."""

import hashlib
import json
from pathlib import Path
from typing import Self

from kefu.comparison.contenders import ROUTER, STOCK
from kefu.comparison.conversation import Outcome
from kefu.comparison.judge import Failure, judge
from kefu.comparison.scenario import Scenario
from kefu_graphs.outcomes import Usage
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
    aids, reply_mode: the small model's aids that were on, and how replies were made. A stock agent has neither.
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
    aids: tuple[str, ...] | None = None
    reply_mode: str = ""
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
        cost = f"model calls: {self.usage.model_calls} · {self.seconds:.0f} s"
        lines = [f"{self.scenario.id} · {self.contender} · {cost}"]
        for exchange in self.outcome.exchanges:
            lines.append(f"  > {exchange.turn.text}")
            for step in exchange.reply.steps:
                thought = f"({step.thought}) " if step.thought else ""
                action = f"{step.tool} {json.dumps(step.args, ensure_ascii=False)}" if step.tool else "sent back"
                lines.append(f"    {thought}{action} → {step.observation[:120]}")
            lines.append(f"  < [{exchange.reply.status}] {exchange.reply.text[:300]}")
        lines += [f"  ✗ {failure}" for failure in self.failures]
        return "\n".join(line.replace("\n", " ⏎ ") for line in lines)
