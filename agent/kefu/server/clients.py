"""Telling clients apart by their address, for those who have no account to be limited by."""

import hmac
import math
import time
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network

from fastapi import HTTPException, Request
from sqlalchemy import delete

from kefu_tools.store.database import Database
from kefu_tools.store.schema.chat import visitor_requests

_HOUR = 3600


def client_address(request: Request) -> str:
    """An IPv6 subscriber has a whole /64 to choose from."""
    host = request.client.host if request.client else ""
    with suppress(ValueError):
        address = IPv6Address(host)
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return host


class ClientLimits:
    """Counts each client's requests by the hour of real time, in the database that all workers share."""

    def __init__(self, database: Database, secret: str) -> None:
        self._database = database
        self._secret = secret.encode()

    def count(self, request: Request, kind: str, limit: int) -> None:
        """Raises a 429 once the client has made `limit` requests of this kind in the hour."""
        hour, seconds_gone = divmod(time.time(), _HOUR)
        key = hmac.new(self._secret, ascii((client_address(request), kind, hour)).encode(), "sha256").hexdigest()
        first = self._database.insert(visitor_requests).values(key=key, hour=int(hour), requests=1)
        counted = first.on_conflict_do_update(
            index_elements=["key"], set_={"requests": visitor_requests.c.requests + 1}
        )
        with self._database.write() as connection:
            requests = connection.execute(counted.returning(visitor_requests.c.requests)).scalar_one()
            if requests == 1:
                connection.execute(delete(visitor_requests).where(visitor_requests.c.hour < int(hour)))
        if requests > limit:
            wait = math.ceil(_HOUR - seconds_gone)
            message = f"The limit for visitors at one address is {limit} such requests an hour. Try again in {wait} s."
            raise HTTPException(429, message, {"Retry-After": str(wait)})
