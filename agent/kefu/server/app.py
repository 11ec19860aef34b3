"""The whole service as one ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from kefu.agent import Agent
from kefu.server import customers, operations, pages, staff
from kefu.server.demo import router as demo_router
from kefu.server.problems import answer_problem, log
from kefu.server.service import NOT_A_DEMO, Service
from kefu.server.watch import Watch
from kefu_tools.contract.errors import SettingsError
from kefu_tools.services.webhooks import Outbox

_OUTBOX_SECONDS = 1.0
_ROUNDS_AT_ONCE = 4


def create_app(agent: Agent, *, demo: bool = False) -> FastAPI:
    """Serve an agent. Shutting the app down waits for its turns, and leaves the agent open."""
    if demo and not agent.home.is_demo:
        raise SettingsError(NOT_A_DEMO)
    app = FastAPIOffline(
        title="kefu",
        summary="A customer-service agent for online shops.",
        version=version("kefu"),
        redoc_url=None,
        lifespan=_lifespan,
        exception_handlers={HTTPException: answer_problem, RequestValidationError: answer_problem},
        generate_unique_id_function=lambda route: route.name,
    )
    service = app.state.service = Service(agent, demo=demo)
    for router in (*customers.routers, staff.router, operations.router, pages.router, *([demo_router] if demo else [])):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    app.add_middleware(Watch, metrics=service.metrics)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=agent.settings.server.allowed_origins,
        allow_methods=["GET", "POST", "PUT"],
        allow_headers=["Authorization", "If-None-Match"],
        expose_headers=["Retry-After", "ETag"],
    )
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    agent, stopping = service.agent, asyncio.Event()
    async with asyncio.TaskGroup() as background:
        if agent.settings.webhook.url:
            background.create_task(_deliver(agent.home.outbox, stopping))
        yield
        await asyncio.gather(*service.streamed_turns)
        stopping.set()


async def _deliver(outbox: Outbox, stopping: asyncio.Event) -> None:
    """Rounds overlap, so that one that waits for a stuck order does not put off the next."""
    rounds: set[asyncio.Task[None]] = set()
    while not stopping.is_set():
        rounds = {task for task in rounds if not task.done()}
        if len(rounds) < _ROUNDS_AT_ONCE:
            rounds.add(asyncio.create_task(asyncio.to_thread(_deliver_due, outbox)))
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), _OUTBOX_SECONDS)
    outbox.interrupt()
    await asyncio.gather(*rounds)


def _deliver_due(outbox: Outbox) -> None:
    try:
        outbox.deliver_due()
    except Exception as error:
        log.error("Webhooks are held up by %s.", type(error).__name__)
