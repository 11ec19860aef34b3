"""Running the service: `kefu backup` and `kefu outbox`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from kefu.cli.options import HomeOption, open_home, open_without_model
from kefu_tools.contract.errors import SettingsError, UnavailableError

app = typer.Typer()
outbox = typer.Typer(help="Events on their way to the shop, to staff and to channels.", no_args_is_help=True)
app.add_typer(outbox, name="outbox")


@app.command()
def backup(
    folder: Annotated[Path, Argument(help="A new or empty folder.", show_default=False)], home: HomeOption = None
) -> None:
    """Copy the shop's data to a folder. The server may go on running.

    On SQLite the folder gets kefu.db, checkpoints.db and token-secret, and can be used as a home.

    On PostgreSQL it gets kefu.dump. Both get kefu.toml, and neither gets the downloaded models.

    Do not use sqlite3's .backup on a running server instead: it starts again after every write.
    """
    from kefu.backup import DUMP, back_up
    from kefu.home import Home
    from kefu.settings import load_settings

    settings = load_settings(home=home)
    # Opening a mistyped home would make a demo shop there, and back that up.
    if not (settings.database_url or (settings.home / "kefu.db").exists()):
        raise SettingsError(f"There is no shop in {settings.home}. Name its home with --home or KEFU_HOME.")
    with Home(settings, empty=True) as opened:
        back_up(opened, folder)
    restore = f"load {DUMP} with pg_restore" if (folder / DUMP).exists() else "copy it to a new home"
    typer.echo(f"Backed up to {folder}. To restore, {restore}.")


@outbox.command("list")
def list_events(home: HomeOption = None) -> None:
    """Show the events that have not yet been accepted."""
    with open_home(home) as opened:
        events = list(opened.outbox.waiting())
    for event in events:
        failure = f"  attempt {event.attempts}: {event.last_error}" if event.last_error else ""
        order = f"  order {order_id}" if (order_id := event.payload.get("order_id")) else ""
        to = f"  to {event.destination}" if event.destination else ""
        typer.echo(f"{event.id}  {event.event}{to}{order}{failure}")
    typer.echo(f"Waiting: {len(events):,}.")


@outbox.command()
def deliver(
    now: Annotated[bool, Option("--now", help="Retry failed events without waiting for their turn.")] = False,
    home: HomeOption = None,
) -> None:
    """Send what is due. Fails if an event is left that its destination did not accept."""
    with open_without_model(home) as agent:  # A connected shop's answers are posted to conversations.
        box = agent.home.outbox
        if not box.destinations:
            raise SettingsError("No webhook is set. Give url and secret under [webhook] in kefu.toml.")
        delivered, left = box.deliver_due(retry_now=now), len(list(box.waiting()))
        box.drop_unclaimed()
        typer.echo(f"Delivered: {delivered:,}. Waiting: {left:,}.")
        for destination in box.destinations:
            if cause := destination.paused():
                raise UnavailableError(cause)
            if failed := next((event for event in box.waiting(destination) if event.last_error), None):
                raise UnavailableError(
                    f"The {destination.name} did not accept {failed.id}: {failed.last_error}. It will be tried again."
                )
