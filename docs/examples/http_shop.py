"""A `Shop` over an order system's HTTP API. Run it with `python docs/examples/http_shop.py`.

`HttpShop` is the part to copy and adapt. `order_system` stands in for the system, on loopback.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx2

from kefu import Item, Order, Parcel, UnavailableError, check_shop
from kefu_tools.shop.records import OrderStatus, lookup_key

STATUSES: dict[str, OrderStatus] = {"NEW": "unpaid", "PAID": "paid", "SENT": "shipped", "DONE": "delivered"}


class HttpShop:
    def __init__(self, url: str, token: str) -> None:
        self._client = httpx2.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=5)

    def order(self, order_id: str) -> Order | None:
        return next(iter(self._search(number=lookup_key(order_id))), None)

    def orders(self, customer_id: str, limit: int = 20) -> list[Order]:
        return self._search(buyer=customer_id, limit=limit)

    def parcel(self, number: str) -> Parcel | None:
        return next((order.parcels[0] for order in self._search(waybill=lookup_key(number))), None)

    def _search(self, **query: str | int) -> list[Order]:
        # A number is a customer's words, so it goes in a parameter and never into the path.
        try:
            found = self._client.get("/orders", params=query).raise_for_status().json()
        except httpx2.HTTPError as error:
            # An outage must not look like an order that does not exist.
            raise UnavailableError("The order system did not answer.") from error
        return [as_order(entry) for entry in found]


def as_order(entry: dict[str, Any]) -> Order:
    parcels = []
    if entry["waybill"]:
        parcels.append(
            Parcel(
                number=entry["waybill"],
                order_id=entry["number"],
                carrier=entry["courier"],
                status="signed" if entry["signed"] else "in_transit",
                signed_at=entry["signed"],
            )
        )
    return Order(
        id=entry["number"],
        customer_id=entry["buyer"],
        status=STATUSES[entry["state"]],
        total=Decimal(entry["paid_fen"]).scaleb(-2),
        currency="CNY",
        placed_at=entry["created"],
        items=tuple(
            Item(id=line["sku"], name=line["title"], unit_price=Decimal(line["fen"]).scaleb(-2), quantity=line["count"])
            for line in entry["lines"]
        ),
        parcels=tuple(parcels),
    )


TOKEN = "example-token"
ORDERS: list[dict[str, Any]] = json.loads("""[
  {"number": "A1003", "buyer": "u7", "state": "PAID", "paid_fen": 4400, "created": "2026-06-28T09:00:00+08:00",
   "lines": [{"sku": "PAD", "title": "腕托", "fen": 4400, "count": 1}],
   "waybill": null, "courier": null, "signed": null},
  {"number": "A1002", "buyer": "u8", "state": "SENT", "paid_fen": 2000, "created": "2026-06-27T18:30:00+08:00",
   "lines": [{"sku": "BRUSH", "title": "杯刷", "fen": 2000, "count": 1}],
   "waybill": "YT7700000002", "courier": "圆通速递", "signed": null},
  {"number": "A1001", "buyer": "u7", "state": "DONE", "paid_fen": 23800, "created": "2026-06-22T09:12:00+08:00",
   "lines": [{"sku": "CUP", "title": "保温杯", "fen": 11900, "count": 2}],
   "waybill": "SF7700000001", "courier": "顺丰速运", "signed": "2026-06-25T10:00:00+08:00"}
]""")


class OrderApi(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            self.send_error(401)
            return
        query = dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True))
        limit = int(query.pop("limit", 20))
        found = [order for order in ORDERS if all(order[name] == value for name, value in query.items())]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(found[:limit]).encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Print nothing."""


@contextmanager
def order_system() -> Iterator[str]:
    """Serves `ORDERS`, and yields its URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), OrderApi) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


if __name__ == "__main__":
    with order_system() as url:
        shop = HttpShop(url, TOKEN)
        check_shop(shop, ["A1001", "A1002", "A1003"], unreachable=HttpShop(url, "a wrong token"))
        print("HttpShop keeps to the protocol. Orders of u7:", *(order.id for order in shop.orders("u7")))
