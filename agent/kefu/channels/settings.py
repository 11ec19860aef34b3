"""The `[chatwoot]`, `[wechat]` and `[smtp]` tables of kefu.toml."""

from pydantic import SecretStr

from kefu_tools.contract.results import Record
from kefu_tools.services.shop_settings import Url


class ChatwootSettings(Record):
    url: Url | None = None
    token: SecretStr | None = None
    secret: SecretStr | None = None


class WeChatSettings(Record):
    corp_id: str | None = None
    secret: SecretStr | None = None
    token: SecretStr | None = None
    aes_key: SecretStr | None = None


class SmtpSettings(Record):
    host: str | None = None
