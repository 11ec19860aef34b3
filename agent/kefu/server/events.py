"""A turn as server-sent events."""

import asyncio
from collections.abc import AsyncIterator, Callable

from fastapi import Response
from fastapi.sse import EventSourceResponse, format_sse_event
from pydantic import BaseModel

from kefu.reply import Reply, Step
from kefu.server.problems import Problem, describe
from kefu.server.service import Service

Event = tuple[str, BaseModel]
# Proxies close a connection that stays silent, and a small model can think for a minute.
KEEP_ALIVE_SECONDS = 5.0


async def stream_turn(
    service: Service, turn: AsyncIterator[Step | Reply], show: Callable[[Step], list[Event]]
) -> Response:
    """Send what `show` makes of each step, then one `reply` or one `error`."""
    events: asyncio.Queue[Event] = asyncio.Queue()

    async def follow() -> None:
        try:
            async for item in turn:
                for event in [("reply", service.give(item))] if isinstance(item, Reply) else show(item):
                    events.put_nowait(event)
        except Exception as error:
            events.put_nowait(("error", describe(error)))

    # A task of its own, so that the turn is still counted, and waited for at shutdown, after the client has left.
    service.in_background(follow())

    # Holding back the headers for the first event lets a refusal have its own status.
    first = await _next(events)
    if first and isinstance(first[1], Problem):
        return first[1].response()
    return EventSourceResponse(_encode(first, events), headers={"X-Accel-Buffering": "no"})


async def _next(events: asyncio.Queue[Event]) -> Event | None:
    try:
        async with asyncio.timeout(KEEP_ALIVE_SECONDS):
            return await events.get()
    except TimeoutError:
        return None


async def _encode(event: Event | None, events: asyncio.Queue[Event]) -> AsyncIterator[bytes]:
    while True:
        if event is None:
            yield format_sse_event(comment="working")
        else:
            name, data = event
            yield format_sse_event(event=name, data_str=data.model_dump_json())
            if name in ("reply", "error"):
                return
        event = await _next(events)
