"""A stand-in for WooCommerce's REST API on loopback, with the quirks that the suite has met in the real one."""

import base64
import html
import itertools
import json
import re
import threading
import time
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

KEY, SECRET = "ck_test", "cs_test"
_ADDRESS = dict.fromkeys(
    ("first_name", "last_name", "company", "address_1", "address_2", "city", "state", "postcode", "country", "phone"),
    "",
)
_STATES = {"us": {"WY": "Wyoming", "OR": "Oregon"}, "cn": {"CN2": "Beijing / 北京", "CN12": "Zhejiang / 浙江"}}


class Refusal(Exception):
    def __init__(self, status, code, message):
        self.status, self.body = status, {"code": code, "message": message, "data": {"status": status}}


def cents(amount):
    return str(Decimal(str(amount)).quantize(Decimal("0.01"), ROUND_HALF_UP) + 0)


def total(records, *fields):
    return sum((Decimal(record[field]) for record in records for field in fields), Decimal(0))


def now():
    return datetime.now(UTC).replace(tzinfo=None).isoformat(timespec="seconds")


def paged(records, query):
    size, page = int(query.get("per_page", 10)), int(query.get("page", 1))
    if size > 100:
        raise Refusal(400, "rest_invalid_param", "Invalid parameter(s): per_page")
    return list(records)[(page - 1) * size : page * size]


class Shop:
    """Each `method_path` answers that request. A number in the path is an argument."""

    def __init__(self):
        self.ids = itertools.count(101)
        self.orders, self.products, self.taxes, self.refunds, self.notes = {}, {}, {}, {}, {}

    def answer(self, method, path, query, body):
        if found := re.fullmatch(r"data/countries/(\w+)", path):
            return {"states": [{"code": code, "name": name} for code, name in _STATES[found[1]].items()]}
        names = [part for part in path.split("/") if not part.isdecimal()]
        numbers = [int(part) for part in path.split("/") if part.isdecimal()]
        if not (handler := getattr(self, "_".join([method.lower(), *names]), None)):
            raise Refusal(404, "rest_no_route", "No route was found matching the URL and request method.")
        return handler(query if method in ("GET", "DELETE") else body, *numbers)

    def new(self, table, record):
        record = record | {"id": next(self.ids)}
        table[record["id"]] = record
        return record

    def put_settings_general_woocommerce_calc_taxes(self, body):
        return body

    def get_settings_products_woocommerce_weight_unit(self, _):
        return {"value": "lbs"}

    def get_data_currencies_current(self, _):
        return {"code": "USD"}

    def get_payment_gateways(self, _):
        return [{"id": "bacs", "enabled": True, "method_supports": ["products"]}]

    def post_taxes(self, body):
        return self.new(self.taxes, body)

    def delete_taxes(self, _, number):
        return self.taxes.pop(number)

    def post_customers(self, body):
        return body | {"id": next(self.ids)}

    # Products

    def post_products(self, body):
        blank = {"type": "simple", "status": "publish", "sku": "", "weight": "", "attributes": [], "parent_id": 0}
        blank |= {"categories": [], "tags": [], "description": "", "short_description": ""}
        blank |= {"manage_stock": False, "stock_quantity": None, "regular_price": ""}
        product = self.new(self.products, blank | body | {"name": html.escape(body.get("name", ""))})
        return self.put_products({"permalink": f"https://shop.example/?p={product['id']}"}, product["id"])

    def post_products_variations(self, body, parent):
        return self.post_products(
            {"sku": self.products[parent]["sku"], "type": "variation", "parent_id": parent} | body
        )

    def put_products(self, body, number):
        product = self.products[number]
        product |= body | {"date_modified_gmt": now()}
        sold_out = product["manage_stock"] and product["stock_quantity"] <= 0
        product |= {"price": product["regular_price"], "stock_status": "outofstock" if sold_out else "instock"}
        return product

    def put_products_variations(self, body, _, number):
        return self.put_products(body, number)

    def get_products(self, query, number=None):
        if number is None:
            listed = [one for one in self.products.values() if not one["parent_id"] and one["status"] == "publish"]
            return paged([one for one in listed if one["date_modified_gmt"] > query.get("modified_after", "")], query)
        if number not in self.products:
            raise Refusal(404, "woocommerce_rest_product_invalid_id", "Invalid ID.")
        return self.products[number]

    def get_products_variations(self, query, parent):
        return paged([one for one in self.products.values() if one["parent_id"] == parent], query)

    # Orders

    def line(self, asked):
        product = self.products[asked["product_id"]]
        own = self.products[asked.get("variation_id") or asked["product_id"]]
        price = cents(Decimal(own["price"]) * asked["quantity"])
        options = [] if own is product else own["attributes"]
        meta = [{"key": one["name"].lower(), "value": one["option"], "display_value": one["option"]} for one in options]
        line = {"id": next(self.ids), "variation_id": 0, "subtotal": price, "total": price, "sku": own["sku"]}
        names = {"name": product["name"], "parent_name": product["name"] if options else None}
        return line | names | {"meta_data": meta} | asked

    def post_orders(self, body):
        order = self.new(self.orders, {"customer_id": 0, "currency": "USD", "prices_include_tax": False} | body)
        order |= {"number": str(order["id"]), "status": "pending", "refunds": [], "date_created_gmt": now()}
        order |= {"date_paid_gmt": None, "date_completed_gmt": None, "meta_data": body.get("meta_data", [])}
        order |= {name: _ADDRESS | body.get(name, {}) for name in ("billing", "shipping")}
        order["line_items"] = [self.line(asked) for asked in body["line_items"]]
        for kind in ("shipping_lines", "fee_lines"):
            order[kind] = [line | {"id": next(self.ids), "meta_data": []} for line in body.get(kind, ())]
        self.refunds[order["id"]], self.notes[order["id"]] = [], []
        self.calculate(order)
        if body.get("set_paid"):
            order |= {"status": "processing", "date_paid_gmt": now()}
        return self.put_orders({"status": body["status"]} if "status" in body else {}, order["id"])

    def post_orders_batch(self, _):
        return []

    def calculate(self, order):
        rates = [rate for rate in self.taxes.values() if rate["state"] == order["shipping"]["state"]]
        lines = [*order["line_items"], *order["shipping_lines"], *order["fee_lines"]]
        for line in lines:
            line["taxes"] = [
                {"id": rate["id"], "total": cents(Decimal(line["total"]) * Decimal(rate["rate"]) / 100)}
                for rate in rates
            ]
            line["total_tax"] = cents(total(line["taxes"], "total"))
        order["shipping_total"] = cents(total(order["shipping_lines"], "total"))
        order["shipping_tax"] = cents(total(order["shipping_lines"], "total_tax"))
        order["total"] = cents(total(lines, "total", "total_tax"))

    def get_orders(self, query, number=None):
        if number is None:
            found = [order for order in reversed(self.orders.values()) if order["status"] != "trash"]
            found = [one for one in found if str(one["customer_id"]) == query.get("customer", str(one["customer_id"]))]
            words = query.get("search", "").lower()
            return paged([one for one in found if words in str([*one["billing"].values(), one["id"]]).lower()], query)
        if number not in self.orders:
            raise Refusal(404, "woocommerce_rest_shop_order_invalid_id", "Invalid ID.")
        return self.orders[number]

    def delete_orders(self, _, number):
        return self.put_orders({"status": "trash"}, number)

    def put_orders(self, body, number):
        """Any status may follow any other, and an address has the tax worked out again."""
        order = self.orders[number]
        order["status"] = body.get("status", order["status"])
        if body.get("status") in ("processing", "completed"):
            order["date_paid_gmt"] = order["date_paid_gmt"] or now()
        if body.get("status") == "completed":
            order["date_completed_gmt"] = now()
        for entry in body.get("meta_data", ()):
            others = [one for one in order["meta_data"] if one["key"] != entry["key"]]
            order["meta_data"] = others if entry["value"] is None else [*others, entry]
        if "shipping" in body:
            order["shipping"] = order["shipping"] | body["shipping"]
            self.calculate(order)
        return order

    def get_orders_notes(self, _, number):
        return self.notes[number]

    def post_orders_notes(self, body, number):
        self.notes[number].append({"id": next(self.ids), "customer_note": False} | body)
        return self.notes[number][-1]

    def get_orders_refunds(self, query, number):
        return paged(reversed(self.refunds[number]), query)

    def post_orders_refunds(self, body, number):
        """It has no idempotency. The refund is stored, the gateway is asked, and a failure deletes it again."""
        order, refunds = self.orders[number], self.refunds[number]
        if Decimal(body["amount"]) > Decimal(order["total"]) - total(refunds, "amount"):
            raise Refusal(500, "woocommerce_rest_cannot_create_order_refund", "Invalid refund amount.")
        refund = {"id": next(self.ids), "amount": cents(body["amount"]), "reason": body.get("reason", "")}
        asked = {part["id"]: part for part in body.get("line_items", ())}
        for kind in ("line_items", "shipping_lines", "fee_lines"):
            refund[kind] = [self.refunded(asked[line["id"]]) for line in order[kind] if line["id"] in asked]
        refund["refunded_payment"] = False
        refunds.append(refund)
        order["refunds"] = [{"id": one["id"]} for one in refunds]
        if body.get("api_refund", True):
            self.ask_gateway(order, refund)
        if total(refunds, "amount") == Decimal(order["total"]):
            order["status"] = "refunded"
        return refund

    def refunded(self, part):
        taxes = [{"id": tax["id"], "total": cents(-tax["refund_total"])} for tax in part.get("refund_tax", ())]
        amounts = {"total": cents(-part["refund_total"]), "taxes": taxes, "total_tax": cents(total(taxes, "total"))}
        meta = [{"key": "_refunded_item_id", "value": str(part["id"])}]
        return amounts | {"quantity": -part.get("quantity", 0), "meta_data": meta}

    def ask_gateway(self, order, refund):
        """As kefu-test-gateway.php does."""
        mode = next((entry["value"] for entry in order["meta_data"] if entry["key"] == "gateway"), None)
        if order["payment_method"] != "kefu_test" or mode == "decline":
            self.refunds[order["id"]].remove(refund)
            order["refunds"].pop()
            cause = "The card is closed." if mode else "The gateway does not support automatic refunds."
            raise Refusal(500, "woocommerce_rest_cannot_create_order_refund", cause)
        self.post_orders_notes({"note": f"Gateway paid {refund['amount']}"}, order["id"])
        if mode == "slow":
            time.sleep(0.5)
        refund["refunded_payment"] = True


class JsonHandler(BaseHTTPRequestHandler):
    """Gives every request to its server's `answer`, which returns a status, bytes and headers, or None to hang up."""

    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if answer := self.server.answer(self.command, self.path, self.headers, body):
            status, content, headers = answer
            self.send_response(status)
            for name, value in ({"content-length": len(content)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), JsonHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class StandIn(Server):
    def __init__(self):
        super().__init__()
        self.shop = Shop()

    def answer(self, method, target, headers, body):
        address = urlsplit(target)
        try:
            if headers["authorization"] != f"Basic {base64.b64encode(f'{KEY}:{SECRET}'.encode()).decode()}":
                raise Refusal(401, "woocommerce_rest_authentication_error", "Consumer secret is invalid.")
            path, query = address.path.removeprefix("/wp-json/wc/v3/"), dict(parse_qsl(address.query))
            status, answer = 200, self.shop.answer(method, path, query, json.loads(body or "{}"))
        except Refusal as refusal:
            status, answer = refusal.status, refusal.body
        return status, json.dumps(answer).encode(), {"content-type": "application/json"}
