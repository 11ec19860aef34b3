"""Runs added up: a row per contender and a test per pair. Splits are never pooled."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import combinations
from math import ceil
from statistics import fmean, median
from typing import TypeVar

from pydantic import Field

from kefu.comparison.contenders import ROUTER
from kefu.comparison.conversation import doing_nothing
from kefu.comparison.runs import NO_MODEL, ScenarioRun
from kefu.comparison.statistics import pass_all, sign_test, wilson
from kefu_graphs.outcomes import Usage
from kefu_tools.contract.results import Record

Key = TypeVar("Key", bound=Hashable)
NEEDS = {"result": "Depends on a result", "routine": "Routine"}
_SIGNIFICANT = 0.05


class Price(Record):
    """For a million tokens. Cached input costs the same as input unless it is given."""

    input: Decimal = Field(ge=0)
    output: Decimal = Field(ge=0)
    cached: Decimal | None = Field(default=None, ge=0)

    def of(self, usage: Usage) -> Decimal:
        cached = usage.cached_tokens * (self.input if self.cached is None else self.cached)
        fresh = (usage.input_tokens - usage.cached_tokens) * self.input
        return (cached + fresh + usage.output_tokens * self.output) / 1_000_000


Prices = Price | Mapping[str, Price]
"""One price, or one for each model's name, where "" stands for any other model."""


class Score(Record):
    """`low` and `high` bound the 95% interval. Its sample is the scenarios, as trials of one are not independent."""

    passed: int
    runs: int
    scenarios: int
    rate: float
    low: float
    high: float

    @property
    def interval(self) -> str:
        return f"{self.low * 100:.0f}–{self.high:.0%}"

    def __str__(self) -> str:
        return f"{self.rate:.0%} ({self.passed}/{self.runs})"


class Floor(Record):
    """What is reached with no language model."""

    name: str
    success: Score
    by_language: dict[str, Score]
    by_need: dict[str, Score]


class Routing(Record):
    """Of the scenarios that one lookup answers, how many the router took, and how many of those it passed.

    time_ratio: the slowest of them, as a share of the time that `tools` took on the same scenario.
    """

    reads: int
    taken: int
    right: int
    time_ratio: float | None

    def __str__(self) -> str:
        speed = "" if self.time_ratio is None else f", in at most {self.time_ratio:.3f}× the time of tools"
        return f"the router took {self.taken} of {self.reads} simple lookups{speed}, and passed {self.right}"


class Effort(Record):
    """Means for one conversation."""

    model_calls: float
    input_tokens: float
    cached_tokens: float
    output_tokens: float
    mean_seconds: float
    median_seconds: float
    p95_seconds: float


class Row(Effort):
    """The cost is for one conversation; the counts after it are totals. `aids` is None where they do not apply."""

    name: str
    model: str
    contender: str
    aids: tuple[str, ...] | None
    reply_mode: str
    success: Score
    by_language: dict[str, Score]
    by_kind: dict[str, Score]
    by_need: dict[str, Score]
    effort_by_need: dict[str, Effort]
    pass_k: dict[int, float]
    cost: Decimal | None
    parse_failures: int
    blocked_replies: int
    unconfirmed_writes: int
    causes: dict[str, int]
    routing: Routing | None


class Pair(Record):
    """Two rows on the scenarios that both ran. `time_ratio` is the first's time on them over the second's."""

    first: str
    second: str
    scenarios: int
    first_better: int
    second_better: int
    p: float
    time_ratio: float | None

    @property
    def winner(self) -> str | None:
        """The row that did significantly better, if one did."""
        if self.p >= _SIGNIFICANT:
            return None
        return self.first if self.first_better > self.second_better else self.second

    @property
    def verdict(self) -> str:
        return f"{self.winner} is ahead" if self.winner else "no difference shown"


class Summary(Record):
    """`pairs_with_floor` and `pairs_by_need` also set each row against the router."""

    split: str
    rows: list[Row]
    doing_nothing: Score
    floors: list[Floor]
    pairs: list[Pair]
    pairs_with_floor: list[Pair]
    pairs_by_need: dict[str, list[Pair]]
    unsupported: dict[str, str]

    def row(self, name: str) -> Row:
        return {row.name: row for row in self.rows}[name]


def grouped(runs: Iterable[ScenarioRun], key: Callable[[ScenarioRun], Key]) -> dict[Key, list[ScenarioRun]]:
    groups: defaultdict[Key, list[ScenarioRun]] = defaultdict(list)
    for run in runs:
        groups[key(run)].append(run)
    return dict(groups)


def by_scenario(runs: Iterable[ScenarioRun]) -> dict[str, list[ScenarioRun]]:
    return grouped(runs, lambda run: run.scenario.id)


def by_row(runs: Sequence[ScenarioRun], among: Sequence[ScenarioRun]) -> dict[str, list[ScenarioRun]]:
    """A row is named by its contender, and by its model too where there are several."""
    several = len({run.model for run in among} - {NO_MODEL}) > 1
    return grouped(runs, lambda run: f"{run.contender} · {run.model}" if several else run.contender)


def _trials(runs: Iterable[ScenarioRun]) -> list[list[bool]]:
    return [[run.passed for run in trials] for trials in by_scenario(runs).values()]


def _score(trials: Sequence[Sequence[bool]]) -> Score:
    rate = pass_all(trials, 1)
    low, high = wilson(rate, len(trials))
    passed, runs = sum(map(sum, trials)), sum(map(len, trials))
    return Score(
        passed=passed, runs=runs, scenarios=len(trials), rate=round(rate, 4), low=round(low, 4), high=round(high, 4)
    )


def _floor(name: str, runs: Sequence[ScenarioRun]) -> Floor:
    scores = {"by_language": _scores(runs, "language"), "by_need": _scores(runs, "needs")}
    return Floor(name=name, success=_score(_trials(runs)), **scores)


def _routing(runs: Sequence[ScenarioRun], among: Sequence[ScenarioRun]) -> Routing:
    reads = [run for run in runs if run.routine_read]
    taken = [run for run in reads if run.routed]
    model = by_scenario(run for run in among if (run.model, run.contender) == (runs[0].model, "tools") and run.seconds)
    shared = [(run, model[run.scenario.id]) for run in taken if run.scenario.id in model]
    ratios = [round(run.seconds / fmean(other.seconds for other in others), 4) for run, others in shared]
    right = sum(run.passed for run in taken)
    return Routing(reads=len(reads), taken=len(taken), right=right, time_ratio=max(ratios, default=None))


def _scores(runs: Sequence[ScenarioRun], field: str) -> dict[str, Score]:
    groups = grouped(runs, lambda run: str(getattr(run.scenario, field)))
    return {value: _score(_trials(groups[value])) for value in sorted(groups)}


def _total(runs: Sequence[ScenarioRun]) -> Usage:
    return sum((run.usage for run in runs), Usage())


def _effort(runs: Sequence[ScenarioRun]) -> Effort:
    total, seconds = _total(runs), sorted(run.seconds for run in runs)
    return Effort(
        model_calls=round(total.model_calls / len(runs), 2),
        input_tokens=round(total.input_tokens / len(runs), 1),
        cached_tokens=round(total.cached_tokens / len(runs), 1),
        output_tokens=round(total.output_tokens / len(runs), 1),
        mean_seconds=round(fmean(seconds), 3),
        median_seconds=round(median(seconds), 3),
        p95_seconds=round(seconds[ceil(0.95 * len(seconds)) - 1], 3),
    )


def _row(name: str, runs: Sequence[ScenarioRun], price: Price | None, among: Sequence[ScenarioRun]) -> Row:
    trials, total, by_need = _trials(runs), _total(runs), grouped(runs, lambda run: str(run.scenario.needs))
    return Row(
        name=name,
        model=runs[0].model,
        contender=runs[0].contender,
        aids=runs[0].aids,
        reply_mode=runs[0].reply_mode,
        success=_score(trials),
        by_language=_scores(runs, "language"),
        by_kind=_scores(runs, "kind"),
        by_need=_scores(runs, "needs"),
        effort_by_need={need: _effort(group) for need, group in by_need.items()},
        pass_k={k: round(pass_all(trials, k), 4) for k in range(1, min(map(len, trials)) + 1)},
        **dict(_effort(runs)),
        cost=round(price.of(total) / len(runs), 8) if price else None,
        parse_failures=total.parse_failures,
        blocked_replies=total.blocked_replies,
        unconfirmed_writes=sum(run.outcome.unconfirmed_writes for run in runs),
        causes=dict(Counter(run.failures[0].cause for run in runs if run.failures).most_common()),
        routing=_routing(runs, among) if runs[0].contender.partition(":")[0] == "auto" else None,
    )


def _pair(first: str, second: str, rows: Mapping[str, Sequence[ScenarioRun]]) -> Pair:
    ours, theirs = by_scenario(rows[first]), by_scenario(rows[second])
    shared = [(ours[scenario], theirs[scenario]) for scenario in ours if scenario in theirs]
    gaps = [fmean(run.passed for run in one) - fmean(run.passed for run in other) for one, other in shared]
    wins, losses = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    taken = [sum(fmean(run.seconds for run in both[side]) for both in shared) for side in (0, 1)]
    return Pair(
        first=first,
        second=second,
        scenarios=len(shared),
        first_better=wins,
        second_better=losses,
        p=float(f"{sign_test(wins, losses):.3g}"),
        time_ratio=round(taken[0] / taken[1], 3) if taken[1] else None,
    )


def _pairs(rows: Mapping[str, Sequence[ScenarioRun]], need: str | None = None) -> list[Pair]:
    rows = {name: [run for run in runs if need in (None, run.scenario.needs)] for name, runs in rows.items()}
    return [pair for first, second in combinations(rows, 2) if (pair := _pair(first, second, rows)).scenarios]


def _price(prices: Prices, model: str) -> Price | None:
    return prices if isinstance(prices, Price) else prices.get(model.partition(", temperature")[0], prices.get(""))


def summarise(
    split: str,
    runs: Sequence[ScenarioRun],
    prices: Prices,
    router: Sequence[ScenarioRun],
    among: Sequence[ScenarioRun] = (),
) -> Summary:
    """`router` holds the router's runs, whether or not it was asked for. Rows are named as they are `among` others."""
    named = by_row(runs, among or runs)
    rows = {name: ran for name, group in named.items() if (ran := [run for run in group if not run.unsupported])}
    played = {run.scenario.id: run for group in rows.values() or [runs] for run in group}
    idle = [run.judged(run.scenario, doing_nothing(run.scenario)) for run in played.values()]
    routed = [run for run in router if run.scenario.id in played]
    has_a_row = {run.scenario.id for run in runs if run.contender == ROUTER} >= played.keys()
    floors = [_floor("router, no model", routed)] if routed and not has_a_row else []
    floors.append(_floor("doing nothing", idle))
    with_floor = rows | {floor.name: routed for floor in floors[:-1]}
    return Summary(
        split=split,
        rows=[_row(name, group, _price(prices, group[0].model), runs) for name, group in rows.items()],
        doing_nothing=floors[-1].success,
        floors=floors,
        pairs=_pairs(rows),
        pairs_with_floor=_pairs(with_floor),
        pairs_by_need={need: pairs for need in NEEDS if (pairs := _pairs(with_floor, need))},
        unsupported={name: group[0].unsupported or "" for name, group in named.items() if name not in rows},
    )
