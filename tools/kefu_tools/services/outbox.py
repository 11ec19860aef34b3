"""Deliver the outbox's events to their destinations: in order, at least once, and with retries."""

import logging
import random
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, delete, false, select, update

from kefu_tools.contract.event_types import INSTRUCTIONS, LEDGER_EVENTS, NeverSend, RetryLater
from kefu_tools.contract.results import Clock
from kefu_tools.shop.records import lookup_key
from kefu_tools.store.books import NOT_SENT
from kefu_tools.store.database import Database
from kefu_tools.store.schema import outbox

__all__ = ["Destination", "Event", "NeverSend", "Outbox", "RetryLater", "real_time"]

logger = logging.getLogger(__name__)

_FIRST_WAIT = 5
_PAGE = 200
_QUEUES_AT_ONCE = 8
_UNCLAIMED_FOR = timedelta(days=7)


@dataclass(frozen=True)
class Event:
    """An event that has not yet been accepted. With attempts but no `last_error`, a worker is sending it.

    One with no `destination` is the ledger's, and is for the shop's own system.
    """

    seq: int
    id: str
    event: str
    payload: dict[str, Any]
    created_at: datetime
    attempts: int
    next_attempt_at: datetime
    last_error: str | None
    destination: str | None
    thread: str | None

    @property
    def queue(self) -> str:
        """Events of one conversation, or else of one order, leave in turn."""
        if self.thread:
            return f"thread:{self.thread}"
        return f"order:{lookup_key(self.payload.get('order_id') or self.id)}"


class Destination(ABC):
    """Somewhere that events go.

    Attributes:
        name: Stored with its events, so it must not change.
        events: The types that it wants.
        acts_for_shop: It pays, ships and cancels. Each of the ledger's events goes to the first such destination
            that wants it. The others get a copy, unless the event says to pay or to ship.
        lease_seconds: Longer than `send` can last. If a worker dies, another takes its event after that.
        longest_wait: Between two attempts, in seconds.
    """

    name: str
    events: frozenset[str]
    acts_for_shop = False
    lease_seconds: float = 100
    longest_wait: float = 3600

    @abstractmethod
    def send(self, event: Event) -> None:
        """Return once the event is accepted. Raise `NeverSend` to give it up. Any other error means a retry."""

    def wants(self, event: str, payload: Mapping[str, Any]) -> bool:
        """Asked as an event is queued, so it must be quick and send no SQL."""
        return event in self.events

    def paused(self) -> str | None:
        """Why nothing is to be sent for now."""
        return None

    def resume(self) -> None:  # noqa: B027
        """The owner has asked to try again."""


def real_time() -> datetime:
    return datetime.now(UTC)


class Outbox:
    """Any number of workers may share one. Each destination has its own queues, so none holds up another.

    `clock` is real time, not the shop's clock: a frozen one would never come to a retry.
    """

    def __init__(self, database: Database, destinations: Sequence[Destination], clock: Clock = real_time) -> None:
        self.destinations = list(destinations)
        # By a destination's name, what starts its next round at once. `keep_delivering` fills this in.
        self.wakers: dict[str, Callable[[], object]] = {}
        self._database = database
        self._clock = clock
        self._interrupted = threading.Event()

    def listeners(self, event: str, payload: Mapping[str, Any]) -> list[str]:
        """The destinations that get a copy of an event."""
        if event in INSTRUCTIONS:
            return []
        actor = self._actor_for(event)
        return [each.name for each in self.destinations if each is not actor and each.wants(event, payload)]

    def waiting(self, destination: Destination | None = None) -> Iterator[Event]:
        """Oldest first. No connection is held between pages."""
        undelivered = select(*(outbox.c[name] for name in Event.__annotations__)).where(outbox.c.delivered_at.is_(None))
        if destination:
            undelivered = undelivered.where(self._is_for(destination))
        after = 0
        while True:
            with self._database.read() as connection:
                page = connection.execute(undelivered.where(outbox.c.seq > after).order_by(outbox.c.seq).limit(_PAGE))
                events = [Event(*row) for row in page]
            yield from events
            if len(events) < _PAGE:
                return
            after = events[-1].seq

    def deliver_due(self, *, retry_now: bool = False) -> int:
        """Send what is due to every destination at once, and return how many events were accepted.

        `retry_now` cuts every backoff short, and tries a destination that is paused.
        """
        with ThreadPoolExecutor(len(self.destinations) or 1, "kefu-outbox") as pool:
            return sum(pool.map(lambda each: self.deliver_to(each, retry_now=retry_now), self.destinations))

    def deliver_to(self, destination: Destination, *, retry_now: bool = False) -> int:
        interrupted = self._interrupted
        if retry_now:
            destination.resume()
        elif destination.paused():
            return 0
        queues: dict[str, list[Event]] = {}
        for event in self.waiting(destination):
            queues.setdefault(event.queue, []).append(event)
        # Queues that have failed go last, so that many of them cannot crowd out a new one.
        due = [events for events in queues.values() if self._is_due(events[0], retry_now)]
        due.sort(key=lambda events: events[0].attempts)
        with ThreadPoolExecutor(_QUEUES_AT_ONCE, "kefu-outbox") as pool:
            return sum(pool.map(lambda events: self._deliver_in_turn(destination, events, retry_now, interrupted), due))

    def hurry(self, destination: str, threads: Sequence[str]) -> None:
        """Send these threads' events now, whatever backoff they are in."""
        refused = (outbox.c.destination == destination, outbox.c.thread.in_(threads), outbox.c.last_error.is_not(None))
        self._database.execute(update(outbox).where(*refused).values(next_attempt_at=self._clock()))
        if wake := self.wakers.get(destination):
            wake()

    def interrupt(self) -> None:
        """Have the deliveries that are under way end after their present request. The rest stays in the outbox."""
        self._interrupted.set()
        self._interrupted = threading.Event()

    def drop_unclaimed(self) -> None:
        """Delete week-old events of destinations that are no longer set. The ledger's own stay."""
        names = [destination.name for destination in self.destinations]
        unclaimed = (outbox.c.destination.is_not(None), outbox.c.destination.not_in(names))
        self._database.execute(delete(outbox).where(*unclaimed, outbox.c.created_at < self._clock() - _UNCLAIMED_FOR))

    def _actor_for(self, event: str) -> Destination | None:
        if event not in LEDGER_EVENTS:
            return None
        return next((each for each in self.destinations if each.acts_for_shop and event in each.events), None)

    def _is_for(self, destination: Destination) -> ColumnElement[bool]:
        acts_on = sorted(event for event in destination.events if self._actor_for(event) is destination)
        ledgers = outbox.c.destination.is_(None) & outbox.c.event.in_(acts_on) if acts_on else false()
        return (outbox.c.destination == destination.name) | ledgers

    def _deliver_in_turn(
        self, destination: Destination, events: list[Event], retry_now: bool, interrupted: threading.Event
    ) -> int:
        delivered = 0
        for event in events:
            if interrupted.is_set() or destination.paused() or not self._is_due(event, retry_now):
                break
            if not self._claim(destination, event):
                break
            try:
                destination.send(event)
            except NeverSend as refusal:
                cause = refusal.cause.removeprefix(f"{NOT_SENT}: ")
                logger.warning("Event %s was not sent to %s: %s.", event.id, destination.name, cause)
                self._finish(event, f"{NOT_SENT}: {cause}")
            except RetryLater as refusal:
                self._postpone(destination, event, refusal)
                break
            except Exception as error:  # Its message may hold a URL with a key in it, or a customer's words.
                self._postpone(destination, event, RetryLater(type(error).__name__))
                break
            else:
                self._finish(event, None)
                delivered += 1
        return delivered

    def _is_due(self, event: Event, retry_now: bool) -> bool:
        # A new event is dated by the shop's clock, which may be ahead of real time.
        return event.attempts == 0 or event.next_attempt_at <= self._clock() or (retry_now and bool(event.last_error))

    def _claim(self, destination: Destination, event: Event) -> bool:
        until = self._clock() + timedelta(seconds=destination.lease_seconds)
        unclaimed = (outbox.c.id == event.id, outbox.c.seq == event.seq, outbox.c.attempts == event.attempts)
        claim = {"attempts": event.attempts + 1, "next_attempt_at": until, "last_error": None}
        return self._database.execute(update(outbox).where(*unclaimed, outbox.c.delivered_at.is_(None)), claim) == 1

    def _finish(self, event: Event, why_not_sent: str | None) -> None:
        """The ledger's events are kept, as the record of what the shop was told. The others may hold people's words."""
        if event.destination:
            self._database.execute(delete(outbox).where(outbox.c.id == event.id))
        else:
            self._update(event, delivered_at=self._clock(), last_error=why_not_sent)

    def _update(self, event: Event, **values: object) -> None:
        """Does nothing if the claim has run out and another worker has taken the event."""
        claimed = (outbox.c.id == event.id, outbox.c.seq == event.seq, outbox.c.attempts == event.attempts + 1)
        self._database.execute(update(outbox).where(*claimed), values)

    def _postpone(self, destination: Destination, event: Event, refusal: RetryLater) -> None:
        backoff = _FIRST_WAIT * 2 ** min(event.attempts, 20) * random.uniform(1, 1.25)
        wait = min(max(backoff, refusal.seconds), destination.longest_wait)
        self._update(event, next_attempt_at=self._clock() + timedelta(seconds=wait), last_error=refusal.cause)
        logger.warning(
            "Event %s was not accepted by %s (%s). Trying again in %d s.",
            event.id,
            destination.name,
            refusal.cause,
            wait,
        )
