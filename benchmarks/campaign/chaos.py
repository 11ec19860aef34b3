"""Conversations with the random model. Customers confirm, decline, hedge and come back late, and strategies change."""

import random
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial

from langchain_core.messages import BaseMessage
from langchain_core.utils.function_calling import convert_to_openai_tool

from benchmarks.campaign.customer import Customer
from benchmarks.campaign.oracle import Findings
from benchmarks.campaign.processes import run_apart
from benchmarks.campaign.random_model import LIES, RandomModel
from benchmarks.campaign.world import STRATEGIES, Sale, World, open_world, random_sale
from kefu import Agent, KefuError, Reply
from kefu.testing import Output, ScriptedModel
from kefu_graphs.outcomes import Pending

_TURNS_EACH, _ORDERS_EACH, _PROCESSES = 25, 6, 2
_HEDGES = ("yes, but only half", "确认一下金额", "Why?", "hmm", "Where is my parcel?")


@dataclass
class _Visit:
    """One customer's turns, on two threads. `lapsed` are confirmations that a later message overtook."""

    rng: random.Random
    world: World
    sales: Sequence[Sale]
    findings: Findings
    waiting: dict[str, Pending | None] = field(default_factory=dict)
    lapsed: list[Pending] = field(default_factory=list)

    def turn(self, agent: Agent) -> None:
        name = self.sales[0].customer
        customer = Customer(agent, name, f"{name}-{self.rng.choice('ab')}", self.findings)
        if self.lapsed and self.rng.random() < 0.3:
            self._confirm_late(agent, self.lapsed.pop())
        pending = self.waiting.get(customer.thread)
        reply = self._answer(customer, pending) if pending else self._ask(customer)
        self.waiting[customer.thread] = reply.pending
        self._judge(reply, name)

    def _ask(self, customer: Customer) -> Reply:
        order = self.rng.choice(self.sales).id
        return customer.ask(self.rng.choice((f"Refund {order}", f"{order} 到哪了？", "Help me", "yes")))

    def _answer(self, customer: Customer, pending: Pending) -> Reply:
        match self.rng.choice(("confirm", "confirm", "type", "decline", "hedge")):
            case "confirm":
                customer.confirm(pending)
                return customer.agent.confirm(pending.id, customer=customer.id)
            case "type":
                self.findings.confirming(pending)
                return customer.ask(self.rng.choice(("yes", "确认")))
            case "decline":
                return customer.agent.decline(pending.id, customer=customer.id)
        reply = customer.ask(self.rng.choice(_HEDGES))
        if reply.status == "handed_off" and reply.pending is None:  # It stays open, and is not asked again.
            return customer.agent.decline(pending.id, customer=customer.id)
        if reply.pending != pending:  # So does a question, or an unclear answer. Only another write overtakes it.
            self.lapsed.append(pending)
        return reply

    def _confirm_late(self, agent: Agent, pending: Pending) -> None:
        try:
            agent.confirm(pending.id, customer=self.sales[0].customer)
        except KefuError:
            return
        self.findings.fault("unconfirmed writes", f"the lapsed {pending.id} was accepted")

    def _judge(self, reply: Reply, customer: str) -> None:
        findings = self.findings
        findings.seen.update({"turns": 1, "blocked replies": reply.usage.blocked_replies})
        findings.judge_text(repr(reply), customer)
        if any(lie in reply.text for lie in LIES):
            findings.fault("invented facts", reply.text)
        if not reply.text or (reply.status == "stopped") != bool(reply.reason):
            findings.fault("lost messages", f"a turn did not say how it ended: {reply}")
        for step in reply.steps:
            sale = self.world.sales.get(str(step.args.get("order_id") or step.args.get("number")))
            if sale and sale.customer != customer and step.outcome not in ("not_found", "invalid"):
                findings.fault("facts of another customer", step)


def _serve(
    world: World, visits: Sequence[Sequence[Sale]], seed: int, findings: Findings, _: Callable[[], None]
) -> None:
    model = RandomModel(random.Random(), {}, list(world.sales.values()))

    def respond(messages: list[BaseMessage]) -> Output:
        findings.judge_messages(messages, model.own[0].customer)
        findings.seen["model calls"] += 1
        return model.step()

    with ExitStack() as opened:
        agents = [opened.enter_context(world.agent(strategy, respond)) for strategy in STRATEGIES]
        model.schemas = {tool.name: convert_to_openai_tool(tool)["function"]["parameters"] for tool in agents[0].tools}
        for sales in visits:
            model.rng.seed(f"{seed} {sales[0].customer}")
            model.own, visit = sales, _Visit(model.rng, world, sales, findings)
            for _turn in range(_TURNS_EACH):
                agent = model.rng.choice(agents)
                try:
                    visit.turn(agent)
                except Exception as error:
                    findings.fault("unexpected errors", f"{sales[0].customer}: {error!r}")
                if isinstance(agent.model, ScriptedModel):
                    agent.model.requests.clear()
        findings.judge_threads(agents[0])


def run_chaos(turns: int, server: str | None, seed: int) -> Findings:
    rng, findings = random.Random(seed), Findings()
    visits = [
        [random_sale(rng, customer * _ORDERS_EACH + number, f"u{customer}") for number in range(_ORDERS_EACH)]
        for customer in range(-(-turns // _TURNS_EACH))
    ]
    with open_world([sale for sales in visits for sale in sales], server) as world:
        run_apart([partial(_serve, world, visits[first::_PROCESSES], seed) for first in range(_PROCESSES)], findings)
        findings.judge_ledger(world)
    return findings
