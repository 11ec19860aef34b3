"""A comparison's results, as figures, a table, JSON and a page."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, Self

from rich.console import Console, RenderableType

from kefu.comparison.contenders import NAMES, ROUTER, Contender
from kefu.comparison.run_log import RunLog
from kefu.comparison.runs import NO_MODEL, RunKey, ScenarioRun
from kefu.comparison.scenario import Scenario
from kefu.comparison.sections import sections_of
from kefu.comparison.summary import NEEDS, Prices, by_row, by_scenario, grouped, summarise
from kefu.comparison.terminal import summary_view
from kefu.traces.html import templates
from kefu_tools.contract.errors import DataError

_SCRIPTED = "A scripted model played some of these runs. Their scores test the plumbing and are no measure of quality."
_LONGEST_REPEATED_TEXT = 1500


def _order(run: ScenarioRun) -> tuple[object, ...]:
    place = NAMES.index(Contender.parse(run.contender).base)
    return (
        run.scenario.split != "test",
        run.model == NO_MODEL,
        run.model,
        place,
        run.contender,
        run.scenario.id,
        run.trial,
    )


def _shared_texts(runs: Sequence[ScenarioRun]) -> dict[str, str]:
    """An anchor for each long text that several requests hold, such as the system prompt. The page shows it once."""
    calls = [call for run in runs for exchange in run.outcome.exchanges for call in exchange.model_calls]
    uses = Counter(part.text for call in calls for part in call.request if len(part.text) > _LONGEST_REPEATED_TEXT)
    return {text: f"text-{number}" for number, (text, count) in enumerate(uses.most_common(), 1) if count > 1}


class Comparison:
    """The results of a comparison. Jupyter draws their conclusion and charts.

    Attributes:
        runs: Every conversation.
        summaries: The figures of each split, with each contender on all the scenarios that it ran.
        sections: The figures as the report shows them. Each sets contenders side by side on the same scenarios.
    """

    def __init__(
        self, runs: Sequence[ScenarioRun], prices: Prices | None = None, asked: Collection[RunKey] | None = None
    ):
        self.runs = sorted((run for run in runs if not run.floor), key=_order)
        self._asked = asked
        self._splits = grouped(self.runs, lambda run: run.scenario.split)
        floor = grouped((run for run in runs if run.contender == ROUTER), lambda run: run.scenario.split)
        self.summaries = {
            split: summarise(split, group, prices or {}, floor.get(split, [])) for split, group in self._splits.items()
        }
        self.sections = [
            section
            for split, group in self._splits.items()
            for section in sections_of(split, group, prices or {}, floor.get(split, []))
        ]

    @classmethod
    def load(cls, folder: str | Path, prices: Prices | None = None, *, rejudge: Sequence[Scenario] = ()) -> Self:
        """The runs that `kefu compare --out FOLDER` left. Those of the scenarios in `rejudge` are judged again."""
        if not Path(folder).is_dir() or not (log := RunLog(Path(folder))).latest():
            raise DataError(f"{folder} holds no runs. `kefu compare --out {folder}` makes some.")
        if rejudge:
            log.rejudge(rejudge)
        return cls(log.current(), prices)

    @property
    def failures(self) -> list[ScenarioRun]:
        """Those of the runs asked for, without others that share their folder."""
        return [run for run in self.runs if run.failures and self._was_asked_for(run)]

    @property
    def not_run(self) -> list[ScenarioRun]:
        """The runs asked for that could not be played, or whose model could not be reached. Each has its `obstacle`."""
        return [run for run in self.runs if run.obstacle and self._was_asked_for(run)]

    @property
    def about(self) -> dict[str, Any]:
        machines = grouped((run for run in self.runs if run.processor), lambda run: run.processor)
        return {
            "models": list(dict.fromkeys(run.model for run in self.runs if run.model != NO_MODEL)) or [NO_MODEL],
            "labels": sorted({run.scenario.labels for run in self.runs} - {""}),
            "commands": sorted({run.command for run in self.runs} - {""}),
            "processors": {name: [*by_row(runs, self.runs)] for name, runs in machines.items()},
            "warning": _SCRIPTED if any(run.scripted for run in self.runs) else None,
        }

    def json(self) -> str:
        """The figures. The conversations are in `runs`."""
        splits = {split: summary.model_dump(mode="json") for split, summary in self.summaries.items()}
        conclusion = {section.title: section.conclusion for section in self.sections}
        return (
            json.dumps({"conclusion": conclusion, **self.about, "splits": splits}, ensure_ascii=False, indent=1) + "\n"
        )

    def html(self) -> str:
        """One page, with the charts and every trace, that loads nothing."""
        traces = {
            split: {scenario: by_row(runs, group) for scenario, runs in sorted(by_scenario(played).items())}
            for split, group in self._splits.items()
            if (played := [run for run in group if not run.unsupported])
        }
        return self._render("report.html", title="kefu comparison", traces=traces, shared=_shared_texts(self.runs))

    def save(self, folder: str | Path) -> None:
        """Write `report.json` and `report.html`."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        Path(folder, "report.json").write_text(self.json(), encoding="utf-8")
        Path(folder, "report.html").write_text(self.html(), encoding="utf-8")

    def _was_asked_for(self, run: ScenarioRun) -> bool:
        if self._asked is None:
            return True
        if run.unsupported:  # It is noted once, perhaps under a scenario of an earlier command.
            return any(key[:2] == run.key[:2] for key in self._asked)
        return run.key in self._asked

    def _render(self, template: str, **values: object) -> str:
        page = templates("kefu.comparison").get_template(template)
        meanings = {name: Contender.parse(name).meaning for name in [*(run.contender for run in self.runs), ROUTER]}
        figures = {"summaries": self.summaries, "sections": self.sections, "meanings": meanings, "needs": NEEDS}
        return page.render(about=self.about, **figures, **values)

    def _repr_html_(self) -> str:
        return self._render("notebook.html")

    def __rich__(self) -> RenderableType:
        return summary_view(self.sections, self.about["models"], self.about["warning"])

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.runs)} runs>"

    def __str__(self) -> str:
        console = Console(width=120, color_system=None, force_jupyter=False)
        with console.capture() as captured:
            console.print(self)
        return captured.get()
