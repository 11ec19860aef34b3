"""The stored queue of what a channel has sent, so that a callback can be acknowledged before it is answered."""

import json
import logging
import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, select, update

from kefu.channels.protocol import Incoming
from kefu.channels.threads import ChannelThreads
from kefu_tools.contract.inputs import storable
from kefu_tools.store.schema import outbox
from kefu_tools.store.schema.channels import channel_inbox
from kefu_tools.store.store import Store

logger = logging.getLogger(__name__)

_REPEATS_KNOWN_SECONDS = 7 * 86_400
_MOST_READ_AT_ONCE = 2000
_MOST_IN_A_CONVERSATION = 100


@dataclass(frozen=True)
class Job:
    """A message to answer or, with no `conversation`, a pull."""

    seq: int
    conversation: str | None
    payload: dict[str, Any]
    received_at: float
    attempts: int
    due_at: float


class StoredInbox:
    """One channel's `Inbox`, with the methods that its worker needs."""

    def __init__(self, store: Store, channel: str) -> None:
        self._database = store.database
        self._channel = channel
        self._threads = ChannelThreads(store, channel)
        self._state_flag = f"channel.{channel}"
        self._waiting = (
            select(*(channel_inbox.c[name] for name in Job.__annotations__))
            .filter_by(channel=channel, done_at=None)
            .order_by(channel_inbox.c.sent_at, channel_inbox.c.seq)
        )

    def add(self, messages: Sequence[Incoming], *, state: Mapping[str, Any] | None = None) -> None:
        with self._database.write():
            for message in messages:
                if self._is_flooded(message.conversation):
                    logger.warning("A conversation on %s has too many messages waiting. One is dropped.", self._channel)
                    continue
                payload = message.model_dump() | {"text": storable(message.text)}
                self._queue(f"message:{message.id}", message.conversation, payload, message.at)
            if state is not None:
                self._database.set_flag(self._state_flag, json.dumps(state))

    def state(self) -> dict[str, Any]:
        return dict(json.loads(self._database.flag(self._state_flag) or "{}"))

    def pull_later(self, hint: Mapping[str, Any]) -> None:
        self._queue(f"pull:{secrets.token_hex(12)}", None, hint, time.time())

    def set_with_staff(self, conversation: str, with_staff: bool, *, at: float) -> None:
        self._threads.set_with_staff(conversation, with_staff, at)

    def mark_sent(self, message_id: str) -> None:
        self._database.execute(delete(outbox).filter_by(id=message_id, destination=self._channel))

    def waiting(self) -> list[Job]:
        """In the order in which they were sent."""
        with self._database.read() as connection:
            return [Job(*row) for row in connection.execute(self._waiting.limit(_MOST_READ_AT_ONCE))]

    def first_of(self, conversation: str | None) -> Job | None:
        with self._database.read() as connection:
            row = connection.execute(self._waiting.filter_by(conversation=conversation).limit(1)).first()
        return Job(*row) if row else None

    def begin(self, job: Job) -> bool:
        """Count an attempt first, in case the job kills its worker. False if another worker has had it since."""
        unchanged = update(channel_inbox).filter_by(seq=job.seq, attempts=job.attempts, done_at=None)
        return self._database.execute(unchanged.values(attempts=job.attempts + 1)) == 1

    def postpone(self, job: Job, seconds: float) -> None:
        self._database.execute(update(channel_inbox).filter_by(seq=job.seq).values(due_at=time.time() + seconds))

    def finish(self, job: Job) -> bool:
        """Forget its words. False if it was finished already."""
        waiting = update(channel_inbox).filter_by(seq=job.seq, done_at=None)
        return self._database.execute(waiting.values(done_at=time.time(), payload=None, conversation=None)) == 1

    def forget_old_ids(self) -> None:
        self._database.execute(
            delete(channel_inbox).where(channel_inbox.c.done_at < time.time() - _REPEATS_KNOWN_SECONDS)
        )

    def _is_flooded(self, conversation: str) -> bool:
        past_the_limit = self._waiting.filter_by(conversation=conversation).offset(_MOST_IN_A_CONVERSATION - 1)
        with self._database.read() as connection:
            return connection.execute(past_the_limit.limit(1)).first() is not None

    def _queue(self, job_id: str, conversation: str | None, payload: Mapping[str, Any], sent_at: float) -> None:
        row = {"channel": self._channel, "id": job_id, "conversation": conversation, "payload": dict(payload)}
        times = {"sent_at": sent_at, "received_at": time.time(), "due_at": 0, "attempts": 0}
        self._database.execute(self._database.insert(channel_inbox).on_conflict_do_nothing(), row | times)
