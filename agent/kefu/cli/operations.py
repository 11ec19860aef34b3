"""Running the service: `kefu outbox`."""

from typing import Annotated

import typer
from typer import Option

from kefu.cli.options import HomeOption, open_home
from kefu_tools.contract.errors import SettingsError, UnavailableError

app = typer.Typer()
outbox = typer.Typer(help="Refunds and changes on their way to the shop's webhook.", no_args_is_help=True)
app.add_typer(outbox, name="outbox")


@outbox.command("list")
def list_events(home: HomeOption = None) -> None:
    """Show the events that the shop has not yet accepted."""
    from kefu_tools.services.webhooks import Outbox

    with open_home(home) as opened:
        events = list(Outbox(opened.database, opened.settings.webhook).waiting())
    for event in events:
        failure = f"  attempt {event.attempts}: {event.last_error}" if event.last_error else ""
        typer.echo(f"{event.id}  {event.event}  order {event.payload['order_id']}{failure}")
    typer.echo(f"Waiting: {len(events):,}.")


@outbox.command()
def deliver(
    now: Annotated[bool, Option("--now", help="Retry failed events without waiting for their turn.")] = False,
    home: HomeOption = None,
) -> None:
    """Send what is due to the webhook. Fails if an event is left that the shop did not accept."""
    from kefu_tools.services.webhooks import Outbox

    with open_home(home) as opened:
        if not opened.settings.webhook.url:
            raise SettingsError("No webhook is set. Give url and secret under [webhook] in kefu.toml.")
        box = Outbox(opened.database, opened.settings.webhook)
        delivered, left = box.deliver_due(retry_now=now), list(box.waiting())
    typer.echo(f"Delivered: {delivered:,}. Waiting: {len(left):,}.")
    if failed := next((event for event in left if event.last_error), None):
        raise UnavailableError(f"The webhook did not accept {failed.id}: {failed.last_error}. It will be tried again.")
