"""Finish a turn: add the receipt and the open confirmation to its reply, and update the dialogue state."""

from langchain_core.messages import AIMessage

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.confirmations import ask_again, open_confirmation
from kefu_graphs.dialogue.tracking import is_gathering_a_write, track_reply, unless_asked_too_often
from kefu_graphs.nodes.hooks import Decider, StepRequest
from kefu_graphs.outcomes import Pending
from kefu_graphs.replies.set_aside import set_aside_notice
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Note, note, with_note, with_text


async def finish_turn(request: StepRequest, decider: Decider, reply: AIMessage) -> AIMessage:
    """Return the reply as the customer gets it."""
    assert note(reply).status, "A draft must go through the reply check."
    context = request.context
    reply = unless_asked_too_often(context, reply)
    for hook in reversed(decider.hooks):
        reply = await hook.after_turn(request, reply)

    opening = note(context.turn[0])
    if opening.receipt_text:
        is_a_correction = opening.answers and not opening.answers.confirm and note(reply).pending
        if not is_a_correction:  # "No, number 21" needs no word that nothing was changed.
            reply = with_text(reply, f"{opening.receipt_text}\n{reply.text}".strip())
    elif pending := open_confirmation(context.turns[:-1]):
        reply = await in_thread(_keep_or_drop, context, pending, reply)
    track_reply(context, reply)
    return with_note(reply, Note(strategy=decider.name))


def _keep_or_drop(context: TurnContext, pending: Pending, reply: AIMessage) -> AIMessage:
    """A confirmation outlasts a side question, and is asked again. Another write takes its place."""
    confirmations, customer, ending = context.store.confirmations, context.call.customer, note(reply)
    waiting = confirmations.get(pending.id, customer)
    if waiting.status != "pending":
        return reply
    if ending.pending or is_gathering_a_write(context, reply):
        confirmations.answer(pending.id, customer, "lapsed")
        new = confirmations.get(ending.pending.id, customer).proposals if ending.pending else ()
        notice = set_aside_notice(waiting.proposals, new, context.language)
        return with_text(reply, f"{notice}\n{reply.text}".strip())
    if ending.status == "handed_off":  # It stays open, but the next word is with staff.
        return reply
    question = ask_again(context, pending)
    asked = Note(status="needs_confirmation", pending=pending, after_staff=note(question).after_staff)
    # Only a stopped turn has a `reason`. If this one could not answer, its text and its `detail` still say so.
    kept = ending.model_copy(update={"reason": None})
    unmarked = reply.model_copy(update={"content": f"{reply.text}\n{question.text}", "response_metadata": {}})
    return with_note(unmarked, kept, asked)
