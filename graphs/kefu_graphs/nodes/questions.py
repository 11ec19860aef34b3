"""The question that waits for the customer's yes or no: finding it, answering it, asking again, and its lapsing."""

from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from kefu_graphs.nodes.answers import Reading, read_answer
from kefu_graphs.outcomes import Answer, Pending
from kefu_graphs.phrases import say
from kefu_graphs.run import Run, new_message_id
from kefu_graphs.state import Messages, Note, from_staff, note, noted
from kefu_tools.contract.results import Caller


def is_aside(turn: Messages) -> bool:
    """Whether it passed between the customer and staff, or asked for staff by the button. It settles no question."""
    by_button = len(turn) > 1 and isinstance(turn[1], AIMessage) and note(turn[1]).actor.startswith("customer:")
    return from_staff(turn[0]) or note(turn[0]).status == "handed_off" or by_button


def last_exchange(turns: Sequence[Messages]) -> Messages | None:
    """The latest turn between the customer and the agent."""
    return next((turn for turn in reversed(turns) if not is_aside(turn)), None)


def open_question(turns: Sequence[Messages]) -> Pending | None:
    turn = last_exchange(turns)
    return note(turn[-1]).pending if turn else None


def answer_message(caller: Caller, answers: Answer) -> HumanMessage:
    """The customer's press of a button, as a turn of the conversation."""
    message = HumanMessage(say(caller.language, "turn.yes" if answers.confirm else "turn.no"), id=new_message_id())
    return noted(
        message, Note(at=caller.now, actor=f"customer:{caller.customer}", language=caller.language, answers=answers)
    )


def reading_of(run: Run, text: str, asked: Pending | None) -> Reading:
    """What the turn's message says to the question. After an aside, an "OK" may be meant for that instead."""
    question = " ".join(action.summary for action in asked.actions) if asked else ""
    reading, before = read_answer(text, question, run.language), run.turns[-2]
    if reading not in ("yes", "no") or not is_aside(before):
        return reading
    certain = {say(run.language, "questions.confirm").casefold()}
    if not (from_staff(before[0]) and before[0].text.rstrip().endswith(("?", "？"))):
        certain |= {say(run.language, key).casefold() for key in ("turn.yes", "turn.no")}
    return reading if text.strip(" .!。！").casefold() in certain else "unclear"


def ask_again(run: Run, asked: Pending) -> AIMessage:
    question = say(run.language, "turn.confirm", actions="\n".join(f"- {action.summary}" for action in asked.actions))
    return run.spoken(question, Note(status="needs_confirmation", pending=asked))


def with_lapse_notice(run: Run, message: AIMessage) -> BaseMessage:
    """A turn that overtook a question begins its reply by saying what was therefore not done."""
    if not (asked := open_question(run.turns[:-1])) or not (ending := note(message)).status:
        return message
    asked_anew = ending.pending.actions if ending.pending else ()
    if not (dropped := [action.summary for action in asked.actions if action not in asked_anew]):
        return message
    notice = say(run.language, "questions.lapsed", actions=say(run.language, "questions.separator").join(dropped))
    return message.model_copy(update={"content": f"{notice}\n{message.text}"})
