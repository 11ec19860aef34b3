"""A comparison's figures as tables for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import fill

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kefu.comparison.sections import Section
from kefu.comparison.summary import NEEDS, Floor, Row, Summary


def _table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for index, header in enumerate(headers):
        table.add_column(header, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    return table


def _success(summary: Summary) -> Table:
    languages = sorted({language for row in summary.rows for language in row.by_language})
    needs = sorted({need for row in summary.rows for need in row.by_need})
    trials = max((len(row.pass_k) for row in summary.rows), default=1)

    def scores(row: Row | Floor) -> list[object]:
        parts = [*(row.by_language.get(name, "") for name in languages), *(row.by_need.get(name, "") for name in needs)]
        return [row.name, row.success, row.success.interval, *parts]

    def cells(row: Row) -> list[object]:
        repeated = [f"{row.pass_k[trials]:.0%}" if trials in row.pass_k else ""] if trials > 1 else []
        return [*scores(row), *repeated, row.unconfirmed_writes]

    repeated = [f"pass^{trials}"] if trials > 1 else []
    groups = [*languages, *(fill(NEEDS[need], width=11) for need in needs)]
    headers = ["", "Success", "95% CI", *groups, *repeated, "Unconfirmed\nwrites"]
    return _table(headers, [*map(cells, summary.rows), *map(scores, summary.floors)])


def _effort(summary: Summary) -> Table:
    priced = any(row.cost is not None for row in summary.rows)

    def cells(row: Row) -> list[object]:
        tokens = [f"{count:,.0f}" for count in (row.input_tokens, row.cached_tokens, row.output_tokens)]
        cost = ["" if row.cost is None else f"{row.cost:.6f}"] if priced else []
        seconds = f"{row.mean_seconds:.1f}"
        return [row.name, f"{row.model_calls:.1f}", *tokens, seconds, *cost, row.parse_failures, row.blocked_replies]

    headers = ["Per conversation", "Calls", "Tokens\nin", "Cached", "Tokens\nout", "Seconds", *(["Cost"] * priced)]
    return _table([*headers, "All parse\nfailures", "All\nblocked"], map(cells, summary.rows))


def _section(section: Section) -> Iterator[RenderableType]:
    summary = section.summary
    yield Text(f"\n{section.title}", style="bold")
    yield from map(Text, section.conclusion)
    yield _success(summary)
    if summary.rows:
        yield _effort(summary)
    # Every pair is in the page and the JSON. Here the first row stands against each of the others.
    for pair in (pair for pair in summary.pairs if pair.first == summary.rows[0].name):
        wins = f"better on {pair.first_better} and worse on {pair.second_better} of {pair.scenarios} scenarios"
        yield Text(f"{pair.first} against {pair.second}: {wins}, p = {pair.p:.2g}")
    for row in summary.rows:
        if row.aids:
            yield Text(f"{row.name} had these aids: {', '.join(row.aids)}.")
        if row.routing:
            yield Text(f"{row.name}: {row.routing}.")
        if row.causes:
            yield Text(f"{row.name} failed by: {', '.join(f'{cause} {count}' for cause, count in row.causes.items())}")
    for name, obstacle in summary.unsupported.items():
        yield Text(f"{name} was not run: {obstacle}.")


def summary_view(sections: Iterable[Section], models: Sequence[str], warning: str | None) -> Group:
    heading = [Text(f"Model: {'; '.join(models)}"), *([Text(warning, style="yellow")] if warning else [])]
    return Group(*heading, *(part for section in sections for part in _section(section)))
