"""A report's sections. Each sets contenders side by side on the same scenarios, and says in words what that shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kefu.comparison.contenders import ROUTER
from kefu.comparison.runs import ScenarioRun
from kefu.comparison.summary import Floor, Pair, Prices, Row, Summary, by_row, summarise

_MOST_DIFFERENCES_TOLD = 4


@dataclass(frozen=True)
class Section:
    """The contenders that ran all of one set of scenarios, scored on that set alone.

    Attributes:
        is_subset: Other contenders ran more of the split than this.
        newcomers: The rows that are in no earlier section of the split.
    """

    summary: Summary
    scenarios: int
    is_subset: bool
    newcomers: frozenset[str]

    @property
    def title(self) -> str:
        counted = f"{self.scenarios} scenario{'s' * (self.scenarios != 1)} of the {self.summary.split} split"
        return f"A subset: {counted}" if self.is_subset else counted

    @property
    def conclusion(self) -> list[str]:
        """The scores, which differences among them are more than chance, and what became of malformed outputs."""
        rows = self.summary.rows
        if not rows:
            return ["No contender could run."]
        scored: list[Row | Floor] = [*rows, *self.summary.floors]
        scored.sort(key=lambda row: -row.success.rate)
        scores = "; ".join(f"{row.name} {row.success}" for row in scored)
        pairs = [pair for pair in self.summary.pairs_with_floor if self.newcomers & {pair.first, pair.second}]
        return [f"Passed: {scores}.", *_differences(pairs), *_malformed_outputs(rows)]


def _differences(pairs: Sequence[Pair]) -> Iterator[str]:
    significant = sorted((pair for pair in pairs if pair.winner), key=lambda pair: pair.p)
    for pair in significant[:_MOST_DIFFERENCES_TOLD]:
        loser = pair.second if pair.winner == pair.first else pair.first
        losses, wins = sorted([pair.first_better, pair.second_better])
        yield f"{pair.winner} is ahead of {loser}: better on {wins} scenarios and worse on {losses} (p = {pair.p:.2g})."
    if untold := significant[_MOST_DIFFERENCES_TOLD:]:
        yield f"The paired tests show {len(untold)} more."
    elif len(significant) < len(pairs):
        which = "Every other difference" if significant else "Every difference"
        yield f"{which} between contenders could be chance. That does not show that they are equal."


def _malformed_outputs(rows: Sequence[Row]) -> Iterator[str]:
    """A count of parse failures means little where a grammar has ruled them out, so the two are told together."""
    with_model = [row for row in rows if row.contender != ROUTER]
    constrained = [row for row in with_model if "grammar" in (row.aids or ())]
    free = [row for row in with_model if row not in constrained]
    if constrained:
        yield f"A decoding grammar kept the model to the format, so parse failures say little: {_counts(constrained)}."
    if free:
        yield f"Parse failures{' with no grammar' * bool(constrained)}: {_counts(free)}."


def _counts(rows: Sequence[Row]) -> str:
    return ", ".join(f"{row.name} {row.parse_failures}" for row in rows)


def sections_of(
    split: str, runs: Sequence[ScenarioRun], prices: Prices, router: Sequence[ScenarioRun]
) -> list[Section]:
    """One section for each set of scenarios that a contender ran, the largest first."""
    rows = by_row([run for run in runs if not run.unsupported], runs)
    ran = {name: frozenset(run.scenario.id for run in group) for name, group in rows.items()}
    not_run = [run for run in runs if run.unsupported]
    if not ran:
        return [Section(summarise(split, runs, prices, router), 0, False, frozenset())]

    sections: list[Section] = []
    for scenarios in sorted(dict.fromkeys(ran.values()), key=len, reverse=True):
        shown = [run for name in rows if ran[name] >= scenarios for run in rows[name] if run.scenario.id in scenarios]
        summary = summarise(split, shown if sections else shown + not_run, prices, router, among=runs)
        newcomers = frozenset(name for name in rows if ran[name] == scenarios)
        sections.append(Section(summary, len(scenarios), any(other > scenarios for other in ran.values()), newcomers))
    return sections
