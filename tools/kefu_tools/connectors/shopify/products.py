"""Shopify's products as kefu's."""

from datetime import datetime

from kefu_tools.connectors.shopify import queries
from kefu_tools.connectors.shopify.api import AdminApi, Node, number_of
from kefu_tools.importers.values import is_web_link
from kefu_tools.products.records import Product, Variant

_ONLY_VARIANT = "Default Title"


def is_public(product: Node) -> bool:
    """Whether the online store lists it."""
    return product["status"] == "ACTIVE" and bool(product["publishedAt"])


def read_product(api: AdminApi, product: Node, currency: str, now: datetime) -> Product:
    """Its id is its handle, as in an import."""
    api.read_to_end(product, "variants", queries.MORE_VARIANTS)
    return Product(
        id=product["handle"],
        name=product["title"],
        category=product["productType"],
        keywords=", ".join(filter(None, (product["vendor"], *product["tags"]))),
        description=product["description"],
        variants=tuple(_variant(product, variant, currency, now) for variant in product["variants"]),
    )


def _variant(product: Node, variant: Node, currency: str, now: datetime) -> Variant:
    page = product["onlineStoreUrl"] or ""
    return Variant(
        sku=variant["sku"] or number_of(variant),
        label="" if variant["title"] == _ONLY_VARIANT else variant["title"],
        specs={one["name"]: one["value"] for one in variant["selectedOptions"] if one["value"] != _ONLY_VARIANT},
        price=variant["price"],
        currency=currency,
        stock=_stock(variant),
        url=f"{page}?variant={number_of(variant)}" if is_web_link(page) else None,
        at=now,
    )


def _stock(variant: Node) -> int | bool:
    """There is no count where stock is not tracked, or where the shop goes on selling what has run out."""
    count: int = variant["inventoryQuantity"] or 0
    if not variant["availableForSale"]:
        return 0
    return count if variant["inventoryItem"]["tracked"] and count > 0 else True
