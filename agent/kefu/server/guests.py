"""A token for one order, for someone who knows its number and the contact given with it."""

import hmac
import math
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv6Address, IPv6Network

from fastapi import HTTPException, Request
from pydantic import Field
from sqlalchemy import delete, insert, select

from kefu.server.service import Service, Shared, router_for
from kefu.server.tokens import sign_token
from kefu_tools.contract.errors import NotFoundError
from kefu_tools.contract.results import Record
from kefu_tools.shop.phones import same_phone
from kefu_tools.shop.records import Order, guest_of, lookup_key
from kefu_tools.store.schema.chat import guest_attempts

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
    """A wrong contact gets the same 404 as an unknown order. Off unless `server.guests` is true."""
    settings, store = service.agent.settings.server, service.agent.shop
    if not settings.guests:
        raise NotFoundError("This shop takes no guests. The setting is server.guests.")
    # Counted before it is judged, so that guesses sent all at once cannot pass the limit together.
    attempt = _count_attempt(service, lookup_key(proof.order_id), _client(request))
    number = " ".join(proof.order_id.split())
    order = store.order(number) if number.isprintable() else None
    if order is None or not is_contact_of(order, proof.contact):
        raise NotFoundError("There is no order with that number and contact.")
    with store.database.write() as connection:
        connection.execute(delete(guest_attempts).filter_by(seq=attempt))
    life = timedelta(minutes=settings.guest_minutes)
    token = sign_token(service.secret, guest_of(order.id), life=life, demo=service.demo)
    return GuestToken(token=token, expires_in=int(life.total_seconds()))


def is_contact_of(order: Order, contact: str) -> bool:
    """A contact that the export has masked, such as 138****1234, is printed on the parcel and proves nothing."""
    given, email, phone = (unicodedata.normalize("NFKC", each).strip() for each in (contact, order.email, order.phone))
    if "@" in given:
        return "*" not in given and given.casefold() == email.casefold()
    return same_phone(given, phone)


def _client(request: Request) -> str:
    """An IPv6 subscriber has a whole /64 to choose from."""
    host = request.client.host if request.client else ""
    with suppress(ValueError):
        address = IPv6Address(host)
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return host


def _count_attempt(service: Service, order: str, client: str) -> int:
    """Kept in the database, which every worker shares. Like tokens, attempts run on real time."""
    settings, now = service.agent.settings.server, datetime.now(UTC)
    hashes = {
        name: hmac.new(service.secret.encode(), ascii(value).encode(), "sha256").hexdigest()
        for name, value in {"order_hash": order, "client_hash": client}.items()
    }
    limits = {"order_hash": settings.guest_tries_per_order, "client_hash": settings.guest_tries_per_client}
    with service.agent.home.database.write("guests") as connection:
        connection.execute(delete(guest_attempts).where(guest_attempts.c.at <= now - WINDOW))
        for name, limit in limits.items():
            latest = select(guest_attempts.c.at).filter_by(**{name: hashes[name]}).order_by(guest_attempts.c.at.desc())
            if oldest := connection.scalar(latest.offset(limit - 1).limit(1)):
                wait = math.ceil((oldest + WINDOW - now).total_seconds())
                raise HTTPException(429, f"Too many wrong tries. Try again in {wait} s.", {"Retry-After": str(wait)})
        counted = insert(guest_attempts).values(**hashes, at=now).returning(guest_attempts.c.seq)
        return int(connection.execute(counted).scalar_one())
