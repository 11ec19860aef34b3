"""Signed tokens that say who is calling, and the secret that signs them."""

import secrets
import tempfile
import time
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Literal

import jwt
from pydantic import BaseModel, Field, ValidationError

from kefu.home import Home
from kefu.server.settings import SHORTEST_SECRET
from kefu_tools.contract.errors import KefuError, SettingsError

Role = Literal["customer", "staff"]
# Also catches `exp` written in milliseconds, which would otherwise never come.
LONGEST_LIFE = timedelta(days=366)
_ALGORITHM = "HS256"
_SECRET = "token-secret"


class TokenError(KefuError):
    """A token is missing, forged, malformed or expired."""


class Claims(BaseModel, frozen=True):
    """`demo` marks a token that `kefu serve --demo` gave to whoever asked.

    `limit` is the most that a member of staff may pay on one order, in the shop's currency.
    """

    sub: str = Field(max_length=200, pattern=r"^[^\p{C}]*[^\p{C}\s][^\p{C}]*$")
    exp: float
    role: Role = "customer"
    demo: bool = False
    limit: Decimal | None = Field(default=None, ge=0)


def sign_token(
    secret: str,
    subject: str,
    *,
    role: Role = "customer",
    life: timedelta = timedelta(hours=1),
    demo: bool = False,
    limit: Decimal | None = None,
) -> str:
    """Tokens run on real time, even where the shop's clock is frozen."""
    if not timedelta(0) < life <= LONGEST_LIFE:
        raise SettingsError(f"A token must last more than no time, and at most {LONGEST_LIFE.days} days.")
    if limit is not None and not (role == "staff" and limit.is_finite() and limit >= 0):
        raise SettingsError("A limit is for a staff token, and is an amount of 0 or more.")
    try:
        claims = Claims(sub=subject, exp=time.time() + life.total_seconds(), role=role, demo=demo, limit=limit)
    except ValidationError:
        raise SettingsError("A token's subject is 1 to 200 printable characters.") from None
    return jwt.encode(
        claims.model_dump(mode="json", exclude_defaults=True) | {"exp": int(claims.exp)}, secret, _ALGORITHM
    )


def read_token(secret: str, token: str) -> Claims:
    try:
        # `iat` is ignored: a backend whose clock is a second ahead would have every fresh token refused.
        payload = jwt.decode(token, secret, [_ALGORITHM], options={"require": ["exp", "sub"], "verify_iat": False})
        claims = Claims.model_validate(payload)
    except jwt.ExpiredSignatureError:
        raise TokenError("The token has expired.") from None
    except (jwt.MissingRequiredClaimError, jwt.exceptions.InvalidSubjectError, ValidationError):
        raise TokenError(
            "The token needs sub (a string) and exp, its role is customer or staff, and any limit an amount."
        ) from None
    except jwt.InvalidTokenError:
        raise TokenError(f"The token is not a valid {_ALGORITHM} JWT signed with this shop's secret.") from None
    if claims.exp > time.time() + LONGEST_LIFE.total_seconds():
        raise TokenError(f"The token's exp is over {LONGEST_LIFE.days} days away. It counts seconds, not milliseconds.")
    return claims


def signing_secret(home: Home) -> str:
    """The setting, or else a secret made on first use and kept where every worker of this shop finds it."""
    if configured := home.settings.server.secret:
        return configured.get_secret_value()
    database = home.database
    with database.write(_SECRET):
        if database.is_sqlite:
            return _secret_in(home.settings.home / _SECRET)
        if (secret := database.flag(_SECRET)) is None:
            database.set_flag(_SECRET, secret := secrets.token_hex(32))
        return secret


def _secret_in(path: Path) -> str:
    try:
        if not path.exists():
            # A temporary file is born with mode 0600, and renaming it means that no crash leaves half a secret.
            with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
                draft.write(secrets.token_hex(32))
            Path(draft.name).replace(path)
        secret = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise SettingsError(f"Cannot use {path}: {error.strerror}.") from error
    if len(secret) < SHORTEST_SECRET:
        raise SettingsError(f"{path} holds under {SHORTEST_SECRET} characters. Delete it to have a new secret made.")
    return secret
