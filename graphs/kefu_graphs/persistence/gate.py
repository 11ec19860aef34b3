"""What may enter a thread: whose messages, which resumes, and one turn at a time."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import RunnableConfig
from langgraph.types import Command

from kefu_graphs.limits import Limits
from kefu_graphs.nodes.answers import read_resume
from kefu_graphs.persistence.memory import find_turn
from kefu_graphs.run import new_message_id
from kefu_graphs.state import note, pending_id, split_turns
from kefu_graphs.waiting.background import start
from kefu_tools.contract.errors import ConfirmationError, MessageError, ThreadBusyError
from kefu_tools.store.locks import AdvisoryLocks, FileLocks, Release
from kefu_tools.store.store import Store

_POLL_SECONDS = 0.02


def check_id(kind: str, value: object) -> str:
    text = "" if value is None else str(value)
    if not text.strip() or len(text) > 200 or not text.isprintable():
        raise MessageError(f"A {kind} must be 1 to 200 printable characters.")
    return text


@dataclass(frozen=True)
class Gate:
    store: Store
    locks: FileLocks | AdvisoryLocks
    limits: Limits

    def _acquire(self, thread: str) -> Release:
        """Waits for as long as two turns may take."""
        give_up = time.monotonic() + 2 * self.limits.turn_seconds + 30
        while (release := self.locks.attempt(thread)) is None:
            if time.monotonic() > give_up:
                raise ThreadBusyError(f"Thread {thread} is busy with another message. Send this one again.")
            time.sleep(_POLL_SECONDS)
        return release

    @contextmanager
    def holding(self, thread: str) -> Iterator[None]:
        release = self._acquire(thread)
        try:
            yield
        finally:
            release()

    @asynccontextmanager
    async def aholding(self, thread: str) -> AsyncIterator[None]:
        acquiring = start(lambda: self._acquire(thread))
        try:
            await asyncio.wrap_future(acquiring)
            yield
        finally:
            # A caller that was cancelled while it waited still gets the lock in the end, and must let it go.
            releasing = start(lambda: acquiring.result()())
            if acquiring.done():
                await asyncio.wrap_future(releasing)

    def identify(self, config: RunnableConfig) -> tuple[str, str]:
        given = config.get("configurable", {})
        thread, customer = check_id("thread_id", given.get("thread_id")), given.get("customer_id")
        if customer is None and given.get("checkpoint_id"):
            customer = self.store.threads.owner(thread)  # A snapshot's config names no customer.
        return thread, check_id("customer_id", customer)

    def allowed(self, config: RunnableConfig, *, claim: bool = False) -> RunnableConfig:
        """For reading or editing a thread's state. A config that names no customer is the shop's own."""
        if config.get("configurable", {}).get("customer_id") is not None:
            (self.store.threads.claim if claim else self.store.threads.check)(*self.identify(config))
        return config

    def check_text(self, text: object) -> str:
        if not isinstance(text, str) or not text.strip("\u200b\ufeff \t\r\n\u3000\xa0\x00"):
            raise MessageError("The message is empty." if isinstance(text, str) else "A message must be text.")
        if len(text) > self.limits.message_chars:
            most = self.limits.message_chars
            raise MessageError(f"The message is too long: {len(text):,} characters, and the limit is {most:,}.")
        # No database takes a NUL or half a surrogate pair.
        return text.replace("\x00", "").encode(errors="replace").decode()

    def new_messages(self, given: Any) -> list[BaseMessage]:
        given = given.get("messages") if isinstance(given, dict) else None
        messages = convert_to_messages(given if isinstance(given, list) else [given] if given else [])
        if not messages:
            raise MessageError('The input needs a message: {"messages": [("user", "…")]}.')
        return [
            m.model_copy(update={"content": self.check_text(str(m.text))}) if isinstance(m, HumanMessage) else m
            for m in messages
        ]

    def unseen(self, thread: str, messages: list[BaseMessage], window: list[BaseMessage]) -> dict[str, Any] | None:
        """A message that the thread already has is not taken again. With none left, an unfinished turn goes on."""
        known = {message.id for message in window}
        fresh = [
            message if message.id else message.model_copy(update={"id": new_message_id()})
            for message in messages
            if not message.id or not (message.id in known or find_turn(self.store, thread, (), message.id))
        ]
        return {"messages": fresh} if fresh else None

    def resumed(self, command: Command[Any], customer: str, window: list[BaseMessage]) -> Any:
        """Checked before LangGraph stores the answer, since a bad one would be replayed on every later resume."""
        value = command.resume
        if isinstance(value, dict) and len(value) == 1 and len(str(next(iter(value)))) == 32:
            value = next(iter(value.values()))  # Addressed by LangGraph's own interrupt id.
        if (asked := pending_id(window)) is None:
            answers = note(split_turns(window)[-1][0]).answers if window else None
            if answers and read_resume(value, answers.id) == answers.confirm:
                return None
            raise ConfirmationError("Nothing on this thread is waiting for confirmation.")
        if isinstance(answer := read_resume(value, asked), str):
            return {"messages": [HumanMessage(self.check_text(answer), id=new_message_id())]}
        status = self.store.confirmations.get(asked, customer).status
        if status not in ("pending", "confirmed" if answer else "declined"):
            raise ConfirmationError(f"Confirmation {asked} {'has' if status == 'lapsed' else 'was already'} {status}.")
        return command
