"""`kefu test`, and `kefu scenario`, which saves a conversation for it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from kefu.cli.options import HomeOption, ModelOption, StrategyOption, open_without_model
from kefu_tools.contract.errors import DataError

if TYPE_CHECKING:
    from kefu.comparison.runs import ScenarioRun

app = typer.Typer()


def _write(path: Path, text: str, *, mode: str = "w") -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(mode, encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror}.") from None


@app.command("test")
def play_scenarios(
    files: Annotated[list[Path], Argument(help="YAML files of scenarios, or folders of them.", show_default=False)],
    ids: Annotated[list[str] | None, Option("--id", help="Only these scenarios, such as 'refund-*'.")] = None,
    junit: Annotated[Path | None, Option(help="Write the results to this file as JUnit XML.")] = None,
    verbose: Annotated[bool, Option("--verbose", "-v", help="Also print the conversations that pass.")] = False,
    strategy: StrategyOption = None,
    model: ModelOption = None,
    home: HomeOption = None,
) -> None:
    """Play scenarios on this shop's own agent, changing nothing. Exits with 1 if one fails."""
    from rich.console import Console

    from kefu.cli.terminal import line
    from kefu.comparison import run_tests
    from kefu.comparison.junit import junit_xml

    console = Console()

    def show(run: "ScenarioRun") -> None:
        label, style = ("ok  ", "green") if run.passed else ("FAIL", "bold red")
        line(console, label, run.explain() if verbose or not run.passed else run.scenario.id, style)

    if junit:
        _write(junit, "")  # So that an earlier run's results never stand for one that breaks off.
    runs = run_tests(*files, ids=ids or (), on_run=show, strategy=strategy, model=model, home=home)
    if junit:
        _write(junit, junit_xml(runs))
    failed = sum(not run.passed for run in runs)
    typer.echo(f"\n{len(runs) - failed} passed, {failed} failed")
    if failed:
        raise typer.Exit(1)


@app.command()
def scenario(
    thread: Annotated[str, Argument(help="The conversation's id.", show_default=False)],
    out: Annotated[Path | None, Option(help="A new YAML file. Default: print it.")] = None,
    name: Annotated[str | None, Option("--id", help="The scenario's id. Default: made from its content.")] = None,
    turn: Annotated[str | None, Option(help="The id of the last turn to save. Default: the latest.")] = None,
    home: HomeOption = None,
) -> None:
    """Save a conversation as a scenario for `kefu test`, with its ids and contact details replaced."""
    from kefu.comparison import save_scenario

    with open_without_model(home) as agent:
        text = save_scenario(agent, thread, name=name, turn=turn)
    if out is None:
        typer.echo(text, nl=False)
        return
    _write(out, text, mode="x")
    typer.echo(f"Saved {out}. Read it before you commit it, and play it with: kefu test {out}")
