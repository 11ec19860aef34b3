"""`kill -9` at each database statement, commit, checkpoint and model call of a write, and three ways to go on."""

import itertools
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from langgraph.errors import EmptyInputError
from sqlalchemy import event

from benchmarks.campaign.customer import Customer, eager_model, receipt_words
from benchmarks.campaign.oracle import Findings
from benchmarks.campaign.processes import run_apart
from benchmarks.campaign.world import STRATEGIES, Sale, World, open_world, plain_sale, write_for
from kefu import Agent

_WAYS_ON = ("confirm", "ask", "invoke")
_SPARES = 10  # Two for each write.


def _around(function: Callable[..., Any], tick: Callable[[], None]) -> Callable[..., Any]:
    def ticking(*args: Any, **options: Any) -> Any:
        tick()
        result = function(*args, **options)
        tick()
        return result

    return ticking


def _refund(
    world: World, sale: Sale, strategy: str, fatal: int, findings: Findings, report: Callable[[], None]
) -> None:
    """Ask for a refund and confirm it, and die at the point numbered `fatal`."""
    points = itertools.count(1)

    def tick(*_: object) -> None:
        if next(points) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    with world.agent(strategy, _around(eager_model, tick)) as agent:
        for name in ("before_cursor_execute", "commit", "checkin"):
            event.listen(agent.home.database.engine, name, tick)
        for name in ("put", "put_writes"):
            setattr(agent.graph.checkpointer, name, _around(getattr(agent.graph.checkpointer, name), tick))
        pending = Customer(agent, sale.customer, sale.id, findings).ask(f"Refund {sale.id}").pending
        assert pending
        findings.confirming(pending)
        report()
        agent.confirm(pending.id, thread=sale.id, customer=sale.customer)
    findings.seen["points"] = next(points) - 1


def _go_on(agent: Agent, sale: Sale, way: str, findings: Findings) -> None:
    customer = Customer(agent, sale.customer, sale.id, findings)
    before = agent.turns(sale.id, customer=sale.customer)
    asked = next((turn.reply.pending for turn in before if turn.reply), None)
    if receipt_words(agent, sale) and not _has_receipt(agent, sale):
        findings.seen["kills between the commit and the checkpoint"] += 1
    if way == "invoke":
        with suppress(EmptyInputError):  # It died before anything was stored.
            agent.graph.invoke(None, {"configurable": {"thread_id": sale.id, "customer_id": sale.customer}})
        asked = agent.pending(sale.id, customer=sale.customer)
    if asked and way != "ask":
        customer.confirm(asked)
    if pending := customer.ask(f"Refund {sale.id}").pending:
        customer.confirm(pending)
    if not _has_receipt(agent, sale):
        findings.fault("lost messages", f"{sale.id} has no receipt after going on by {way}")


def _has_receipt(agent: Agent, sale: Sale) -> bool:
    said = "".join(message.text for message in agent.history(sale.id, customer=sale.customer))
    return any(words in said for words in receipt_words(agent, sale))


def run_kills(count: int, server: str | None) -> Findings:
    findings = Findings()
    sales = [plain_sale(number) for number in range(count)]
    spares = [plain_sale(count + number) for number in range(_SPARES)]
    with open_world([*sales, *spares], server) as world:
        # In this process, so that the children inherit every lazy import. It also counts each write's points.
        points: dict[str, int] = {}
        for spare, strategy in zip(spares, itertools.cycle(STRATEGIES)):
            _refund(world, spare, strategy, 0, rehearsal := Findings(), lambda: None)
            counted = rehearsal.seen.pop("points")
            points[write_for(spare.id)] = min(counted, points.get(write_for(spare.id), counted))
            findings.add(rehearsal)
        findings.seen["points"] = max(points.values())
        for number, sale in enumerate(sales):
            strategy, fatal = STRATEGIES[number // 3 % 3], 1 + number * points[write_for(sale.id)] // count
            [code] = run_apart([partial(_refund, world, sale, strategy, fatal)], findings)
            findings.seen["kills"] += code == -signal.SIGKILL
        # Before anyone confirms again, so that a write that no yes preceded shows.
        findings.judge_ledger(world)
        findings.seen["writes"] = 0
        with world.agent("tools", eager_model) as agent:
            for sale, way in zip(sales, itertools.cycle(_WAYS_ON)):
                try:
                    _go_on(agent, sale, way, findings)
                except Exception as error:
                    findings.fault("unexpected errors", f"{sale.id}, going on by {way}: {error!r}")
            findings.judge_threads(agent)
        findings.judge_ledger(world)
    if findings.seen["kills"] < count:
        findings.fault("unexpected errors", "a process outlived its kill point")
    return findings
