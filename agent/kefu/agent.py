"""The agent, as a program uses it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from datetime import datetime
from functools import partial
from os import PathLike
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Self, TypedDict, TypeVar, Unpack

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore

from kefu.assembly import assemble_model_node
from kefu.call import Call, OnStep
from kefu.conversations import Conversations
from kefu.desk import Desk
from kefu.home import Home
from kefu.mcp import mcp_tools
from kefu.models.load import hardened, load_model
from kefu.overview import count_turn
from kefu.reply import Reply, Step, Turn
from kefu.running import Running
from kefu.settings import load_settings
from kefu.tools import UserTool, assemble_tools
from kefu.transcript import turn_of
from kefu_graphs.graph import build_graph
from kefu_graphs.outcomes import Answer, Pending
from kefu_graphs.persistence.checked_saver import CheckedSaver
from kefu_graphs.persistence.checkpoints import open_saver
from kefu_graphs.persistence.gate import Gate
from kefu_graphs.persistence.holds import Holds
from kefu_graphs.persistence.subgraph import detached
from kefu_graphs.state import Messages, note
from kefu_graphs.toolset import Toolset
from kefu_graphs.waiting.waiter import off_loop
from kefu_tools.contract.errors import ConfirmationError, KefuError, MessageError, SettingsError
from kefu_tools.contract.inputs import check_id
from kefu_tools.language import Language
from kefu_tools.shop.demo import DEMO_CUSTOMERS
from kefu_tools.shop.protocol import Shop
from kefu_tools.store.erasure import threads_of
from kefu_tools.store.locks import thread_locks
from kefu_tools.store.threads import ThreadSummary

if TYPE_CHECKING:
    from kefu.traces import Trace

T = TypeVar("T")


class Who(TypedDict, total=False):
    """`config` is LangGraph's: it carries callbacks, tags and metadata, and may name the thread and the customer."""

    thread: str | None
    customer: str | None
    config: RunnableConfig | None


class Agent:
    """One shop's agent. It may serve many threads at once.

    An argument left out comes from the environment, then from `kefu.toml`. `settings` takes anything else that
    `kefu.toml` does. In each call, `customer` may be left out only in the demo shop, and `thread` defaults to one
    thread per customer.
    """

    def __init__(
        self,
        strategy: str | None = None,
        *,
        model: str | BaseChatModel | None = None,
        home: str | PathLike[str] | None = None,
        now: datetime | None = None,
        tools: Iterable[UserTool] = (),
        shop: Shop | None = None,
        read_only: bool | None = None,
        instructions: str | None = None,
        checkpointer: BaseCheckpointSaver[Any] | None = None,
        store: BaseStore | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        name = str(model) if isinstance(model, str | PathLike) else None
        if not (model is None or name is not None or isinstance(model, Runnable)):
            raise SettingsError(f"model must be a name or a LangChain chat model, not {type(model).__name__}.")
        if shop is not None and not isinstance(shop, Shop):
            raise SettingsError("shop must have the methods order, orders and parcel.")
        if store is not None and not isinstance(store, BaseStore):
            raise SettingsError(f"store must be a LangGraph store, not {type(store).__name__}.")
        given = {"strategy": strategy, "model": name, "home": home, "now": now, "read_only": read_only}
        chosen = {**(settings or {}), **{key: value for key, value in given.items() if value is not None}}
        if instructions is not None:
            chosen["shop"] = dict(chosen.get("shop") or {}) | {"instructions": instructions}
        self.settings = load_settings(**chosen)
        self.model = hardened(model, self.settings) if isinstance(model, Runnable) else load_model(self.settings)
        with ExitStack() as opened:
            self.home = opened.enter_context(Home(self.settings, shop=shop))
            self.shop, self.knowledge = self.home.store, self.home.knowledge
            served = opened.enter_context(mcp_tools(self.settings.mcp))
            toolset = assemble_tools(self.home, tools, served, has_store=store is not None)
            toolset = Toolset(()) if self.settings.strategy == "cot" else toolset
            self.tools = list(toolset)
            locks, limits = thread_locks(self.home.database), self.settings.limits
            opened.callback(locks.close)
            gate = Gate(self.shop, Holds(locks, limits), limits, self._after_turn)
            if checkpointer is None:
                checkpointer = opened.enter_context(open_saver(self.home.database))
            saver = CheckedSaver(checkpointer, self.shop)
            self._model_node = assemble_model_node(self.home, self.model, toolset)
            self.graph = build_graph(self._model_node, toolset, gate, saver, store)
            self._running = Running()
            opened.callback(self._running.close)
            self._conversations = Conversations(self.graph, saver, toolset, self._running)
            self.desk = Desk(self._conversations, self.shop, self._deliver)
            self._opened = opened.pop_all()

    def warm_up(self, *, wait: bool = False) -> None:
        """Load the models and read the fixed part of the prompt, in the background unless `wait`."""
        self._model_node.warm_up(wait)

    def ask(self, text: str, *, message_id: str | None = None, **who: Unpack[Who]) -> Reply:
        """Answer a message. Sending the same `message_id` again gives the stored reply, and runs nothing twice."""
        return self._asking(text, message_id, who).run()

    def stream(self, text: str, *, message_id: str | None = None, **who: Unpack[Who]) -> Iterator[Step | Reply]:
        """Each step as it finishes, then the reply. The turn runs to its end even if nobody reads on."""
        steps: SimpleQueue[Step | None] = SimpleQueue()
        turn = self._running.start(self._asking(text, message_id, who, steps.put).run)
        turn.add_done_callback(lambda _: steps.put(None))
        while step := steps.get():
            yield step
        yield turn.result()

    def confirm(self, id: str, **who: Unpack[Who]) -> Reply:
        """Carry out what is pending under this id. Confirming it again gives the same receipt."""
        return self._answering(Answer(id=str(id), confirm=True), who).run()

    def decline(self, id: str, **who: Unpack[Who]) -> Reply:
        return self._answering(Answer(id=str(id), confirm=False), who).run()

    def hand_off(
        self,
        *,
        language: Language | None = None,
        text: str | None = None,
        message_id: str | None = None,
        **who: Unpack[Who],
    ) -> Reply:
        """Ask for a person, as a button does, or in the customer's own `text`. It waits for no model and no turn."""
        return self._conversations.hand_off(self._config(**who), language, text, message_id)

    def pending(self, thread: str | None = None, *, customer: str | None = None) -> Pending | None:
        """What the thread is waiting to have confirmed."""
        return self._conversations.pending(*self._own(thread, customer))

    def history(self, thread: str | None = None, *, customer: str | None = None) -> list[BaseMessage]:
        """The whole conversation, as LangChain messages."""
        thread, _ = self._own(thread, customer)
        return [message for turn in self._conversations.history(thread) for message in turn]

    def turns(self, thread: str | None = None, *, customer: str | None = None) -> list[Turn]:
        """The whole conversation, as each message with its `Reply`."""
        return self.desk.turns(self._own(thread, customer)[0])

    def threads(self, *, customer: str | None = None) -> list[ThreadSummary]:
        """The customer's last hundred conversations, newest first."""
        return self._conversations.latest(self._customer(customer))

    def trace(self, thread: str | None = None, *, customer: str | None = None) -> "Trace":
        """Every step of the thread, ready for Jupyter or a web page."""
        from kefu.traces import Trace

        thread, customer = self._own(thread, customer)
        return Trace(thread, self.turns(thread, customer=customer))

    def erase(self, customer: str) -> int:
        """Erase a customer's conversations, also those as a guest, and keep the ledger. Returns how many."""
        return self._conversations.erase(threads_of(self.shop, check_id("customer", customer)))

    def erase_before(self, moment: datetime) -> int:
        """Erase the threads that have had no message since `moment` and wait for no one."""
        waiting = {ticket.thread for ticket in self.desk.waiting()}
        return self._conversations.erase(set(self.shop.threads.find(begun_before=moment)) - waiting, idle_since=moment)

    async def aask(self, text: str, *, message_id: str | None = None, **who: Unpack[Who]) -> Reply:
        """A caller that is cancelled stops waiting, and cuts no turn short."""
        return await asyncio.shield(self._asking(text, message_id, who).start())

    async def astream(
        self, text: str, *, message_id: str | None = None, **who: Unpack[Who]
    ) -> AsyncIterator[Step | Reply]:
        loop, steps = asyncio.get_running_loop(), asyncio.Queue[Step | None]()

        def put(step: Step | None) -> None:
            with suppress(RuntimeError):  # The loop has ended, and a thread is finishing the turn.
                loop.call_soon_threadsafe(steps.put_nowait, step)

        turn = self._asking(text, message_id, who, put).start()
        turn.add_done_callback(lambda _: put(None))
        while step := await steps.get():
            yield step
        yield turn.result()

    async def aconfirm(self, id: str, **who: Unpack[Who]) -> Reply:
        call = await self._aside(self._answering, Answer(id=str(id), confirm=True), who)
        return await asyncio.shield(call.start())

    async def adecline(self, id: str, **who: Unpack[Who]) -> Reply:
        call = await self._aside(self._answering, Answer(id=str(id), confirm=False), who)
        return await asyncio.shield(call.start())

    async def ahand_off(
        self,
        *,
        language: Language | None = None,
        text: str | None = None,
        message_id: str | None = None,
        **who: Unpack[Who],
    ) -> Reply:
        return await asyncio.shield(
            self._aside(self.hand_off, language=language, text=text, message_id=message_id, **who)
        )

    async def apending(self, thread: str | None = None, *, customer: str | None = None) -> Pending | None:
        return await self._aside(self.pending, thread, customer=customer)

    async def ahistory(self, thread: str | None = None, *, customer: str | None = None) -> list[BaseMessage]:
        return await self._aside(self.history, thread, customer=customer)

    async def aturns(self, thread: str | None = None, *, customer: str | None = None) -> list[Turn]:
        return await self._aside(self.turns, thread, customer=customer)

    async def athreads(self, *, customer: str | None = None) -> list[ThreadSummary]:
        return await self._aside(self.threads, customer=customer)

    async def aerase(self, customer: str) -> int:
        return await self._aside(self.erase, customer)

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

    async def _aside(self, work: Callable[..., T], *args: Any, **options: Any) -> T:
        with self._running.counted():
            return await off_loop(partial(work, *args, **options))

    def _customer(self, customer: str | None) -> str:
        if customer is None and not self.home.is_demo:
            raise MessageError("Say who is asking: pass customer=, or --customer.")
        return check_id("customer", DEMO_CUSTOMERS[0] if customer is None else customer)

    def _config(
        self, thread: str | None = None, customer: str | None = None, config: RunnableConfig | None = None
    ) -> RunnableConfig:
        config = detached(config or {})
        given = config["configurable"]
        customer = self._customer(given.get("customer_id") if customer is None else customer)
        thread = check_id("thread", given.get("thread_id", f"default-{customer}") if thread is None else thread)
        return {**config, "configurable": given | {"thread_id": thread, "customer_id": customer}}

    def _own(self, thread: str | None, customer: str | None) -> tuple[str, str]:
        given = self._config(thread, customer)["configurable"]
        self.shop.threads.check(given["thread_id"], given["customer_id"])
        return given["thread_id"], given["customer_id"]

    def _asking(self, text: str, message_id: str | None, who: Who, on_step: OnStep | None = None) -> Call:
        return self._call(self._config(**who)).asking(text, message_id, on_step)

    def _answering(self, answers: Answer, who: Who) -> Call:
        config = self._config(**who)
        given = config["configurable"]
        thread, customer = self._own(given["thread_id"], given["customer_id"])
        asked = self.shop.confirmations.get(answers.id, customer)
        if who.get("thread") is not None and asked.thread != thread:
            raise ConfirmationError(f"There is no confirmation {answers.id} on thread {thread}.")
        given["thread_id"] = asked.thread
        return self._call(config).answering(answers)

    def _call(self, config: RunnableConfig) -> Call:
        return Call(self.graph, self._conversations, self._running, config)

    def _after_turn(self, thread: str, turn: Messages) -> None:
        with self.home.database.write():
            self.shop.threads.touch(thread)
            count_turn(self.shop, thread, turn_of(turn))
        if note(turn[-1]).receipts:
            self._deliver()

    def _deliver(self) -> None:
        if self.settings.webhook.url:
            with suppress(KefuError):  # The agent is closed, and the events wait in the outbox.
                self._running.start(self.home.outbox.deliver_due)
