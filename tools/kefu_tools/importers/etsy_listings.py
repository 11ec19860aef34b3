"""An Etsy listing, which is one row that lists its variations' values and SKUs, as variants."""

import math
import re
from itertools import product

from kefu_tools.importers.product_specs import one_line, spec_name
from kefu_tools.importers.tables import Row
from kefu_tools.products.records import Variant

MAX_VARIATIONS = 5000


def _listed(cell: str) -> list[str]:
    """Etsy joins values with a bare comma, so one with a space after it is part of a value, unless all are so."""
    separator = r",(?! )" if re.search(r",(?! )", cell) else ","
    return list(filter(None, map(one_line, re.split(separator, cell))))


def _variations(row: Row) -> dict[str, list[str]]:
    variations = {}
    for number, entry in enumerate(row.entries(), 1):
        name = spec_name(one_line(entry.text("variation") or entry.text("variation_type")))
        if not name or name in variations:
            name = f"{name or 'option'} {number}"
        if values := _listed(entry.shown("variation_values")):
            variations[name] = list(dict.fromkeys(values))
    return variations


def listing_skus(row: Row) -> list[str]:
    return [row.holding("sku", sku).id("sku") for sku in _listed(row.text("sku"))]


def listing_variants(row: Row, listing: Variant) -> list[Variant]:
    """One variant for each combination of values, at the listing's price.

    The listing's quantity is that of them all, so each is only in stock or sold out. SKUs are paired with values only
    where there is one variation and one SKU for each value.
    """
    variations, skus = _variations(row), listing_skus(row)
    count = math.prod(map(len, variations.values()))
    if count > MAX_VARIATIONS:
        raise row.error(f"this listing has more than the limit of {MAX_VARIATIONS:,} combinations")
    if len(skus) == 1:
        skus *= count
    elif len(skus) != count or sum(len(values) > 1 for values in variations.values()) > 1:
        skus = [""] * count
    stock = listing.stock
    if count > 1 and stock is not None:
        stock = bool(stock)
    variants = []
    for sku, chosen in zip(skus, product(*variations.values()), strict=True):
        specs = listing.specs | dict(zip(variations, chosen, strict=True))
        own = {"sku": sku, "label": "/".join(chosen), "stock": stock, "specs": specs}
        variants.append(listing.model_copy(update=own))
    return variants
