"""The ledger, for the shop's own people: `kefu export`, `kefu refund` and `kefu exchange`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from kefu.cli.options import HomeOption, open_home
from kefu_tools.contract.errors import ConflictError
from kefu_tools.shop.records import ExchangeStatus, Refund, RefundStatus

if TYPE_CHECKING:
    from kefu_tools.store.export import Sheet
    from kefu_tools.store.store import Store

app = typer.Typer()
exports = typer.Typer(help="Write the ledger to a file.", no_args_is_help=True)
app.add_typer(exports, name="export")

Output = Annotated[Path | None, Option("--output", "-o", help="A .csv or .xlsx file. Default: CSV on standard output.")]


def _write(sheet: "Sheet", output: Path | None) -> None:
    if output:
        typer.echo(f"{sheet.title} written to {output}: {sheet.save(output):,}.")
    else:
        # The console's own encoding and line ends would spoil a redirected file.
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
        sheet.write_csv(sys.stdout)


def _with_warnings(store: "Store", wanted: Iterable[Refund]) -> Iterator[Refund]:
    from kefu_tools.returns.review import is_in_doubt

    for entry in wanted:
        if is_in_doubt(store, entry):
            typer.echo(f"Check {entry.id} before paying it: order {entry.order_id} now shows a refund.", err=True)
        yield entry


@exports.command()
def refunds(
    output: Output = None,
    status: Annotated[
        RefundStatus | None, Option(help="Only refunds in this state. Those to be paid are: submitted.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Write the refunds for a spreadsheet, oldest first."""
    from kefu_tools.store.export import refund_sheet

    with open_home(home) as opened, opened.store.ledger.exporting("refund", status):
        wanted = (refund for refund in opened.store.ledger.all_refunds() if status in (None, refund.status))
        _write(refund_sheet(_with_warnings(opened.store, wanted), opened.settings.shop.time_zone), output)


@exports.command()
def exchanges(
    output: Output = None,
    status: Annotated[
        ExchangeStatus | None, Option(help="Only exchanges in this state. Those to be shipped are: submitted.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Write the exchanges for a spreadsheet, oldest first."""
    from kefu_tools.store.export import exchange_sheet

    with open_home(home) as opened, opened.store.ledger.exporting("exchange", status):
        wanted = opened.store.ledger.all_exchanges(*filter(None, [status]))
        _write(exchange_sheet(wanted, opened.settings.shop.time_zone), output)


@exports.command()
def requests(output: Output = None, home: HomeOption = None) -> None:
    """Write the shop's own requests for a spreadsheet, oldest first."""
    from kefu_tools.requests.export import request_sheet

    with open_home(home) as opened:
        _write(request_sheet(opened.store), output)


@app.command()
def refund(
    ids: Annotated[list[str], Argument(help="Refund ids, such as RF56K7M2QX4T.", show_default=False)],
    status: Annotated[
        Literal["received", "approved", "paid", "rejected", "failed"] | None,
        Option(help="What the shop has done with them. received: the goods are back, which submits the refund."),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Show refunds, or record that the shop has received the goods, or has approved, paid or rejected them."""
    from kefu_tools.returns.staff import mark_received

    with open_home(home) as opened:
        ledger = opened.store.ledger
        with opened.database.write():
            for entry in map(ledger.refund, ids):
                if status and entry.status == "awaiting_approval":
                    raise ConflictError(
                        f"Refund {entry.id} is waiting for staff: settle it in the inbox of kefu serve."
                    )
                if status == "received":
                    mark_received(opened.store, entry.id, actor="shop")
                elif status:
                    ledger.set_status(entry.id, status, actor="shop")
        for entry in map(ledger.refund, ids):
            typer.echo(f"{entry.id}  order {entry.order_id}  {entry.amount} {entry.currency}  {entry.status}")


@app.command()
def exchange(
    ids: Annotated[list[str], Argument(help="Exchange ids, such as EX56K7M2QX4T.", show_default=False)],
    status: Annotated[
        Literal["received", "completed", "rejected"] | None,
        Option(help="What the shop has done with them. completed: any difference is collected, or now refunded."),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Show exchanges, or record that the shop has received the goods, or has completed or rejected them."""
    from kefu_tools.returns.staff import mark_received

    with open_home(home) as opened:
        ledger = opened.store.ledger
        with opened.database.write():
            for entry in map(ledger.exchange, ids):
                if status == "received":
                    mark_received(opened.store, entry.id, actor="shop")
                elif status:
                    ledger.set_exchange_status(entry.id, status, actor="shop")
        for entry in map(ledger.exchange, ids):
            swaps = ", ".join(f"{swap.item_id} -> {swap.new_sku}" for swap in entry.swaps)
            typer.echo(
                f"{entry.id}  order {entry.order_id}  {swaps}  {entry.difference:+} {entry.currency}  {entry.status}"
            )
