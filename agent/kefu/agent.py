"""The agent, as a program uses it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from datetime import datetime
from os import PathLike
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Self, TypedDict, TypeVar, Unpack

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.runnables import Runnable

from kefu.assembly import assemble_model_node
from kefu.conversations import Conversations, OnStep
from kefu.desk import Desk
from kefu.home import Home
from kefu.models.load import hardened, load_model
from kefu.reply import Reply, Step, Turn
from kefu.running import Running
from kefu.settings import load_settings
from kefu.tools import UserTool, assemble_tools
from kefu_graphs.graph import build_graph
from kefu_graphs.outcomes import Pending
from kefu_graphs.persistence.checkpoints import open_saver
from kefu_graphs.persistence.gate import Gate, check_id
from kefu_graphs.state import note, pending_id
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.errors import ConfirmationError, MessageError, SettingsError
from kefu_tools.language import Language
from kefu_tools.shop.demo import DEMO_CUSTOMERS
from kefu_tools.shop.protocol import Shop
from kefu_tools.store.locks import thread_locks

if TYPE_CHECKING:
    from kefu.traces import Trace

T = TypeVar("T")


class Who(TypedDict, total=False):
    thread: str | None
    customer: str | None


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
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        name = str(model) if isinstance(model, str | PathLike) else None
        if not (model is None or name is not None or isinstance(model, Runnable)):
            raise SettingsError(f"model must be a name or a LangChain chat model, not {type(model).__name__}.")
        if shop is not None and not isinstance(shop, Shop):
            raise SettingsError("shop must have the methods order, orders and parcel.")
        given = {"strategy": strategy, "model": name, "home": home, "now": now, "read_only": read_only}
        self.settings = load_settings(**{**(settings or {}), **{k: v for k, v in given.items() if v is not None}})
        self.model = hardened(model, self.settings) if isinstance(model, Runnable) else load_model(self.settings)
        with ExitStack() as opened:
            self.home = opened.enter_context(Home(self.settings, shop=shop))
            self.shop, self.knowledge = self.home.store, self.home.knowledge
            toolset = Toolset(()) if self.settings.strategy == "cot" else assemble_tools(self.home, tools)
            self.tools = list(toolset)
            gate = Gate(self.shop, thread_locks(self.home.database), self.settings.limits)
            opened.callback(gate.locks.close)
            saver = opened.enter_context(open_saver(self.home.database))
            self.graph = build_graph(assemble_model_node(self.home, self.model, toolset), toolset, gate, saver)
            self._running = Running()
            self._conversations = Conversations(self.graph, saver, self._running, self._deliver)
            opened.callback(self._running.close)
            self.desk = Desk(self._conversations, gate, self._deliver)
            self._opened = opened.pop_all()

    def ask(
        self, text: str, *, thread: str | None = None, customer: str | None = None, message_id: str | None = None
    ) -> Reply:
        """Answer a message. Sending the same `message_id` again gives the stored reply, and runs nothing twice."""
        return self._ask(text, thread, customer, message_id)

    def stream(
        self, text: str, *, thread: str | None = None, customer: str | None = None, message_id: str | None = None
    ) -> Iterator[Step | Reply]:
        """Each step as it finishes, then the reply. The turn runs to its end even if nobody reads on."""
        steps: SimpleQueue[Step | None] = SimpleQueue()
        turn = self._running.start(lambda: self._ask(text, thread, customer, message_id, steps.put))
        turn.add_done_callback(lambda _: steps.put(None))
        while step := steps.get():
            yield step
        yield turn.result()

    def confirm(self, id: str, *, thread: str | None = None, customer: str | None = None) -> Reply:
        """Carry out what is pending under this id. Confirming it again gives the same receipt."""
        return self._answer(id, thread, customer, confirm=True)

    def decline(self, id: str, *, thread: str | None = None, customer: str | None = None) -> Reply:
        return self._answer(id, thread, customer, confirm=False)

    def hand_off(
        self, *, thread: str | None = None, customer: str | None = None, language: Language | None = None
    ) -> Reply:
        """Ask for a person, with no model call: what a "talk to a person" button does."""
        return self._conversations.hand_off(*self._identify(thread, customer), language)

    def pending(self, thread: str | None = None, *, customer: str | None = None) -> Pending | None:
        """What the thread is waiting to have confirmed."""
        thread, customer = self._identify(thread, customer)
        window = self._conversations.window(thread)
        if (asked := pending_id(window)) and self.shop.confirmations.get(asked, customer).status == "pending":
            return note(window[-1]).pending
        return None

    def history(self, thread: str | None = None, *, customer: str | None = None) -> list[BaseMessage]:
        """The whole conversation, as LangChain messages."""
        thread, _ = self._identify(thread, customer)
        return [message for turn in self._conversations.history(thread) for message in turn]

    def turns(self, thread: str | None = None, *, customer: str | None = None) -> list[Turn]:
        """The whole conversation, as each message with its `Reply`."""
        return self.desk.turns(self._identify(thread, customer)[0])

    def trace(self, thread: str | None = None, *, customer: str | None = None) -> "Trace":
        """Every step of the thread, ready for Jupyter or a web page."""
        from kefu.traces import Trace

        thread, customer = self._identify(thread, customer)
        return Trace(thread, self.turns(thread, customer=customer))

    def erase(self, customer: str) -> int:
        """Erase a customer's conversations, and keep the ledger. Returns the number of threads."""
        threads = self.shop.threads.find(customer=check_id("customer", customer))
        return sum(self._conversations.erase(thread) for thread in threads)

    def erase_before(self, moment: datetime) -> int:
        """Erase the threads that have had no message since `moment` and wait for no one."""
        waiting = {ticket.thread for ticket in self.desk.waiting()}
        threads = set(self.shop.threads.find(begun_before=moment)) - waiting
        return sum(self._conversations.erase(thread, idle_since=moment) for thread in threads)

    async def aask(self, text: str, *, message_id: str | None = None, **who: Unpack[Who]) -> Reply:
        return await self._aside(lambda: self.ask(text, message_id=message_id, **who))

    async def astream(
        self, text: str, *, thread: str | None = None, customer: str | None = None, message_id: str | None = None
    ) -> AsyncIterator[Step | Reply]:
        loop, steps = asyncio.get_running_loop(), asyncio.Queue[Step | None]()

        def put(step: Step | None) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(steps.put_nowait, step)

        turn = self._running.start(lambda: self._ask(text, thread, customer, message_id, put))
        turn.add_done_callback(lambda _: put(None))
        while step := await steps.get():
            yield step
        yield turn.result()

    async def aconfirm(self, id: str, **who: Unpack[Who]) -> Reply:
        return await self._aside(lambda: self.confirm(id, **who))

    async def adecline(self, id: str, **who: Unpack[Who]) -> Reply:
        return await self._aside(lambda: self.decline(id, **who))

    async def ahand_off(self, *, language: Language | None = None, **who: Unpack[Who]) -> Reply:
        return await self._aside(lambda: self.hand_off(language=language, **who))

    async def apending(self, thread: str | None = None, *, customer: str | None = None) -> Pending | None:
        return await self._aside(lambda: self.pending(thread, customer=customer))

    async def ahistory(self, thread: str | None = None, *, customer: str | None = None) -> list[BaseMessage]:
        return await self._aside(lambda: self.history(thread, customer=customer))

    async def aturns(self, thread: str | None = None, *, customer: str | None = None) -> list[Turn]:
        return await self._aside(lambda: self.turns(thread, customer=customer))

    async def aerase(self, customer: str) -> int:
        return await self._aside(lambda: self.erase(customer))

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

    async def _aside(self, work: Callable[[], T]) -> T:
        # A caller that is cancelled stops waiting, and cuts no turn short.
        return await asyncio.wrap_future(self._running.start(work))

    def _identify(self, thread: str | None, customer: str | None, *, check: bool = True) -> tuple[str, str]:
        if customer is None and not self.home.is_demo:
            raise MessageError("Say who is asking: pass customer=, or --customer.")
        customer = check_id("customer", DEMO_CUSTOMERS[0] if customer is None else customer)
        thread = check_id("thread", f"default-{customer}" if thread is None else thread)
        if check:
            self.shop.threads.check(thread, customer)
        return thread, customer

    def _ask(
        self, text: str, thread: str | None, customer: str | None, message_id: str | None, on_step: OnStep | None = None
    ) -> Reply:
        thread, customer = self._identify(thread, customer, check=False)  # The graph checks.
        return self._conversations.ask(text, thread, customer, message_id, on_step)

    def _answer(self, id: str, thread: str | None, customer: str | None, *, confirm: bool) -> Reply:
        named, customer = self._identify(thread, customer)
        asked = self.shop.confirmations.get(str(id), customer)
        if thread is not None and asked.thread != named:
            raise ConfirmationError(f"There is no confirmation {id} on thread {thread}.")
        return self._conversations.answer(asked, confirm=confirm)

    def _deliver(self) -> None:
        if self.settings.webhook.url:
            from kefu_tools.services.webhooks import Outbox

            self._running.start(Outbox(self.home.database, self.settings.webhook).deliver_due)
