"""HTTP for the built-in channels."""

from functools import cache
from typing import TYPE_CHECKING

from kefu_tools.contract.errors import MessageError
from kefu_tools.contract.event_types import RetryLater

if TYPE_CHECKING:
    import httpx2

_TIMEOUT_SECONDS = 10


@cache
def client() -> "httpx2.Client":
    """One for the process, so that connections are used again. It keeps no cookies, and follows no redirect."""
    from http.cookiejar import CookieJar, DefaultCookiePolicy

    import httpx2

    return httpx2.Client(timeout=_TIMEOUT_SECONDS, cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])))


def check_status(response: "httpx2.Response") -> None:
    """Unlike `raise_for_status`, this leaves out the URL, which may hold a token."""
    if not response.is_success:
        after = response.headers.get("retry-after", "")
        raise RetryLater(f"HTTP {response.status_code}", int(after) if after.isdecimal() else 0)


def download(url: str, most_bytes: int, params: dict[str, str] | None = None) -> bytes:
    """A file from the service, which may redirect to its storage. No header is sent, so none can leak there."""
    content = bytearray()
    with client().stream("GET", url, params=params, follow_redirects=True) as response:
        check_status(response)
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > most_bytes:
                raise MessageError(f"The file is over the limit of {most_bytes} bytes.")
    return bytes(content)
