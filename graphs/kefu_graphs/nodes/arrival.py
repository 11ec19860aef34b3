"""A message arrives: finish what a crash left open, settle a pending confirmation, and make room in the window."""

from dataclasses import replace
from functools import partial

from langchain_core.messages import BaseMessage, HumanMessage, RemoveMessage, ToolMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES

from kefu_graphs.nodes.confirm import carry_out, receipt, settle
from kefu_graphs.nodes.endings import stopped_message
from kefu_graphs.nodes.questions import answer_message, ask_again, is_aside, last_exchange, open_question, reading_of
from kefu_graphs.nodes.tools import cut_short
from kefu_graphs.outcomes import Answer
from kefu_graphs.persistence.memory import evict
from kefu_graphs.run import Run
from kefu_graphs.state import Messages, Note, calls_of, note, noted, pending_id
from kefu_tools.language import detect_language


async def receive(run: Run) -> tuple[Run, Messages]:
    """The run once its new message is taken in, and the changes to the stored messages. Mid-turn there are none."""
    if isinstance(run.turn[-1], ToolMessage) and note(run.turn[-1]).at:
        return run, []
    current = await run.waiter.blocking(partial(_taken_in, run)) if _is_unread(run.turn[0]) else run.turn
    turns: list[Messages] = []
    for turn in run.turns[:-1]:
        turns += await _lapse(run, turns, turn) if _is_unread(turn[0]) else []
        turns.append(await _closed(run, turn) if _is_open(turn) else turn)
    turns += [*await _lapse(run, turns, current), current]
    staying, facts = await evict(run, turns)
    run, before = replace(run, turns=staying, facts=facts), run
    if staying[:-1] == before.turns[:-1]:
        return run, [*current]
    return run, [RemoveMessage(id=REMOVE_ALL_MESSAGES), *(message for turn in staying for message in turn)]


def _is_unread(message: BaseMessage) -> bool:
    return isinstance(message, HumanMessage) and note(message).language is None


def _stamped(run: Run, message: BaseMessage) -> BaseMessage:
    language = detect_language(message.text, run.language)
    return noted(message, run.stamp(f"customer:{run.caller.customer}"), note(message), Note(language=language))


def _taken_in(run: Run) -> Messages:
    """The turn with a note on the customer's message, which may answer a question or be meant for staff."""
    caller, message, rest = run.caller, _stamped(run, run.turn[0]), run.turn[1:]
    run.store.threads.heard(caller.thread, message.text, caller.now)
    before = last_exchange(run.turns[:-1])
    last = note(before[-1]) if before else Note()
    asked = last.pending or last.answers  # A crash may have cut the last answer short.
    reading = reading_of(run, message.text, last.pending) if asked else "other"
    if asked and reading in ("yes", "no"):
        return [noted(message, Note(answers=Answer(id=asked.id, confirm=reading == "yes"), language=run.language))]
    if run.store.tickets.is_taken(caller.thread):
        return [noted(message, Note(status="handed_off")), *rest]
    pending = last.pending if reading == "unclear" else None
    if pending and run.store.confirmations.get(pending.id, caller.customer).status == "pending":
        return [noted(message, Note(language=run.language)), *rest, ask_again(run, pending)]
    return [message, *rest]


def _is_open(turn: Messages) -> bool:
    """Whether the turn was cut off. One that the calling program wrote into the thread has no notes."""
    last = turn[-1]
    return isinstance(last, ToolMessage) or bool(calls_of([last]) or (note(last).at and not note(last).status))


async def _closed(run: Run, turn: Messages) -> Messages:
    if note(turn[0]).answers:
        return [*turn, await carry_out(run, turn[0])]
    if _is_unread(turn[0]):
        turn = [_stamped(run, turn[0]), *turn[1:]]
    answered = {message.tool_call_id for message in turn if isinstance(message, ToolMessage)}
    turn = [*turn, *(cut_short(run, call) for call in calls_of(turn) if call["id"] not in answered)]
    return [*turn, stopped_message(replace(run, turns=[turn]), "interrupted")]


async def _lapse(run: Run, earlier: list[Messages], turn: Messages) -> list[Messages]:
    """Let a question lapse that this turn overtakes.

    If the ledger shows that it was confirmed just before a crash, the history gets the missing receipt.
    """
    asked = open_question(earlier)
    if asked is None or is_aside(turn) or note(turn[0]).answers or pending_id(turn) == asked.id:
        return []
    confirmation = await settle(run, asked.id, "lapsed")
    if confirmation.status != "confirmed":
        return []
    return [[answer_message(run.caller, Answer(id=asked.id, confirm=True)), receipt(run, confirmation)]]
