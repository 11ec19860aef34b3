"""What one worker's routes share, and the check that stands before them."""

import asyncio
import math
import time
from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Path, Request, Response, Security
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from limits import RateLimitItemPerMinute, RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.types import Message

from kefu.agent import Agent
from kefu.reply import Reply
from kefu.server.clients import ClientLimits
from kefu.server.metrics import Metrics
from kefu.server.photos import Photos
from kefu.server.problems import Problem, log
from kefu.server.tokens import Claims, Role, TokenError, read_token, signing_secret
from kefu.server.views import CustomerReply
from kefu_tools.shop.visitors import is_visitor

NOT_A_DEMO = "This home holds a real shop's data, and --demo lets anyone be any customer. Serve it without --demo."
# A turn that fails each time is not run again at every poll.
_RESUMING = RateLimitItemPerSecond(1, 10)
_bearer = HTTPBearer(bearerFormat="JWT", description="From `kefu token`, or the shop's backend.", auto_error=False)


class Service:
    def __init__(self, agent: Agent, *, demo: bool) -> None:
        self.agent = agent
        self.demo = demo
        self.secret = signing_secret(agent.home)
        self.metrics = Metrics()
        self.photos = Photos(agent.shop, agent.settings.server.photos_per_day)
        # A decoded photo can take 200 MB, so they take turns.
        self.decoding = asyncio.Lock()
        self.clients = ClientLimits(agent.home.database, self.secret)
        self.background: set[asyncio.Task[None]] = set()
        self._rates = FixedWindowRateLimiter(MemoryStorage())

    async def admit(self, request: Request, role: Role, rate: str) -> str:
        """The customer or member of staff who sent the request, if they may."""
        credentials = await _bearer(request)
        if credentials is None:
            raise TokenError("Send a token in the header Authorization: Bearer TOKEN.")
        claims = self.read_token(credentials.credentials)
        if claims.role != role:
            raise HTTPException(403, f"This needs a {role} token.")
        if role == "customer":
            self._count(claims.sub, request.method, rate)
            if is_visitor(claims.sub) and request.method == "POST":
                await run_in_threadpool(self._count_for_client, request, rate)
        return claims.sub

    def read_token(self, token: str) -> Claims:
        """Raises `TokenError` unless this server takes the token."""
        claims = read_token(self.secret, token)
        if claims.demo and not self.demo:
            raise TokenError("The token is from a demo, and this server is not one.")
        if is_visitor(claims.sub) and not self.agent.settings.server.visitors:
            raise TokenError("The token is a visitor's, and this shop takes no visitors.")
        return claims

    def in_background(self, work: Coroutine[Any, Any, None]) -> None:
        """Run work that outlasts its request. Shutting down waits for it."""
        task = asyncio.create_task(work)
        self.background.add(task)
        task.add_done_callback(self.background.discard)

    async def resume(self, thread: str, customer: str) -> None:
        """Begin to answer the thread's waiting message, though nobody sends it again."""

        async def answer() -> None:
            try:
                if reply := await self.agent.aresume(thread=thread, customer=customer):
                    self.give(reply)
            except Exception as error:
                log.error("Resuming a turn failed with %s.", type(error).__name__)

        if self._rates.hit(_RESUMING, "resume", thread, customer):
            self.in_background(answer())

    async def refuse_real_data(self) -> None:
        """Asked on every request to a demo, because data can be imported while it runs."""
        if self.demo and not await run_in_threadpool(lambda: self.agent.home.is_demo):
            raise HTTPException(403, NOT_A_DEMO)

    def give(self, reply: Reply) -> CustomerReply:
        """The reply as its customer may see it. The customer is told little of a failure, so the log says more."""
        self.metrics.count_reply(reply)
        if reply.reason:
            hint = " kefu doctor checks the model." if reply.reason == "model_error" else ""
            log.warning("A turn stopped: %s.%s", reply.reason, hint)
        return CustomerReply.of(reply)

    def _count_for_client(self, request: Request, kind: str) -> None:
        """Anyone can be a new visitor, so what visitors send is counted by their address too."""
        settings = self.agent.settings.server
        if kind == "photos":
            raise HTTPException(403, "Sign in to send a photo.")
        limit = settings.visitors_per_client if kind == "person" else settings.visitor_messages_per_client
        self.clients.count(request, kind, limit)

    def _count(self, customer: str, method: str, kind: str) -> None:
        settings = self.agent.settings.server
        rate = RateLimitItemPerMinute(settings.reads_per_minute if method == "GET" else settings.messages_per_minute)
        if not self._rates.hit(rate, method, kind, customer):
            reset = self._rates.get_window_stats(rate, method, kind, customer).reset_time
            wait = max(1, math.ceil(reset - time.time()))
            message = f"The limit is {rate.amount} such requests a minute. Try again in {wait} s."
            raise HTTPException(429, message, {"Retry-After": str(wait)})


def _at_most(limit: int, request: Request) -> Request:
    """The request, with a body that cannot be read past the limit. Starlette's own limit answers in plain text."""
    too_large = HTTPException(413, f"The body is over the limit of {limit} bytes.")
    declared, received = request.headers.get("content-length", ""), 0
    if declared.isdecimal() and int(declared) > limit:
        raise too_large

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise too_large
        return message

    return Request(request.scope, receive)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _subject(request: Request) -> str:
    return str(request.state.subject)


Id = Annotated[str, Path(max_length=200, pattern=r"^[^\x00-\x1f]+$")]
Shared = Annotated[Service, Depends(_service)]
Subject = Annotated[str, Depends(_subject)]


def router_for(role: Role | None, prefix: str, tag: str, *, rate: str = "", photos: bool = False) -> APIRouter:
    """Routes that need a token with this role. Those with a `rate` of their own are counted apart from the rest."""

    # A dependency would run only after the body was read and parsed. This runs before.
    class Guarded(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def guarded(request: Request) -> Response:
                service = await _service(request)
                await service.refuse_real_data()
                if role:
                    request.state.subject = await service.admit(request, role, rate)
                settings = service.agent.settings.server
                with service.agent.shop.wording.in_use():
                    return await handle(_at_most(settings.photo_bytes if photos else settings.body_bytes, request))

            return guarded

    failures: dict[int | str, dict[str, Any]] = {"4XX": {"model": Problem}, "5XX": {"model": Problem}}
    needs = [Security(_bearer)] if role else []
    return APIRouter(prefix=prefix, tags=[tag], route_class=Guarded, dependencies=needs, responses=failures)
