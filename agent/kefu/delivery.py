"""Choose, from the settings, where the outbox sends its events, and keep sending them while the server runs."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from kefu.channels.configured import configured_channels
from kefu.channels.mail import StaffMail
from kefu.channels.sending import ChannelDestination
from kefu.settings import Settings
from kefu_tools.contract.redact import log_failure
from kefu_tools.services.outbox import Destination, Outbox
from kefu_tools.services.webhooks import Webhook
from kefu_tools.store.store import Store

if TYPE_CHECKING:
    from kefu.reply import Turn

_POLL_SECONDS = 1.0
_ROUNDS_AT_ONCE = 4


def make_outbox(settings: Settings, store: Store, platform: Destination | None = None) -> Outbox:
    """A live shop's `platform` comes before the webhook, so it is the one that pays."""
    destinations = [platform] if platform else []
    if settings.webhook.url:
        destinations.append(Webhook(store, settings.webhook))
    if settings.smtp.host:
        destinations.append(StaffMail(store, settings.smtp))
    destinations += [ChannelDestination(store, channel) for channel in configured_channels(settings)]
    return Outbox(store.database, destinations)


def publish_turn(store: Store, thread: str, turn: "Turn") -> None:
    """Queue `message.created` for a turn's message, and for its reply if that has words."""
    message = {"thread": thread, "id": turn.id, "actor": turn.actor, "text": turn.text, "reply_to": None}
    if not turn.is_repeated:
        store.events.publish("message.created", message, thread=thread)
    if turn.reply and turn.reply.text:
        reply = {"id": f"{turn.id}:reply", "actor": "agent", "text": turn.reply.text, "reply_to": turn.id}
        store.events.publish("message.created", message | reply, thread=thread)


async def keep_delivering(outbox: Outbox, stopping: asyncio.Event) -> None:
    """Deliver until `stopping` is set, and then finish the requests that are under way."""
    if not outbox.destinations:
        return
    await asyncio.to_thread(outbox.drop_unclaimed)
    async with asyncio.TaskGroup() as group:
        for destination in outbox.destinations:
            group.create_task(_deliver_in_rounds(outbox, destination, stopping))
        await stopping.wait()
        outbox.interrupt()
        for wake in outbox.wakers.values():
            wake()


async def _deliver_in_rounds(outbox: Outbox, destination: Destination, stopping: asyncio.Event) -> None:
    """Rounds overlap, so that one that waits for a stuck order does not put off the next."""
    rounds: set[asyncio.Future[None]] = set()
    news = asyncio.Event()
    outbox.wakers[destination.name] = partial(asyncio.get_running_loop().call_soon_threadsafe, news.set)
    with ThreadPoolExecutor(_ROUNDS_AT_ONCE, "kefu-outbox") as pool:
        while not stopping.is_set():
            news.clear()
            rounds = {each for each in rounds if not each.done()}
            if len(rounds) < _ROUNDS_AT_ONCE:
                rounds.add(asyncio.wrap_future(pool.submit(_deliver_round, outbox, destination)))
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), _POLL_SECONDS)
        await asyncio.gather(*rounds)
    del outbox.wakers[destination.name]


def _deliver_round(outbox: Outbox, destination: Destination) -> None:
    try:
        outbox.deliver_to(destination)
    except Exception as error:
        log_failure(f"Delivering to {destination.name}", error)
