"""The whole service as one ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException

from kefu.agent import Agent
from kefu.models.embedded import EmbeddedModel
from kefu.server import customers, pages, staff
from kefu.server.demo import router as demo_router
from kefu.server.problems import answer_problem, log
from kefu.server.service import NOT_A_DEMO, Service, Shared
from kefu.server.watch import Watch
from kefu_tools.contract.errors import SettingsError
from kefu_tools.services.webhooks import Outbox

_OUTBOX_SECONDS = 1.0
_operations = APIRouter(tags=["operations"])


@_operations.get("/healthz")
@_operations.head("/healthz", include_in_schema=False)
def health(service: Shared) -> dict[str, str]:
    """200 while this worker can reach the database, else 503."""
    service.agent.home.database.flag("data")
    return {"status": "ok"}


@_operations.get("/metrics", response_class=Response)
def metrics(service: Shared) -> Response:
    """In Prometheus's text format."""
    return Response(service.metrics.exposition(), media_type=CONTENT_TYPE_LATEST)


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
    for router in (customers.router, staff.router, _operations, pages.router, *([demo_router] if demo else [])):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    app.add_middleware(Watch, metrics=service.metrics)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=agent.settings.server.allowed_origins,
        allow_methods=["GET", "POST", "PUT"],
        allow_headers=["Authorization"],
        expose_headers=["Retry-After"],
    )
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    agent, stopping = service.agent, asyncio.Event()
    if isinstance(agent.model, EmbeddedModel):
        log.info("The embedded model loads with the first message, after a download if it is new to this machine.")
    async with asyncio.TaskGroup() as background:
        if agent.settings.webhook.url:
            background.create_task(_deliver(Outbox(agent.home.database, agent.settings.webhook), stopping))
        yield
        await asyncio.gather(*service.streamed_turns)
        stopping.set()


async def _deliver(outbox: Outbox, stopping: asyncio.Event) -> None:
    while not stopping.is_set():
        try:
            await asyncio.to_thread(outbox.deliver_due)
        except Exception as error:
            log.error("Webhooks are held up by %s.", type(error).__name__)
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), _OUTBOX_SECONDS)
