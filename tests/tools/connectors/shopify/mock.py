"""A mock of Shopify's Admin API on loopback. It validates and executes each request on Shopify's published schema.

What the schema cannot show is modelled on Shopify's documentation, and has not been compared with a real store.
"""

import json
import re
import threading
from collections import defaultdict, deque
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from graphql import execute_sync, parse, validate

from kefu_tools.connectors.shopify.access import SCOPES
from tests.loopback import Response
from tests.tools.connectors.shopify.store import Store, page

TOKEN, CLIENT = "shpat_mock", {"client_id": "app", "client_secret": "hush"}
_TERM = re.compile(r'(\w+):(?:"((?:[^"\\]|\\.)*)"|(\S+))')
_parse = cache(parse)


def failed(code, **more):
    return Response({"errors": [{"message": code.title(), "extensions": {"code": code}}], **more})


def cost_of(selections, variables):
    """By the documented rule: an object costs a point, and a connection two and each of its nodes."""
    total = 0
    for field in selections.selections:
        if field.selection_set:
            first = next(
                (one.value for one in getattr(field, "arguments", None) or () if one.name.value == "first"), None
            )
            size = 1 if first is None else variables["first"] if first.kind == "variable" else int(first.value)
            total += (2 if first else 1) + size * cost_of(field.selection_set, variables)
    return total


def _resembles(order, search):
    """Like Shopify's, the search also finds what only resembles its terms."""
    fields = {"name": order["name"], "email": order["email"], "customer_id": (order["customer"] or {}).get("id")}
    terms = [(name, re.sub(r"\\(.)", r"\1", text) or bare) for name, text, bare in _TERM.findall(search)]
    return not terms or any(text.lower() in (fields[name] or "").lower() for name, text in terms)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        with self.server.lock:
            response = self.server.answer(self.path, self.headers, body)
        if not response.drop:
            raw = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
            self.send_response(response.status)
            for name, value in {"Content-Length": len(raw), **response.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(raw)

    def log_message(self, *_):
        pass


class MockShopify(ThreadingHTTPServer):
    """`instead` and `after` have, by operation, the answers to give in place of running it, and after running it."""

    def __init__(self, schema):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.schema, self.store, self.lock = schema, Store(), threading.Lock()
        self.tokens, self.scopes, self.operations = [TOKEN], set(SCOPES), []
        self.instead, self.after = defaultdict(deque), defaultdict(deque)

    def answer(self, path, headers, body):
        if path == "/admin/oauth/access_token":
            if dict(parse_qsl(body)) != CLIENT | {"grant_type": "client_credentials"}:
                return Response({"error": "invalid_client"}, 400)
            self.operations.append("token")
            self.tokens.append(f"shpat_{len(self.operations)}")
            return Response({"access_token": self.tokens[-1], "expires_in": 86399})
        if path != "/admin/api/2026-10/graphql.json":
            return Response({"errors": "Not Found"}, 404)
        if headers["X-Shopify-Access-Token"] not in self.tokens:
            return Response({"errors": "Invalid API key or access token"}, 401)
        request = json.loads(body)
        operation = _parse(request["query"]).definitions[0]
        self.operations.append(name := operation.name.value)
        if self.instead[name]:
            return self.instead[name].popleft()
        if cost_of(operation.selection_set, request["variables"]) > 1000:
            return failed("MAX_COST_EXCEEDED")
        if operation.operation.value == "mutation" and "write_orders" not in self.scopes:
            error = {"message": "Access denied.", "path": ["result"], "extensions": {"code": "ACCESS_DENIED"}}
            return Response({"data": {"result": None}, "errors": [error]})
        response = Response(self._run(request["query"], request["variables"]))
        return self.after[name].popleft() if self.after[name] else response

    def _run(self, query, variables):
        if errors := validate(self.schema, document := _parse(query)):
            return {"errors": [error.formatted for error in errors]}
        store = self.store
        root = {
            "shop": {"currencyCode": "USD", "ianaTimezone": "America/Los_Angeles"},
            "currentAppInstallation": {"accessScopes": [{"handle": scope} for scope in self.scopes]},
            "node": lambda _, id: store.nodes.get(id),
            "order": lambda _, id: store.nodes.get(id),
            "orders": lambda _, query, **more: page([one for one in store.orders if _resembles(one, query)], **more),
            "products": self._products,
            "productByIdentifier": lambda _, identifier: next(
                (one for one in store.products if one["handle"] == identifier["handle"]), None
            ),
        }
        for name in ("refundCreate", "orderCancel", "orderUpdate", "metafieldsSet", "tagsAdd"):
            root[name] = getattr(store, name)
        return execute_sync(self.schema, document, root, variable_values=variables).formatted

    def _products(self, _info, query, **more):
        since = re.search("updated_at:>='(.*)'", query)
        return page([one for one in self.store.products if not since or one["updatedAt"] >= since[1]], **more)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
