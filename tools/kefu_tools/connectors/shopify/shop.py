"""A Shopify store as a `Shop`. Each method is described by its protocol, in `shop/protocol.py`."""

import time
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from zoneinfo import ZoneInfo

from kefu_tools.connectors.shopify import access, changes, queries, refunds
from kefu_tools.connectors.shopify.api import AdminApi, Node, quoted
from kefu_tools.connectors.shopify.orders import as_order, find_order, search_orders
from kefu_tools.connectors.shopify.products import is_public, read_product
from kefu_tools.connectors.shopify.settings import ShopifySettings
from kefu_tools.products.records import Product
from kefu_tools.shop.protocol import Check, Payout, ShopRefusedError
from kefu_tools.shop.records import GUEST, Order, Refund, customer_key

_ORDERS_A_PAGE = 10
_PRODUCTS_A_PAGE = 25
# Shopify ignores a filter that it cannot use, and then lists every order of the store.
_MOST_STRANGERS = 30


class Shopify:
    """It makes no request until it is used, and caches no order or product."""

    def __init__(self, settings: ShopifySettings, *, sleep: Callable[[float], None] = time.sleep) -> None:
        self._api = AdminApi(settings, sleep)

    def order(self, order_id: str) -> Order | None:
        order = find_order(self._api, order_id)
        return self._record(order) if order else None

    def orders(self, customer_id: str, limit: int = 20) -> Sequence[Order]:
        """`customer_id` is Shopify's number for the customer, or an e-mail address."""
        if customer_id.startswith(GUEST):
            own = self.order(customer_id.removeprefix(GUEST))
            return [own] if own and limit else []
        if customer_id.isascii() and customer_id.isdecimal() and len(customer_id) < 20:
            search = f"customer_id:{customer_id}"
        else:
            search = f"email:{quoted(customer_key(customer_id))}"
        found = islice(search_orders(self._api, search, min(limit, _ORDERS_A_PAGE)), limit + _MOST_STRANGERS)
        return list(islice((order for order in map(self._record, found) if order.belongs_to(customer_id)), limit))

    def products(self, changed_since: datetime | None = None) -> Iterator[Product]:
        search = "status:active published_status:published"
        if changed_since:
            search += f" updated_at:>='{changed_since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}'"
        for product in filter(is_public, self._api.nodes(queries.PRODUCTS, _PRODUCTS_A_PAGE, search=search)):
            yield self._product(product)

    def product(self, product_id: str) -> Product | None:
        product = self._api.query(queries.PRODUCT, handle=product_id)["product"]
        return self._product(product) if product and is_public(product) else None

    def cancel(self, order_id: str) -> None:
        changes.cancel(self._api, self._existing(order_id))

    def change_address(self, order_id: str, address: str) -> None:
        changes.change_address(self._api, self._existing(order_id), address)

    def add_note(self, order_id: str, note_id: str, text: str) -> None:
        changes.add_note(self._api, self._existing(order_id), note_id, text)

    def pay_refund(self, refund: Refund) -> Payout:
        order = self._existing(refund.order_id)
        return refunds.pay(self._api, order, self._record(order), refund)

    def find_refund(self, refund: Refund) -> Payout | None:
        return refunds.find_payout(self._api, refund)

    def check_access(self) -> Sequence[Check]:
        return access.check_access(self._api)

    def close(self) -> None:
        self._api.close()

    @cached_property
    def _store(self) -> Node:
        return dict(self._api.query(queries.SHOP)["shop"])

    def _record(self, order: Node) -> Order:
        return as_order(order, ZoneInfo(self._store["ianaTimezone"]))

    def _product(self, product: Node) -> Product:
        return read_product(self._api, product, self._store["currencyCode"], datetime.now(UTC))

    def _existing(self, order_id: str) -> Node:
        if not (order := find_order(self._api, order_id)):
            raise ShopRefusedError(f"Shopify does not show an order {order_id}.")
        return order
