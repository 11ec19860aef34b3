"""`kefu lessons` and `kefu import examples`: what the owner has taught."""

from pathlib import Path
from typing import Annotated

import typer

from kefu.cli.imports import DryRun, Encoding, Mapping, imports, parse_pairs
from kefu.cli.options import HomeOption, open_home

app = typer.Typer()


@imports.command()
def examples(
    file: Annotated[Path, typer.Argument(help="With the columns message and answer_with.", show_default=False)],
    mapping: Mapping = None,
    encoding: Encoding = None,
    dry_run: DryRun = False,
    home: HomeOption = None,
) -> None:
    """Teach messages, each with the title of the article or the name of the intent that should answer it."""
    from kefu_tools.teaching.importing import import_examples

    with open_home(home) as opened:
        columns = parse_pairs(mapping, "--map")
        report = import_examples(opened.lessons, file, mapping=columns, encoding=encoding, dry_run=dry_run)
    for warning in report.warnings:
        typer.echo(f"Warning: {warning}", err=True)
    typer.echo("\n".join([str(report), *report.notes]))


@app.command()
def lessons(
    undo: Annotated[str | None, typer.Option(metavar="ID", help="Forget this lesson, and its own article.")] = None,
    intents: Annotated[bool, typer.Option("--intents", help="List the intents that can be taught.")] = False,
    home: HomeOption = None,
) -> None:
    """List what kefu has been taught, or undo a lesson."""
    with open_home(home) as opened:
        if undo:
            opened.lessons.undo(undo)
            typer.echo(f"Lesson {undo} is undone.")
        elif intents:
            typer.echo("\n".join(opened.lessons.intents()))
        else:
            lines = [
                f"{one.id}  {one.at:%Y-%m-%d}  {one.answer.kind} {one.answer.name}: {len(one.messages)} taught"
                for one in opened.lessons.all()
            ]
            typer.echo("\n".join(lines) or "Nothing has been taught.")
