"""Delivers the ledger's outbox to the shop, signed as the Standard Webhooks specification describes."""

import base64
import hashlib
import hmac
import json
import logging
import random
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx2
from sqlalchemy import select, update

from kefu_tools.contract.results import Clock
from kefu_tools.services.shop_settings import WebhookSettings
from kefu_tools.shop.records import lookup_key
from kefu_tools.store.database import Database
from kefu_tools.store.schema import outbox

logger = logging.getLogger(__name__)

GONE = "The webhook answered 410 Gone. Events wait until its url changes, or for kefu outbox deliver --now."
_FIRST_WAIT = 5
_LONGEST_WAIT = 3600
_PAGE = 200
_ORDERS_AT_ONCE = 8
_GONE = "webhook_gone"


@dataclass(frozen=True)
class Event:
    """An event that the shop has not yet accepted. With attempts but no `last_error`, a worker is sending it."""

    seq: int
    id: str
    event: str
    payload: dict[str, Any]
    created_at: datetime
    attempts: int
    next_attempt_at: datetime
    last_error: str | None


@dataclass(frozen=True)
class _Refusal:
    cause: str
    retry_after: int = 0
    gone: bool = False


def _real_time() -> datetime:
    return datetime.now(UTC)


class Outbox:
    """Delivers each event at least once, and one order's events in turn. Any number of workers may share one.

    `clock` is real time, not the shop's clock: a frozen one would never come to a retry.
    `hold_back` is asked about each event's id just before it leaves, and gives the reason if it must not.
    """

    def __init__(
        self,
        database: Database,
        settings: WebhookSettings,
        clock: Clock = _real_time,
        *,
        hold_back: Callable[[str], str | None],
    ) -> None:
        self._hold_back = hold_back
        self._database = database
        self._settings = settings
        self._clock = clock
        self._interrupted = threading.Event()
        for warning in settings.warnings():
            logger.warning(warning)

    def waiting(self) -> Iterator[Event]:
        """Oldest first. No connection is held between pages."""
        undelivered = select(*(outbox.c[name] for name in Event.__annotations__)).where(outbox.c.delivered_at.is_(None))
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
        """Send what is due, and return how many events the shop accepted.

        `retry_now` cuts every backoff short, and tries a webhook that answered 410.
        """
        if not (url := self._settings.url):
            return 0
        if self.is_gone():
            if not retry_now:
                return 0
            self._database.set_flag(_GONE, "")
        interrupted = self._interrupted
        by_order: dict[str, list[Event]] = {}
        for event in self.waiting():
            by_order.setdefault(lookup_key(event.payload.get("order_id") or event.id), []).append(event)
        # Orders that have failed go last, so that many of them cannot crowd out a new one.
        due = [events for events in by_order.values() if self._is_due(events[0], retry_now)]
        due.sort(key=lambda events: events[0].attempts)
        with ThreadPoolExecutor(_ORDERS_AT_ONCE, "kefu-webhook") as pool:
            return sum(pool.map(lambda events: self._deliver_in_turn(url, events, retry_now, interrupted), due))

    def interrupt(self) -> None:
        """Have the deliveries that are under way end after their present request. The rest stays in the outbox."""
        self._interrupted.set()
        self._interrupted = threading.Event()

    def is_gone(self) -> bool:
        """Whether this URL answered 410, which asks for no more events."""
        return self._database.flag(_GONE) == self._url_digest()

    def _url_digest(self) -> str:
        return hashlib.sha256((self._settings.url or "").encode()).hexdigest()  # The URL itself may hold a key.

    def _deliver_in_turn(self, url: str, events: list[Event], retry_now: bool, interrupted: threading.Event) -> int:
        delivered = 0
        for event in events:
            if interrupted.is_set() or self.is_gone() or not (self._is_due(event, retry_now) and self._claim(event)):
                break
            try:
                reason = self._hold_back(event.id)
            except Exception as error:  # A shop's own order system may raise anything.
                self._postpone(event, _Refusal(f"its order could not be read: {type(error).__name__}"))
                break
            if reason:
                self._update(event, delivered_at=self._clock(), last_error=reason)
            elif refusal := self._send(url, event):
                self._postpone(event, refusal)
                break
            else:
                self._update(event, delivered_at=self._clock(), last_error=None)
                delivered += 1
        return delivered

    def _is_due(self, event: Event, retry_now: bool) -> bool:
        # A new event is dated by the shop's clock, which may be ahead of real time.
        return event.attempts == 0 or event.next_attempt_at <= self._clock() or (retry_now and bool(event.last_error))

    def _claim(self, event: Event) -> bool:
        """Take the event for longer than a request can last. If this worker dies, another takes it after that."""
        lease = timedelta(seconds=4 * self._settings.timeout + 20)
        unclaimed = (outbox.c.seq == event.seq, outbox.c.attempts == event.attempts, outbox.c.delivered_at.is_(None))
        claim = {"attempts": event.attempts + 1, "next_attempt_at": self._clock() + lease, "last_error": None}
        with self._database.write() as connection:
            return connection.execute(update(outbox).where(*unclaimed), claim).rowcount == 1

    def _update(self, event: Event, **values: object) -> None:
        """Does nothing if the claim has run out and another worker has taken the event."""
        claimed = (outbox.c.seq == event.seq, outbox.c.attempts == event.attempts + 1)
        with self._database.write() as connection:
            connection.execute(update(outbox).where(*claimed), values)

    def _postpone(self, event: Event, refusal: _Refusal) -> None:
        backoff = _FIRST_WAIT * 2 ** min(event.attempts, 20) * random.uniform(1, 1.25)
        wait = min(max(backoff, refusal.retry_after), _LONGEST_WAIT)
        self._update(event, next_attempt_at=self._clock() + timedelta(seconds=wait), last_error=refusal.cause)
        if refusal.gone:
            self._database.set_flag(_GONE, self._url_digest())
            logger.error(GONE)
        else:
            logger.warning("Webhook %s was not accepted (%s). Trying again in %d s.", event.id, refusal.cause, wait)

    def _headers(self, event: Event, body: bytes) -> dict[str, str]:
        sent_at = str(int(self._clock().timestamp()))
        digest = hmac.digest(self._settings.signing_key(), f"{event.id}.{sent_at}.".encode() + body, hashlib.sha256)
        return {
            "content-type": "application/json",
            "idempotency-key": event.id,
            "webhook-id": event.id,
            "webhook-timestamp": sent_at,
            "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
        }

    def _send(self, url: str, event: Event) -> _Refusal | None:
        message = {
            "id": event.id,
            "type": event.event,
            "timestamp": event.created_at.isoformat(),
            "data": event.payload,
        }
        body = json.dumps(message, ensure_ascii=False).encode()
        headers = self._headers(event, body)
        try:
            # Streamed, so that the answer's body is never waited for.
            with httpx2.stream("POST", url, content=body, headers=headers, timeout=self._settings.timeout) as response:
                after = response.headers.get("retry-after", "")
        except httpx2.HTTPError as error:
            return _Refusal(type(error).__name__)  # Its message may hold the URL, and a key in it.
        if response.is_success:
            return None
        status = response.status_code
        return _Refusal(f"HTTP {status}", int(after) if after.isdecimal() else 0, gone=status == httpx2.codes.GONE)
