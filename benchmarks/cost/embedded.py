"""The embedded model's figures, from the runs that `kefu compare` left, since making them takes hours."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.cost.rows import Row
from kefu.comparison import Comparison
from kefu.comparison.runs import ScenarioRun
from kefu.comparison.summary import by_scenario
from kefu_tools.contract.errors import DataError

_TEXTBOOK = "stock-react"


def _totals(runs: Sequence[ScenarioRun], scenarios: set[str]) -> tuple[float, float]:
    """Seconds and successes. Several trials of one scenario count once."""
    trials = [group for scenario, group in by_scenario(runs).items() if scenario in scenarios]
    seconds = sum(fmean(run.seconds for run in group) for group in trials)
    return seconds, sum(fmean(run.passed for run in group) for group in trials)


def _against_textbook(name: str, ours: Sequence[ScenarioRun], textbook: Sequence[ScenarioRun]) -> Iterator[Row]:
    shared = set(by_scenario(ours)) & set(by_scenario(textbook))
    if not shared:
        raise DataError(f"The runs have no test scenario that both {name} and {_TEXTBOOK} played.")
    (seconds, passed), (their_seconds, their_passed) = _totals(ours, shared), _totals(textbook, shared)
    note = f"{seconds / len(shared):.1f} s against {their_seconds / len(shared):.1f} s"
    yield Row(f"`{name}`: wall time against textbook ReAct", seconds / their_seconds, "×", 0.2, note=note)
    yield Row(f"`{name}`: scenarios passed, of those {len(shared)}", passed, at_least=their_passed)


def _cached(name: str, runs: Sequence[ScenarioRun]) -> Row:
    later = [reply.usage for run in runs for reply in run.outcome.replies()[1:] if reply.usage.input_tokens]
    cached, sent = sum(usage.cached_tokens for usage in later), sum(usage.input_tokens for usage in later)
    measure = f"`{name}`: prompt tokens from the cache, second turn on"
    return Row(measure, 100 * cached / sent if sent else None, "%", at_least=85, note=f"{len(later)} turns")


def embedded(folder: Path) -> Iterator[Row]:
    runs = [run for run in Comparison.load(folder).runs if run.scenario.split == "test" and not run.unsupported]
    if len({run.model for run in runs}) != 1 or any(run.scripted for run in runs):
        raise DataError(f"{folder} must hold the test split's runs of one real model.")
    textbook = [run for run in runs if run.contender == _TEXTBOOK]
    for name in ("tools", "react"):
        ours = [run for run in runs if run.contender == name]
        yield from _against_textbook(name, ours, textbook)
        yield _cached(name, ours)
