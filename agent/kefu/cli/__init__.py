"""The `kefu` command. Its modules import what they need inside each command, so that `--help` is quick."""

import sys

import typer

from kefu.cli import compare, import_content, imports, ledger, lessons, operations, serve, setup, talk, testing, wording
from kefu_tools.contract.errors import KefuError

app = typer.Typer(
    help="A customer-service agent for online shops.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
imports.imports.add_typer(import_content.app)
for _module in (talk, setup, imports, lessons, ledger, operations, wording, testing, compare, serve):
    app.add_typer(_module.app)


def main() -> None:
    try:
        app()
    except KefuError as error:
        sys.exit(f"Error: {error}")
