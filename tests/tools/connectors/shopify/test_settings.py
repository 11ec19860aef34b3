import pytest

from kefu.settings import load_settings
from kefu_tools.contract.errors import SettingsError


@pytest.mark.parametrize(
    "shop", ["mugs", "Mugs.myshopify.com", "https://mugs.myshopify.com/", "https://admin.shopify.com/store/mugs"]
)
def test_a_store_can_be_named_as_people_copy_it(shop):
    assert load_settings(shopify={"shop": shop, "token": "t"}).shopify.shop == "https://mugs.myshopify.com"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"shop": "mugs.example", "token": "hush"}, "not its own domain"),
        ({"shop": "mugs.myshopify.com.example", "token": "hush"}, "not its own domain"),
        ({"shop": "mugs"}, "either token, or client_id with client_secret"),
        ({"shop": "mugs", "client_secret": "hush"}, "either token"),
        ({"shop": "mugs", "token": "hush\n"}, "no token has"),
        ({"token": "hush"}, "set shop too"),
    ],
)
def test_settings_that_cannot_work_are_refused_without_showing_a_secret(table, cause):
    with pytest.raises(SettingsError, match=cause) as raised:
        load_settings(shopify=table)
    assert "hush" not in str(raised.value)
