"""What the inbox's requests cost among 10,000 tickets, against 100.

python -m benchmarks.inbox [--postgres postgresql://postgres@127.0.0.1/postgres]
"""

import argparse
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient

from kefu import Agent
from kefu.server.app import create_app
from kefu.server.tokens import sign_token, signing_secret
from kefu.testing import ScriptedModel
from kefu_tools.contract.results import Caller

SIZES = (100, 10_000)
ROUNDS = 25
REQUESTS = {
    "the queue's first page": "status=waiting",
    "mine": "mine=true",
    "closed tickets": "status=closed",
    "a search with one match": "q=customer-77.",
    "a search that all match": "q=parcel",
}


@contextmanager
def inbox(size: int, url: str | None) -> Iterator[TestClient]:
    """A third each of the tickets are open, taken and closed, so that every page is a full one."""
    settings = {"database_url": url, "knowledge": {"embeddings": "none"}}
    with TemporaryDirectory() as home, Agent(model=ScriptedModel(), home=home, settings=settings) as agent:
        tickets, now = agent.shop.tickets, agent.shop.now()
        with agent.home.database.write("tickets"):
            for number in range(size):
                caller = Caller(f"customer-{number}.", f"t{number % 50}", "en", now - timedelta(minutes=number))
                ticket, _ = tickets.open(caller, "The parcel came with a dent in it.", kind="request", cause="damage")
                if number % 3 == 1:
                    tickets.take(ticket.id, "lin")
                elif number % 3 == 2:
                    tickets.close(ticket.id, "done", staff="lin")
        token = sign_token(signing_secret(agent.home), "lin", role="staff")
        with TestClient(create_app(agent), headers={"Authorization": f"Bearer {token}"}) as client:
            yield client


def seconds(client: TestClient, query: str) -> float:
    began = time.perf_counter()
    client.get(f"/v1/staff/tickets?limit=30&{query}").raise_for_status()
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", help="a server to make databases on; by default SQLite is used")
    server = parser.parse_args().postgres
    with ExitStack() as stack:
        if server:
            from benchmarks.load_rig import fresh_database
        urls = [stack.enter_context(fresh_database(server)) if server else None for _ in SIZES]
        clients = [stack.enter_context(inbox(size, url)) for size, url in zip(SIZES, urls, strict=True)]
        for name, query in REQUESTS.items():
            rounds = [[seconds(client, query) for client in clients] for _ in range(ROUNDS)]
            ratio = statistics.median(many / few for few, many in rounds)
            milliseconds = statistics.median(many for _, many in rounds) * 1000
            print(f"{name:<26} {ratio:5.2f}× {milliseconds:6.1f} ms")


if __name__ == "__main__":
    main()
