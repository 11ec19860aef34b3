"""Threads as the agent and its staff use them, without running the graph: reading, posting to and erasing one."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolCall
from langchain_core.runnables import RunnableConfig

from kefu.overview import count_turn
from kefu.reply import Reply
from kefu.running import Running
from kefu.transcript import stored_reply, turn_of
from kefu_graphs.nodes.endings import rendered
from kefu_graphs.nodes.questions import open_question
from kefu_graphs.outcomes import Pending, Receipt
from kefu_graphs.persistence.checked_saver import CheckedSaver
from kefu_graphs.persistence.checkpoints import checkpoints_beside, pack_messages
from kefu_graphs.persistence.guarded import GuardedGraph
from kefu_graphs.persistence.memory import find_turn, latest_by_subject, posted_turns, whole_history
from kefu_graphs.run import Run, new_message_id
from kefu_graphs.state import Messages, Note, note, noted, results_of, split_turns
from kefu_graphs.toolset import Toolset
from kefu_graphs.waiting.waiter import BlockingWaiter
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.foreign import as_reply, run_tool
from kefu_tools.contract.inputs import check_id
from kefu_tools.contract.results import Caller, Result, acting_for
from kefu_tools.language import Language, detect_language, say
from kefu_tools.people.tools import ticket_view
from kefu_tools.store.database import empty_log
from kefu_tools.store.erasure import erase_thread
from kefu_tools.store.threads import ThreadSummary


class Conversations:
    def __init__(self, graph: GuardedGraph, saver: CheckedSaver, tools: Toolset, running: Running) -> None:
        self._graph = graph
        self._saver = saver
        self._tools = tools
        self._gate = graph.gate
        self._store = graph.gate.store
        self._counted = running.counted

    def state(self, thread: str) -> dict[str, Any]:
        """The checkpoint's values, with what has been posted since."""
        posted, values = posted_turns(self._store, thread), self._values(thread)
        window = values.get("messages", [])
        taken = {message.id for message in window}
        return values | {"messages": [*window, *(each for turn in posted if turn[0].id not in taken for each in turn)]}

    def _values(self, thread: str) -> dict[str, Any]:
        with self._counted():
            values: dict[str, Any] = self._graph.get_state({"configurable": {"thread_id": thread}}).values
        return values

    def check_text(self, text: str) -> str:
        return self._gate.check_text(text)

    def facts(self, thread: str) -> list[str]:
        """The latest that tools found about each order, product or ticket in the thread."""
        state = self.state(thread)
        facts = latest_by_subject(state.get("facts", {}), results_of(state.get("messages", ())))
        return [fact["text"] for fact in facts.values() if fact.get("text")]

    def window(self, thread: str) -> list[BaseMessage]:
        return list(self.state(thread)["messages"])

    def history(self, thread: str) -> list[Messages]:
        return whole_history(self._store, thread, lambda: self._values(thread).get("messages", ()))

    def language(self, thread: str) -> Language:
        spoken = (note(message).language for message in reversed(self.window(thread)))
        return next(filter(None, spoken), self._store.settings.language)

    def pending(self, thread: str, customer: str) -> Pending | None:
        asked = open_question(split_turns(self._values(thread).get("messages", ())))
        return asked if asked and self._store.confirmations.get(asked.id, customer).status == "pending" else None

    def latest(self, customer: str) -> list[ThreadSummary]:
        threads = self._store.threads
        latest = threads.latest(customer)
        if not (untitled := [each for each in latest if each.title is None]):
            return latest
        for each in untitled:
            turns = [turn_of(turn) for turn in self.history(each.id)]
            threads.describe(each.id, turns[0].text if turns else "", max([each.updated_at, *(t.at for t in turns)]))
        return threads.latest(customer)

    def has(self, thread: str, message_id: str) -> bool:
        """Whether a message was posted under this id."""
        return bool(self._store.threads.kept(thread, [message_id]))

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
        receipts = (Receipt(result=receipt),) if receipt else ()
        posted = Note(at=self._store.now(), actor=f"staff:{staff}", status="answered", receipts=receipts)
        # It carries the language on, for when the customer's own turns have left the window.
        spoken = Note(language=self.language(thread))
        message = AIMessage(text, id=new_message_id() if message_id is None else check_id("message_id", message_id))
        return self._post(thread, customer, [noted(message, posted, spoken)], title="")

    def _post(self, thread: str, customer: str, turn: Messages, *, title: str) -> bool:
        with self._store.database.write():
            if is_new := self._store.threads.post(thread, customer, turn[0].id or "", pack_messages(turn)):
                self._store.threads.heard(thread, title, self._store.now())
            return is_new

    def hand_off(
        self, config: RunnableConfig, language: Language | None, text: str | None, message_id: str | None
    ) -> Reply:
        """The customer's call for a person, as a turn whose step is already chosen. It waits for no running turn."""
        store, thread, customer = self._store, *(config["configurable"][key] for key in ("thread_id", "customer_id"))
        text = None if text is None else self._gate.check_text(text)
        turn_id = new_message_id() if message_id is None else check_id("message_id", message_id)
        store.threads.claim(thread, customer)
        if message_id and (earlier := find_turn(store, thread, self.window(thread), turn_id)):
            return stored_reply(earlier)
        with self._counted(), store.wording.in_use():
            language = language or detect_language(text or "", self.language(thread))
            text = text or say(language, "people.request")
            caller, stamp = (
                Caller(customer, thread, language, store.now()),
                Note(at=store.now(), actor=f"customer:{customer}"),
            )
            call = ToolCall(name="hand_off", args={"reason": text}, id=f"call_{new_message_id()}")
            turn: Messages = [
                noted(HumanMessage(text, id=turn_id), stamp, Note(language=language)),
                noted(AIMessage("", tool_calls=[call], id=new_message_id()), stamp),
            ]
            run = Run(store, self._tools, self._gate.limits, config, [turn], {}, BlockingWaiter())
            own = self._own_hand_off(caller, call, config)
            with store.database.write(f"tickets:{thread}"):
                result = own or ticket_view(store, caller, text, cause="asked")
                turn += [run.observed(call, result), rendered(run, [result])]
                if self._post(thread, customer, turn, title=text):
                    count_turn(store, thread, turn_of(turn))
        return stored_reply(turn)

    def _own_hand_off(self, caller: Caller, call: ToolCall, config: RunnableConfig) -> Result | None:
        """What the shop's own tool answers, if it has replaced the built-in one."""
        if (tool := self._tools.get(call["name"])) is None or isinstance(tool, ShopTool):
            return None
        with acting_for(caller):
            result = run_tool(tool, call["args"], call["id"] or "", config)
        return as_reply(result).model_copy(update={"ends": "handed_off"})

    def erase(self, threads: Iterable[str], *, idle_since: datetime | None = None) -> int:
        """With `idle_since`, a thread that has had a message since then is kept. Raises if words are left on disk."""
        with self._counted():
            erased = sum(self._erase(thread, idle_since) for thread in threads)
            # Even with nothing erased, so that a second try finishes what the first could not.
            self._store.database.flush()
            if (path := self._store.database.path) and (beside := checkpoints_beside(path)).exists():
                empty_log(beside)
        return erased

    def _erase(self, thread: str, idle_since: datetime | None) -> bool:
        with self._gate.holds.holding(thread):
            if idle_since and any(turn_of(turn).at >= idle_since for turn in split_turns(self.window(thread))):
                return False
            # The owner goes last, so that a crash leaves nothing for another customer to claim.
            self._saver.delete_thread(thread)
            erase_thread(self._store, thread)
        return True
