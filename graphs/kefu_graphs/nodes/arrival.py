"""Receive a new message: repair what a crash left open, read any yes or no, and make room in the window."""

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.confirmations import answer_message, ask_again, open_confirmation, read_customers_answer
from kefu_graphs.dialogue.tracking import track_reply
from kefu_graphs.nodes.confirm import carry_out, needs_confirm_node
from kefu_graphs.nodes.tools import interrupted_result
from kefu_graphs.outcomes import Answer
from kefu_graphs.replies.endings import stopped_message
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Messages, Note, calls_of, note, tool_messages, with_note
from kefu_graphs.strategies.prompt import context_text
from kefu_graphs.threads.history import archive_old_turns
from kefu_graphs.threads.staff import is_for_staff
from kefu_tools.language import say
from kefu_tools.shop.visitors import is_visitor


async def receive_message(context: TurnContext) -> None:
    """Take in the turn's message. Later in the turn, this does nothing."""
    if _is_mid_turn(context.turn[-1]):
        return
    lost_answer = await in_thread(_read_message, context) if _is_new(context.turn[0]) else None
    for turn in context.turns[:-1]:
        if _was_cut_off(turn):
            await _close(context, turn)
    if lost_answer:
        context.turns.insert(-1, [lost_answer, await carry_out(context, lost_answer)])
    await archive_old_turns(context)
    if not note(context.turn[0]).context:
        context.turn[0] = with_note(context.turn[0], Note(context=_context_for_model(context)))


def _context_for_model(context: TurnContext) -> str:
    lines = [context_text(context)]
    if is_visitor(context.call.customer):
        lines.append(say("en", "people.visitor"))
    elif note(context.turn[0]).is_repeated:
        lines.append(say("en", "people.signed_in"))
    return "\n".join(lines)


def needs_a_step(context: TurnContext) -> bool:
    """False if the message was a yes or no, was meant for staff, or has its reply already."""
    last = context.turn[-1]
    return not (note(last).status or calls_of([last]) or needs_confirm_node(last))


def _is_mid_turn(last: BaseMessage) -> bool:
    """Whether the run has come back from the tool node, or from the confirm node with more of the message to answer."""
    return bool(note(last).receipt_text or (isinstance(last, ToolMessage) and note(last).at))


def _is_new(message: BaseMessage) -> bool:
    return isinstance(message, HumanMessage) and note(message).language is None


def _stamped(context: TurnContext, message: BaseMessage) -> BaseMessage:
    """The message with its time, its author and its language."""
    language = context.language_of(message)
    stamp = context.stamp(f"customer:{context.call.customer}")
    return with_note(message, stamp, note(message), Note(language=language))


def _read_message(context: TurnContext) -> HumanMessage | None:
    """Note what the message is: an answer to the open confirmation, a message for staff, or a request.

    Returns the customer's press of a button, if the ledger has one that a crash kept out of the thread.
    """
    store, turn, caller = context.store, context.turn, context.caller
    turn[0] = _stamped(context, turn[0])
    store.threads.heard(caller.thread, turn[0].text, caller.now)
    _focus_on_viewed_product(context)
    is_with_staff = is_for_staff(context)
    said = read_customers_answer(context, is_with_staff=is_with_staff)

    if said.answer:
        turn[0] = with_note(turn[0], Note(answers=said.answer, rest=said.rest))
        if not said.rest:  # A word such as "OK" says little about the customer's language.
            turn[0] = with_note(turn[0], Note(language=caller.language))
        return None

    pending = open_confirmation(context.turns[:-1])
    status = pending and store.confirmations.get(pending.id, caller.customer).status
    if is_with_staff:
        turn[0] = with_note(turn[0], Note(status="handed_off"))
    elif pending and status == "pending" and said.is_unclear:
        turn[0] = with_note(turn[0], Note(language=caller.language))
        turn.append(ask_again(context, pending))
        track_reply(context, turn[-1])
    if pending and status in ("confirmed", "declined"):
        return answer_message(caller, Answer(id=pending.id, confirm=status == "confirmed"))
    return None


def _focus_on_viewed_product(context: TurnContext) -> None:
    """On coming to a product's page, "it" means that product. Only the catalogue's own codes enter the state."""
    viewing = note(context.turn[0]).viewing
    earlier = [note(turn[0]).viewing for turn in context.turns[:-1] if note(turn[0]).viewing]
    if not viewing or earlier[-1:] == [viewing]:
        return
    catalog = context.store.catalog
    variants = catalog.variants(viewing) or [(product, product.variants[0]) for product in catalog.named(viewing)]
    if variants:
        _, variant = variants[0]
        focus = context.dialogue.focus.model_copy(update={"products": (variant.sku,), "request": None})
        context.dialogue = context.dialogue.model_copy(update={"focus": focus})


def _was_cut_off(turn: Messages) -> bool:
    """Whether a crash left the turn without its reply. A turn that the calling program wrote has no notes."""
    last = turn[-1]
    if isinstance(last, ToolMessage) or calls_of([last]):
        return True
    return note(last).at is not None and note(last).status is None


async def _close(context: TurnContext, turn: Messages) -> None:
    """Give each of the turn's calls a result, and the turn a reply."""
    if _is_new(turn[0]):
        turn[0] = _stamped(context, turn[0])
    answered = {message.tool_call_id for message in tool_messages(turn)}
    turn += [interrupted_result(context, call) for call in calls_of(turn) if call["id"] not in answered]

    opening = note(turn[0])
    reply: AIMessage
    if opening.receipt_text:
        reply = context.reply_message(opening.receipt_text, Note(status="answered"))
    elif opening.answers:
        reply = await carry_out(context, turn[0])
    else:
        reply = await in_thread(stopped_message, context.at_turn(turn), "interrupted")
    turn.append(reply)
