"""The `[woocommerce]` table of kefu.toml."""

from pydantic import SecretStr

from kefu_tools.contract.results import Record
from kefu_tools.services.shop_settings import Url


class WooCommerceSettings(Record):
    url: Url | None = None
    key: SecretStr | None = None
    secret: SecretStr | None = None
