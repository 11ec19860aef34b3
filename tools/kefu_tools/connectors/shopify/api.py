"""Requests to the Admin GraphQL API: its tokens, its errors, its rate limit and its pages.

A request waits up to 5 seconds for the rate limit. After that, the customer is told that the shop cannot be reached.
"""

import threading
import time
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

import httpx2

from kefu_tools.connectors.client import PlatformClient, retry_after
from kefu_tools.connectors.shopify.settings import ShopifySettings
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.shop.protocol import OutcomeUnknownError, ShopRefusedError

VERSION = "2026-10"
_RENEW_EARLY_SECONDS = 300
_TURNED_AWAY = {
    401: "does not accept the access token",
    402: "has frozen the store",
    403: "forbids this app's access",
    404: "has no such store",
    423: "has locked the store",
}

Node = dict[str, Any]
"""An object in an answer, with the fields that `queries.py` asks for."""


class _TooCostlyError(UnavailableError):
    """The query costs more than Shopify allows for one."""


def money(bag: Node | None) -> Decimal:
    """An amount in the currency that the customer paid in."""
    return Decimal(bag["presentmentMoney"]["amount"]) if bag else Decimal(0)


def number_of(node: Node) -> str:
    """The digits that end an id such as `gid://shopify/Customer/7`."""
    return str(node["id"]).rpartition("/")[2]


def quoted(text: str) -> str:
    """Text as one value of Shopify's search syntax."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'


def messages(errors: list[Node]) -> str:
    return " ".join("; ".join(str(error.get("message", "")) for error in errors).split())[:300]


def _body(response: httpx2.Response) -> Node:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _errors(body: Node) -> list[Node]:
    errors = body.get("errors") or []
    return errors if isinstance(errors, list) else [{"message": errors}]


def _codes(body: Node) -> set[str | None]:
    return {(error.get("extensions") or {}).get("code") for error in _errors(body)}


def _throttle(response: httpx2.Response) -> float | None:
    """Shopify turns a query away with status 200, and says how fast its points come back."""
    body = _body(response)
    if _codes(body) != {"THROTTLED"} or body.get("data"):
        return retry_after(response)
    try:
        cost = body["extensions"]["cost"]
        missing = cost["requestedQueryCost"] - cost["throttleStatus"]["currentlyAvailable"]
        return max(float(missing / cost["throttleStatus"]["restoreRate"]), 0.1)
    except (KeyError, TypeError, ZeroDivisionError):
        return 1.0


class AdminApi:
    def __init__(self, settings: ShopifySettings, sleep: Callable[[float], None] = time.sleep) -> None:
        self.sleep = sleep
        self._settings = settings
        self._client = PlatformClient("Shopify", throttle=_throttle, sleep=sleep)
        self._lock = threading.Lock()
        self._fetched_token = ""
        self._renew_at = 0.0

    def query(self, query: str, **variables: object) -> Node:
        """The answer's data. An answer with any error is an outage: a field that failed would read as empty."""
        response = self._post(query, variables, write=False)
        body = _body(response)
        if response.is_success and body.get("data") and not _errors(body):
            return dict(body["data"])
        failure = _TooCostlyError if "MAX_COST_EXCEEDED" in _codes(body) else UnavailableError
        raise failure(f"Shopify could not answer: {messages(_errors(body)) or f'status {response.status_code}'}")

    def mutate(self, mutation: str, **variables: object) -> Node:
        """The payload of a mutation whose alias is `result`. Its user errors are left to the caller.

        Raises:
            UnavailableError: it was not run, and can be sent again.
            ShopRefusedError: the app lacks the permission.
            OutcomeUnknownError: it may have been run.
        """
        response = self._post(mutation, variables, write=True)
        body = _body(response)
        result, errors = (body.get("data") or {}).get("result"), _errors(body)
        if response.is_success and result and not errors:
            return dict(result)
        # A longer path is a field of the payload, which is read after the change has been made.
        if _codes(body) == {"ACCESS_DENIED"} and all(len(error.get("path") or ()) <= 1 for error in errors):
            raise ShopRefusedError(f"Shopify refused: {messages(errors)}")
        raise OutcomeUnknownError(
            f"Shopify gave no clear answer: {messages(errors) or f'status {response.status_code}'}"
        )

    def nodes(self, query: str, first: int, after: str | None = None, **variables: object) -> Iterator[Node]:
        """Every node of the connection whose alias is `page`, at the query's root or under its `node`."""
        while True:
            try:
                data = self.query(query, first=first, after=after, **variables)
            except _TooCostlyError:
                if first == 1:
                    raise
                first //= 2
                continue
            if not (owner := data.get("node", data)):
                raise UnavailableError("A record was deleted at Shopify while it was being read.")
            yield from owner["page"]["nodes"]
            if not owner["page"]["pageInfo"]["hasNextPage"]:
                return
            after = owner["page"]["pageInfo"]["endCursor"]

    def read_to_end(self, owner: Node, field: str, query: str) -> None:
        """Replace the first page of one of a record's connections with a list of all its nodes."""
        nodes, page = owner[field]["nodes"], owner[field]["pageInfo"]
        if page["hasNextPage"]:
            nodes += self.nodes(query, 50, page["endCursor"], id=owner["id"])
        owner[field] = nodes

    def close(self) -> None:
        self._client.close()

    def _post(self, query: str, variables: dict[str, object], write: bool) -> httpx2.Response:
        def send(token: str) -> httpx2.Response:
            url = f"{self._settings.shop}/admin/api/{VERSION}/graphql.json"
            body = {"query": query, "variables": variables}
            return self._client.send("POST", url, write=write, headers={"X-Shopify-Access-Token": token}, json=body)

        response = send(token := self._token())
        if response.status_code == httpx2.codes.UNAUTHORIZED and not self._settings.token:
            response = send(self._token(rejected=token))
        if cause := _TURNED_AWAY.get(response.status_code):
            raise UnavailableError(f"Shopify {cause} (status {response.status_code}).")
        return response

    def _token(self, rejected: str | None = None) -> str:
        if self._settings.token:
            return self._settings.token.get_secret_value()
        with self._lock:
            if time.time() >= self._renew_at or self._fetched_token == rejected:
                self._fetch_token()
            return self._fetched_token

    def _fetch_token(self) -> None:
        secret = self._settings.client_secret
        form = {
            "grant_type": "client_credentials",
            "client_id": self._settings.client_id or "",
            "client_secret": secret.get_secret_value() if secret else "",
        }
        response = self._client.send("POST", f"{self._settings.shop}/admin/oauth/access_token", data=form)
        body = _body(response)
        if not (response.is_success and body.get("access_token")):
            raise UnavailableError(
                f"Shopify gave no token (status {response.status_code})."
                " Check client_id and client_secret, and that the app is installed on the store."
            )
        self._fetched_token = body["access_token"]
        self._renew_at = time.time() + body.get("expires_in", 3600) - _RENEW_EARLY_SECONDS
