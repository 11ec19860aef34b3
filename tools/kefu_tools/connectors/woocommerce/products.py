"""WooCommerce's products and variations as kefu's records."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from kefu_tools.connectors.woocommerce.api import Json, plain
from kefu_tools.connectors.woocommerce.refunds import money
from kefu_tools.products.records import Product, Variant


class Units(NamedTuple):
    """What a shop's prices and weights are in."""

    currency: str
    weight: str


def is_public(product: Json) -> bool:
    is_listed = product["status"] == "publish" and product.get("catalog_visibility") != "hidden"
    return is_listed and not product.get("post_password")


def to_product(product: Json, variations: Sequence[Json], units: Units) -> Product | None:
    """None if it has nothing with a price."""
    for_sale = [one for one in variations if one["status"] == "publish"] if product["type"] == "variable" else [product]
    variants = tuple(_variant(product, one, units) for one in for_sale if one["price"] not in ("", None))
    if not variants:
        return None
    categories = [plain(category["name"]) for category in product["categories"]]
    tags = [plain(tag["name"]) for tag in (*product["tags"], *product.get("brands", ()))]
    return Product(
        id=str(product["id"]),
        name=plain(product["name"]),
        category=categories[0] if categories else "",
        keywords=", ".join([*categories[1:], *tags]),
        description=plain(f"{product['short_description']} {product['description']}"),
        variants=variants,
    )


def _variant(product: Json, own: Json, units: Units) -> Variant:
    """`own` is a variation, or the product itself if it has none."""
    options = {} if own is product else {plain(one["name"]): plain(one["option"]) for one in own["attributes"]}
    shared = [one for one in product["attributes"] if one["visible"]]
    specs = {plain(one["name"]): ", ".join(map(plain, one["options"])) for one in shared} | options
    if weight := own["weight"] or product["weight"]:
        specs["weight"] = f"{weight} {units.weight}"
    return Variant(
        sku=own["sku"] or str(own["id"]),
        label=" / ".join(options.values()),
        price=money(own["price"]),
        currency=units.currency,
        stock=_stock(own),
        specs=specs,
        url=own["permalink"] or None,
        at=datetime.now(UTC),
    )


def _stock(own: Json) -> int | bool:
    """What is on back order can be bought, but is not in stock."""
    if own["stock_status"] != "instock":
        return False
    if own["manage_stock"] and own["stock_quantity"] is not None:
        return max(int(own["stock_quantity"]), 0)
    return True
