"""The ledger, for the shop's own people: `kefu export`, `refund`, `exchange`, `ticket` and `reconcile`."""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar, cast

import typer
from typer import Argument, Option

from kefu.cli.options import HomeOption, open_home, open_without_model
from kefu_tools.contract.errors import MessageError
from kefu_tools.shop.records import Exchange, ExchangeStatus, Refund, RefundStatus

if TYPE_CHECKING:
    from kefu.home import Home
    from kefu_tools.store.export import Sheet

E = TypeVar("E", Refund, Exchange)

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


def parse_amount(text: str) -> Decimal:
    if not re.fullmatch(r"\d{1,12}(\.\d{1,2})?", text):
        raise typer.BadParameter(f"{text} is not an amount such as 12.50.")
    return Decimal(text)


def _for_the_file(home: "Home", entries: Iterable[E], status: str | None) -> list[E]:
    """The entries in this status. A submitted one goes out by being in the file, so it has the last check first."""
    from kefu_tools.store.books import book_of
    from kefu_tools.store.outgoing import take_out

    rows = []
    for entry in [entry for entry in entries if status in (None, entry.status)]:
        if entry.status == "submitted":
            webhook = home.settings.webhook
            has_webhook = bool(webhook.url) and f"{book_of(entry)}.submitted" in webhook.events
            cause = take_out(home.store, entry, "file", has_webhook=has_webhook)
            if cause and status:
                typer.echo(f"Left out {entry.id} of order {entry.order_id}: {cause}.", err=True)
                continue
            entry = cast(E, home.store.ledger.find(entry.id))
        rows.append(entry)
    return rows


@exports.command()
def refunds(
    output: Output = None,
    status: Annotated[
        RefundStatus | None, Option(help="Only refunds in this state. Those to be paid are: submitted.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Write the refunds for a spreadsheet, oldest first.

    With --status submitted, a refund stays in each export until you mark it paid. Any that the webhook or a connected
    shop has taken, or that may be paid already, are left out and named on standard error.
    """
    from kefu_tools.store.export import refund_sheet

    with open_home(home) as opened:
        wanted = _for_the_file(opened, opened.store.ledger.all_refunds(), status)
        _write(refund_sheet(wanted, opened.settings.shop.time_zone), output)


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

    with open_home(home) as opened:
        wanted = _for_the_file(opened, opened.store.ledger.all_exchanges(), status)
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
        Option(
            help="What the shop has done with them. received: the goods are back, which submits the refund. "
            "approved: a connected shop is to pay it."
        ),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Show refunds, or record what the shop has done with them, which their customers are told."""
    with open_home(home) as opened:
        ledger = opened.store.ledger
        ids = [ledger.refund(each).id for each in ids]
        if status:
            with open_without_model(home) as agent:
                agent.desk.record(ids, status)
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
    """Show exchanges, or record what the shop has done with them, which their customers are told."""
    with open_home(home) as opened:
        ledger = opened.store.ledger
        ids = [ledger.exchange(each).id for each in ids]
        if status:
            with open_without_model(home) as agent:
                agent.desk.record(ids, status)
        for entry in map(ledger.exchange, ids):
            swaps = ", ".join(f"{swap.item_id} -> {swap.new_sku}" for swap in entry.swaps)
            typer.echo(
                f"{entry.id}  order {entry.order_id}  {swaps}  {entry.difference:+} {entry.currency}  {entry.status}"
            )


@app.command()
def ticket(
    ticket_id: Annotated[str, Argument(metavar="ID", show_default=False)],
    decision: Annotated[
        Literal["approve", "reject", "receive", "complete", "grant", "hand-back"], Argument(show_default=False)
    ],
    staff: Annotated[str, Option(help="Who decides, for the audit trail.", show_default=False)],
    note: Annotated[str, Option(help="Added to the message to the customer.")] = "",
    reason: Annotated[str, Option(help="Of a grant, for the shop's records.")] = "",
    amount: Annotated[
        Decimal | None, Option(parser=parse_amount, metavar="AMOUNT", help="Of a grant. Default: the goods' price.")
    ] = None,
    order: Annotated[str | None, Option(help="Of a grant. Default: the ticket's.")] = None,
    item: Annotated[list[str] | None, Option(help="One unit that a grant pays for. Repeat for more.")] = None,
    goodwill: Annotated[bool, Option("--goodwill", help="The grant is money for no item.")] = False,
    yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False,
    home: HomeOption = None,
) -> None:
    """Decide on a ticket. It shows what would be paid and what the customer would be told, and asks."""
    from kefu_tools.desk.decision import Grant

    name, grant = decision.replace("-", "_"), None
    if name == "grant":
        if not reason.strip():
            raise MessageError("A grant needs a --reason.")
        grant = Grant(reason, amount, order, quantities=Counter(item), goodwill=goodwill)
    elif reason or amount is not None or order or item or goodwill:
        raise MessageError("--reason, --amount, --order, --item and --goodwill are for a grant.")
    with open_without_model(home) as agent:
        shown = agent.desk.preview(ticket_id, name, staff=staff, note=note, grant=grant, language="en")
        typer.echo(f"Pays: {'; '.join(payment.text for payment in shown.payments) or 'nothing'}")
        for line in shown.earlier:
            typer.echo(f"Already: {line}")
        typer.echo(f"Tells the customer: {shown.told or 'nothing, as they have no conversation'}")
        if not yes:
            typer.confirm("Go ahead?", abort=True)
        decided = agent.desk.decide(ticket_id, name, staff=staff, note=note, grant=grant, version=shown.version)
    typer.echo(f"Done. Ticket {decided.id} is {decided.status}.")


@app.command()
def reconcile(
    restore_checked: Annotated[
        bool, Option("--restore-checked", help="After a restore: the orders now show every refund, so stop holding.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Compare the ledger with the orders, and list the conflicts that wait for staff."""
    from kefu_tools.store.reconciler import describe
    from kefu_tools.store.restores import mark_checked

    with open_home(home) as opened:
        store = opened.store
        if restore_checked:
            mark_checked(opened.database)
        store.reconcile_all(store.ledger.orders_with_entries())
        waiting = [each for each in store.tickets.waiting() if each.conflicts]
    for each in waiting:
        typer.echo(f"{each.id}  order {each.order_id}  {' '.join(describe(one, 'en') for one in each.conflicts)}")
    typer.echo(f"Conflicts: {len(waiting):,}.")
