"""`kefu compare`."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from kefu.cli.options import JsonOption
from kefu_tools.contract.errors import SettingsError

if TYPE_CHECKING:
    from kefu.comparison import Comparison, Price
    from kefu.comparison.jobs import Progress
    from kefu.comparison.runs import ScenarioRun

app = typer.Typer()
_CONTENDERS = (
    "tools, react, react-json, plan, rewoo, auto, router, act, cot, "
    "stock-react, stock-tools, stock-agent, stock-loop; "
    "or stock, or all. "
    "react:no-grammar and react:no-aids switch aids off. NAME@10 runs on a subset of 10. Default: tools react."
)
Several = list[str] | None


def _each(values: Several) -> list[str]:
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]


def _prices(spellings: Several) -> dict[str, "Price"]:
    from kefu.comparison import Price

    prices = {}
    for spelling in spellings or ():
        model, _, figures = spelling.rpartition("=")
        parts = figures.split(",")
        try:
            prices[model] = Price.model_validate(dict(zip(list(Price.model_fields)[: len(parts)], parts, strict=True)))
        except ValueError:
            raise SettingsError(f"--price {spelling} should be like 0.27,1.10 or MODEL=0.27,1.10,0.07.") from None
    return prices


def _command() -> str:
    """Results get shared, so a path of this machine is cut to its last part."""
    words = [Path(word).name if Path(word).is_absolute() else word for word in sys.argv[1:]]
    return shlex.join(["kefu", *words])


@contextmanager
def _progress(out: Path) -> Iterator["Progress"]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console, transient=True)
    task = bar.add_task("Comparing")

    def show(done: int, total: int, run: "ScenarioRun | None") -> None:
        bar.update(task, completed=done, total=total)
        if run is None:
            console.print(f"{total} runs to do. Finished runs are kept in {out}, and are not repeated without --fresh.")
            bar.start()
        elif run.failures or not console.is_terminal:
            verdict = run.failures[0].cause if run.failures else "passed"
            console.print(f"{done}/{total} {run.contender} {run.scenario.id}: {verdict} ({run.seconds:.1f} s)")

    try:
        yield show
    except KeyboardInterrupt:
        console.print("Interrupted. The same command goes on from here, leaving out --fresh.")
        raise
    finally:
        bar.stop()


def _show(comparison: "Comparison", out: Path, *, failures: bool, as_json: bool) -> None:
    from rich.console import Console

    for run in comparison.failures if failures else ():
        typer.echo(f"{run.explain()}\n", err=as_json)
    if as_json:
        typer.echo(comparison.json(), nl=False)
    else:
        Console(width=None if sys.stdout.isatty() else 120).print(comparison)
        typer.echo(f"\nThe report is {out / 'report.html'}")
    if not_run := comparison.not_run:
        for row, obstacle in {(run.contender, run.model): run.obstacle for run in not_run}.items():
            typer.echo(f"Error: {' on '.join(row)} could not run: {obstacle}", err=True)
        raise typer.Exit(1)


@app.command()
def compare(
    contenders: Annotated[Several, Argument(help=_CONTENDERS, show_default=False)] = None,
    strategy: Annotated[Several, Option(help="Another way to name a contender.")] = None,
    model: Annotated[Several, Option(help="A hosted model's name, or a GGUF file. Repeat it for several.")] = None,
    scenarios: Annotated[list[Path] | None, Option(help="A YAML file or a folder. Default: kefu's own.")] = None,
    split: Annotated[Several, Option(help="dev or test.")] = None,
    language: Annotated[Several, Option(help="zh or en.")] = None,
    kind: Annotated[Several, Option(help="Such as refund,outage.")] = None,
    needs: Annotated[Several, Option(help="routine, or result: one must be read to get it right.")] = None,
    ids: Annotated[Several, Option("--id", help="Scenarios by id, such as 'typo-en-*'.")] = None,
    limit: Annotated[int | None, Option(min=1, help="Only this many, spread over languages and kinds.")] = None,
    seed: Annotated[int, Option(help="Chooses the subset.")] = 0,
    trials: Annotated[int, Option(min=1, help="Runs of each scenario, for pass^k.")] = 1,
    temperature: Annotated[float | None, Option(min=0, max=2, help="Default: the model's own.")] = None,
    seconds: Annotated[float | None, Option(help="A run's time cap. Default: limits.turn_seconds.")] = None,
    concurrency: Annotated[int | None, Option(min=1, help="Runs at once on a hosted model. Default: 4.")] = None,
    price: Annotated[Several, Option(help="INPUT,OUTPUT,CACHED for a million tokens, or MODEL=those.")] = None,
    out: Annotated[Path, Option(help="The folder for runs and the report.")] = Path("kefu-comparison"),
    fresh: Annotated[bool, Option("--fresh", help="Run again what is already in the folder.")] = False,
    report_only: Annotated[bool, Option("--report-only", help="Run nothing: judge and report what is there.")] = False,
    failures: Annotated[bool, Option("--failures", help="Print each failed run with its steps.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Run strategies and models over scenarios, and write a report. Exits with 1 if any could not run."""
    from kefu import comparison

    loaded, prices = comparison.load_scenarios(*scenarios or ()), _prices(price)
    if report_only:
        result = comparison.Comparison.load(out, prices, rejudge=loaded)
        result.save(out)
        return _show(result, out, failures=failures, as_json=as_json)
    with _progress(out) as progress:
        result = comparison.compare(
            _each(contenders) + _each(strategy) or ("tools", "react"),
            models=model or (),
            scenarios=loaded,
            split=_each(split),
            language=_each(language),
            kind=_each(kind),
            needs=_each(needs),
            ids=_each(ids),
            limit=limit,
            seed=seed,
            trials=trials,
            temperature=temperature,
            seconds=seconds,
            concurrency=concurrency,
            prices=prices,
            out=out,
            fresh=fresh,
            progress=progress,
            command=_command(),
        )
    return _show(result, out, failures=failures, as_json=as_json)
