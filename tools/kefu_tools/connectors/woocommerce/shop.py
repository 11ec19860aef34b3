"""A WooCommerce shop, live."""

import html
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice

from kefu_tools.connectors.woocommerce.addresses import set_address
from kefu_tools.connectors.woocommerce.api import PAGE_SIZE, Api, Json
from kefu_tools.connectors.woocommerce.orders import NOT_PLACED, to_order
from kefu_tools.connectors.woocommerce.products import Units, is_public, to_product
from kefu_tools.connectors.woocommerce.refunds import kefus_id, money, reason_for, refund_request
from kefu_tools.connectors.woocommerce.settings import WooCommerceSettings
from kefu_tools.contract.errors import KefuError, UnavailableError
from kefu_tools.products.records import Product
from kefu_tools.shop.protocol import CannotRefundError, Check, OutcomeUnknownError, Payout, ShopRefusedError
from kefu_tools.shop.records import Order, Refund, lookup_key

_ID = re.compile(r"[1-9][0-9]{0,17}")
_MOST_PAGES_SEARCHED = 20
_REQUESTS_AT_ONCE = 4


@contextmanager
def _documented_form() -> Iterator[None]:
    """A record that cannot be read is an outage, and never a missing record."""
    try:
        yield
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError) as error:
        raise UnavailableError("WooCommerce sent an answer that is not in its documented form.") from error


class WooCommerce:
    """An order's id is its number. A customer's id is the number of their account, or their billing e-mail address."""

    def __init__(self, settings: WooCommerceSettings) -> None:
        self._api = Api(settings)
        self._just_read = threading.local()

    def close(self) -> None:
        self._api.close()

    # Orders

    @_documented_form()
    def order(self, order_id: str) -> Order | None:
        found = self._find(order_id)
        return self._whole(found) if found else None

    @_documented_form()
    def orders(self, customer_id: str, limit: int = 20) -> Sequence[Order]:
        if _ID.fullmatch(customer_id):
            candidates = self._search(customer=customer_id, per_page=min(max(limit, 1), PAGE_SIZE))
        elif "@" in customer_id:
            candidates = self._search(search=customer_id)  # It also finds joann@ for ann@.
        else:
            return []
        own = islice((order for order in candidates if to_order(order).belongs_to(customer_id)), limit)
        with ThreadPoolExecutor(_REQUESTS_AT_ONCE, "kefu-woocommerce") as pool:
            return list(pool.map(self._whole, own))

    def _find(self, number: str) -> Json | None:
        """The number is the id, unless a plug-in makes its own. It may then end in the id, or be searched for."""
        key = lookup_key(number)
        digits = re.search(rf"{_ID.pattern}(?=\D*$)", key)
        if digits is None:
            return None
        order: Json | None = self._api.get(f"orders/{digits[0]}")
        if order and lookup_key(str(order["number"])) == key:
            return None if order["status"] in NOT_PLACED else order
        if not self._has_own_numbers():
            return None
        return next((one for one in self._search(search=key) if lookup_key(str(one["number"])) == key), None)

    def _has_own_numbers(self) -> bool:
        latest = self._api.get("orders", per_page=5, _fields="id,number")
        return any(str(order["id"]) != str(order["number"]) for order in latest)

    def _search(self, **query: str | int) -> Iterator[Json]:
        """Newest first."""
        for number, page in enumerate(self._api.pages("orders", orderby="date", order="desc", **query), 1):
            yield from (order for order in page if order["status"] not in NOT_PLACED)
            if number == _MOST_PAGES_SEARCHED:
                raise UnavailableError("WooCommerce's search found too many orders to go through.")

    def _whole(self, order: Json) -> Order:
        return to_order(order, self._refunds(order) if order["refunds"] else ())

    def _refunds(self, order: Json) -> list[Json]:
        return self._api.all(f"orders/{order['id']}/refunds")

    # Products

    def products(self, changed_since: datetime | None = None) -> Iterator[Product]:
        query: dict[str, str | int] = {"status": "publish", "orderby": "id", "order": "asc"}
        if changed_since:
            since = changed_since.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="seconds")
            query |= {"modified_after": since, "dates_are_gmt": "true"}
        with _documented_form(), ThreadPoolExecutor(_REQUESTS_AT_ONCE, "kefu-woocommerce") as pool:
            for page in self._api.pages("products", **query):
                yield from filter(None, pool.map(self._with_variations, page))

    @_documented_form()
    def product(self, product_id: str) -> Product | None:
        product = self._api.get(f"products/{product_id}") if _ID.fullmatch(product_id) else None
        return self._with_variations(product) if product and product["type"] != "variation" else None

    def _with_variations(self, product: Json) -> Product | None:
        if not is_public(product):
            return None
        path = f"products/{product['id']}/variations"
        variations = self._api.all(path, orderby="id", order="asc") if product["type"] == "variable" else []
        return to_product(product, variations, self._units)

    @cached_property
    def _units(self) -> Units:
        weight = self._api.get("settings/products/woocommerce_weight_unit")["value"]
        return Units(self._api.get("data/currencies/current")["code"], weight)

    # Writes

    @_documented_form()
    def cancel(self, order_id: str) -> None:
        """WooCommerce would cancel even a completed order, so its state is checked before and after."""
        order = self._existing(order_id)
        if order["status"] == "cancelled" and not order["date_completed_gmt"]:
            return
        _check_not_shipped(order)
        path = f"orders/{order['id']}"
        changed = self._api.write("PUT", path, {"status": "cancelled"})
        if changed["date_completed_gmt"]:
            self._api.write("PUT", path, {"status": "completed"})
            raise ShopRefusedError("The order has just shipped.")
        if changed["status"] not in ("cancelled", "refunded"):
            raise ShopRefusedError(f"WooCommerce kept it as {changed['status']}.")

    @_documented_form()
    def change_address(self, order_id: str, address: str) -> None:
        order = self._existing(order_id)
        _check_not_shipped(order)
        set_address(self._api, order, address)

    def pay_refund(self, refund: Refund) -> Payout:
        """It uses what `find_refund` has just read. A crash during another read would leave the outcome unknown."""
        with _documented_form():
            read_for, order, earlier = getattr(self._just_read, "payment", (None, None, []))
            self._just_read.payment = None, None, []
            if read_for != refund.id:
                order, earlier = self._with_refunds(refund)
            if order is None:
                raise ShopRefusedError(f"WooCommerce no longer has order {refund.order_id}.")
            request = refund_request(refund, order, earlier)
        if order["currency"] != refund.currency:
            raise ShopRefusedError(f"The order is now in {order['currency']}.")
        try:
            made = self._api.write("POST", f"orders/{order['id']}/refunds", request)
        except ShopRefusedError as refusal:
            raise CannotRefundError(str(refusal)) from None
        if not (isinstance(made, dict) and made.get("refunded_payment")):
            raise OutcomeUnknownError("WooCommerce recorded it, and does not say that the gateway paid it.")
        return Payout(id=str(made["id"]))

    @_documented_form()
    def find_refund(self, refund: Refund) -> Payout | None:
        """WooCommerce stores a refund, then asks the gateway, and then marks it as paid or deletes it."""
        order, earlier = self._with_refunds(refund)
        found = next((one for one in earlier if kefus_id(one) == refund.id), None)
        if found is None:
            self._just_read.payment = refund.id, order, earlier
            return None
        if money(found["amount"]) != refund.amount:
            raise OutcomeUnknownError(f"WooCommerce has it for another amount, {found['amount']}.")
        is_by_hand = found["reason"] != reason_for(refund)
        if not (found["refunded_payment"] or is_by_hand):
            raise OutcomeUnknownError("WooCommerce recorded it, and does not say that the gateway paid it.")
        return Payout(id=str(found["id"]))

    @_documented_form()
    def add_note(self, order_id: str, note_id: str, text: str) -> None:
        path = f"orders/{self._existing(order_id)['id']}/notes"
        if not any(note_id in note["note"] for note in self._api.get(path)):
            # A note is HTML, and loses its backslashes.
            note = html.escape(f"{text} (kefu {note_id})", quote=False).replace("\\", "&#92;")
            self._api.write("POST", path, {"note": note, "customer_note": False})

    def _with_refunds(self, refund: Refund) -> tuple[Json | None, list[Json]]:
        order = self._find(refund.order_id)
        return order, self._refunds(order) if order else []

    def _existing(self, order_id: str) -> Json:
        if (order := self._find(order_id)) is None:
            raise ShopRefusedError(f"WooCommerce no longer has order {order_id}.")
        return order

    # kefu doctor

    def check_access(self) -> list[Check]:
        checks = [_check("read orders", self._check_orders)]
        if checks[0].problem:
            return checks
        return [
            *checks,
            _check("read products", lambda: (self._api.get("products", per_page=1), self._units)),
            # An empty batch needs every permission of a write, and changes nothing.
            _check("change orders", lambda: self._api.write("POST", "orders/batch", {})),
            *self._check_gateways(),
        ]

    def _check_orders(self) -> None:
        latest = next(self._search(per_page=1), None)
        if latest and self.order(str(latest["number"])) is None:
            raise UnavailableError(f"Order {latest['number']} is not found by its number, which a plug-in has made.")

    def _check_gateways(self) -> list[Check]:
        """A gateway that cannot refund is no fault, since staff pay its refunds."""
        try:
            with _documented_form():
                gateways = [gateway for gateway in self._api.get("payment_gateways") if gateway["enabled"]]
                by_hand = [one["id"] for one in gateways if "refunds" not in one["method_supports"]]
        except KefuError as error:
            return [Check(name="read payment gateways", problem=str(error))]
        return [Check(name=f"pay refunds, except by {', '.join(by_hand)}" if by_hand else "pay refunds")]


def _check_not_shipped(order: Json) -> None:
    record = to_order(order)
    if record.status not in ("paid", "unpaid"):
        raise ShopRefusedError(f"The order is {'shipped' if record.status == 'shipped' else order['status']}.")


def _check(name: str, attempt: Callable[[], object]) -> Check:
    try:
        with _documented_form():
            attempt()
    except KefuError as error:
        return Check(name=name, problem=str(error))
    return Check(name=name)
