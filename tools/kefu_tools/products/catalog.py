"""The products kept in kefu's database, and their offers."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from sqlalchemy import JSON, Column, Integer, Table, Text, delete, func, select

from kefu_tools.contract.errors import NotFoundError
from kefu_tools.knowledge.terms import terms
from kefu_tools.products import naming
from kefu_tools.products.records import Offer, Product, Variant
from kefu_tools.shop.records import lookup_key
from kefu_tools.store.database import Database
from kefu_tools.store.schema import metadata

logger = logging.getLogger("kefu.products")

products = Table(
    "products",
    metadata,
    Column("key", Text, primary_key=True),
    Column("record", JSON, nullable=False),
)
product_terms = Table(
    "product_terms",
    metadata,
    Column("term", Text, primary_key=True),
    Column("product_key", Text, primary_key=True, index=True),
    Column("weight", Integer, nullable=False),
)

MAX_MATCHES = 2000


class Catalog:
    """Offers are those last saved, unless `quotes` is set: a function that asks the shop's own system for one.

    If it raises, or takes longer than `quote_seconds`, that variant's stock is unknown.
    """

    def __init__(self, database: Database) -> None:
        self.database = database
        self.quotes: Callable[[Variant], Offer] | None = None
        self.quote_seconds = 5.0

    def save(self, records: Iterable[Product]) -> None:
        """Add products, or replace whole those with the same id."""
        batch = {lookup_key(product.id): product for product in records}
        if not batch:
            return
        rows = [{"key": key, "record": p.model_dump(mode="json", exclude_defaults=True)} for key, p in batch.items()]
        index = [
            {"term": term, "product_key": key, "weight": weight}
            for key, product in batch.items()
            for term, weight in naming.index_terms(product).items()
        ]
        with self.database.write("catalog") as connection:
            self.remove(list(batch))
            connection.execute(products.insert(), rows)
            connection.execute(product_terms.insert(), index)

    def remove(self, ids: Sequence[str]) -> None:
        keys = [lookup_key(product_id) for product_id in ids]
        with self.database.write("catalog") as connection:
            connection.execute(delete(product_terms).where(product_terms.c.product_key.in_(keys)))
            connection.execute(delete(products).where(products.c.key.in_(keys)))

    def update(self, sku: str, /, **fields: Any) -> None:
        """Change fields of one variant, as in `update("C-16-512", stock=0)`."""
        with self.database.write("catalog"):
            for product in self.named(sku):
                if chosen := [variant for variant in product.variants if variant.is_called(sku)]:
                    changed = Variant.model_validate(dict(chosen[0]) | fields)
                    variants = tuple(changed if variant is chosen[0] else variant for variant in product.variants)
                    return self.save([product.model_copy(update={"variants": variants})])
        raise NotFoundError(f"No variant has the SKU {sku}.")

    def get(self, ids: Sequence[str]) -> list[Product]:
        """Those of the products that exist, in the order asked."""
        keys = [lookup_key(product_id) for product_id in ids]
        with self.database.read() as connection:
            found = {
                row.key: row.record for row in connection.execute(products.select().where(products.c.key.in_(keys)))
            }
        return [Product.model_validate(found[key]) for key in keys if key in found]

    def some(self, limit: int = MAX_MATCHES) -> list[Product]:
        with self.database.read() as connection:
            return self.get(connection.scalars(select(products.c.key).order_by(products.c.key).limit(limit)).all())

    def named(self, name: str) -> list[Product]:
        """The products with exactly this id, SKU, link or name."""
        return self.get(sorted(key for key, _, _ in self._hits({naming.identifier(name)}))[:MAX_MATCHES])

    def variants(self, sku: str) -> list[tuple[Product, Variant]]:
        """The variants with this SKU, each with its product. Shops do give one SKU to several."""
        return [
            (product, variant)
            for product in self.named(sku)
            for variant in product.variants
            if lookup_key(sku) in (lookup_key(variant.sku), lookup_key(product.code_of(variant)))
        ]

    def has_tag(self, tag: str) -> bool:
        """Whether any product is tagged so."""
        # The index has the words of a tag, which a shop may also run together.
        hits = Counter(key for key, _, _ in self._hits({*terms(tag), *terms(re.sub(r"[\W_]", "", tag))}))
        return any(product.is_tagged(tag) for product in self.get([key for key, _ in hits.most_common(MAX_MATCHES)]))

    def find(self, message: str) -> list[Product]:
        """The products that a message names, or else those of the kind that it asks about, best first."""
        hits = self._hits(naming.codes(message) | naming.topics(message))
        with self.database.read() as connection:
            total = connection.scalar(select(func.count()).select_from(products)) or 0
        return self.get(naming.choose(hits, total)[:MAX_MATCHES])

    def offers(self, variants: Sequence[Variant]) -> list[Offer | None]:
        """An offer for each variant, or None where its quote failed."""
        if self.quotes is None or not variants:
            return list(variants)
        pool = ThreadPoolExecutor(len(variants), "kefu-quote")
        asked = [pool.submit(self.quotes, variant) for variant in variants]
        pool.shutdown(wait=False)
        done = wait(asked, self.quote_seconds).done
        offers: list[Offer | None] = []
        for variant, quote in zip(variants, asked, strict=True):
            if error := quote.exception() if quote in done else TimeoutError():
                logger.warning("No quote for %s: %s.", variant.sku, type(error).__name__)
            offers.append(None if error else quote.result())
        return offers

    def close(self) -> None:
        """Stop any work in the background."""

    def _hits(self, wanted: set[str]) -> list[tuple[str, str, int]]:
        with self.database.read() as connection:
            rows = connection.execute(product_terms.select().where(product_terms.c.term.in_(wanted)))
            return [(key, term, weight) for term, key, weight in rows]
