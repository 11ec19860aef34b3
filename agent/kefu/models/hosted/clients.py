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

from kefu.models.hosted.call import Call
from kefu.models.hosted.failures import NoAnswer, complaint
from kefu.models.schemas import encode

_LONGEST_WAIT_SECONDS = 5
_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")
# Turns are capped where they start. A cap here would spend their time limit on a queue.
_POOL = httpx2.Limits(max_connections=None, max_keepalive_connections=100)

_call: ContextVar[Call | None] = ContextVar("kefu_hosted_call", default=None)
_by_loop: dict[asyncio.AbstractEventLoop, tuple[httpx2.AsyncClient, AsyncGenerator[None]]] = {}


@contextmanager
def sending(call: Call) -> Iterator[None]:
    token = _call.set(call)
    try:
        yield
    finally:
        _call.reset(token)


@cache
def _certificates() -> SSLContext:
    return httpx2.create_ssl_context()


@cache
def _shared() -> httpx2.Client:
    return openai.DefaultHttpxClient(verify=_certificates(), limits=_POOL)


async def _close_with_loop(client: httpx2.AsyncClient) -> AsyncGenerator[None]:
    """`asyncio.run` finishes every open async generator while its loop can still close connections."""
    try:
        yield
    finally:
        await client.aclose()


async def _shared_on_this_loop() -> httpx2.AsyncClient:
    """A connection belongs to the event loop that opened it."""
    if (loop := asyncio.get_running_loop()) not in _by_loop:
        for ended in [each for each in list(_by_loop) if each.is_closed()]:
            _by_loop.pop(ended, None)
        client = openai.DefaultAsyncHttpxClient(verify=_certificates(), limits=_POOL)
        _by_loop[loop] = client, (closer := _close_with_loop(client))
        await anext(closer)
    return _by_loop[loop][0]


def _outgoing(request: httpx2.Request, seconds: float) -> dict[str, Any]:
    """In plain values, since a user's own client may be of `httpx` or of `httpx2`."""
    call = _call.get()
    return {
        "method": request.method,
        "url": str(request.url),
        "headers": [(name, value) for name, value in request.headers.raw if name.lower() != b"content-length"],
        "content": encode(call.write(json.loads(request.content))) if call else request.content,
        "timeout": seconds,
    }


def _decode(raw: bytes) -> object:
    try:
        body = json.loads(raw.decode("utf-8-sig", errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None
    # Half a surrogate pair is valid JSON, but cannot be stored or printed.
    if _SURROGATE_ESCAPE.search(raw):
        return json.loads(json.dumps(body, ensure_ascii=False).encode(errors="replace"))
    return body


def _brief_wait(headers: httpx2.Headers) -> dict[str, str]:
    """The SDK would wait for up to two minutes, and a customer is waiting."""
    for name, milliseconds in (("retry-after-ms", 1), ("retry-after", 1000)):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked := headers.get(name, "")):
            return {"retry-after-ms": str(max(1, min(float(asked) * milliseconds, _LONGEST_WAIT_SECONDS * 1000)))}
    return {}


def _incoming(request: httpx2.Request, response: httpx2.Response, raw: bytes) -> httpx2.Response:
    """Raises `NoAnswer`, which the SDK retries, where a server reports success and has failed."""
    headers = {"content-type": "application/json"}
    if not response.is_success:
        headers |= _brief_wait(response.headers)
    elif call := _call.get():
        if not isinstance(body := _decode(raw), dict):
            raise NoAnswer(None)
        if (tidy := call.read(body)) is None:
            raise NoAnswer(complaint(body))
        raw = encode(tidy)
    return httpx2.Response(response.status_code, headers=headers, content=raw, request=request)


class Client(httpx2.Client):
    """Sends through `own`, or else through a pool that all models share."""

    def __init__(self, own: httpx2.Client | None, seconds: float) -> None:
        super().__init__(transport=httpx2.BaseTransport(), trust_env=False)
        self._own = own
        self._seconds = seconds

    def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        client, deadline, pieces = self._own or _shared(), time.monotonic() + self._seconds, []
        with closing(client.send(client.build_request(**_outgoing(request, self._seconds)), stream=True)) as response:
            # A busy server may send blank lines to hold the connection, and each would restart the client's timeout.
            for piece in response.iter_bytes():
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("")
                pieces.append(piece)
        return _incoming(request, response, b"".join(pieces))


class AsyncClient(httpx2.AsyncClient):
    """Sends through `own`, or else through a pool that all models on the running loop share."""

    def __init__(self, own: httpx2.AsyncClient | None, seconds: float) -> None:
        super().__init__(transport=httpx2.AsyncBaseTransport(), trust_env=False)
        self._own = own
        self._seconds = seconds

    async def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        client = self._own or await _shared_on_this_loop()
        try:
            async with asyncio.timeout(self._seconds):
                response = await client.send(client.build_request(**_outgoing(request, self._seconds)))
        except TimeoutError:
            raise httpx2.ReadTimeout("") from None
        return _incoming(request, response, response.content)
