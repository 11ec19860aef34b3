"""The confirmation that waits for the customer's yes or no: finding it, reading the answer, and asking again."""

from collections.abc import Sequence
from dataclasses import dataclass

from langchain_core.messages import AIMessage, HumanMessage

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.answers import is_the_word_confirm, read_answer
from kefu_graphs.outcomes import Answer, Pending
from kefu_graphs.phrases import say
from kefu_graphs.state import Messages, Note, from_staff, new_message_id, note, with_note
from kefu_tools.contract.results import Caller
from kefu_tools.language import Language


@dataclass(frozen=True)
class CustomersAnswer:
    """What a message says to the open confirmation. With no `answer`, it is unclear or about something else."""

    answer: Answer | None = None
    rest: str = ""
    is_unclear: bool = False


def last_exchange(turns: Sequence[Messages]) -> int | None:
    """The index of the latest turn that asked or settled a confirmation, or that the agent answered in the usual way.

    Later turns leave a confirmation as it was: those with staff, hand-offs, and those that never got their reply.
    """
    for index in reversed(range(len(turns))):
        opening, ending = note(turns[index][0]), note(turns[index][-1])
        is_aside = (
            from_staff(turns[index][0]) or ending.status in (None, "handed_off") or ending.reason == "interrupted"
        )
        if opening.answers or not is_aside:
            return index
    return None


def open_confirmation(turns: Sequence[Messages]) -> Pending | None:
    """The confirmation that the thread is waiting on. The store knows whether it has expired."""
    index = last_exchange(turns)
    return None if index is None else note(turns[index][-1]).pending


def read_customers_answer(context: TurnContext, *, is_with_staff: bool) -> CustomersAnswer:
    """Read the turn's message as an answer to the open confirmation, if there is one."""
    earlier, text = context.turns[:-1], str(context.turn[0].text)
    pending = open_confirmation(earlier)
    if pending is None:
        # A crash may have come between an answer and its receipt. Answering again then gives that receipt.
        unfinished = note(earlier[-1][-1]).answers if earlier else None
        if unfinished and read_answer(text, "", context.language).kind in ("yes", "no"):
            return CustomersAnswer(unfinished)
        return CustomersAnswer()
    question = " ".join(action.summary for action in pending.actions)
    typed = read_answer(text, question, context.language, asked_in=note(earlier[-1][0]).language)
    if typed.kind in ("unclear", "other"):
        return CustomersAnswer(is_unclear=typed.kind == "unclear")

    # If someone else has spoken since, a yes or no may be meant for them.
    is_direct = last_exchange(earlier) == len(earlier) - 1 and not _staff_have_written(earlier) and not is_with_staff
    is_harmless = typed.kind == "no" and not is_with_staff
    if is_direct or is_harmless or is_the_word_confirm(text):
        return CustomersAnswer(Answer(id=pending.id, confirm=typed.kind == "yes"), typed.rest)
    return CustomersAnswer(is_unclear=not typed.rest)


def confirmation_question(pending: Pending, code: Language, *, after_staff: bool = False) -> str:
    actions = "\n".join(f"- {action.summary}" for action in pending.actions)
    return say(code, "turn.confirm_by_word" if after_staff else "turn.confirm", actions=actions)


def ask_again(context: TurnContext, pending: Pending) -> AIMessage:
    """The open confirmation once more. A customer who has twice given no clear answer is offered a person too."""
    after_staff = _staff_have_written(context.turns[:-1])
    text = confirmation_question(pending, context.language, after_staff=after_staff)
    if context.dialogue.question == pending.id and context.dialogue.times_asked >= 2:
        text = f"{say(context.language, 'turn.or_a_person')}\n{text}"
    return context.reply_message(text, Note(status="needs_confirmation", pending=pending, after_staff=after_staff))


def answer_message(caller: Caller, answer: Answer) -> HumanMessage:
    """The customer's press of a button, as a message of the conversation."""
    text = say(caller.language, "turn.yes" if answer.confirm else "turn.no")
    details = Note(at=caller.now, actor=f"customer:{caller.customer}", language=caller.language, answers=answer)
    return with_note(HumanMessage(text, id=new_message_id()), details)


def _staff_have_written(turns: Sequence[Messages]) -> bool:
    """Whether staff, or the calling program, have written to the customer since the confirmation was first asked."""
    asked = last_exchange(turns) or 0
    if note(turns[asked][-1]).after_staff:
        return True
    later_replies = [turn[-1] for turn in turns[asked + 1 :] if isinstance(turn[-1], AIMessage)]
    return any(from_staff(reply) or note(reply).at is None for reply in later_replies)
