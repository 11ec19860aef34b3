"""The `[shopify]` table of kefu.toml."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, SecretStr, model_validator

from kefu_tools.contract.results import Record

_STORE = re.compile(r"(?:https://)?(?:admin\.shopify\.com/store/)?([a-z0-9][a-z0-9-]*)(?:\.myshopify\.com)?/?")
_LOOPBACK = re.compile(r"http://(?:127\.0\.0\.1|localhost):\d+")


def _origin(shop: str) -> str:
    """Credentials go to Shopify's own domain, or to a mock on this machine, and nowhere else."""
    shop = shop.strip().lower()
    if _LOOPBACK.fullmatch(shop):
        return shop
    if not (store := _STORE.fullmatch(shop)):
        raise ValueError("use the store's address at Shopify, such as my-store.myshopify.com, and not its own domain")
    return f"https://{store[1]}.myshopify.com"


class ShopifySettings(Record):
    """`token` is an Admin API access token. With `client_id` and `client_secret`, kefu fetches and renews its own."""

    shop: Annotated[str, AfterValidator(_origin)] | None = None
    token: SecretStr | None = None
    client_id: str | None = None
    client_secret: SecretStr | None = None

    @model_validator(mode="after")
    def _one_way_to_sign_in(self) -> Self:
        given = bool(self.token), bool(self.client_id), bool(self.client_secret)
        if self.shop and given not in ((True, False, False), (False, True, True)):
            raise ValueError("set either token, or client_id with client_secret")
        if any(given) and not self.shop:
            raise ValueError("set shop too, such as my-store.myshopify.com")
        if self.token and not re.fullmatch(r"[!-~]+", self.token.get_secret_value()):
            raise ValueError("the token has a space or another character that no token has")
        return self
