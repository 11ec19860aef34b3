"""What open chat pages cost the server while nobody writes: `python -m benchmarks.idle`.

Each page has its own customer, thread and connection, and asks what the chat page asks, as often. The figure is the
CPU time of `kefu serve`, with one worker on SQLite, and includes connecting anew whenever the server has hung up.
"""

import argparse
import asyncio
import resource
import secrets
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.load_rig import Server, served
from kefu import Agent
from kefu.server.tokens import sign_token
from kefu.testing import ScriptedModel

POLL_SECONDS = 20  # As in static/chat.js, for a page at rest.
LENGTHS = (10, 100)


def fill(home: Path, pages: int) -> None:
    """One customer for each length of thread. The other threads are only listed, which is all that a poll reads."""
    model = ScriptedModel(respond=lambda _: "You are welcome.")
    with Agent("tools", model=model, home=home, settings={"knowledge": {"embeddings": "none"}}) as agent:
        for turns in LENGTHS:
            for _ in range(turns):
                agent.ask("Thank you", thread=f"long{turns}", customer=f"long{turns}")
        with agent.home.database.write():
            for page in range(pages):
                agent.shop.threads.claim(f"idle{page}", f"idle{page}")


async def poll(server: Server, token: str, *, rounds: int, every: float, after: float = 0) -> None:
    """A bare client, which leaves the cores to the server."""
    request = f"GET /v1/threads HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
    await asyncio.sleep(after)
    for done in range(rounds):
        await asyncio.sleep(every if done else 0)
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(request)
        answer = await reader.readuntil(b"]}")
        writer.close()
        if b'"version"' not in answer:
            raise RuntimeError(answer.decode())


async def measure(server: Server, secret: str, pages: int, rounds: int) -> None:
    await poll(server, sign_token(secret, "idle0"), rounds=50, every=0.1)
    for turns in LENGTHS:
        before = server.cpu_seconds()
        await poll(server, sign_token(secret, f"long{turns}"), rounds=1000, every=0)
        print(f"a poll, with a thread of {turns} turns: {server.cpu_seconds() - before:.2f} ms of CPU")

    tokens = {POLL_SECONDS * page / pages: sign_token(secret, f"idle{page}") for page in range(pages)}
    before, began = server.cpu_seconds(), time.monotonic()
    await asyncio.gather(*(poll(server, t, rounds=rounds, every=POLL_SECONDS, after=at) for at, t in tokens.items()))
    # Over the time that the rounds should take, so that a server which falls behind does not look cheaper.
    share = (server.cpu_seconds() - before) / (rounds * POLL_SECONDS)
    print(f"{pages:,} idle pages: {share:.2f} of a core ({rounds} rounds in {time.monotonic() - began:.0f} s)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with TemporaryDirectory() as scratch:
        home, secret = Path(scratch, "home"), secrets.token_hex(32)
        fill(home, options.pages)
        environment = {
            "KEFU_HOME": str(home),
            "KEFU_STRATEGY": "router",  # Or the server would spend its cores on loading the embedded model.
            "KEFU_SERVER__SECRET": secret,
            "KEFU_SERVER__READS_PER_MINUTE": "10000",
            "KEFU_KNOWLEDGE__EMBEDDINGS": "none",
        }
        with served(environment, 1, Path(scratch)) as server:
            asyncio.run(measure(server, secret, options.pages, options.rounds))


if __name__ == "__main__":
    main()
