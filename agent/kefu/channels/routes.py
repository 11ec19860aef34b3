"""The route that services call, and the workers behind it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from fastapi import HTTPException, Path, Request
from fastapi.responses import PlainTextResponse

from kefu.channels.protocol import BadSignatureError, Callback
from kefu.channels.sending import ChannelDestination
from kefu.channels.worker import Worker
from kefu.server.service import Service, router_for
from kefu_graphs.runtime.workers import in_thread
from kefu_tools.contract.errors import NotFoundError

# An e-mail comes with its whole history, several times over, so the body may be as large as a photo.
router = router_for(None, "/v1/channels", "channels", photos=True)
Name = Annotated[str, Path(max_length=50, pattern=r"^[a-z0-9-]+$", examples=["chatwoot"])]


class Channels:
    """The workers of the channels that the settings name."""

    def __init__(self, service: Service) -> None:
        destinations = service.agent.home.outbox.destinations
        channels = [each.channel for each in destinations if isinstance(each, ChannelDestination)]
        self.workers = {channel.name: Worker(service, channel) for channel in channels}

    async def run(self, stopping: asyncio.Event) -> None:
        """Answer until `stopping` is set, and then finish the turns that are under way."""
        with ThreadPoolExecutor(len(self.workers) or 1, "kefu-channel") as pool:
            running = [asyncio.wrap_future(pool.submit(worker.run)) for worker in self.workers.values()]
            try:
                await stopping.wait()
            finally:
                for worker in self.workers.values():
                    worker.stop()
            await asyncio.gather(*running)


@router.get("/{name}", response_class=PlainTextResponse, name="verify_channel")
@router.post("/{name}", response_class=PlainTextResponse, name="receive_from_channel")
async def receive(name: Name, request: Request) -> str:
    """For a service such as Chatwoot or WeChat, which signs its requests. Its news is stored, and answered later."""
    worker: Worker | None = request.app.state.channels.workers.get(name)
    if worker is None:
        raise NotFoundError(f"The channel {name} is not set up.")
    callback = Callback(request.method, dict(request.headers), dict(request.query_params), await request.body())
    try:
        answer = await in_thread(worker.channel.receive, callback, worker.inbox)
    except BadSignatureError as error:
        raise HTTPException(401, str(error)) from None
    worker.wake()
    return answer
