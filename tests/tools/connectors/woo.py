"""What the WooCommerce suite needs: a way to stock a shop and read its books, and a relay that makes faults."""

import os
import re
import uuid
from contextlib import ExitStack, closing, contextmanager
from decimal import Decimal

import httpx2

from tests.tools.connectors.woo_stand_in import KEY, SECRET, Server, StandIn

CASPER = {"first_name": "Ann", "last_name": "Lee", "address_1": "1 Main St", "address_2": "Apt 2", "city": "Casper"}
CASPER |= {"state": "WY", "postcode": "82601", "country": "US"}


def unique(prefix):
    return f"{prefix}{uuid.uuid4().hex[:8]}"


class Admin:
    """The shopkeeper, who works through the same REST API. It adds a tax of 8.25% in Wyoming, and a tee in 3 sizes."""

    def __init__(self, url, key, secret):
        self.url, self.key, self.secret = url, key, secret
        self._client = httpx2.Client(base_url=f"{url.rstrip('/')}/wp-json/wc/v3/", auth=(key, secret), timeout=60)
        self.call("PUT", "settings/general/woocommerce_calc_taxes", {"value": "yes"})
        self._tax = self.call("POST", "taxes", {"country": "US", "state": "WY", "rate": "8.25", "shipping": True})
        self.tee, self.sizes = self.add_tee()

    def call(self, method, path, body=None, **query):
        response = self._client.request(method, path, json=body, params=query)
        assert response.is_success, response.text
        return response.json()

    def close(self):
        self.call("DELETE", f"taxes/{self._tax['id']}", force="true")
        self._client.close()

    def add_tee(self):
        sku, sizes = unique("TEE"), {"M": 500, "L": 500, "XL": 0}
        option = {"name": "Size", "variation": True, "visible": True, "options": list(sizes)}
        tee = {"name": f"Salt & Pepper Tee {sku}", "type": "variable", "sku": sku, "attributes": [option]}
        tee = self.call("POST", "products", tee | {"description": "<p>Soft <b>cotton</b></p>"})
        variations = {}
        for size, stock in sizes.items():
            variation = {
                "sku": f"{sku}-{size}",
                "regular_price": "19.99",
                "manage_stock": True,
                "stock_quantity": stock,
            }
            variation["attributes"] = [{"name": "Size", "option": size}]
            variations[size] = self.call("POST", f"products/{tee['id']}/variations", variation)
        return tee, variations

    def line(self, size, quantity, **amounts):
        return {"product_id": self.tee["id"], "variation_id": self.sizes[size]["id"], "quantity": quantity, **amounts}

    def add_order(self, email, *, shipped=False, gateway=None, **fields):
        """By default 3 tees at 19.99, less 6.00, plus 4.45 of tax, and 5.00 of shipping with 0.41 of tax: 63.83."""
        order = {"payment_method": "kefu_test", "payment_method_title": "Test card", "set_paid": True}
        order |= {"billing": CASPER | {"email": email}, "shipping": CASPER}
        order["line_items"] = [self.line("M", 3, subtotal="59.97", total="53.97")]
        order["shipping_lines"] = [{"method_id": "flat_rate", "total": "5.00"}]
        order["meta_data"] = [{"key": "gateway", "value": gateway}] if gateway else []
        made = self.call("POST", "orders", order | fields)
        return self.set_status(made, "completed") if shipped else made

    def set_status(self, order, status):
        return self.call("PUT", f"orders/{order['id']}", {"status": status})

    def now(self, order):
        return self.call("GET", f"orders/{order['id']}")

    def refunds(self, order):
        """Oldest first."""
        return sorted(self.call("GET", f"orders/{order['id']}/refunds"), key=lambda refund: refund["id"])

    def notes(self, order):
        return [note["note"] for note in sorted(self.call("GET", f"orders/{order['id']}/notes"), key=lambda n: n["id"])]

    def paid_out(self, order):
        """What the gateway itself has paid, whatever WooCommerce has recorded."""
        return [Decimal(note.split()[-1]) for note in self.notes(order) if note.startswith("Gateway paid")]


@contextmanager
def open_admin():
    """On the WooCommerce in KEFU_TEST_WOOCOMMERCE, or else on the stand-in."""
    with ExitStack() as stack:
        if url := os.environ.get("KEFU_TEST_WOOCOMMERCE"):
            access = url, os.environ["KEFU_TEST_WOOCOMMERCE_KEY"], os.environ["KEFU_TEST_WOOCOMMERCE_SECRET"]
        else:
            access = stack.enter_context(StandIn()).url, KEY, SECRET
        yield stack.enter_context(closing(Admin(*access)))


class Relay(Server):
    """Stands between kefu and the shop. `requests` has each one's method and path."""

    def __init__(self, shop_url):
        super().__init__()
        self.requests, self._faults = [], []
        self._client = httpx2.Client(base_url=shop_url, timeout=60)

    def once(self, pattern, fault):
        """The next request that matches goes to `fault`, with a function that passes it on and returns the answer."""
        self._faults.append((pattern, fault))

    def answer(self, method, target, headers, body):
        def forward():
            kept = {name: headers[name] for name in ("authorization", "content-type") if name in headers}
            response = self._client.request(method, target.lstrip("/"), headers=kept, content=body)
            return response.status_code, response.content, {"content-type": "application/json"}

        request = f"{method} {target.split('?')[0].removeprefix('/wp-json/wc/v3/')}"
        self.requests.append(request)
        for entry in list(self._faults):
            if re.fullmatch(entry[0], request):
                self._faults.remove(entry)
                return entry[1](forward)
        return forward()

    def handle_error(self, request, client_address):
        """A client that is killed leaves a broken pipe."""


def lose_request(forward):
    return None


def lose_answer(forward):
    forward()


def answer_with(status, body=b"<html>Sorry</html>", **headers):
    return lambda forward: (status, body, {name.replace("_", "-"): value for name, value in headers.items()})
