"""Run the service under uvicorn, in one process or several."""

import asyncio
import copy
import os
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from fastapi import APIRouter, FastAPI
from uvicorn.config import LOGGING_CONFIG
from uvicorn.supervisors import Multiprocess

from kefu.agent import Agent
from kefu.factory import open_agent_for_customers
from kefu.models.embedded import EmbeddedModel
from kefu.server.app import create_app
from kefu.server.metrics import SHARED_FOLDER
from kefu.server.problems import log
from kefu.settings import load_settings
from kefu_tools.contract.errors import SettingsError

_FILES_AT_REST = 128
_FILES_A_TURN = 2  # The customer's socket, and the model's.
_MOST_FILES = 10_240  # macOS refuses more, whatever its hard limit says.


def open_configured(strategy: str | None, model: str | None, home: Path | None) -> Agent:
    """The agent of `kefu serve`. It runs no more turns than it has files for, so that overload is a 503."""
    turns = load_settings(home=home).limits.running_turns
    files = _allow_open_files(_FILES_AT_REST + _FILES_A_TURN * turns)
    room = max(1, (files - _FILES_AT_REST) // _FILES_A_TURN)
    settings = {"limits": {"running_turns": room}} if room < turns else None
    return open_agent_for_customers(strategy=strategy, model=model, home=home, settings=settings)


def _allow_open_files(needed: int) -> int:
    """Raise the soft limit as far as the hard one allows, since idle pages hold sockets too. Returns the limit."""
    if sys.platform == "win32":
        return needed
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = max(needed, _MOST_FILES) if hard == resource.RLIM_INFINITY else hard
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        return wanted
    return soft


def serve(
    open_agent: Callable[[], Agent],
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    workers: int = 1,
    demo: bool = False,
    announce: Callable[[str], None] = print,
) -> None:
    """Serve until interrupted. Each worker calls `open_agent`, so with several it must be a module-level function.

    On PostgreSQL a worker opens at most 19 connections: 15 for the shop, one of which holds all its locks, and 4 for
    checkpoints. A turn holds none while it waits for the model.
    """
    with _bind(host, port) as listener, suppress(KeyboardInterrupt):
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        if workers == 1:
            app = _worker_app(open_agent, demo)
            listener.listen()
            announce(address)
            uvicorn.Server(_config(lambda: app, workers)).run([listener])
            return
        # A bad setting is reported once, here, and not by each worker in turn.
        with open_agent() as agent:
            create_app(agent, demo=demo)
        with TemporaryDirectory(prefix="kefu-metrics-") as folder:
            os.environ.setdefault(SHARED_FOLDER, folder)
            listener.listen()
            announce(address)
            Multiprocess(_config(partial(_worker_app, open_agent, demo), workers), [listener]).run()


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise SettingsError(f"Cannot listen on {host} port {port}: {error.strerror}.") from error
    return listener


def _worker_app(open_agent: Callable[[], Agent], demo: bool) -> FastAPI:
    agent = open_agent()

    # uvicorn ends the process with the signal that stopped it, so nothing after its `run` would close the agent.
    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        if isinstance(agent.model, EmbeddedModel) and agent.settings.strategy != "router":
            log.info("The embedded model loads in the background, after a download if it is new to this machine.")
        agent.warm_up()
        yield
        await asyncio.to_thread(agent.close)

    try:
        app = create_app(agent, demo=demo)
    except BaseException:
        agent.close()
        raise
    app.include_router(APIRouter(lifespan=lifespan))
    return app


def _config(factory: Callable[[], FastAPI], workers: int) -> uvicorn.Config:
    logs: dict[str, Any] = copy.deepcopy(LOGGING_CONFIG)
    logs["loggers"]["kefu"] = {"handlers": ["default"], "level": "INFO", "propagate": False}
    return uvicorn.Config(
        factory,
        factory=True,
        workers=workers,
        log_config=logs,
        access_log=False,  # It would print whole URLs. `Watch` logs route patterns instead.
        server_header=False,
        ws="none",
        timeout_worker_healthcheck=60,  # A worker that is only busy must not be killed in mid-turn.
    )
