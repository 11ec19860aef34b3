"""The `[server]` table of kefu.toml."""

import re

from pydantic import Field, SecretStr, field_validator

from kefu_tools.contract.results import Record

SHORTEST_SECRET = 32
_ORIGIN = re.compile(r"https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::\d+)?")


class ServerSettings(Record):
    secret: SecretStr | None = Field(default=None, description="signs tokens, in place of the generated one")
    metrics_token: SecretStr | None = Field(default=None, description="the bearer token that /metrics then asks for")
    allowed_origins: tuple[str, ...] = Field(default=(), description="sites that may embed the chat or call the API")
    body_bytes: int = Field(default=32_768, ge=1024)
    messages_per_minute: int = Field(default=30, ge=1, description="a customer's POST requests, on each worker")
    reads_per_minute: int = Field(default=240, ge=1, description="a customer's GET requests, on each worker")
    photo_bytes: int = Field(default=10_000_000, ge=1024, description="the largest photo that a customer can send")
    photos_per_day: int = Field(default=30, ge=0, description="a customer's photos in 24 hours; 0 turns photos off")
    guests: bool = Field(default=False, description="an order's number and contact open a chat about that order")
    guest_minutes: int = Field(default=30, ge=1, le=1440, description="how long a guest's token lasts")
    guest_tries_per_order: int = Field(default=5, ge=1, description="wrong guesses in an hour at one order number")
    guest_tries_per_client: int = Field(default=20, ge=1, description="wrong guesses in an hour from one address")
    visitors: bool = Field(default=False, description="anyone may ask about products and policies without signing in")
    visitor_tokens_per_day: int = Field(default=2_000_000, ge=0, description="model tokens for all visitors together")
    visitors_per_client: int = Field(default=30, ge=1, description="visitors' tokens in an hour for one address")
    visitor_messages_per_client: int = Field(
        default=120, ge=1, description="visitors' POSTs in an hour from one address"
    )
    sign_in_url: str | None = Field(default=None, pattern=r"^https?://\S+$", description="the shop's sign-in page")

    @field_validator("secret")
    @classmethod
    def _long_enough(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret is not None and len(secret.get_secret_value()) < SHORTEST_SECRET:
            raise ValueError(f"use at least {SHORTEST_SECRET} random characters")
        return secret

    @field_validator("allowed_origins", mode="before")
    @classmethod
    def _listed(cls, origins: object) -> object:
        """An environment variable lists them with commas."""
        return origins.replace(",", " ").split() if isinstance(origins, str) else origins

    @field_validator("allowed_origins")
    @classmethod
    def _as_browsers_send_them(cls, origins: tuple[str, ...]) -> tuple[str, ...]:
        tidy = tuple(origin.lower().removesuffix("/") for origin in origins)
        for origin in tidy:
            if not _ORIGIN.fullmatch(origin):
                raise ValueError(f"{origin!r} is not an origin such as https://shop.example")
        return tidy
