"""The `[kuaidi100]` and `[webhook]` tables of kefu.toml."""

import base64
import binascii
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    HttpUrl,
    SecretStr,
    TypeAdapter,
    field_validator,
    model_validator,
)

from kefu_tools.contract.event_types import ALL_EVENTS
from kefu_tools.contract.results import Record


def _http(url: str) -> str:
    return str(TypeAdapter(HttpUrl).validate_python(url))


def _split(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Url = Annotated[str, AfterValidator(_http)]
# An environment variable gives such a list with commas.
Listed = Annotated[tuple[str, ...], BeforeValidator(_split)]


class Kuaidi100Settings(Record):
    """`carriers` adds to the carriers that kefu knows, from a name as the orders spell it to Kuaidi100's code."""

    customer: str | None = None
    key: SecretStr | None = None
    url: Url = "https://poll.kuaidi100.com/poll/query.do"
    carriers: dict[str, str] = {}
    timeout: float = Field(default=5, gt=0, le=60)

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if bool(self.customer) != bool(self.key):
            raise ValueError("set both customer and key")
        return self


class WebhookSettings(Record):
    """In the environment, `events` is a list of types with commas between them."""

    url: Url | None = None
    secret: SecretStr | None = None
    timeout: float = Field(default=20, gt=0, le=60)
    events: Listed = tuple(sorted(ALL_EVENTS - {"message.created"}))

    @field_validator("events")
    @classmethod
    def _known(cls, events: tuple[str, ...]) -> tuple[str, ...]:
        for event in events:
            if event not in ALL_EVENTS:
                raise ValueError(f"there is no event {event!r}. The types are {', '.join(sorted(ALL_EVENTS))}")
        return events

    @model_validator(mode="after")
    def _signed(self) -> Self:
        if self.url and not self.signing_key():
            raise ValueError("a url needs a secret to sign with")
        return self

    def warnings(self) -> list[str]:
        """Where the secret departs from Standard Webhooks. It is used all the same, since receivers depend on it."""
        if not (self.url and self.secret):
            return []
        found = []
        if not 24 <= (length := len(self.signing_key())) <= 64:
            found.append(f"webhook.secret should have 24 to 64 bytes, and has {length}.")
        if not self.secret.get_secret_value().startswith("whsec_"):
            found.append(
                "webhook.secret does not start with whsec_, so its text is the key. A Standard Webhooks library would"
                " decode it as base64: give the library whsec_ followed by the text's base64."
            )
        return found

    def signing_key(self) -> bytes:
        """The secret's own bytes or, after `whsec_`, the bytes that its base64 stands for."""
        secret = self.secret.get_secret_value() if self.secret else ""
        if not secret.startswith("whsec_"):
            return secret.encode()
        try:
            return base64.b64decode(secret.removeprefix("whsec_") + "==")
        except binascii.Error:
            raise ValueError("a secret that starts with whsec_ must go on in base64") from None
