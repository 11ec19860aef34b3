"""A token for one order, for someone who knows its number and the contact given with it."""

import hmac
import math
import unicodedata
from datetime import UTC, datetime, timedelta

from fastapi import HTTPException, Request
from pydantic import Field
from sqlalchemy import delete, insert, select

from kefu.server.clients import client_address
from kefu.server.service import Shared, router_for
from kefu.server.settings import ServerSettings
from kefu.server.tokens import sign_token
from kefu_tools.contract.errors import KefuError, NotFoundError
from kefu_tools.contract.results import Record
from kefu_tools.shop.phones import same_phone
from kefu_tools.shop.records import Order, guest_of, lookup_key
from kefu_tools.store.schema.chat import guest_attempts
from kefu_tools.store.store import Store

WINDOW = timedelta(hours=1)
router = router_for(None, "/v1/guests", "customers")


class Proof(Record):
    order_id: str = Field(min_length=1, max_length=200, examples=["88231"])
    contact: str = Field(min_length=1, max_length=200, description="The order's e-mail address or phone number.")


class GuestToken(Record):
    token: str
    expires_in: int = Field(description="Seconds.")


@router.post("")
def admit_guest(proof: Proof, service: Shared, request: Request) -> GuestToken:
    """Get a token for one order, whose `sub` is `kefu-guest:` and the order's id. Off unless `server.guests` is true.

    The contact must match in full. Case, spacing and a country code written with `+` or `00` make no difference. A
    contact that the shop's export has masked, such as `138****1001`, never matches. A wrong contact gets the same 404
    as an unknown order.

    After too many wrong guesses in an hour, at one order number or from one IP address or IPv6 /64, even a right guess
    gets 429. All workers share these counts.
    """
    settings, store = service.agent.settings.server, service.agent.shop
    if not settings.guests:
        raise NotFoundError("This shop takes no guests. The setting is server.guests.")
    check = GuestCheck(store, settings, service.secret)
    try:
        order = check.order_for(proof.order_id, proof.contact, client=client_address(request))
    except TooManyTriesError as error:
        raise HTTPException(429, str(error), {"Retry-After": str(error.seconds)}) from None
    if order is None:
        raise NotFoundError("There is no order with that number and contact.")
    life = timedelta(minutes=settings.guest_minutes)
    token = sign_token(service.secret, guest_of(order.id), life=life, demo=service.demo)
    return GuestToken(token=token, expires_in=int(life.total_seconds()))


def is_contact_of(order: Order, contact: str) -> bool:
    """A contact that the export has masked, such as 138****1234, is printed on the parcel and proves nothing."""
    given, email, phone = (unicodedata.normalize("NFKC", each).strip() for each in (contact, order.email, order.phone))
    if "@" in given:
        return "*" not in given and given.casefold() == email.casefold()
    return same_phone(given, phone)


class TooManyTriesError(KefuError):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"Too many wrong tries. Try again in {seconds} s.")
        self.seconds = seconds


class GuestCheck:
    """Judges proofs, from the guest form and from channels alike, under one set of limits."""

    def __init__(self, store: Store, settings: ServerSettings, secret: str) -> None:
        self._store = store
        self._settings = settings
        self._secret = secret.encode()

    def order_for(self, order_id: str, contact: str, *, client: str) -> Order | None:
        """None for a wrong contact and for an unknown order. Raises `TooManyTriesError`."""
        # Counted before it is judged, so that guesses sent all at once cannot pass the limit together.
        attempt = self._count_attempt(lookup_key(order_id), client)
        number = " ".join(order_id.split())
        try:
            order = self._store.order(number) if number.isprintable() else None
        except Exception:  # An outage is no wrong guess.
            self._forget(attempt)
            raise
        if order is None or not is_contact_of(order, contact):
            return None
        self._forget(attempt)
        return order

    def _forget(self, attempt: int) -> None:
        self._store.database.execute(delete(guest_attempts).filter_by(seq=attempt))

    def _count_attempt(self, order: str, client: str) -> int:
        """Kept in the database, which every worker shares. Like tokens, attempts run on real time."""
        settings, now = self._settings, datetime.now(UTC)
        hashes = {
            name: hmac.new(self._secret, ascii(value).encode(), "sha256").hexdigest()
            for name, value in {"order_hash": order, "client_hash": client}.items()
        }
        limits = {"order_hash": settings.guest_tries_per_order, "client_hash": settings.guest_tries_per_client}
        newest_first = select(guest_attempts.c.at).order_by(guest_attempts.c.at.desc())
        with self._store.database.write("guests") as connection:
            connection.execute(delete(guest_attempts).where(guest_attempts.c.at <= now - WINDOW))
            for name, limit in limits.items():
                latest = newest_first.filter_by(**{name: hashes[name]})
                if oldest := connection.scalar(latest.offset(limit - 1).limit(1)):
                    raise TooManyTriesError(math.ceil((oldest + WINDOW - now).total_seconds()))
            counted = insert(guest_attempts).values(**hashes, at=now).returning(guest_attempts.c.seq)
            return int(connection.execute(counted).scalar_one())
