"""The shop's webhook, signed as the Standard Webhooks specification describes."""

import base64
import hashlib
import hmac
import json
import logging

from kefu_tools.contract.results import Clock
from kefu_tools.services.outbox import Destination, Event, NeverSend, RetryLater, real_time
from kefu_tools.services.shop_settings import WebhookSettings
from kefu_tools.store.outgoing import hold_back
from kefu_tools.store.store import Store

logger = logging.getLogger(__name__)

_GONE = "The webhook answered 410 Gone. Events wait until its url changes, or for kefu outbox deliver --now."
_GONE_FLAG = "webhook_gone"


class Webhook(Destination):
    name = "webhook"
    acts_for_shop = True

    def __init__(self, store: Store, settings: WebhookSettings, clock: Clock = real_time) -> None:
        self.events = frozenset(settings.events)
        self.lease_seconds = 4 * settings.timeout + 20
        self._store = store
        self._settings = settings
        self._url = settings.url or ""
        self._url_digest = hashlib.sha256(self._url.encode()).hexdigest()  # The URL itself may hold a key.
        self._clock = clock
        for warning in settings.warnings():
            logger.warning(warning)

    def paused(self) -> str | None:
        """A URL that answered 410 has asked for no more events."""
        return _GONE if self._store.database.flag(_GONE_FLAG) == self._url_digest else None

    def resume(self) -> None:
        if self.paused():
            self._store.database.set_flag(_GONE_FLAG, "")

    def send(self, event: Event) -> None:
        try:
            reason = hold_back(self._store, event.id)
        except Exception as error:  # A shop's own order system may raise anything.
            raise RetryLater(f"its order could not be read: {type(error).__name__}") from None
        if reason:
            raise NeverSend(reason)
        self.post(event)

    def post(self, event: Event) -> None:
        import httpx2

        message = {
            "id": event.id,
            "type": event.event,
            "timestamp": event.created_at.isoformat(),
            "data": event.payload,
        }
        body = json.dumps(message, ensure_ascii=False).encode()
        headers, timeout = self._headers(event, body), self._settings.timeout
        # Streamed, so that the answer's body is never waited for.
        with httpx2.stream("POST", self._url, content=body, headers=headers, timeout=timeout) as response:
            after = response.headers.get("retry-after", "")
        if response.is_success:
            return
        if response.status_code == httpx2.codes.GONE:
            self._store.database.set_flag(_GONE_FLAG, self._url_digest)
            logger.error(_GONE)
        raise RetryLater(f"HTTP {response.status_code}", int(after) if after.isdecimal() else 0)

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
