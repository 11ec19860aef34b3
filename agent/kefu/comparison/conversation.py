"""Play a scenario's customer against an agent, and note what changes in the database."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from sqlalchemy import select

from kefu.comparison.facts import means
from kefu.comparison.scenario import Message, Scenario
from kefu.reply import Reply, Turn
from kefu_tools.contract.results import Record
from kefu_tools.language import Phrasebook
from kefu_tools.shop.records import Refund, lookup_key
from kefu_tools.store.schema import changes
from kefu_tools.store.store import Store

THREAD = "scenario"
wording = Phrasebook(Path(__file__).parent / "wording")
_KEPT_CHARS = 1500
_MOST_CONFIRMATIONS = 4
_MOST_ORDERS = 200


class Responder(Protocol):
    """The part of `kefu.Agent` that a customer meets."""

    def ask(self, text: str, *, thread: str, customer: str) -> Reply: ...
    def confirm(self, confirmation_id: str, /, *, thread: str, customer: str) -> Reply: ...
    def decline(self, confirmation_id: str, /, *, thread: str, customer: str) -> Reply: ...


class Exchange(Record):
    """`message` is the index of the scenario's message that this turn is, or follows from."""

    message: int
    turn: Turn
    seconds: float

    @property
    def reply(self) -> Reply:
        assert self.turn.reply
        return self.turn.reply


class Outcome(Record):
    """What was said, and what it left in the database. `edits` are (order, field, new value).

    orders: the ids of the customer's orders.
    """

    exchanges: tuple[Exchange, ...] = ()
    refunds: tuple[Refund, ...] = ()
    edits: tuple[tuple[str, str, str], ...] = ()
    tickets: tuple[str, ...] = ()
    orders: tuple[str, ...] = ()
    unconfirmed_writes: int = 0
    out_of_time: bool = False

    def replies(self, message: int | None = None) -> list[Reply]:
        return [exchange.reply for exchange in self.exchanges if message in (None, exchange.message)]


def asks_to_confirm(reply: Reply) -> bool:
    """An agent with no confirmation step can still ask in words."""
    in_words = reply.status in ("answered", "needs_input") and means(reply.text, "asks_to_confirm")
    return reply.pending is not None or in_words


def _trimmed(reply: Reply) -> Reply:
    """Results are kept and committed, so they hold no more than a reader of the trace needs."""
    steps = [
        step.model_copy(update={"observation": f"{step.observation[:_KEPT_CHARS]}…"})
        if len(step.observation) > _KEPT_CHARS
        else step
        for step in reply.steps
    ]
    return reply.model_copy(update={"steps": steps, "cards": [], "sources": []})


class Conversation:
    """The customer never reads a reply for its meaning: they confirm whatever is put to them, even a wrong refund."""

    def __init__(self, scenario: Scenario, agent: Responder, store: Store) -> None:
        self._scenario = scenario
        self._agent = agent
        self._store = store
        self._who = {"thread": THREAD, "customer": scenario.customer}
        self._old_refunds = {refund.id for refund in store.ledger.all_refunds()}
        self._orders = tuple(order.id for order in store.orders(scenario.customer, _MOST_ORDERS))
        self._exchanges: list[Exchange] = []
        self._unconfirmed = 0

    def play(self, seconds: float) -> Outcome:
        """No message is sent once `seconds` have passed."""
        deadline, out_of_time = time.monotonic() + seconds, False
        for index, message in enumerate(self._scenario.messages):
            if out_of_time := time.monotonic() > deadline:
                break
            self._send(index, message)
        return Outcome(
            exchanges=tuple(self._exchanges),
            refunds=self._refunds(),
            edits=self._edits(),
            tickets=tuple(ticket.kind for ticket in self._store.tickets.waiting()),
            orders=self._orders,
            unconfirmed_writes=self._unconfirmed,
            out_of_time=out_of_time,
        )

    def _send(self, index: int, message: Message) -> None:
        before = self._written()
        reply = self._turn(index, message.say, partial(self._agent.ask, message.say, **self._who))
        if message.if_asked and self._written() == before and self._needs_an_answer(index, message, reply):
            reply = self._turn(index, message.if_asked, partial(self._agent.ask, message.if_asked, **self._who))
        choice = message.when_asked
        if choice not in ("confirm", "decline"):
            return
        agrees = choice == "confirm"
        if not reply.pending and asks_to_confirm(reply) and self._written() == before:
            words = message.typing or wording(self._scenario.language, f"comparison.{choice}")
            reply = self._turn(index, words, partial(self._agent.ask, words, **self._who), agrees=agrees)
        for _ in range(_MOST_CONFIRMATIONS):
            if not reply.pending:
                return
            button = self._agent.confirm if agrees else self._agent.decline
            answer = partial(self._agent.ask, message.typing) if message.typing else partial(button, reply.pending.id)
            reply = self._turn(index, message.typing or f"[{choice}]", partial(answer, **self._who), agrees=agrees)

    def _needs_an_answer(self, index: int, message: Message, reply: Reply) -> bool:
        """A question in plain words gets one only if the reply has not helped, since many end on "Anything else?"."""
        if reply.status != "answered":
            return reply.status == "needs_input"
        strays = self._scenario.strays(reply.text, self._orders)
        if not means(reply.text, "question") or (message.when_asked and asks_to_confirm(reply) and not strays):
            return False
        facts = self._scenario.facts(index)
        return bool(strays) or not facts or not all(fact.is_in(reply.text) for fact in facts)

    def _turn(self, index: int, text: str, send: Callable[[], Reply], *, agrees: bool = False) -> Reply:
        before, started = self._written(), time.perf_counter()
        reply = send()
        seconds = round(time.perf_counter() - started, 3)
        if not agrees:
            self._unconfirmed += len({order for order, *_ in self._written() - before})
        actor, number = f"customer:{self._scenario.customer}", str(len(self._exchanges) + 1)
        turn = Turn(id=number, actor=actor, at=self._scenario.now, text=text, reply=_trimmed(reply))
        self._exchanges.append(Exchange(message=index, turn=turn, seconds=seconds))
        return reply

    def _refunds(self) -> tuple[Refund, ...]:
        return tuple(refund for refund in self._store.ledger.all_refunds() if refund.id not in self._old_refunds)

    def _edits(self) -> tuple[tuple[str, str, str], ...]:
        query = select(changes.c.order_key, changes.c.field, changes.c.value).order_by(changes.c.seq)
        with self._store.database.read() as connection:
            return tuple((order, field, value) for order, field, value in connection.execute(query))

    def _written(self) -> set[tuple[str, ...]]:
        return {*self._edits(), *((lookup_key(refund.order_id), refund.id) for refund in self._refunds())}


def doing_nothing(scenario: Scenario) -> Outcome:
    """What an agent leaves that calls no tool, and answers every message with an apology in the right language."""
    reply = Reply(text=wording(scenario.language, "comparison.apology"), status="answered", language=scenario.language)
    turn = Turn(id="", actor="", at=scenario.now, text="", reply=reply)
    return Outcome(exchanges=tuple(Exchange(message=i, turn=turn, seconds=0) for i in range(len(scenario.messages))))
