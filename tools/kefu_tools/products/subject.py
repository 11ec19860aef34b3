"""The subject of the products that the shop sells."""

from kefu_tools.contract.intents import PRODUCT, Intent
from kefu_tools.products.tools import product_tools
from kefu_tools.subject import Subject

_ALSO, _FOLLOW_UPS = ("search_knowledge",), ("product_fact", "product_comparison")

PRODUCTS = Subject(
    name="products",
    tools=lambda services: product_tools(services.store.catalog, services.store.settings),
    intents=[
        Intent(
            name=name, tool="search_products", role=PRODUCT, phrase="which_product", follow_ups=_FOLLOW_UPS, also=_ALSO
        )
        for name in ("products", "product_fact", "product_comparison")
    ],
)
