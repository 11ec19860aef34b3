"""Requests to WooCommerce's REST API, version 3."""

import base64
import html
import json
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

import httpx2

from kefu_tools.connectors.client import PlatformClient
from kefu_tools.connectors.woocommerce.settings import WooCommerceSettings
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.shop.protocol import OutcomeUnknownError, ShopRefusedError

Json = dict[str, Any]

PAGE_SIZE = 100
_HINTS = {
    401: "Check the key, its permissions, and that WordPress is served over HTTPS and gets the Authorization header.",
    403: "Check that the key's user may manage the shop, and that no firewall blocks the API.",
    404: "Check the url, that WooCommerce is active, and that permalinks are not set to Plain.",
}


def plain(markup: object) -> str:
    """WordPress gives names and messages as HTML."""
    spaced = re.sub(r"<(?:/p|br|/li|/div|/h\d|/td)\b[^<>]*>", " ", str(markup or ""))
    return " ".join(html.unescape(re.sub(r"</?[A-Za-z!][^<>]*>", "", spaced)).split())


class Api:
    def __init__(self, settings: WooCommerceSettings) -> None:
        assert settings.url and settings.key and settings.secret
        self._base = f"{settings.url.rstrip('/')}/wp-json/wc/v3/"
        credentials = f"{settings.key.get_secret_value()}:{settings.secret.get_secret_value()}"
        self._headers = {
            "authorization": f"Basic {base64.b64encode(credentials.encode()).decode()}",
            "accept": "application/json",
            "cache-control": "no-cache",
            "user-agent": "kefu",
        }
        self._client = PlatformClient("WooCommerce")

    def get(self, path: str, **query: str | int) -> Any:
        """None only where WooCommerce itself says that there is no such record."""
        response = self._client.send("GET", self._base + path, params=query, headers=self._headers)
        body = _body(response)
        if response.is_success and body is not None:
            return body
        if response.status_code in (400, 404) and re.fullmatch(r"woocommerce_rest_\w*invalid_\w*id", _code(body)):
            return None
        raise UnavailableError(_describe(response, body))

    def pages(self, path: str, **query: str | int) -> Iterator[list[Json]]:
        number = 1
        while True:
            page = self.get(path, **({"per_page": PAGE_SIZE} | query), page=number)
            if not isinstance(page, list):
                raise UnavailableError("WooCommerce sent an answer that is not in its documented form.")
            yield page
            if len(page) < int(query.get("per_page", PAGE_SIZE)):
                return
            number += 1

    def all(self, path: str, **query: str | int) -> list[Json]:
        return [record for page in self.pages(path, **query) for record in page]

    def write(self, method: str, path: str, payload: Mapping[str, Any]) -> Any:
        """Send a change, once.

        Raises:
            ShopRefusedError: it was turned down. WooCommerce answers 500 to a refund that it turns down.
            OutcomeUnknownError: the answer is a proxy's, or PHP's own error, or none.
        """
        response = self._client.send(method, self._base + path, write=True, json=payload, headers=self._headers)
        body = _body(response)
        if response.is_success and body is not None:
            return body
        is_woocommerces = _code(body).startswith("woocommerce_rest_")
        if is_woocommerces or response.status_code in (400, 401, 403, 404, 405, 406):
            raise ShopRefusedError(_describe(response, body))
        raise OutcomeUnknownError(_describe(response, body))

    def close(self) -> None:
        self._client.close()


def _body(response: httpx2.Response) -> Any:
    try:
        return json.loads(response.content, parse_float=Decimal)
    except ValueError:
        return None


def _code(body: Any) -> str:
    return str(body.get("code", "")) if isinstance(body, dict) else ""


def _describe(response: httpx2.Response, body: Any) -> str:
    status = response.status_code
    if response.is_success:
        return "WooCommerce's answer is not JSON. A plug-in or a firewall may be in the way."
    if response.is_redirect:
        return f"WooCommerce answered {status}, a redirect. Set url to the address that the site ends up at."
    message = plain(body.get("message"))[:200].rstrip(".") if _code(body).startswith("woocommerce_") else ""
    return f"WooCommerce answered {status}{f' ({message})' if message else ''}. {_HINTS.get(status, '')}".strip()
