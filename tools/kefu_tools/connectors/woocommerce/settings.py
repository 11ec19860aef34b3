"""The `[woocommerce]` table of kefu.toml."""

from typing import Self
from urllib.parse import urlsplit

from pydantic import SecretStr, model_validator

from kefu_tools.contract.results import Record
from kefu_tools.services.shop_settings import Url

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class WooCommerceSettings(Record):
    """`url` is the site's own address. `key` and `secret` are a REST API key's, with read and write permission."""

    url: Url | None = None
    key: SecretStr | None = None
    secret: SecretStr | None = None

    @model_validator(mode="after")
    def _whole_and_private(self) -> Self:
        if not (self.url or self.key or self.secret):
            return self
        if not (self.url and self.key and self.secret):
            raise ValueError("set all of url, key and secret")
        address = urlsplit(self.url)
        if address.scheme != "https" and address.hostname not in _THIS_MACHINE:
            raise ValueError("url must start with https://, since each request carries the key")
        if address.query or address.fragment or address.username or "/wp-json" in address.path:
            raise ValueError("url must be the site's own address, such as https://shop.example")
        return self
