"""`kefu serve`, `kefu token` and `kefu secret`."""

from datetime import timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from kefu.cli.ledger import parse_amount
from kefu.cli.options import HomeOption, ModelOption, StrategyOption, open_home

app = typer.Typer()

_DEMO = """kefu is serving the demo shop. Stop it with Ctrl+C.
  Chat   {address}/       pick a customer, and click one of the things to try
  Inbox  {address}/inbox  approve a refund, or answer a hand-off
  API    {address}/docs"""
_SHOP = """kefu is serving. Stop it with Ctrl+C.
  Chat   {address}/       needs a token: kefu token CUSTOMER
  Inbox  {address}/inbox  needs a token: kefu token NAME --staff
  API    {address}/docs"""


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 is all of them.")] = "127.0.0.1",
    workers: Annotated[int, typer.Option(min=1, help="Processes that share the port.")] = 1,
    demo: Annotated[bool, typer.Option("--demo", help="Pick a demo customer, and see the trace.")] = False,
    home: HomeOption = None,
    model: ModelOption = None,
    strategy: StrategyOption = None,
) -> None:
    """Serve the HTTP API, the chat page and the staff inbox."""
    from kefu.server import run

    def announce(address: str) -> None:
        typer.echo((_DEMO if demo else _SHOP).format(address=address))

    open_agent = partial(run.open_configured, strategy, model, home)
    run.serve(open_agent, host=host, port=port, workers=workers, demo=demo, announce=announce)


@app.command()
def token(
    subject: Annotated[str, typer.Argument(metavar="CUSTOMER", help="A customer's id, or with --staff a name.")],
    staff: Annotated[bool, typer.Option("--staff", help="For the inbox and the staff routes.")] = False,
    minutes: Annotated[int, typer.Option(min=1, max=10**6, help="How long it lasts.", metavar="N")] = 60,
    limit: Annotated[
        Decimal | None,
        typer.Option(parser=parse_amount, metavar="AMOUNT", help="With --staff: the most they may pay on one order."),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Print a signed token for the HTTP service."""
    from kefu.server.tokens import sign_token

    life = timedelta(minutes=minutes)
    typer.echo(sign_token(_secret_of(home), subject, role="staff" if staff else "customer", life=life, limit=limit))


@app.command()
def secret(home: HomeOption = None) -> None:
    """Print the secret that the shop's backend signs tokens with.

    It is made on first use, and kept in the home's token-secret file or, on PostgreSQL, in the database.

    KEFU_SERVER__SECRET replaces it.
    """
    typer.echo(_secret_of(home))


def _secret_of(folder: Path | None) -> str:
    from kefu.server.tokens import signing_secret

    with open_home(folder) as home:
        return signing_secret(home)
