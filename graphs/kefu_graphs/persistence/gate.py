"""What may enter a thread: whose messages, which resumes, and what was posted meanwhile."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
from langgraph.types import Command

from kefu_graphs.limits import Limits
from kefu_graphs.nodes.answers import read_resume
from kefu_graphs.nodes.questions import answer_message, last_exchange, open_question
from kefu_graphs.outcomes import Answer
from kefu_graphs.persistence.holds import Hold, Holds
from kefu_graphs.persistence.memory import posted_turns
from kefu_graphs.run import new_message_id
from kefu_graphs.state import Messages, note, pending_id, split_turns
from kefu_graphs.waiting.waiter import Waiter, Work, off_loop
from kefu_tools.contract.errors import ConfirmationError, MessageError
from kefu_tools.contract.inputs import check_text
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Caller
from kefu_tools.store.store import Store


def messages_in(given: Any) -> Messages:
    given = given.get("messages") if isinstance(given, dict) else getattr(given, "messages", None)
    if not (messages := convert_to_messages(given if isinstance(given, list) else [given] if given else [])):
        raise MessageError('The input needs a message: {"messages": [("user", "…")]}.')
    return messages


@dataclass(frozen=True)
class Gate:
    """`after_turn` gets the thread and the turn that was last stored."""

    store: Store
    holds: Holds
    limits: Limits
    after_turn: Callable[[str, Messages], None]

    def check_text(self, text: object) -> str:
        return check_text(text, self.limits.message_chars)

    async def enter(self, hold: Hold, given: Any, waiter: Waiter, read_window: Callable[[], Work[Messages]]) -> Any:
        """Wait for the thread, and return the graph's input. Whatever comes of it, call `leave`."""
        if not (given is None or isinstance(given, Command)):
            given = [self._checked(message) for message in messages_in(given)]
        resumes = isinstance(given, Command) and given.resume is not None
        self.holds.count(hold)
        if not await waiter.blocking(partial(self.holds.attempt, hold)):
            await waiter.blocking(partial(self.store.threads.check, hold.thread, hold.customer))  # No stranger waits.
            await self.holds.lock(hold, waiter)
        posted = await waiter.blocking(partial(self._claim, hold, only_if_begun=resumes or given is None))
        if resumes:
            given = await waiter.blocking(partial(self._resumed, hold, given, await read_window(), posted))
        elif isinstance(given, list):
            if posted or any(message.id for message in given):
                given = await waiter.blocking(partial(self._unseen, hold, given, await read_window(), posted))
            else:
                given = {"messages": _with_ids(given)}
        hold.admitted = given
        return given

    def leave(self, hold: Hold) -> None:
        """Safe to repeat."""
        saved, hold.saved = hold.saved, []
        try:
            if saved:
                self.after_turn(hold.thread, split_turns(saved)[-1])
        except Exception as error:  # The turn is stored, so the caller still gets its reply.
            log_failure("Counting a turn", error)
        finally:
            self.holds.let_go(hold)

    async def aleave(self, hold: Hold) -> None:
        try:
            await off_loop(partial(self.leave, hold))
        except BaseException:
            self.leave(hold)
            raise

    def _checked(self, message: BaseMessage) -> BaseMessage:
        is_customers = isinstance(message, HumanMessage)
        return message.model_copy(update={"content": self.check_text(str(message.text))}) if is_customers else message

    def _claim(self, hold: Hold, *, only_if_begun: bool) -> list[Messages]:
        threads = self.store.threads
        hold.key = (threads.key if only_if_begun else threads.claim)(hold.thread, hold.customer)
        return posted_turns(self.store, hold.thread)

    def _unseen(self, hold: Hold, messages: Messages, window: Messages, posted: list[Messages]) -> Any:
        """A message that the thread already has is not taken again. With none left, an unfinished turn goes on."""
        known = self.store.threads.kept(hold.thread, [message.id for message in messages if message.id])
        known.update(message.id for turn in (window, *posted) for message in turn if message.id)
        fresh = [message for message in messages if message.id not in known]
        return {"messages": [*_waiting(posted, window), *_with_ids(fresh)]} if fresh or not window else None

    def _resumed(self, hold: Hold, command: Command[Any], window: Messages, posted: list[Messages]) -> Any:
        """Checked before LangGraph stores the answer, since a bad one would be replayed on every later resume."""
        value, turns, waiting = command.resume, split_turns(window), _waiting(posted, window)
        if isinstance(value, dict) and len(value) == 1 and len(str(next(iter(value)))) == 32:
            value = next(iter(value.values()))  # Addressed by LangGraph's own interrupt id.
        if (asked := open_question(turns)) is None:
            answers = note(last[0]).answers if (last := last_exchange(turns)) else None
            if answers and read_resume(value, answers.id) == answers.confirm:
                return None
            raise ConfirmationError("Nothing on this thread is waiting for confirmation.")
        message = self.answering(hold, asked.id, value)
        is_interrupted = pending_id(window) and not waiting
        return command if note(message).answers and is_interrupted else {"messages": [*waiting, message]}

    def answering(self, hold: Hold, confirmation_id: str, resume: Any) -> BaseMessage:
        """What a resume says to this confirmation, as the customer's message."""
        if isinstance(answer := read_resume(resume, confirmation_id), str):
            return HumanMessage(self.check_text(answer), id=new_message_id())
        confirmation = self.store.confirmations.get(confirmation_id, hold.customer)
        confirmation.check_open_to(confirm=answer)
        caller = Caller(hold.customer, hold.thread, confirmation.language, self.store.now())
        with self.store.wording.in_use():
            return answer_message(caller, Answer(id=confirmation_id, confirm=answer))


def _with_ids(messages: Messages) -> Messages:
    return [message if message.id else message.model_copy(update={"id": new_message_id()}) for message in messages]


def _waiting(posted: list[Messages], window: Messages) -> Messages:
    taken = {message.id for message in window}
    return [message for turn in posted if turn[0].id not in taken for message in turn]
