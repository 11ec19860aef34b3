"""Requests to one site, within limits. LangChain's loaders are given this as their session."""

import re
import time
import zlib
from urllib.parse import urlsplit

import httpx2

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.html_page import LimitError, check_size

USER_AGENT = "kefu"
MAX_REQUESTS = 3000
MAX_PAGE_BYTES = 10_000_000
MAX_REDIRECTS = 5
PAGE_SECONDS = 30
SITE_SECONDS = 1800
_TRIES = 3
_LOGIN_PAGE = re.compile(r"/(?:(?:wp-)?log[-_]?in|sign[-_]?in|password)(?:\.\w+|/)?$", re.IGNORECASE)
_NOT_PUBLIC = (401, 403, 404, 410)


class PassedOverError(DataError):
    """A page that the site does not give to the public. An import goes on without it."""

    def __init__(self, address: str, cause: str) -> None:
        super().__init__(f"{address} {cause}.")
        self.summary = f"{address} ({cause})"


def _site(address: httpx2.URL) -> tuple[str, int | None]:
    """A usual port is None, so a site is the same over HTTP and HTTPS."""
    return address.host.removeprefix("www."), address.port


def _unzipped(body: bytes) -> bytes:
    """A sitemap may be a gzip file."""
    if not body.startswith(b"\x1f\x8b"):
        return body
    return zlib.decompressobj(wbits=31).decompress(body, MAX_PAGE_BYTES + 1)


class SiteClient:
    """Checks every address before it is asked for, those of redirects too. `last` is the latest answer."""

    def __init__(self, start: str, client: httpx2.Client) -> None:
        try:
            self._start = httpx2.URL(start)
        except httpx2.InvalidURL as error:
            raise DataError(f"{start} is not an address: {error}.") from None
        if self._start.userinfo:
            raise DataError("The address has a password in it. Only pages that anyone can read are imported.")
        self._client = client
        self._requests = 0
        self._deadline = time.monotonic() + SITE_SECONDS
        self.last = httpx2.Response(204)

    def is_on_site(self, address: str) -> bool:
        try:
            url = httpx2.URL(address)
        except httpx2.InvalidURL:
            return False
        return url.scheme in ("https", self._start.scheme) and not url.userinfo and _site(url) == _site(self._start)

    def get(self, address: str) -> httpx2.Response:
        """The whole page. Raises PassedOverError, or DataError if the site fails or a limit is passed."""
        target = address
        for _ in range(MAX_REDIRECTS + 1):
            if not self.is_on_site(target):
                raise PassedOverError(address, f"leads to another site, {urlsplit(target).netloc}")
            response = self._answer(target)
            if not response.has_redirect_location:
                return self._checked(address, response)
            moved = response.url.join(response.headers["Location"])
            if _LOGIN_PAGE.search(moved.path):
                raise PassedOverError(address, "needs a login")
            target = str(moved)
        raise PassedOverError(address, f"redirects more than {MAX_REDIRECTS} times")

    def _checked(self, address: str, response: httpx2.Response) -> httpx2.Response:
        if response.status_code in _NOT_PUBLIC:
            raise PassedOverError(address, f"answers {response.status_code}")
        if not response.is_success:
            raise DataError(f"{address} answers {response.status_code}. Nothing was imported: try again later.")
        if not response.content:
            raise PassedOverError(address, "is not a web page")
        try:
            check_size(response.text)
        except LimitError as error:
            raise DataError(f"{address} {error}.") from None
        self.last = response
        return response

    def _answer(self, address: str) -> httpx2.Response:
        """Waits and asks again while the site says that it is busy."""
        response = self._download(address)
        for _ in range(_TRIES - 1):
            if response.status_code not in (429, 503):
                break
            wait = response.headers.get("Retry-After", "")
            time.sleep(min(int(wait), PAGE_SECONDS) if wait.isdecimal() else 1)
            response = self._download(address)
        return response

    def _download(self, address: str) -> httpx2.Response:
        self._requests += 1
        if self._requests > MAX_REQUESTS or time.monotonic() > self._deadline:
            limits = f"{MAX_REQUESTS:,} requests or {SITE_SECONDS // 60} minutes"
            raise DataError(f"{self._start} takes more than the limit of {limits}. Give the address of a part of it.")
        headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "identity"}
        try:
            with self._client.stream("GET", address, headers=headers, timeout=PAGE_SECONDS) as response:
                body = self._body(address, response)
        except (httpx2.HTTPError, httpx2.InvalidURL, zlib.error) as error:
            raise DataError(f"Cannot read {address}: {str(error) or type(error).__name__}.") from error
        kept = {name: value for name, value in response.headers.items() if name != "content-encoding"}
        return httpx2.Response(
            response.status_code, headers=kept, content=body, request=response.request, default_encoding=_encoding
        )

    def _body(self, address: str, response: httpx2.Response) -> bytes:
        """Empty for what is no page, such as a picture."""
        kind = response.headers.get("Content-Type", "text/html").partition(";")[0].strip().lower()
        is_text = kind.endswith(("html", "xml")) or response.url.path.endswith(("/robots.txt", ".xml", ".xml.gz"))
        if not (response.is_success and is_text):
            return b""
        body, deadline = bytearray(), time.monotonic() + PAGE_SECONDS
        for piece in response.iter_bytes():
            body += piece
            if len(body) > MAX_PAGE_BYTES:
                break
            if time.monotonic() > deadline:
                raise DataError(f"{address} takes longer than the limit of {PAGE_SECONDS} s.")
        if len(body) > MAX_PAGE_BYTES or len(whole := _unzipped(bytes(body))) > MAX_PAGE_BYTES:
            raise DataError(f"{address} is larger than the limit of {MAX_PAGE_BYTES // 10**6} MB.")
        return whole


def _encoding(page: bytes) -> str:
    """For a page whose headers name none: the one that it declares, or that it seems to be in."""
    from bs4 import UnicodeDammit

    return UnicodeDammit(page, is_html=True).original_encoding or "utf-8"
