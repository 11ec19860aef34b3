"""A message arrives: finish what a crash left open, settle a pending confirmation, and make room in the window."""

from dataclasses import replace
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, RemoveMessage, ToolMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES

from kefu_graphs.nodes.answers import plain_answer
from kefu_graphs.nodes.confirm import receipt, settle
from kefu_graphs.nodes.endings import stopped_message
from kefu_graphs.nodes.tools import cut_short
from kefu_graphs.persistence.memory import evict
from kefu_graphs.run import Run, new_message_id, say
from kefu_graphs.state import Messages, calls_of, note, noted, pending_id
from kefu_tools.language import detect_language


def answer_message(run: Run, confirmation_id: str, *, confirm: bool) -> HumanMessage:
    """The customer's press of a button, as a turn of the conversation."""
    message = HumanMessage(say(run.language, "turn.yes" if confirm else "turn.no"), id=new_message_id())
    answers = {"id": confirmation_id, "confirm": confirm}
    return noted(message, **run.stamp(f"customer:{run.caller.customer}"), language=run.language, answers=answers)


def carry_out(run: Run, answer: BaseMessage) -> BaseMessage:
    answers = note(answer)["answers"]
    return receipt(run, settle(run, answers["id"], "confirmed" if answers["confirm"] else "declined"))


def _is_unread(message: BaseMessage) -> bool:
    return isinstance(message, HumanMessage) and "language" not in note(message)


def _stamp(run: Run, message: BaseMessage) -> dict[str, Any]:
    language = detect_language(message.text, run.language)
    return {**run.stamp(f"customer:{run.caller.customer}"), **note(message), "language": language}


def _is_open(turn: Messages) -> bool:
    """Whether the turn was cut off. One that the calling program wrote into the thread has no notes."""
    last = turn[-1]
    return isinstance(last, ToolMessage) or bool(calls_of([last]) or (note(last) and "status" not in note(last)))


def _closed(run: Run, turn: Messages) -> Messages:
    if "answers" in note(turn[0]):
        return [*turn, carry_out(run, turn[0])]
    if _is_unread(turn[0]):
        turn = [noted(turn[0], **_stamp(run, turn[0])), *turn[1:]]
    answered = {message.tool_call_id for message in turn if isinstance(message, ToolMessage)}
    turn = [*turn, *(cut_short(run, call) for call in calls_of(turn) if call["id"] not in answered)]
    return [*turn, stopped_message(replace(run, turns=[turn]), "interrupted")]


def _lapse(run: Run, confirmation_id: str) -> list[Messages]:
    """If the ledger shows that it was confirmed just before a crash, the history gets the missing receipt."""
    confirmation = settle(run, confirmation_id, "lapsed")
    if confirmation.status != "confirmed":
        return []
    return [[answer_message(run, confirmation_id, confirm=True), receipt(run, confirmation)]]


def _received(run: Run, message: BaseMessage, before: Messages) -> BaseMessage:
    """The customer's message with its note. `before` is the turn before it, as a crash may have left it."""
    fields = _stamp(run, message)
    asked = pending_id(before) or (before and note(before[-1]).get("answers", {}).get("id"))
    actions = note(before[-1]).get("pending", {}).get("actions", ()) if before else ()
    if run.store.tickets.is_taken(run.caller.thread):
        fields["status"] = "handed_off"
    elif asked and (confirm := plain_answer(message.text, " ".join(a["summary"] for a in actions))) is not None:
        fields |= {"answers": {"id": asked, "confirm": confirm}, "language": run.language}
    return noted(message, **fields)


def receive(run: Run) -> tuple[Run, Messages]:
    """The run once its new message is taken in, and the changes to the stored messages. Mid-turn there are none."""
    if isinstance(run.turn[-1], ToolMessage) and note(run.turn[-1]):
        return run, []
    *earlier, (opening, *rest) = run.turns
    if _is_unread(opening):
        opening = _received(run, opening, earlier[-1] if earlier else [])
    turns: list[Messages] = []
    for turn, following in zip(earlier, [*(turn[0] for turn in earlier[1:]), opening], strict=False):
        turns.append(_closed(run, turn) if _is_open(turn) else turn)
        is_new = following is opening or _is_unread(following)
        if is_new and (asked := pending_id(turn)) and "answers" not in note(following):
            turns += _lapse(run, asked)
    turns.append([opening, *rest])
    staying, facts = evict(run, turns)
    if staying is turns and sum(map(len, turns)) == sum(map(len, run.turns)):
        return replace(run, turns=turns), [opening]
    rewritten = [RemoveMessage(id=REMOVE_ALL_MESSAGES), *(message for turn in staying for message in turn)]
    return replace(run, turns=staying, facts=facts), rewritten
