"""Validate a call's input, check who owns the thread, and lock it for the turn."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
from langgraph.types import Command

from kefu_graphs.call import ParentGraph
from kefu_graphs.dialogue.answers import read_resume
from kefu_graphs.dialogue.confirmations import answer_message, last_exchange, open_confirmation
from kefu_graphs.images import NO_CAPTION, check_blocks, images_of
from kefu_graphs.limits import Limits
from kefu_graphs.outcomes import Answer
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Messages, new_message_id, note, split_turns, with_text
from kefu_graphs.threads.history import not_yet_in, posted_turns
from kefu_graphs.threads.locks import ThreadLock, ThreadLocks
from kefu_tools.contract.errors import ConfirmationError, MessageError
from kefu_tools.contract.inputs import check_text
from kefu_tools.contract.results import Caller
from kefu_tools.store.store import Store

OPTIONS_KEY = "__kefu_options"
_INTERRUPT_ID_LENGTH = 32


@dataclass(frozen=True)
class CallOptions:
    """What kefu's own callers may put in the config, under `OPTIONS_KEY`.

    Attributes:
        lock: The caller's lock, if it keeps the thread across several calls of the graph.
        is_first_attempt: The input's ids were just made up, so the thread cannot have these messages already.
    """

    lock: ThreadLock | None = None
    is_first_attempt: bool = False
    parent: ParentGraph | None = None


@dataclass(frozen=True)
class ClaimedThread:
    """A thread that is locked for its owner. `posted` has the turns that were stored beside it, such as staff's."""

    id: str
    customer: str
    saver_key: str
    posted: list[Messages]


def messages_in(graph_input: Any) -> Messages:
    """The messages of a dict or a state object. Raises `MessageError` if it has none."""
    if isinstance(graph_input, dict):
        given = graph_input.get("messages")
    else:
        given = getattr(graph_input, "messages", None)
    if not given:
        raise MessageError('The input needs a message: {"messages": [("user", "…")]}.')
    return convert_to_messages(given if isinstance(given, list) else [given])


@dataclass(frozen=True)
class Gate:
    """The checks that come before any node. `GuardedGraph` applies them in the order in which they stand here."""

    store: Store
    locks: ThreadLocks
    limits: Limits

    def check_input(self, graph_input: Any) -> Messages | Command[Any] | None:
        """Return the new messages, the command, or the None that means "go on". Raises `MessageError`."""
        if graph_input is None or isinstance(graph_input, Command):
            return graph_input
        messages = messages_in(graph_input)
        for index, message in enumerate(messages):
            if isinstance(message, HumanMessage):
                messages[index] = self.check_message(message)
        return messages

    def check_message(self, message: BaseMessage) -> BaseMessage:
        """Return a customer's message as it will be stored: its text, and any images."""
        check_blocks(message)
        text = str(message.text)
        if images_of(message) and not text.strip():
            text = NO_CAPTION
        return with_text(message, self.check_text(text))

    def check_text(self, text: object) -> str:
        return check_text(text, self.limits.message_chars)

    async def claim(self, lock: ThreadLock, thread: str, customer: str, *, may_begin: bool) -> ClaimedThread:
        """Lock the thread, and give it to the customer if it is new. Raises `ThreadAccessError` if it is another's."""
        threads = self.store.threads

        def claim_if_free() -> ClaimedThread | None:
            if not lock.try_acquire():
                threads.check(thread, customer)  # A stranger is refused at once, and does not queue.
                return None
            key = threads.claim(thread, customer) if may_begin else threads.key(thread, customer)
            return ClaimedThread(thread, customer, key, posted_turns(self.store, thread))

        self.locks.add_turn(lock)
        while (claimed := await in_thread(claim_if_free)) is None:
            await lock.acquire()
        return claimed

    async def admit(
        self,
        checked: Messages | Command[Any] | None,
        thread: ClaimedThread,
        read_window: Callable[[], Awaitable[Messages]],
        options: CallOptions,
    ) -> Any:
        """Return the input that the graph is to run on."""
        if isinstance(checked, Command) and checked.resume is not None:
            return await in_thread(self._admit_resume, checked, thread, await read_window())
        if not isinstance(checked, list):
            return checked
        may_be_a_resend = not options.is_first_attempt and any(message.id for message in checked)
        if may_be_a_resend or thread.posted:
            return await in_thread(self._admit_messages, checked, thread, await read_window())
        return {"messages": _with_ids(checked)}

    def _admit_messages(self, messages: Messages, thread: ClaimedThread, window: Messages) -> Any:
        """A message that the thread already has is not taken again. With none left, an unfinished turn goes on."""
        known = self.store.threads.kept(thread.id, [message.id for message in messages if message.id])
        known.update(message.id for turn in (window, *thread.posted) for message in turn if message.id)
        fresh = [message for message in messages if message.id not in known]
        if window and not fresh:
            return None
        return {"messages": not_yet_in(window, thread.posted) + _with_ids(fresh)}

    def _admit_resume(self, command: Command[Any], thread: ClaimedThread, window: Messages) -> Any:
        """A resume is checked before LangGraph stores it, since a bad one would be replayed on every later call."""
        resume, turns = command.resume, split_turns(window)
        if isinstance(resume, dict) and len(resume) == 1 and len(str(next(iter(resume)))) == _INTERRUPT_ID_LENGTH:
            [resume] = resume.values()
        pending = open_confirmation(turns)
        if pending is None:
            if _repeats_the_last_answer(resume, turns):
                return None
            raise ConfirmationError("Nothing on this thread is waiting for confirmation.")

        message = self.resume_as_message(thread.id, thread.customer, pending.id, resume)
        posted = not_yet_in(window, thread.posted)
        is_at_the_interrupt = note(window[-1]).pending and not posted
        if is_at_the_interrupt and note(message).answers:
            return command
        return {"messages": [*posted, message]}

    def resume_as_message(self, thread: str, customer: str, confirmation_id: str, resume: Any) -> BaseMessage:
        """The customer's message for a resume: their own words, or their yes or no. Raises `ConfirmationError`."""
        answer = read_resume(resume, confirmation_id)
        if isinstance(answer, str):
            return HumanMessage(self.check_text(answer), id=new_message_id())
        confirmation = self.store.confirmations.get(confirmation_id, customer)
        confirmation.check_open_to(confirm=answer)
        caller = Caller(customer, thread, confirmation.language, self.store.now())
        with self.store.wording.in_use():
            return answer_message(caller, Answer(id=confirmation_id, confirm=answer))


def _repeats_the_last_answer(resume: Any, turns: list[Messages]) -> bool:
    index = last_exchange(turns)
    answer = None if index is None else note(turns[index][0]).answers
    return answer is not None and read_resume(resume, answer.id) == answer.confirm


def _with_ids(messages: Messages) -> Messages:
    return [message if message.id else message.model_copy(update={"id": new_message_id()}) for message in messages]
