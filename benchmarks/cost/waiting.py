"""A thousand turns wait at once for a slow model, in one worker of `kefu serve`."""

import asyncio
import json
import re
import resource
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks.cost.rows import Row
from benchmarks.cost.server import WHERE, Json, completion
from benchmarks.load_rig import served
from kefu.server.tokens import sign_token

_SECRET = "only-for-this-benchmark-0123456789abcdef"
_LONGEST_WAIT = 240


class _SlowModel:
    """It answers no request until `released` is set."""

    def __init__(self) -> None:
        self.waiting = 0
        self.released = asyncio.Event()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
            while True:
                [length] = re.findall(rb"(?i)content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))
                request = await reader.readexactly(int(length))
                self.waiting += not self.released.is_set()
                await self.released.wait()
                body = json.dumps(completion(request)).encode()
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n")
                writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))


async def _ask(port: int, thread: int) -> tuple[int, Json]:
    body = json.dumps({"text": WHERE.question})
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with closing(writer):
        token = sign_token(_SECRET, "c1001")
        writer.write(
            f"POST /v1/threads/t{thread}/messages HTTP/1.0\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
            f"Authorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head, _, answer = (await reader.read()).partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(answer)


async def _sample(worker: psutil.Process, samples: list[tuple[int, int]]) -> None:
    while True:
        samples.append((worker.num_threads(), worker.memory_info().rss))
        await asyncio.sleep(0.05)


async def _crowd(folder: Path, turns: int) -> list[Row]:
    model, samples = _SlowModel(), list[tuple[int, int]]()
    listening = await asyncio.start_server(model.serve, "127.0.0.1", 0, backlog=turns)
    environment = {
        "KEFU_HOME": str(folder / "home"),
        "KEFU_NOW": "2026-06-29T14:30:00+08:00",
        "KEFU_MODEL": "scripted",
        "KEFU_BASE_URL": f"http://127.0.0.1:{listening.sockets[0].getsockname()[1]}/v1",
        "KEFU_API_KEY": "unused",
        "KEFU_KNOWLEDGE__EMBEDDINGS": "none",
        "KEFU_REPLIES__MODE": "checked",
        "KEFU_LIMITS__RUNNING_TURNS": str(turns),
        "KEFU_LIMITS__MODEL_SECONDS": str(_LONGEST_WAIT),
        "KEFU_SERVER__SECRET": _SECRET,
        "KEFU_SERVER__MESSAGES_PER_MINUTE": str(2 * turns),
    }
    with closing(listening), served(environment, 1, folder) as server:
        sampling = asyncio.create_task(_sample(server.process, samples))
        asked = [asyncio.create_task(_ask(server.port, thread)) for thread in range(turns)]
        give_up = time.monotonic() + _LONGEST_WAIT
        while model.waiting + sum(each.done() for each in asked) < turns and time.monotonic() < give_up:
            await asyncio.sleep(0.1)
        began = time.monotonic()
        one_more = asyncio.create_task(_ask(server.port, turns))
        await asyncio.wait([one_more], timeout=5)
        refused_in = time.monotonic() - began
        model.released.set()
        *answers, (status, _) = await asyncio.gather(*asked, one_more)
        sampling.cancel()
    return [
        Row("Turns waiting at once in one worker", model.waiting, at_least=turns),
        Row("Of those, without the model's answer", sum(a.get("text") != WHERE.answer for _, a in answers), at_most=0),
        Row("The worker's most threads", max(threads for threads, _ in samples), at_most=64),
        Row("The worker's most memory", max(size for _, size in samples) / 1e6, " MB", 500),
        Row("The status for one turn more", status, at_least=503, note=f"in {refused_in * 1e3:.0f} ms"),
    ]


def waiting(folder: Path, turns: int) -> Iterator[Row]:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 2 * turns + 1024), hard))
    yield from asyncio.run(_crowd(folder, turns))
