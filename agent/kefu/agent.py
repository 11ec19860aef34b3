"""The agent, as a program uses it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from functools import partial
from os import PathLike
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.runnables import Runnable
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

from kefu.addressing import Addressing, Who
from kefu.assembly import assemble_decider, middleware_stack
from kefu.conversations import OWN_CHECKPOINTER_FLAG, Conversations
from kefu.desk import Desk
from kefu.domain import domain_of
from kefu.home import Home
from kefu.mcp import mcp_tools
from kefu.models.embedded import EmbeddedModel
from kefu.models.load import hardened, load_model
from kefu.overview import count_turn
from kefu.reply import Reply, Step, Turn
from kefu.running import RunningWork
from kefu.sandbox import current_sandbox
from kefu.settings import settings_from_arguments
from kefu.tools import UserTool, assemble_tools
from kefu.transcript import turn_of
from kefu.turn_jobs import TurnJobs
from kefu_graphs.context import Resources
from kefu_graphs.graph import build_graph
from kefu_graphs.outcomes import Answer, Pending
from kefu_graphs.runtime.workers import in_thread, start_thread
from kefu_graphs.state import Messages, join_turns
from kefu_graphs.strategies import Strategy
from kefu_graphs.threads.checked_saver import CheckedSaver
from kefu_graphs.threads.gate import Gate
from kefu_graphs.threads.locks import ThreadLocks
from kefu_graphs.threads.savers import open_saver
from kefu_tools.contract.errors import KefuError, SettingsError
from kefu_tools.contract.inputs import check_id
from kefu_tools.contract.results import Caller, acting_for
from kefu_tools.language import BUILT_IN, Language
from kefu_tools.shop.protocol import Shop
from kefu_tools.store.erasure import erase_skipped_rows, threads_of
from kefu_tools.store.locks import thread_locks
from kefu_tools.store.threads import ThreadSummary

if TYPE_CHECKING:
    from langchain.agents.middleware import AgentMiddleware

    from kefu.traces import Trace

T = TypeVar("T")


class Agent:
    """One shop's agent. It may serve many threads at once.

    An argument that is left out comes from the environment, and then from `kefu.toml`.

    Args:
        strategy: A name such as "tools" or "react", or a `Strategy` object.
        model: A model's name, the path of a GGUF file, or a LangChain chat model.
        home: The folder of the shop's settings and data.
        now: Freezes the clock at this aware time.
        tools: More tools. One with a built-in's name replaces it.
        middleware: LangChain middleware, outermost first.
        shop: Your own order system, in place of imported orders.
        read_only: Leave out every tool that may change something.
        prompt: Replaces the role text. The strategy's format and every guard stay.
        instructions: The shop's guidance, which follows the role text.
        checkpointer: Keeps threads in your LangGraph saver, in place of kefu's.
        store: A LangGraph store, for your tools and middleware.
        settings: Anything else that `kefu.toml` takes.

    Raises:
        SettingsError: An argument or a setting cannot be used.
    """

    def __init__(
        self,
        strategy: str | Strategy | None = None,
        *,
        model: str | BaseChatModel | None = None,
        home: str | PathLike[str] | None = None,
        now: datetime | None = None,
        tools: Iterable[UserTool] = (),
        middleware: Sequence["AgentMiddleware[Any, Any, Any]"] = (),
        shop: Shop | None = None,
        read_only: bool | None = None,
        prompt: str | None = None,
        instructions: str | None = None,
        checkpointer: BaseCheckpointSaver[Any] | None = None,
        store: BaseStore | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        _check_type("strategy", strategy, (str, Strategy), "a name or a Strategy object")
        _check_type("model", model, (str, PathLike, Runnable), "a name or a LangChain chat model")
        _check_type("prompt", prompt, (str,), "text")
        _check_type("store", store, (BaseStore,), "a LangGraph store")
        if shop is not None and not isinstance(shop, Shop):
            raise SettingsError("shop must have the methods order and orders.")
        self.settings = settings_from_arguments(
            settings, strategy, model, instructions, home=home, now=now, read_only=read_only
        )
        self.model = hardened(model, self.settings) if isinstance(model, Runnable) else load_model(self.settings)
        stack = middleware_stack(middleware)

        with ExitStack() as opened:
            if sandbox := current_sandbox():
                self.home = opened.enter_context(sandbox.open_home(self.settings, shop))
                self.settings, checkpointer = self.home.settings, None
                store = None if store is None else InMemoryStore()
            else:
                self.home = opened.enter_context(Home(self.settings, shop=shop))
            self.shop, self.knowledge = self.home.store, self.home.knowledge
            database, limits = self.home.database, self.settings.limits

            from_mcp = opened.enter_context(mcp_tools(self.settings.mcp))
            toolset = assemble_tools(self.home, tools, from_mcp, has_store=store is not None, middleware=stack)
            self.tools = list(toolset)
            own_strategy = strategy if isinstance(strategy, Strategy) else None
            self._domain = domain_of(self.home, toolset)
            self._decider = assemble_decider(self.home, self._domain, self.model, toolset, own_strategy, prompt, stack)

            if checkpointer is None:
                checkpointer = opened.enter_context(open_saver(database))
            saver = CheckedSaver(checkpointer, self.shop, self._count_turn)
            if not saver.is_kefus_own:
                database.set_flag(OWN_CHECKPOINTER_FLAG, "yes")
            locks = opened.enter_context(closing(thread_locks(database)))
            gate = Gate(self.shop, ThreadLocks(locks, limits), limits)
            resources = Resources(self.shop, toolset, limits)
            self.graph = build_graph(resources, self._decider, gate, saver, store)

            self._running = opened.enter_context(closing(RunningWork()))
            self._conversations = Conversations(
                self.graph, saver, resources, self._running, self._domain.classifier, self._deliver_events
            )
            self._addressing = Addressing(self.home)
            self._jobs = TurnJobs(self.graph, self._conversations, self._addressing)
            self.desk = Desk(self._conversations, self.shop, self._deliver_events)
            self._opened = opened.pop_all()

    def warm_up(self, *, wait: bool = False) -> None:
        """Load the classifier and the models, in the background unless `wait`.

        Meanwhile articles are searched by their words alone, and under `auto` the router takes every turn.
        """
        steps = [partial(self._domain.classifier.load, language) for language in BUILT_IN]
        if wait:
            for step in steps:
                step()
            self.knowledge.prepare()
        else:
            self.knowledge.prepare_in_background()
            if self.settings.strategy in ("router", "auto") or isinstance(self.model, EmbeddedModel):
                start_thread(lambda: [step() for step in steps])
        for hook in self._decider.hooks:
            hook.warm_up(wait)

    def ask(self, text: str, *, message_id: str | None = None, product: str | None = None, **who: Unpack[Who]) -> Reply:
        """Answer a message. Sending the same `message_id` again gives the stored reply, and runs nothing twice.

        `product` is the id, SKU, link or name of the product whose page the customer is on, which "it" then means.
        """
        return self._running.run(self._jobs.message(text, message_id, product, who))

    def stream(
        self, text: str, *, message_id: str | None = None, product: str | None = None, **who: Unpack[Who]
    ) -> Iterator[Step | Reply]:
        """Each step as it finishes, then the reply. The turn runs to its end even if nobody reads on."""
        steps: SimpleQueue[Step | None] = SimpleQueue()
        turn = self._running.start_in_background(self._jobs.message(text, message_id, product, who, steps.put))
        turn.add_done_callback(lambda _: steps.put(None))
        while step := steps.get():
            yield step
        yield turn.result()

    def confirm(self, id: str, **who: Unpack[Who]) -> Reply:
        """Carry out what is pending under this id. Confirming it again gives the same receipt."""
        return self._running.run(self._jobs.answer(Answer(id=str(id), confirm=True), who))

    def decline(self, id: str, **who: Unpack[Who]) -> Reply:
        """Turn down what is pending under this id."""
        return self._running.run(self._jobs.answer(Answer(id=str(id), confirm=False), who))

    def sign_in(self, visitor: str, *, customer: str, thread: str | None = None, answer: bool = True) -> Reply | None:
        """Pass a visitor's thread to the customer or guest that they have proved to be. Calling it again is safe.

        Returns:
            The reply to the question that was waiting for the sign-in, if there was one. Without `answer`, that is
            left for `resume`.

        Raises:
            ThreadAccessError: The thread is not this visitor's.
        """
        return self._running.run(self._jobs.sign_in(visitor, customer, thread, answer))

    def resume(self, **who: Unpack[Who]) -> Reply | None:
        """Answer the message that a crash or a sign-in has left waiting. None if none is, or a turn is running."""
        return self._running.run(self._jobs.resume(who))

    def hand_off(
        self,
        *,
        language: Language | None = None,
        text: str | None = None,
        message_id: str | None = None,
        across_threads: bool = False,
        **who: Unpack[Who],
    ) -> Reply:
        """Ask for a person, as a button does, or in the customer's own `text`. It waits for no model and no turn.

        With `across_threads`, a customer who asks again in a new thread is pointed to the one where they are waiting.
        """
        config = self._addressing.config(**who)
        return self._conversations.hand_off(config, language, text, message_id, across_threads=across_threads)

    def asks_for_a_person(self, text: str) -> bool:
        """Whether a message plainly asks for a person, so that it can go to `hand_off` past any running turn."""
        return self._conversations.asks_for_a_person(text)

    def pending(self, thread: str | None = None, *, customer: str | None = None) -> Pending | None:
        """What the thread is waiting to have confirmed."""
        return self._conversations.pending(*self._addressing.checked_ids(thread, customer))

    def history(self, thread: str | None = None, *, customer: str | None = None) -> list[BaseMessage]:
        """The whole conversation, as LangChain messages."""
        thread, _ = self._addressing.checked_ids(thread, customer)
        return join_turns(self._conversations.history(thread))

    def turns(self, thread: str | None = None, *, customer: str | None = None) -> list[Turn]:
        """The whole conversation, as each message with its `Reply`."""
        return self.desk.turns(self._addressing.checked_ids(thread, customer)[0])

    def threads(self, *, customer: str | None = None) -> list[ThreadSummary]:
        """The customer's last hundred conversations, newest first."""
        return self._conversations.latest(self._addressing.customer(customer))

    def trace(self, thread: str | None = None, *, customer: str | None = None) -> "Trace":
        """Every step of the thread, ready for Jupyter or a web page."""
        from kefu.traces import Trace

        thread, customer = self._addressing.checked_ids(thread, customer)
        return Trace(thread, self.turns(thread, customer=customer))

    @contextmanager
    def acting_for(self, customer: str) -> Iterator[None]:
        """Let `tools` be called for this customer outside kefu's graph, as in a `ToolNode` of your own.

        A built-in write then only returns its proposal, since nothing is there to confirm it. A write of your own runs.
        """
        thread, customer = self._addressing.checked_ids(None, customer)
        with (
            self.shop.wording.in_use(),
            acting_for(Caller(customer, thread, self.shop.settings.language, self.shop.now())),
        ):
            yield

    def erase(self, customer: str) -> int:
        """Erase a customer's conversations, also those as a guest, and keep the ledger. Returns how many."""
        erased = self._conversations.erase(threads_of(self.shop, check_id("customer", customer)))
        erase_skipped_rows(self.shop, customer, self.settings.home)
        return erased

    def erase_before(self, moment: datetime) -> int:
        """Erase the threads that have had no message since `moment` and wait for no one."""
        waiting = {ticket.thread for ticket in self.desk.waiting()}
        return self._conversations.erase(set(self.shop.threads.find(begun_before=moment)) - waiting, idle_since=moment)

    async def aask(
        self, text: str, *, message_id: str | None = None, product: str | None = None, **who: Unpack[Who]
    ) -> Reply:
        """Like `ask`, on your event loop. A caller that is cancelled stops waiting, and cuts no turn short."""
        return await asyncio.shield(self._running.start_task(self._jobs.message(text, message_id, product, who)))

    async def astream(
        self, text: str, *, message_id: str | None = None, product: str | None = None, **who: Unpack[Who]
    ) -> AsyncIterator[Step | Reply]:
        loop, steps = asyncio.get_running_loop(), asyncio.Queue[Step | None]()

        def put(step: Step | None) -> None:
            with suppress(RuntimeError):  # The loop has ended, and kefu's own is finishing the turn.
                loop.call_soon_threadsafe(steps.put_nowait, step)

        turn = self._running.start_task(self._jobs.message(text, message_id, product, who, put))
        turn.add_done_callback(lambda _: put(None))
        while step := await steps.get():
            yield step
        yield turn.result()

    async def aconfirm(self, id: str, **who: Unpack[Who]) -> Reply:
        job = await self._in_thread(self._jobs.answer, Answer(id=str(id), confirm=True), who)
        return await asyncio.shield(self._running.start_task(job))

    async def adecline(self, id: str, **who: Unpack[Who]) -> Reply:
        job = await self._in_thread(self._jobs.answer, Answer(id=str(id), confirm=False), who)
        return await asyncio.shield(self._running.start_task(job))

    async def asign_in(
        self, visitor: str, *, customer: str, thread: str | None = None, answer: bool = True
    ) -> Reply | None:
        return await asyncio.shield(self._running.start_task(self._jobs.sign_in(visitor, customer, thread, answer)))

    async def aresume(self, **who: Unpack[Who]) -> Reply | None:
        return await asyncio.shield(self._running.start_task(self._jobs.resume(who)))

    async def ahand_off(
        self,
        *,
        language: Language | None = None,
        text: str | None = None,
        message_id: str | None = None,
        across_threads: bool = False,
        **who: Unpack[Who],
    ) -> Reply:
        hand_off = partial(self.hand_off, language=language, text=text, message_id=message_id, **who)
        return await asyncio.shield(self._in_thread(hand_off, across_threads=across_threads))

    async def apending(self, thread: str | None = None, *, customer: str | None = None) -> Pending | None:
        return await self._in_thread(self.pending, thread, customer=customer)

    async def ahistory(self, thread: str | None = None, *, customer: str | None = None) -> list[BaseMessage]:
        return await self._in_thread(self.history, thread, customer=customer)

    async def aturns(self, thread: str | None = None, *, customer: str | None = None) -> list[Turn]:
        return await self._in_thread(self.turns, thread, customer=customer)

    async def athreads(self, *, customer: str | None = None) -> list[ThreadSummary]:
        return await self._in_thread(self.threads, customer=customer)

    async def aerase(self, customer: str) -> int:
        return await self._in_thread(self.erase, customer)

    def close(self) -> None:
        """Wait for running turns, then close the databases."""
        self._opened.close()

    async def aclose(self) -> None:
        await asyncio.to_thread(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is KeyboardInterrupt:
            self._running.close(wait=False)  # The next message on the thread closes the turn that was cut.
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _in_thread(self, work: Callable[..., T], *args: Any, **options: Any) -> T:
        with self._running.counted():
            return await in_thread(work, *args, **options)

    def _count_turn(self, thread: str, turn: Messages) -> None:
        count_turn(self.shop, thread, turn_of(turn))
        self._deliver_events()

    def _deliver_events(self) -> None:
        events = self.shop.ledger.events
        if events.has_news and self.home.outbox.destinations:
            events.has_news = False
            with suppress(KefuError):  # The agent is closed, and the events wait in the outbox.
                self._running.start_thread(self.home.outbox.deliver_due)


def _check_type(name: str, value: object, kinds: tuple[type, ...], expected: str) -> None:
    if value is not None and not isinstance(value, kinds):
        raise SettingsError(f"{name} must be {expected}, not {type(value).__name__}.")
