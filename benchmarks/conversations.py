"""What listing, filtering and searching cost among 100,000 conversations, against 2,000.

python -m benchmarks.conversations [--postgres postgresql://postgres@127.0.0.1/postgres]
"""

import argparse
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from fastapi.testclient import TestClient
from sqlalchemy import insert

from kefu import Agent
from kefu.server.app import create_app
from kefu.server.tokens import sign_token, signing_secret
from kefu.testing import ScriptedModel
from kefu_tools.examples import written_examples
from kefu_tools.store.schema import threads, turn_log
from kefu_tools.store.schema.operations import counts
from kefu_tools.store.turn_log import LoggedTurn, Outcome, row_of

SIZES = (2_000, 100_000)
ROUNDS, TURNS, BATCH = 15, 2, 2_000
BETWEEN_CONVERSATIONS = timedelta(minutes=5)
OUTCOMES: dict[Outcome | None, int] = {None: 85, "no_answer": 8, "handed_off": 5, "stopped": 2}
REQUESTS = {
    "the first page": "threads?",
    "a page near the oldest": "threads?before=500",
    "no answer": "threads?outcome=no_answer",
    "no answer, near the oldest": "threads?outcome=no_answer&before=1000",
    "rated badly": "threads?outcome=rated_badly",
    "settled, last 7 days": "threads?outcome=settled&days=7",
    "a word with one match": "threads?q=customer777",
    "a common word": "threads?q=order",
    "a common Chinese word": "threads?q=退款",
    "Chinese with no match": "threads?q=退款刻字",
    "a word and an outcome": "threads?q=order&outcome=no_answer",
    "the overview of 7 days": "overview?days=7",
    "the misses, grouped": "misses?",
}


def rows_of(number: int, at: datetime, messages: list[str], random: Random) -> Iterator[tuple[Any, dict[str, Any]]]:
    """What one conversation leaves in each table. The intents' examples stand for its messages and its replies."""
    thread, customer = f"t{number}", f"customer{number}"
    yield threads, {"id": thread, "customer_id": customer, "created_at": at, "updated_at": at, "title": "Hello"}
    for turn in map(str, range(TURNS)):
        [outcome] = random.choices(list(OUTCOMES), list(OUTCOMES.values()))
        message, *reply = random.sample(messages, 4)
        also = " ".join([*reply, customer])
        logged = LoggedTurn(turn=turn, at=at, kind="request", message=message, also_found_by=also, outcome=outcome)
        yield turn_log, row_of(thread, logged) | {"rating": "bad" if number % 40 == 0 and turn == "0" else None}
        used = {"blocked_replies": 0, "input_tokens": 0, "output_tokens": 0}
        yield counts, {"thread": thread, "turn": turn, "at": at, "unresolved": outcome is not None, **used}


@contextmanager
def shop_with(size: int, url: str | None) -> Iterator[tuple[Agent, TestClient]]:
    """Half of them are in Chinese. Their rows are written directly, since no listing reads a checkpoint."""
    settings, random = {"database_url": url, "knowledge": {"embeddings": "none"}}, Random(0)
    pools = [[text for texts in written_examples(script).values() for text in texts] for script in ("en", "zh")]
    with TemporaryDirectory() as home, Agent(model=ScriptedModel(), home=home, settings=settings) as agent:
        database, now = agent.home.database, agent.shop.now()
        for first in range(0, size, BATCH):
            rows: dict[Any, list[dict[str, Any]]] = {threads: [], turn_log: [], counts: []}
            for number in range(first, first + BATCH):
                at = now - (size - number) * BETWEEN_CONVERSATIONS
                for table, row in rows_of(number, at, pools[number % 2], random):
                    rows[table].append(row)
            with database.write() as connection:
                for table, its_rows in rows.items():
                    connection.execute(insert(table), its_rows)
        if url:
            with database.read() as connection:
                connection.exec_driver_sql("VACUUM ANALYZE")  # As autovacuum would have by now.
        token = sign_token(signing_secret(agent.home), "lin", role="staff")
        with TestClient(create_app(agent), headers={"Authorization": f"Bearer {token}"}) as client:
            yield agent, client


def seconds(client: TestClient, request: str) -> float:
    began = time.perf_counter()
    client.get(f"/v1/staff/{request}&limit=30").raise_for_status()
    return time.perf_counter() - began


def seconds_to_erase(agent: Agent, customer: str) -> float:
    began = time.perf_counter()
    agent.erase(customer)
    return time.perf_counter() - began


def report(name: str, rounds: list[list[float]]) -> None:
    ratio = statistics.median(many / few for few, many in rounds)
    print(f"{name:<26} {ratio:5.2f}× {statistics.median(many for _, many in rounds) * 1000:7.1f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", help="a server to make databases on; by default SQLite is used")
    server = parser.parse_args().postgres
    with ExitStack() as stack:
        if server:
            from benchmarks.load_rig import fresh_database
        urls = [stack.enter_context(fresh_database(server)) if server else None for _ in SIZES]
        shops = [stack.enter_context(shop_with(size, url)) for size, url in zip(SIZES, urls, strict=True)]
        for name, request in REQUESTS.items():
            report(name, [[seconds(client, request) for _, client in shops] for _ in range(ROUNDS)])
        report(
            "erasing a customer", [[seconds_to_erase(agent, f"customer{n}") for agent, _ in shops] for n in range(3)]
        )


if __name__ == "__main__":
    main()
