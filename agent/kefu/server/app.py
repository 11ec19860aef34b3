"""The whole service as one ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from kefu.agent import Agent
from kefu.channels import routes as channels
from kefu.delivery import keep_delivering
from kefu.server import customers, operations, pages, reading, staff, teaching
from kefu.server.backfill import keep_reading
from kefu.server.demo import router as demo_router
from kefu.server.problems import answer_problem
from kefu.server.service import NOT_A_DEMO, Service
from kefu.server.watch import Watch
from kefu_tools.contract.errors import SettingsError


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
    for_staff = (staff.router, reading.router, teaching.router)
    for router in (*customers.routers, *for_staff, operations.router, pages.router, *([demo_router] if demo else [])):
        app.include_router(router)
    app.state.channels = channels.Channels(service)
    app.include_router(channels.router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    app.add_middleware(Watch, metrics=service.metrics)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=agent.settings.server.allowed_origins,
        allow_methods=["GET", "POST", "PUT", "DELETE"],
        allow_headers=["Authorization", "If-None-Match"],
        expose_headers=["Retry-After", "ETag"],
    )
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    agent, stopping = service.agent, asyncio.Event()
    async with asyncio.TaskGroup() as background:
        background.create_task(keep_delivering(agent.home.outbox, stopping))
        background.create_task(app.state.channels.run(stopping))
        background.create_task(keep_reading(agent, stopping))
        yield
        await asyncio.gather(*service.background)
        stopping.set()
