"""HTTP to a shop's platform: waiting out rate limits, and telling an outage from a write that may have happened."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import httpx2

from kefu_tools.contract.errors import UnavailableError
from kefu_tools.shop.protocol import OutcomeUnknownError

READ_SECONDS = 8
WRITE_SECONDS = 60
_MOST_WAITING_SECONDS = 5
_MOST_ATTEMPTS = 4
_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.UnsupportedProtocol)

Throttle = Callable[[httpx2.Response], float | None]
"""The seconds to wait, if a response says that the request was turned away by a rate limit."""


def retry_after(response: httpx2.Response) -> float | None:
    """The `Throttle` of plain HTTP: status 429."""
    if response.status_code != httpx2.codes.TOO_MANY_REQUESTS:
        return None
    try:
        return max(0.0, float(response.headers.get("retry-after", "")))
    except ValueError:
        return 1.0


class PlatformClient:
    """Sends requests to one platform. It follows no redirect, and its errors name no URL, which may hold a key."""

    def __init__(
        self, name: str, *, throttle: Throttle = retry_after, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._name = name
        self._throttle = throttle
        self._sleep = sleep
        # With no connection kept, a write is never lost to one that the server had closed meanwhile.
        self._client = httpx2.Client(limits=httpx2.Limits(max_keepalive_connections=0))

    def send(
        self,
        method: str,
        url: str,
        *,
        write: bool = False,
        params: Mapping[str, str | int] | None = None,
        headers: Mapping[str, str] | None = None,
        json: Any = None,
        data: Mapping[str, str] | None = None,
    ) -> httpx2.Response:
        """The response, whatever its status. A request is repeated only after a rate limit has turned it away.

        Raises:
            UnavailableError: there was no answer or the rate limit lasts, and nothing was changed.
            OutcomeUnknownError: a `write` was sent and got no answer.
        """
        timeout = httpx2.Timeout(WRITE_SECONDS if write else READ_SECONDS, connect=READ_SECONDS)
        waited = 0.0
        for _ in range(_MOST_ATTEMPTS):
            try:
                response = self._client.request(
                    method, url, params=params, headers=headers, json=json, data=data, timeout=timeout
                )
            except httpx2.HTTPError as error:
                message = f"{self._name} did not answer ({type(error).__name__})."
                if write and not isinstance(error, _NEVER_SENT):
                    raise OutcomeUnknownError(message) from None
                raise UnavailableError(message) from None
            wait = self._throttle(response)
            if wait is None:
                return response
            waited += wait
            if waited > _MOST_WAITING_SECONDS:
                break
            self._sleep(wait)
        raise UnavailableError(f"{self._name} is limiting requests.")

    def close(self) -> None:
        self._client.close()
