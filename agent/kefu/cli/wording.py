"""`kefu wording`."""

import sys
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def wording(language: Annotated[str, typer.Argument(help="zh, es, pt, fr, de or ja, else English.")] = "en") -> None:
    """Print every phrase that a shop can edit or translate, for a file such as HOME/wording/es.toml."""
    from kefu.wording import template

    sys.stdout.buffer.write(template(language).encode())
