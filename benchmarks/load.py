"""Many conversations at once through `kefu serve` on PostgreSQL, with a worker killed midway.

    python -m benchmarks.load --postgres postgresql://postgres@127.0.0.1/postgres

Exits with 1 if an acknowledged message is lost or doubled, or an order has anything but one refund.
"""

import argparse
import http.client
import json
import os
import random
import statistics
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.load_rig import ConnectionCount, Server, SlowModel, fresh_database, served
from benchmarks.statements import StatementCounter
from kefu.home import Home
from kefu.server.tokens import sign_token, signing_secret
from kefu.settings import load_settings
from kefu_tools.shop.demo import demo_orders
from kefu_tools.store.orders import StoredOrders
from tests.loopback import Loopback

STEPS = ("ask-where", "ask-for-refund", "confirm", "say-thanks")
GIVE_UP_SECONDS = 180


@dataclass(frozen=True)
class Answer:
    step: str
    seconds: float
    attempts: int
    reply: dict[str, Any]


@dataclass
class Customer:
    """One conversation. Like the chat page, it repeats a request that failed, under the same id."""

    order_id: str
    token: str
    port: int
    answers: list[Answer] = field(default_factory=list)

    def talk(self, pause: float, answered: Callable[[], None]) -> None:
        chance = random.Random(self.order_id)
        texts = (
            f"Where is order {self.order_id}?",
            f"Please refund order {self.order_id}, it is broken.",
            "",
            "Thanks!",
        )
        for step, text in zip(STEPS, texts, strict=True):
            time.sleep(chance.uniform(0, 2 * pause))
            path = "messages" if text else f"pending/{self.answers[-1].reply['pending']['id']}/confirm"
            began = time.perf_counter()
            reply, attempts = self.request("POST", path, json.dumps({"text": text, "message_id": step}))
            self.answers.append(Answer(step, time.perf_counter() - began, attempts, reply))
            answered()

    def request(self, method: str, path: str, body: str | None = None) -> tuple[dict[str, Any], int]:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        deadline, attempts = time.monotonic() + GIVE_UP_SECONDS, 0
        while time.monotonic() < deadline:
            attempts += 1
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=GIVE_UP_SECONDS)
            try:
                connection.request(method, f"/v1/threads/{self.order_id}/{path}", body, headers)
                response = connection.getresponse()
                if response.status == 200:
                    return json.load(response), attempts
                if response.status != 503:
                    raise RuntimeError(f"{method} {path}: {response.status} {response.read().decode()}")
            except (OSError, http.client.HTTPException):
                pass
            finally:
                connection.close()
            time.sleep(0.25)
        raise RuntimeError(f"{method} {path}: no answer in {GIVE_UP_SECONDS} s")

    def faults(self, home: Home) -> Counter[str]:
        """Compare what the server acknowledged with the history and the ledger."""
        history = self.request("GET", "messages")[0]["messages"]
        sent = Counter(message["id"] for message in history if message["role"] == "customer")
        replies = Counter(message["text"] for message in history if message["role"] == "assistant")
        copies = [sent[step] for step in STEPS if step != "confirm"]
        refunds = home.store.refunds(self.order_id)
        receipt = self.answers[STEPS.index("confirm")].reply["text"]
        found = {
            "acknowledged messages lost": copies.count(0),
            "acknowledged replies lost": sum(answer.reply["text"] not in replies for answer in self.answers),
            "messages doubled": sum(count > 1 for count in copies),
            "refunds doubled": max(0, len(refunds) - 1),
            "refunds missing": int(not any(refund.id in receipt for refund in refunds)),
            "turns stopped": sum(answer.reply["status"] == "stopped" for answer in self.answers),
        }
        return Counter(found)


def stock(home: Home, count: int) -> list[str]:
    """Give each customer a delivered order of their own. The order, the customer and the thread share a number."""
    sample = demo_orders(home.store.now())[0]
    numbers = [str(500_000 + index) for index in range(count)]
    for number in numbers:
        parcel = sample.parcels[0].model_copy(update={"number": f"SF0000{number}", "order_id": number})
        own = {"id": number, "customer_id": number, "parcels": (parcel,)}
        StoredOrders(home.database).save([sample.model_copy(update=own)])
    return numbers


def drive(customers: list[Customer], server: Server, pause: float) -> None:
    """Hold all the conversations at once, and kill a worker when half of all requests have been answered."""
    answered = threading.Semaphore(0)

    def kill_midway() -> None:
        for _ in range(len(customers) * len(STEPS) // 2):
            answered.acquire()
        server.kill_busiest_worker()

    threading.Thread(target=kill_midway, daemon=True).start()
    with ThreadPoolExecutor(len(customers)) as pool:
        list(pool.map(lambda customer: customer.talk(pause, answered.release), customers))


def report_times(answers: list[Answer], latency: float) -> None:
    """The model's share is the time that a request spent waiting for the model."""

    def p50_and_p95(values: list[float]) -> tuple[float, float]:
        cuts = statistics.quantiles(values, n=20, method="inclusive")
        return cuts[9], cuts[18]

    groups = {step: [answer for answer in answers if answer.step == step] for step in STEPS}
    groups |= {"all": answers, "sent again": [answer for answer in answers if answer.attempts > 1]}
    print("| Seconds | Requests | p50 | p95 | The model's share, p50 | p95 | The model's p95 against the whole |")
    print("|---" * 7 + "|")
    for name, group in groups.items():
        if len(group) > 1:
            whole = p50_and_p95([answer.seconds for answer in group])
            model = p50_and_p95([answer.reply["usage"]["model_calls"] * latency for answer in group])
            times = " | ".join(f"{seconds:.1f}" for seconds in (*whole, *model))
            print(f"| {name} | {len(group)} | {times} | {model[1] / whole[1]:.0%} |")


def run(options: argparse.Namespace, url: str, folder: Path) -> Counter[str]:
    model = SlowModel(options.latency)
    settings = load_settings(home=folder / "home", database_url=url, knowledge={"embeddings": "none"})
    with Home(settings, empty=True) as home, Loopback(respond=model) as endpoint:
        numbers, secret = stock(home, options.conversations), signing_secret(home)
        home.database.close()  # so that the connections counted are all the server's
        counter = StatementCounter(url) if options.statements else None
        environment = {
            "KEFU_HOME": str(folder / "another-home"),
            "KEFU_DATABASE_URL": counter.url if counter else url,
            "KEFU_KNOWLEDGE__EMBEDDINGS": "none",
            "KEFU_REPLIES__MODE": "checked",  # The scripted model cannot review a reply.
            "KEFU_MODEL": "scripted",
            "OPENAI_BASE_URL": endpoint.url,
            "OPENAI_API_KEY": "none",
        }
        with served(environment, options.workers, folder) as server:
            customers = [Customer(number, sign_token(secret, number), server.port) for number in numbers]
            connections, began, cpu = ConnectionCount(url), time.perf_counter(), server.cpu_seconds()
            connections.start()
            at_start = len(counter.statements) if counter else 0
            drive(customers, server, options.pause)
            if counter:
                each = (len(counter.statements) - at_start) / (len(customers) * len(STEPS))
                print(f"SQL statements for a request, with the start of the new worker: {each:.1f}")
            print(f"{len(customers)} conversations on {options.workers} workers in {time.perf_counter() - began:.1f} s")
            print(f"the workers' CPU time, with the start of the new one: {server.cpu_seconds() - cpu:.1f} s")
            print(f"most model calls waiting at once: {model.peak}; most database connections: {connections.peak()}")
            report_times([answer for customer in customers for answer in customer.answers], options.latency)
            faults: Counter[str] = Counter()
            for customer in customers:
                faults.update(customer.faults(home))
            return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    server = os.environ.get("KEFU_TEST_POSTGRES")
    parser.add_argument("--postgres", default=server, required=not server, help="a server to make a database on")
    parser.add_argument("--conversations", type=int, default=200)
    parser.add_argument("--workers", type=int, default=2, choices=range(2, 17), metavar="N")
    parser.add_argument("--latency", type=float, default=1.0, help="seconds that each model call takes")
    parser.add_argument("--pause", type=float, default=0.0, help="mean seconds that a customer takes over a message")
    parser.add_argument("--statements", action="store_true", help="count SQL statements, which slows the run")
    options = parser.parse_args()
    with fresh_database(options.postgres) as url, TemporaryDirectory() as folder:
        faults = run(options, url, Path(folder))
    for name, count in faults.items():
        print(f"{name}: {count}")
    sys.exit(faults.total() > 0)


if __name__ == "__main__":
    main()
