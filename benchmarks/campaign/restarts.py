"""PostgreSQL restarts during one worker's model call, and another worker gets a message on the same thread.

The server is the campaign's own, made in a scratch folder, so that nobody else's is restarted.
"""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
from langchain_core.messages import BaseMessage
from sqlalchemy.exc import DBAPIError

from benchmarks.campaign.customer import Customer, eager_model
from benchmarks.campaign.oracle import Findings
from benchmarks.campaign.world import STRATEGIES, Sale, World, open_world, plain_sale
from kefu import ThreadBusyError
from kefu.testing import Output

# The server answers 503 to these, and the page sends the message again.
_REFUSALS = (ThreadBusyError, DBAPIError, psycopg.OperationalError)


@contextmanager
def _own_server() -> Iterator[tuple[str, Callable[[], None]]]:
    """Its URL, and a function that restarts it as a crash would."""
    programs = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), *os.get_exec_path()]
    if (pg_ctl := shutil.which("pg_ctl", path=os.pathsep.join(map(str, programs)))) is None:
        raise SystemExit("The restarts need PostgreSQL's pg_ctl on the PATH.")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    user = "postgres" if os.getuid() == 0 else None  # It refuses to run as root.
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments: str) -> None:
            command = [pg_ctl, "--silent", "-D", f"{folder}/data", "-l", f"{folder}/log", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True)

        control("initdb", "-o", "-U postgres -A trust -E UTF8 --no-locale --no-sync")
        control("start", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -c fsync=off")
        try:
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres", partial(control, "restart", "-m", "immediate")
        finally:
            control("stop", "-m", "immediate")


def _insisting(customer: Customer, text: str) -> None:
    """Send it until it is answered, and confirm what it leads to."""
    for _ in range(20):
        with suppress(*_REFUSALS):
            if pending := customer.ask(text).pending:
                customer.confirm(pending)
            return
        time.sleep(0.2)
    customer.findings.fault("lost messages", f"{customer.thread} never got an answer to {text}")


def _round(world: World, sale: Sale, strategy: str, restart: Callable[[], None], findings: Findings) -> None:
    meanwhile: list[Callable[[], None]] = []

    def slow_model(messages: list[BaseMessage]) -> Output:
        while meanwhile:
            meanwhile.pop(0)()
        return eager_model(messages)

    with world.agent(strategy, slow_model) as one, world.agent(strategy, eager_model) as other:
        first, second = (Customer(agent, sale.customer, sale.id, findings) for agent in (one, other))
        meanwhile += [restart, partial(_insisting, second, f"Refund {sale.id}")]
        try:
            first.ask("Hello")
        except _REFUSALS:
            findings.seen["overtaken turns refused"] += 1
        _insisting(first, "Are you there?")
    findings.seen["restarts"] += 1


def run_restarts(count: int) -> Findings:
    findings, sales = Findings(), [plain_sale(number) for number in range(count)]
    with _own_server() as (server, restart), open_world(sales, server) as world:
        for number, sale in enumerate(sales):
            _round(world, sale, STRATEGIES[number % len(STRATEGIES)], restart, findings)
        with world.agent("tools", eager_model) as agent:
            findings.judge_threads(agent)
        findings.judge_ledger(world)
    if findings.seen["writes"] < count:
        findings.fault("lost messages", "a confirmed write was never made")
    return findings
