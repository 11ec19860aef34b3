"""The `[chatwoot]`, `[wechat]` and `[smtp]` tables of kefu.toml."""

import re
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, SecretStr, field_validator, model_validator

from kefu_tools.contract.results import Record
from kefu_tools.services.shop_settings import Listed, Url

TicketKind = Literal["hand_off", "approval", "return", "exchange", "request", "review"]
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def _all_or_none(table: Record, *names: str) -> None:
    missing = [name for name in names if not getattr(table, name)]
    if 0 < len(missing) < len(names):
        raise ValueError(f"set {' and '.join(missing)} too")


def _address(text: str) -> str:
    if not re.fullmatch(r"[\w.+'=-]+@[\w.-]+", text, re.ASCII):
        raise ValueError(f"{text!r} is not an address such as staff@shop.example")
    return text


class ChatwootSettings(Record):
    url: Url | None = Field(default=None, description="Chatwoot's own address")
    token: SecretStr | None = Field(default=None, description="the bot's access token")
    secret: SecretStr | None = Field(default=None, description="the bot's webhook secret")
    identity_enforced: bool = Field(default=False, description="every inbox of the bot enforces identity validation")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        _all_or_none(self, "url", "token", "secret")
        return self


class WeChatSettings(Record):
    corp_id: str | None = None
    secret: SecretStr | None = None
    token: SecretStr | None = Field(default=None, description="the callback's Token")
    aes_key: SecretStr | None = Field(default=None, description="the callback's EncodingAESKey")
    url: Url = "https://qyapi.weixin.qq.com/"

    @field_validator("aes_key")
    @classmethod
    def _is_a_key(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not re.fullmatch(r"[A-Za-z0-9+/]{43}", key.get_secret_value()):
            raise ValueError("an EncodingAESKey has 43 letters and digits")
        return key

    @model_validator(mode="after")
    def _complete(self) -> Self:
        # WeChat may show the secret only once it has verified the callback, which needs the other three.
        _all_or_none(self, "corp_id", "token", "aes_key", *(["secret"] if self.secret else []))
        return self


class SmtpSettings(Record):
    host: str | None = None
    port: int = Field(default=587, ge=1, le=65535)
    security: Literal["starttls", "tls", "none"] | None = Field(default=None, description="unset, it goes by the port")
    username: str | None = None
    password: SecretStr | None = None
    sender: Annotated[str, AfterValidator(_address)] | None = None
    to: Listed = ()
    kinds: Listed = Field(default=("hand_off", "approval", "exchange", "request", "review"), description="of ticket")
    inbox_url: Url | None = Field(default=None, description="the staff inbox, for a link to the ticket")

    @field_validator("to")
    @classmethod
    def _addresses(cls, addresses: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(_address, addresses))

    @field_validator("kinds")
    @classmethod
    def _known(cls, kinds: tuple[str, ...]) -> tuple[str, ...]:
        if unknown := set(kinds) - set(get_args(TicketKind)):
            raise ValueError(f"there is no kind {unknown.pop()!r}. The kinds are {', '.join(get_args(TicketKind))}")
        return kinds

    @model_validator(mode="after")
    def _complete(self) -> Self:
        _all_or_none(self, "host", "sender", "to")
        _all_or_none(self, "username", "password")
        if self.password and self.security == "none" and self.host not in _THIS_MACHINE:
            raise ValueError("a password would travel in the clear. Set security to starttls or tls")
        return self
