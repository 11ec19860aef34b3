"""A message arrives: finish what a crash left open, settle a pending confirmation, and make room in the window."""

from dataclasses import replace

from langchain_core.messages import BaseMessage, HumanMessage, RemoveMessage, ToolMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES

from kefu_graphs.nodes.answers import plain_answer
from kefu_graphs.nodes.confirm import receipt, settle
from kefu_graphs.nodes.endings import stopped_message
from kefu_graphs.nodes.tools import cut_short
from kefu_graphs.outcomes import Answer
from kefu_graphs.persistence.memory import evict
from kefu_graphs.run import Run, new_message_id, say
from kefu_graphs.state import Messages, Note, calls_of, note, noted, pending_id
from kefu_tools.language import detect_language


def answer_message(run: Run, confirmation_id: str, *, confirm: bool) -> HumanMessage:
    """The customer's press of a button, as a turn of the conversation."""
    message = HumanMessage(say(run.language, "turn.yes" if confirm else "turn.no"), id=new_message_id())
    answers = Answer(id=confirmation_id, confirm=confirm)
    return noted(message, run.stamp(f"customer:{run.caller.customer}"), Note(language=run.language, answers=answers))


def carry_out(run: Run, answer: BaseMessage) -> BaseMessage:
    answers = note(answer).answers
    assert answers
    return receipt(run, settle(run, answers.id, "confirmed" if answers.confirm else "declined"))


def _is_unread(message: BaseMessage) -> bool:
    return isinstance(message, HumanMessage) and note(message).language is None


def _stamped(run: Run, message: BaseMessage) -> BaseMessage:
    language = detect_language(message.text, run.language)
    return noted(message, run.stamp(f"customer:{run.caller.customer}"), note(message), Note(language=language))


def _is_open(turn: Messages) -> bool:
    """Whether the turn was cut off. One that the calling program wrote into the thread has no notes."""
    last = turn[-1]
    return isinstance(last, ToolMessage) or bool(calls_of([last]) or (note(last).at and not note(last).status))


def _closed(run: Run, turn: Messages) -> Messages:
    if note(turn[0]).answers:
        return [*turn, carry_out(run, turn[0])]
    if _is_unread(turn[0]):
        turn = [_stamped(run, turn[0]), *turn[1:]]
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
    message, last = _stamped(run, message), note(before[-1]) if before else Note()
    asked = last.pending or last.answers
    question = " ".join(action.summary for action in last.pending.actions) if last.pending else ""
    if run.store.tickets.is_taken(run.caller.thread):
        return noted(message, Note(status="handed_off"))
    if asked and (confirm := plain_answer(message.text, question)) is not None:
        return noted(message, Note(answers=Answer(id=asked.id, confirm=confirm), language=run.language))
    return message


def receive(run: Run) -> tuple[Run, Messages]:
    """The run once its new message is taken in, and the changes to the stored messages. Mid-turn there are none."""
    if isinstance(run.turn[-1], ToolMessage) and note(run.turn[-1]).at:
        return run, []
    *earlier, (opening, *rest) = run.turns
    if _is_unread(opening):
        opening = _received(run, opening, earlier[-1] if earlier else [])
    turns: list[Messages] = []
    for turn, following in zip(earlier, [*(turn[0] for turn in earlier[1:]), opening], strict=False):
        turns.append(_closed(run, turn) if _is_open(turn) else turn)
        is_new = following is opening or _is_unread(following)
        if is_new and (asked := pending_id(turn)) and not note(following).answers:
            turns += _lapse(run, asked)
    turns.append([opening, *rest])
    staying, facts = evict(run, turns)
    if staying is turns and sum(map(len, turns)) == sum(map(len, run.turns)):
        return replace(run, turns=turns), [opening]
    rewritten = [RemoveMessage(id=REMOVE_ALL_MESSAGES), *(message for turn in staying for message in turn)]
    return replace(run, turns=staying, facts=facts), rewritten
