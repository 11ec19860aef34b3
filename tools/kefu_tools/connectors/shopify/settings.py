"""The `[shopify]` table of kefu.toml."""

from pydantic import SecretStr

from kefu_tools.contract.results import Record


class ShopifySettings(Record):
    shop: str | None = None
    token: SecretStr | None = None
    client_id: str | None = None
    client_secret: SecretStr | None = None
