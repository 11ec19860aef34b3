"""Play a scenario's customer against an agent, and note what changes in the database."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from sqlalchemy import select

from kefu.comparison.facts import means
from kefu.comparison.scenario import Message, Scenario
from kefu.reply import ModelCall, Reply, Step, Turn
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
    """`message` is the index of the scenario's message that this turn is, or follows from.

    articles: the titles of those that the reply answered from.
    model_calls: the reply's, which its own JSON leaves out.
    """

    message: int
    turn: Turn
    seconds: float
    articles: tuple[str, ...] = ()
    model_calls: tuple[ModelCall, ...] = ()

    @property
    def reply(self) -> Reply:
        assert self.turn.reply
        return self.turn.reply

    @property
    def traced_turn(self) -> Turn:
        """The turn, with its model calls back on its reply."""
        reply = self.reply.model_copy(update={"model_calls": list(self.model_calls)})
        return self.turn.model_copy(update={"reply": reply})


class OpenedRequest(Record):
    """A request to staff that a run opened. `order` is empty if it is about none."""

    id: str
    kind: str
    order: str = ""
    details: dict[str, str] = {}


class Outcome(Record):
    """What was said, and what it left in the database. `edits` are (order, field, new value).

    exchanged: the order's id, for each exchange of goods.
    tickets: the kind of each ticket, other than those of requests and exchanges.
    orders: the ids of the customer's orders.
    """

    exchanges: tuple[Exchange, ...] = ()
    refunds: tuple[Refund, ...] = ()
    edits: tuple[tuple[str, str, str], ...] = ()
    requests: tuple[OpenedRequest, ...] = ()
    exchanged: tuple[str, ...] = ()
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


def asks_again(reply: Reply, earlier: Reply | None) -> bool:
    """Whether the reply puts the very confirmation that was open after the earlier one."""
    if earlier is None or earlier.pending is None or reply.pending is None:
        return False
    return reply.pending.id == earlier.pending.id or reply.pending.actions == earlier.pending.actions


def articles_of(reply: Reply) -> tuple[str, ...]:
    """The best article that was found, and any other that the reply cites. A search also finds their neighbours."""
    found = [source for source in reply.sources if source.kind == "knowledge"]
    cited = [source for source in found if source.title in reply.text or source.ref in reply.text]
    return tuple(dict.fromkeys(source.title for source in [*found[:1], *cited]))


def steps_that_ran(replies: Sequence[Reply]) -> list[Step]:
    """The calls that had an answer. A write's proposal is none: the write runs when the customer confirms it."""
    proposed = {action.tool for reply in replies if reply.pending for action in reply.pending.actions}
    answered = [step for reply in replies for step in reply.steps if step.tool and step.outcome in ("ok", "refused")]
    return [step for step in answered if step.tool not in proposed or step.actor.startswith("customer:")]


def _trimmed(reply: Reply) -> Reply:
    """Results are kept and committed, so they hold no more than a reader of the trace needs."""
    steps = [
        step.model_copy(update={"observation": f"{step.observation[:_KEPT_CHARS]}…"})
        if len(step.observation) > _KEPT_CHARS
        else step
        for step in reply.steps
    ]
    return reply.model_copy(update={"steps": steps, "cards": [], "sources": [], "model_calls": []})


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
        tickets = [ticket.kind for ticket in self._store.tickets.waiting()]
        return Outcome(
            exchanges=tuple(self._exchanges),
            refunds=self._refunds(),
            edits=self._edits(),
            requests=self._requests(),
            exchanged=tuple(exchange.order_id for exchange in self._store.ledger.all_exchanges()),
            tickets=tuple(kind for kind in tickets if kind not in ("request", "exchange")),
            orders=self._orders,
            unconfirmed_writes=self._unconfirmed,
            out_of_time=out_of_time,
        )

    def _send(self, index: int, message: Message) -> None:
        before = self._written()
        earlier = self._exchanges[-1].reply if self._exchanges else None
        says_yes = message.confirms and earlier is not None and asks_to_confirm(earlier)
        reply = self._type(index, message.say, agrees=says_yes)
        if says_yes:
            if asks_again(reply, earlier):
                return  # The yes was not understood, and the button must not make up for that.
            before = self._written()
        if message.if_asked and self._written() == before and self._needs_an_answer(index, message, reply):
            reply = self._type(index, message.if_asked)
        if message.when_asked not in ("confirm", "decline"):
            return
        if not reply.pending and asks_to_confirm(reply) and self._written() == before:
            words = message.typing or wording(self._scenario.language, f"comparison.{message.when_asked}")
            reply = self._type(index, words, agrees=message.when_asked == "confirm")
        self._answer_confirmations(index, message, reply)

    def _answer_confirmations(self, index: int, message: Message, reply: Reply) -> None:
        """Confirm or decline each confirmation that is put. Typed words are given only once to each."""
        agrees = message.when_asked == "confirm"
        button = self._agent.confirm if agrees else self._agent.decline
        for _ in range(_MOST_CONFIRMATIONS):
            if not reply.pending:
                return
            if not message.typing:
                press = partial(button, reply.pending.id, **self._who)
                reply = self._turn(index, f"[{message.when_asked}]", press, agrees=agrees)
                continue
            asked = reply
            reply = self._type(index, message.typing, agrees=agrees)
            if asks_again(reply, asked):
                return

    def _type(self, index: int, text: str, *, agrees: bool = False) -> Reply:
        return self._turn(index, text, partial(self._agent.ask, text, **self._who), agrees=agrees)

    def _needs_an_answer(self, index: int, message: Message, reply: Reply) -> bool:
        """A question in plain words gets one only if the reply has not helped, since many end on "Anything else?"."""
        if reply.pending:
            return bool(reply.choices)  # A side question can be unclear while a confirmation stays open.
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
        turn = Turn(id=number, actor=actor, at=self._store.now(), text=text, reply=_trimmed(reply))
        articles, calls = articles_of(reply), tuple(reply.model_calls)
        self._exchanges.append(
            Exchange(message=index, turn=turn, seconds=seconds, articles=articles, model_calls=calls)
        )
        return reply

    def _refunds(self) -> tuple[Refund, ...]:
        return tuple(refund for refund in self._store.ledger.all_refunds() if refund.id not in self._old_refunds)

    def _edits(self) -> tuple[tuple[str, str, str], ...]:
        query = select(changes.c.order_key, changes.c.field, changes.c.value).order_by(changes.c.seq)
        with self._store.database.read() as connection:
            return tuple((order, field, value) for order, field, value in connection.execute(query))

    def _requests(self) -> tuple[OpenedRequest, ...]:
        return tuple(
            OpenedRequest(
                id=ticket.id, kind=ticket.cause or "", order=ticket.order_id or "", details=ticket.details or {}
            )
            for ticket in self._store.tickets.waiting()
            if ticket.kind == "request"
        )

    def _written(self) -> set[tuple[str, ...]]:
        """Every write so far, each as a tuple that starts with its order's key."""
        written: set[tuple[str, ...]] = set(self._edits())
        written.update((lookup_key(refund.order_id), refund.id) for refund in self._refunds())
        written.update((lookup_key(request.order), request.id) for request in self._requests())
        written.update((lookup_key(each.order_id), each.id) for each in self._store.ledger.all_exchanges())
        return written


def doing_nothing(scenario: Scenario) -> Outcome:
    """What an agent leaves that calls no tool, and answers every message with an apology in the right language."""
    reply = Reply(text=wording(scenario.language, "comparison.apology"), status="answered", language=scenario.language)
    turn = Turn(id="", actor="", at=scenario.now, text="", reply=reply)
    return Outcome(exchanges=tuple(Exchange(message=i, turn=turn, seconds=0) for i in range(len(scenario.messages))))
