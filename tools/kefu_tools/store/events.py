"""Queue events in the outbox, in the transaction of the change that they tell of."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import delete, insert

from kefu_tools.contract.results import Clock
from kefu_tools.store.database import Database
from kefu_tools.store.ids import new_id
from kefu_tools.store.schema import outbox

# Given an event's type and its data, the names of the destinations that want a copy.
Listeners = Callable[[str, Mapping[str, Any]], Sequence[str]]


class Events:
    """An event is one row for each destination that listens, so one that nobody wants costs nothing.

    `has_news` is set whenever this process queues a row, and cleared by whoever then delivers.
    """

    def __init__(self, database: Database, clock: Clock, listeners: Listeners = lambda *_: ()) -> None:
        self._database = database
        self._clock = clock
        self._listeners = listeners
        self.has_news = False

    def tell_shop(self, event: str, payload: dict[str, Any], event_id: str | None = None) -> None:
        """Queue one of the ledger's events. It waits for the shop's own system, even while none is set.

        It takes the place of an earlier one with its id, as when a held refund is released.
        """
        with self._database.write() as connection:
            if event_id:
                connection.execute(delete(outbox).where(outbox.c.id == event_id))
            self._queue(event, payload, id=event_id or new_id("EV"))
            self.publish(event, payload)

    def publish(self, event: str, payload: dict[str, Any], *, thread: str | None = None) -> None:
        """Queue an event for those who listen. A thread's events leave in order, and are erased with it."""
        for destination in self._listeners(event, payload):
            self.send_to(destination, event, payload, thread=thread)

    def send_to(self, destination: str, event: str, payload: dict[str, Any], *, thread: str | None) -> None:
        """Queue an event for one destination."""
        self._queue(event, payload, id=new_id("EV"), destination=destination, thread=thread or None)

    def _queue(self, event: str, payload: dict[str, Any], **columns: str | None) -> None:
        now = self._clock()
        row = {"event": event, "payload": payload, "created_at": now, "next_attempt_at": now, "attempts": 0}
        self._database.execute(insert(outbox), row | columns)
        self.has_news = True
