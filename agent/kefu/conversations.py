"""Read, post to and erase threads, without running the graph."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage, ToolCall
from langchain_core.runnables import RunnableConfig

from kefu.delivery import publish_turn
from kefu.outcomes import logged_turn
from kefu.overview import count_turn
from kefu.reply import Reply
from kefu.running import RunningWork
from kefu.transcript import stored_reply, turn_of
from kefu_graphs.call import CALL_KEY, GraphCall, with_configurable
from kefu_graphs.context import Resources, TurnContext
from kefu_graphs.dialogue.classifier import IntentClassifier
from kefu_graphs.dialogue.confirmations import open_confirmation
from kefu_graphs.middleware.person import asks_for_a_person
from kefu_graphs.middleware.visitors import is_open_to_visitors
from kefu_graphs.model_calls import recent
from kefu_graphs.outcomes import Pending, Receipt
from kefu_graphs.replies.endings import render
from kefu_graphs.runtime.deadline import Deadline
from kefu_graphs.state import Messages, Note, new_message_id, note, results_of, split_turns, with_note
from kefu_graphs.threads.checked_saver import CheckedSaver
from kefu_graphs.threads.guarded import GuardedGraph
from kefu_graphs.threads.history import (
    find_turn,
    latest_by_subject,
    not_yet_in,
    pack_messages,
    posted_turns,
    whole_history,
)
from kefu_graphs.threads.savers import checkpoints_beside
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.contract.inputs import check_id
from kefu_tools.contract.results import Result, acting_for
from kefu_tools.contract.user_tools import as_reply, run_tool
from kefu_tools.language import Language, detect_language, say
from kefu_tools.people.tools import awaited_elsewhere, ticket_view
from kefu_tools.people.visitors import asks_to_sign_in, sign_in_result
from kefu_tools.shop.visitors import is_visitor
from kefu_tools.store.database import empty_log
from kefu_tools.store.erasure import erase_thread
from kefu_tools.store.threads import ThreadSummary
from kefu_tools.store.turn_log import log_turn, purge_search_index

# Set in a home once an agent with `checkpointer=` has opened it.
OWN_CHECKPOINTER_FLAG = "own_checkpointer"


class Conversations:
    """An agent's threads. Nothing here checks who is asking."""

    def __init__(
        self,
        graph: GuardedGraph,
        saver: CheckedSaver,
        resources: Resources,
        running: RunningWork,
        classifier: IntentClassifier,
        after_post: Callable[[], None],
    ) -> None:
        self._classifier = classifier
        self._after_post = after_post
        self._graph = graph
        self._saver = saver
        self._resources = resources
        self._store = resources.store
        self._running = running

    def check_text(self, text: str) -> str:
        return self._graph.gate.check_text(text)

    def asks_for_a_person(self, text: str) -> bool:
        return asks_for_a_person(self._classifier, text)

    def window(self, thread: str) -> Messages:
        """The checkpoint's messages, and those that have been posted since."""
        posted = posted_turns(self._store, thread)
        window = self._checkpointed(thread).get("messages", [])
        return [*window, *not_yet_in(window, posted)]

    def history(self, thread: str) -> list[Messages]:
        """Every turn, oldest first."""
        return whole_history(self._store, thread, lambda: self._checkpointed(thread).get("messages", ()))

    def facts(self, thread: str) -> list[str]:
        """The latest that tools found about each order, product or ticket in the thread."""
        facts = latest_by_subject(self._checkpointed(thread).get("facts", {}), results_of(self.window(thread)))
        return [fact["text"] for fact in facts.values() if fact.get("text")]

    def language(self, thread: str) -> Language:
        for message in reversed(self.window(thread)):
            if language := note(message).language:
                return language
        return self._store.settings.language

    def pending(self, thread: str, customer: str) -> Pending | None:
        """The confirmation that can still be answered, if there is one."""
        pending = open_confirmation(split_turns(self._checkpointed(thread).get("messages", ())))
        if pending and self._store.confirmations.get(pending.id, customer).status == "pending":
            return pending
        return None

    def latest(self, customer: str) -> list[ThreadSummary]:
        """The customer's latest threads. One that was stored in format 1 gets its title now."""
        threads = self._store.threads
        latest = threads.latest(customer)
        untitled = [summary for summary in latest if summary.title is None]
        for summary in untitled:
            turns = [turn_of(turn) for turn in self.history(summary.id)]
            updated_at = max([summary.updated_at, *(turn.at for turn in turns)])
            threads.describe(summary.id, turns[0].text if turns else "", updated_at)
        return threads.latest(customer) if untitled else latest

    def post(
        self,
        thread: str,
        customer: str,
        text: str,
        *,
        staff: str,
        message_id: str | None = None,
        receipt: Result | None = None,
    ) -> bool:
        """Store a message from staff, in the caller's transaction if there is one. False if its id is stored already.

        It waits for no running turn. Raises `NotFoundError` if the conversation was erased.
        """
        details = Note(
            at=self._store.now(),
            actor=f"staff:{staff}",
            status="answered",
            receipts=(Receipt(result=receipt),) if receipt else (),
            language=self.language(thread),  # For when the customer's own turns have left the window.
        )
        message = AIMessage(text, id=new_message_id() if message_id is None else check_id("message_id", message_id))
        turn: Messages = [with_note(message, details)]
        with self._store.database.write():
            is_new = self._post(thread, customer, turn, title="")
            if is_new:
                log_turn(self._store.database, thread, logged_turn(turn_of(turn), is_notice=receipt is not None))
                publish_turn(self._store, thread, turn_of(turn))
            return is_new

    def pass_to_staff(self, thread: str, customer: str, message: HumanMessage) -> Reply:
        """Post the customer's message for the person who has the thread. It waits for no running turn."""
        language = self._language_of(thread, message.text)
        turn: Messages = [with_note(message, Note(language=language, status="handed_off"))]
        with self._store.database.write(f"tickets:{thread}"):
            if self._post(thread, customer, turn, title=message.text):
                count_turn(self._store, thread, turn_of(turn))
        self._after_post()
        return stored_reply(turn)

    def hand_off(
        self,
        config: RunnableConfig,
        language: Language | None,
        text: str | None,
        message_id: str | None,
        *,
        across_threads: bool = False,
    ) -> Reply:
        """Post the customer's request for a person as a whole turn. It waits for no running turn.

        With `across_threads`, a thread that has nothing else to show staff points to one where a person is awaited.
        """
        store, given = self._store, config["configurable"]
        thread, customer = given["thread_id"], given["customer_id"]
        text = None if text is None else self.check_text(text)
        turn_id = new_message_id() if message_id is None else check_id("message_id", message_id)
        store.threads.claim(thread, customer)
        if message_id and (earlier := find_turn(store, thread, self.window(thread), turn_id)):
            return stored_reply(earlier)

        with self._running.counted(), store.wording.in_use():
            language = language or self._language_of(thread, text or "")
            text = text or say(language, "people.request")
            stamp = Note(at=store.now(), actor=f"customer:{customer}")
            call = ToolCall(name="hand_off", args={"reason": text}, id=f"call_{new_message_id()}")
            request = with_note(HumanMessage(text, id=turn_id), stamp, Note(language=language))
            step = with_note(AIMessage("", tool_calls=[call], id=new_message_id()), stamp)
            graph_call = GraphCall(thread, customer, Deadline(self._resources.limits.turn_seconds))
            with_call = with_configurable(config, **{CALL_KEY: graph_call})
            context = TurnContext(self._resources, {"messages": [request, step]}, with_call)

            ready = self._call_users_hand_off(context, call)
            if ready is None and across_threads and self._has_only_hand_offs(thread):
                ready = awaited_elsewhere(store, context.caller)
            with store.database.write(f"tickets:{thread}"):
                result = ready or ticket_view(store, context.caller, text, cause="asked")
                reply = with_note(render(context, [result]), Note(needs_sign_in=asks_to_sign_in(result)))
                turn = [request, step, context.tool_message(call, result), reply]
                if self._post(thread, customer, turn, title=text):
                    count_turn(store, thread, turn_of(turn))
        self._after_post()
        return stored_reply(turn)

    def erase(self, threads: Iterable[str], *, idle_since: datetime | None = None) -> int:
        """Erase the threads, and return how many. With `idle_since`, one that has had a message since then is kept.

        Raises:
            UnavailableError: Words are left on disk, or in a checkpointer that this agent does not have.
        """
        database, erased, out_of_reach = self._store.database, 0, 0
        with self._running.counted():
            for thread in threads:
                with self._graph.gate.locks.holding(thread):
                    if self._is_kept_elsewhere(thread):
                        out_of_reach += 1
                    elif not (idle_since and self._has_message_since(thread, idle_since)):
                        # The owner goes last, so that a second try finds the thread again.
                        self._saver.delete_thread(thread)
                        erase_thread(self._store, thread)
                        erased += 1
            # Even with nothing erased, so that a second try finishes what the first could not.
            recent.forget_all()
            purge_search_index(database)
            database.flush()
            if database.path and checkpoints_beside(database.path).exists():
                empty_log(checkpoints_beside(database.path))
        if out_of_reach:
            raise UnavailableError(
                f"Erasing could not finish: {out_of_reach} of the threads may be in your own checkpointer."
                " Erase with the agent that has it, or name that agent in the `agent` setting."
            )
        return erased

    def _language_of(self, thread: str, text: str) -> Language:
        earlier = [message.text for message in self.window(thread) if isinstance(message, HumanMessage)]
        return detect_language(text, self.language(thread), earlier=earlier)

    def _has_only_hand_offs(self, thread: str) -> bool:
        return all(note(turn[-1]).status == "handed_off" for turn in split_turns(self.window(thread)))

    def _is_kept_elsewhere(self, thread: str) -> bool:
        """Whether the thread's checkpoints may be in a user's checkpointer, which this agent was not given."""
        if not self._saver.is_kefus_own or not self._store.database.flag(OWN_CHECKPOINTER_FLAG):
            return False
        return not self._checkpointed(thread)

    def _has_message_since(self, thread: str, moment: datetime) -> bool:
        return any(turn_of(turn).at >= moment for turn in split_turns(self.window(thread)))

    def _checkpointed(self, thread: str) -> dict[str, Any]:
        """The values of the thread's newest checkpoint."""
        with self._running.counted():
            checkpoint = self._saver.get({"configurable": {"thread_id": thread}})
        return checkpoint["channel_values"] if checkpoint else {}

    def _post(self, thread: str, customer: str, turn: Messages, *, title: str) -> bool:
        with self._store.database.write():
            is_new = self._store.threads.post(thread, customer, turn[0].id or "", pack_messages(turn))
            if is_new:
                self._store.threads.heard(thread, title, self._store.now())
            return is_new

    def _call_users_hand_off(self, context: TurnContext, call: ToolCall) -> Result | None:
        """What the user's own `hand_off` tool answers, if one has replaced the built-in tool."""
        tool = context.tools.get(call["name"])
        if tool is None or isinstance(tool, ShopTool):
            return None
        if is_visitor(context.call.customer) and not is_open_to_visitors(tool):
            return sign_in_result(context.language)
        with acting_for(context.caller):
            result = run_tool(tool, call["args"], call["id"] or "", context.config)
        return as_reply(result).model_copy(update={"ends": "handed_off"})
