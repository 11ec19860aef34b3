"""Refunds, for the shop's own people: `kefu export` and `kefu refund`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from kefu.cli.options import HomeOption, open_home
from kefu_tools.contract.errors import ConflictError

app = typer.Typer()
exports = typer.Typer(help="Write the ledger to a file.", no_args_is_help=True)
app.add_typer(exports, name="export")


@exports.command()
def refunds(
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .csv or .xlsx file. Default: CSV on standard output.")
    ] = None,
    status: Annotated[
        Literal["awaiting_approval", "submitted", "approved", "paid", "rejected", "failed"] | None,
        Option(help="Only refunds in this state. Those to be paid are: submitted."),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Write the refunds for a spreadsheet, oldest first."""
    from kefu_tools.store.export import export_refunds, write_csv

    with open_home(home) as opened:
        zone = opened.settings.shop.time_zone
        wanted = (refund for refund in opened.store.ledger.all_refunds() if status in (None, refund.status))
        if output:
            typer.echo(f"Refunds written to {output}: {export_refunds(wanted, output, zone):,}.")
        else:
            # The console's own encoding and line ends would spoil a redirected file.
            sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
            write_csv(wanted, sys.stdout, zone)


@app.command()
def refund(
    ids: Annotated[list[str], Argument(help="Refund ids, such as RF56K7M2QX4T.", show_default=False)],
    status: Annotated[
        Literal["approved", "paid", "rejected", "failed"] | None, Option(help="What the shop has done with them.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Show refunds, or record that the shop has approved, paid or rejected them."""
    with open_home(home) as opened:
        ledger = opened.store.ledger
        found = [ledger.refund(refund_id) for refund_id in ids]
        if status:
            if waiting := next((entry for entry in found if entry.status == "awaiting_approval"), None):
                raise ConflictError(f"Refund {waiting.id} is waiting for staff: settle it in the inbox of kefu serve.")
            with opened.database.write():
                found = [ledger.set_status(entry.id, status, actor="shop") for entry in found]
    for entry in found:
        typer.echo(f"{entry.id}  order {entry.order_id}  {entry.amount} {entry.currency}  {entry.status}")
