"""A live shop's products: a copy to search, with each price and stock read from the shop before it is quoted."""

import logging
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice

from sqlalchemy import select

from kefu_tools.contract.errors import KefuError, UnavailableError
from kefu_tools.products.catalog import MAX_MATCHES, Catalog, products
from kefu_tools.products.records import Offer, Product, Variant
from kefu_tools.shop.protocol import ListsProducts
from kefu_tools.shop.records import lookup_key
from kefu_tools.store.database import Database
from kefu_tools.store.live_reads import LiveReads

logger = logging.getLogger("kefu.products")

_COPIED_AT = "products_copied_at"
_COPIED_WHOLE_AT = "products_copied_whole_at"
_CHANGES_EVERY = timedelta(minutes=5)
_WHOLE_EVERY = timedelta(days=1)
_CLOCKS_DIFFER_BY = timedelta(minutes=10)
_SECONDS_BETWEEN_TRIES = 30
_FIRST_WAIT_SECONDS = 5
_BATCH = 50


class LiveCatalog(Catalog):
    """Using it brings the copy up to date in the background: changes every five minutes, and all of it once a day."""

    def __init__(self, database: Database, shop: ListsProducts, reads: LiveReads) -> None:
        super().__init__(database)
        self._shop = shop
        self._reads = reads
        self._guard = threading.Lock()
        self._copying: threading.Thread | None = None
        self._tried_at = float("-inf")
        self._closed = False

    def copy(self, *, whole: bool = False) -> int:
        """Bring the copy up to date now, and return how many products were read. Only a whole copy drops any."""
        started, last = datetime.now(UTC), self._flag_time(_COPIED_AT)
        whole = whole or self._is_older(_COPIED_WHOLE_AT, _WHOLE_EVERY)
        listed = iter(self._shop.products(None if whole or last is None else last - _CLOCKS_DIFFER_BY))
        seen: set[str] = set()
        while batch := list(islice(listed, _BATCH)):
            if self._closed:
                return len(seen)
            self.save(batch)
            seen.update(lookup_key(product.id) for product in batch)
        if self._closed:
            return len(seen)
        with self.database.write("catalog") as connection:
            if whole:
                for gone in set(connection.scalars(select(products.c.key))) - seen:
                    self.remove([gone])
                self.database.set_flag(_COPIED_WHOLE_AT, started.isoformat())
            self.database.set_flag(_COPIED_AT, started.isoformat())
        return len(seen)

    def named(self, name: str) -> list[Product]:
        """Raises `UnavailableError` where a product may only be missing because the first copy is not finished."""
        found = super().named(name)
        if not (found or self._flag_time(_COPIED_AT) or self.find(name)):
            raise UnavailableError("The shop's products have not been read yet.")
        return found

    def variants(self, sku: str) -> list[tuple[Product, Variant]]:
        return super().variants(sku) if super().named(sku) else []

    def some(self, limit: int = MAX_MATCHES) -> list[Product]:
        self._keep_current()
        return super().some(limit)

    def offers(self, variants: Sequence[Variant]) -> list[Offer | None]:
        if self.quotes is not None or not variants:
            return super().offers(variants)
        stored = [self._product_of(variant) for variant in variants]
        wanted = {product.id: product for product in stored if product}
        with ThreadPoolExecutor(len(wanted) or 1, "kefu-quote") as pool:
            asked = {product_id: pool.submit(copy_context().run, self._read, product_id) for product_id in wanted}
        current: dict[str, Product | None] = {}
        for product_id, answer in asked.items():
            if error := answer.exception():
                logger.warning("No quote for product %s: %s.", product_id, type(error).__name__)
            else:
                current[product_id] = answer.result()
                self._store(wanted[product_id], answer.result())
        return [
            _offer_of(variant, current[product.id]) if product and product.id in current else None
            for variant, product in zip(variants, stored, strict=True)
        ]

    def close(self) -> None:
        self._closed = True

    def _read(self, product_id: str) -> Product | None:
        return self._reads.get(("product", product_id), partial(self._shop.product, product_id))

    def _product_of(self, variant: Variant) -> Product | None:
        """Shops do give one SKU to several products."""
        owners = [product for product, own in self.variants(variant.sku) if _is_same(own, variant)]
        return owners[0] if len(owners) == 1 else None

    def _store(self, stored: Product, current: Product | None) -> None:
        undated = {"variants": {"__all__": {"at"}}}
        if current is None:
            self.remove([stored.id])
        elif current.model_dump(exclude=undated) != stored.model_dump(exclude=undated):
            self.save([current])

    def _hits(self, wanted: set[str]) -> list[tuple[str, str, int]]:
        self._keep_current()
        return super()._hits(wanted)

    def _keep_current(self) -> None:
        """Only the first copy is waited for, and only for its first seconds."""
        with self._guard:
            now = time.monotonic()
            is_idle = self._copying is None or not self._copying.is_alive()
            if is_idle and now - self._tried_at > _SECONDS_BETWEEN_TRIES:
                self._tried_at = now
                if self._is_older(_COPIED_AT, _CHANGES_EVERY):
                    self._copying = threading.Thread(target=self._copy_or_log, name="kefu-products", daemon=True)
                    self._copying.start()
            copying, wait = self._copying, self._tried_at + _FIRST_WAIT_SECONDS - now
        if copying and wait > 0 and self._flag_time(_COPIED_AT) is None:
            copying.join(wait)

    def _copy_or_log(self) -> None:
        try:
            self.copy()
        except Exception as error:  # Only kefu's own errors are known to hold no key.
            cause = error if isinstance(error, KefuError) else type(error).__name__
            logger.warning("The shop's products could not be read: %s", cause)

    def _flag_time(self, name: str) -> datetime | None:
        moment = self.database.flag(name)
        return datetime.fromisoformat(moment) if moment else None

    def _is_older(self, name: str, age: timedelta) -> bool:
        moment = self._flag_time(name)
        return moment is None or datetime.now(UTC) - moment > age


def _is_same(one: Variant, other: Variant) -> bool:
    return (one.sku, one.label, one.url) == (other.sku, other.label, other.url)


def _offer_of(variant: Variant, product: Product | None) -> Offer:
    """One that the shop no longer lists is sold out."""
    for current in product.variants if product else ():
        if (current.sku, current.label) == (variant.sku, variant.label):
            return current
    return variant.model_copy(update={"stock": False})
