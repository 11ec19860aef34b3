"""A channel as a destination of the outbox."""

import time
from collections.abc import Mapping
from typing import Any

from kefu.channels.protocol import Channel, Outgoing
from kefu.channels.threads import ChannelThread, ChannelThreads, thread_prefix
from kefu_tools.services.outbox import Destination, Event, NeverSend
from kefu_tools.store.store import Store

# The worker queues these two for one channel, in the transaction that finishes the message which they answer.
REPLY = "channel.reply"
HAND_OFF = "channel.hand_off"
# With the outbox's backoff, about two weeks.
_MOST_ATTEMPTS = 350


class ChannelDestination(Destination):
    """Carries the agent's replies, hand-offs, and what staff write or decide in kefu's inbox."""

    events = frozenset({"message.created", "ticket.closed"})
    lease_seconds = 60

    def __init__(self, store: Store, channel: Channel) -> None:
        self.name = channel.name
        self.channel = channel
        self._threads = ChannelThreads(store, channel.name)

    def wants(self, event: str, payload: Mapping[str, Any]) -> bool:
        if event not in self.events or not payload["thread"].startswith(thread_prefix(self.name)):
            return False
        if event == "message.created":
            return bool(payload["actor"].startswith("staff:"))
        return self.channel.has_staff and payload["kind"] == "hand_off" and payload["staff"] != self.name

    def send(self, event: Event) -> None:
        thread = self._threads.get(event.thread or "")
        if thread is None:
            raise NeverSend("its thread is not one of this channel's")
        if event.event == HAND_OFF:
            self._hand_off(thread, event)
            return
        _check_attempts(event)
        if event.event == "ticket.closed":
            if thread.with_staff and event.payload["outcome"] == "handed_back":
                self.channel.hand_back(thread.conversation)
            return
        text = event.payload["text"]
        words, buttons = event.payload.get("words", text), event.payload.get("buttons", ())
        self.channel.send(
            Outgoing(id=event.id, conversation=thread.conversation, text=text, words=words, buttons=buttons)
        )

    def _hand_off(self, thread: ChannelThread, event: Event) -> None:
        try:
            _check_attempts(event)
            self.channel.hand_off(thread.conversation, event.payload["summary"])
        except NeverSend:
            self._threads.abandon_hand_off(thread)
            raise
        self._threads.finish_hand_off(thread, handed_at=time.time())


def _check_attempts(event: Event) -> None:
    if event.attempts >= _MOST_ATTEMPTS:
        raise NeverSend(f"it was refused {event.attempts} times")
