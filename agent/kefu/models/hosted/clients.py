"""The SDK's HTTP clients. They let the current call adapt what passes, and hold each request to its time limit."""

import asyncio
import json
import re
import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import cache
from ssl import SSLContext
from typing import Any

import httpx2
import openai

from kefu.models.hosted.call import HostedCall
from kefu.models.hosted.failures import NoAnswer, error_message
from kefu.models.schemas import encode

_LONGEST_WAIT_SECONDS = 5
_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")
# Turns are capped where they start. A cap here would spend their time limit on a queue.
_POOL = httpx2.Limits(max_connections=None, max_keepalive_connections=100)

_current_call: ContextVar[HostedCall | None] = ContextVar("kefu_hosted_call", default=None)
_clients_by_loop: dict[asyncio.AbstractEventLoop, tuple[httpx2.AsyncClient, AsyncGenerator[None]]] = {}


@contextmanager
def sending(call: HostedCall) -> Iterator[None]:
    """Have `call` adapt the requests that are sent in this block, and their answers."""
    token = _current_call.set(call)
    try:
        yield
    finally:
        _current_call.reset(token)


@cache
def _certificates() -> SSLContext:
    return httpx2.create_ssl_context()


@cache
def _shared_client() -> httpx2.Client:
    return openai.DefaultHttpxClient(verify=_certificates(), limits=_POOL)


async def _close_with_loop(client: httpx2.AsyncClient) -> AsyncGenerator[None]:
    """`asyncio.run` finishes every open async generator while its loop can still close connections."""
    try:
        yield
    finally:
        await client.aclose()


async def _shared_async_client() -> httpx2.AsyncClient:
    """The running event loop's client. A connection belongs to the loop that opened it."""
    loop = asyncio.get_running_loop()
    if loop not in _clients_by_loop:
        for other in list(_clients_by_loop):
            if other.is_closed():
                _clients_by_loop.pop(other, None)
        client = openai.DefaultAsyncHttpxClient(verify=_certificates(), limits=_POOL)
        closer = _close_with_loop(client)
        _clients_by_loop[loop] = client, closer
        await anext(closer)
    client, _ = _clients_by_loop[loop]
    return client


def _request_arguments(request: httpx2.Request, seconds: float) -> dict[str, Any]:
    """The request to send, in plain values, since a user's own client may be of `httpx` or of `httpx2`."""
    content = request.content
    if call := _current_call.get():
        content = encode(call.rewrite_request(json.loads(content)))
    return {
        "method": request.method,
        "url": str(request.url),
        "headers": [(name, value) for name, value in request.headers.raw if name.lower() != b"content-length"],
        "content": content,
        "timeout": seconds,
    }


def _decode(raw: bytes) -> object:
    """A body's JSON, or None if it is not JSON."""
    try:
        body = json.loads(raw.decode("utf-8-sig", errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None
    # Half a surrogate pair is valid JSON, but cannot be stored or printed.
    if _SURROGATE_ESCAPE.search(raw):
        return json.loads(json.dumps(body, ensure_ascii=False).encode(errors="replace"))
    return body


def _retry_headers(headers: httpx2.Headers) -> dict[str, str]:
    """The headers that tell the SDK whether to retry, and when."""
    passed_on = {}
    if "x-should-retry" in headers:
        passed_on["x-should-retry"] = headers["x-should-retry"]
    for name, unit_in_milliseconds in (("retry-after-ms", 1), ("retry-after", 1000)):
        asked = headers.get(name, "")
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
            # The SDK would wait for minutes, and a customer is waiting.
            milliseconds = min(float(asked) * unit_in_milliseconds, _LONGEST_WAIT_SECONDS * 1000)
            passed_on["retry-after-ms"] = str(max(1, milliseconds))
            break
    return passed_on


def _response_for_sdk(request: httpx2.Request, response: httpx2.Response, raw: bytes) -> httpx2.Response:
    """The response as the SDK expects it. Raises `NoAnswer` where a server reports success and has failed."""
    headers = {"content-type": "application/json"}
    if not response.is_success:
        headers |= _retry_headers(response.headers)
    elif call := _current_call.get():
        body = _decode(raw)
        if not isinstance(body, dict):
            raise NoAnswer(None)
        answer = call.read_answer(body)
        if answer is None:
            raise NoAnswer(error_message(body))
        raw = encode(answer)
    return httpx2.Response(response.status_code, headers=headers, content=raw, request=request)


class Client(httpx2.Client):
    """The HTTP client for sync calls. It sends through the user's `own`, or else a pool that all models share."""

    def __init__(self, own: httpx2.Client | None, seconds: float) -> None:
        super().__init__(transport=httpx2.BaseTransport(), trust_env=False)
        self._own = own
        self._seconds = seconds

    def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        client = self._own or _shared_client()
        deadline = time.monotonic() + self._seconds
        outgoing = client.build_request(**_request_arguments(request, self._seconds))
        pieces = []
        with closing(client.send(outgoing, stream=True)) as response:
            # A busy server may send blank lines to hold the connection, and each would restart the client's timeout.
            for piece in response.iter_bytes():
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("")
                pieces.append(piece)
        return _response_for_sdk(request, response, b"".join(pieces))


class AsyncClient(httpx2.AsyncClient):
    """The HTTP client for async calls. It sends through the user's `own`, or else the running loop's pool."""

    def __init__(self, own: httpx2.AsyncClient | None, seconds: float) -> None:
        super().__init__(transport=httpx2.AsyncBaseTransport(), trust_env=False)
        self._own = own
        self._seconds = seconds

    async def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        client = self._own or await _shared_async_client()
        try:
            async with asyncio.timeout(self._seconds):
                response = await client.send(client.build_request(**_request_arguments(request, self._seconds)))
        except TimeoutError:
            raise httpx2.ReadTimeout("") from None
        return _response_for_sdk(request, response, response.content)
