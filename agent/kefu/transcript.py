"""Stored messages, read back as steps, replies and turns."""

from collections.abc import Sequence
from datetime import UTC, datetime

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from kefu.reply import ModelCall, Reply, Step, Turn
from kefu_graphs.model_calls import recent
from kefu_graphs.state import Note, from_staff, note, result_of, results_of, usage_of
from kefu_tools.contract.declare import observation
from kefu_tools.contract.errors import MessageError
from kefu_tools.shop.visitors import is_visitor

_UNDATED = datetime.fromtimestamp(0, UTC)  # For messages that the calling program wrote into the thread.
_TURNS_THAT_A_QUESTION_WAITS = 3


def _thought(noted: Note) -> str:
    return f"(In short: {noted.in_short}) {noted.thought}".strip() if noted.in_short else noted.thought


def steps_of(turn: Sequence[BaseMessage]) -> list[Step]:
    steps: list[Step] = []
    observed = {message.tool_call_id: message for message in turn if isinstance(message, ToolMessage)}
    for message in turn:
        noted = note(message)
        at = noted.at or _UNDATED
        steps += [Step(observation=cause, outcome="invalid", at=at) for cause in noted.rejected]
        for index, call in enumerate(message.tool_calls if isinstance(message, AIMessage) else ()):
            if answer := observed.get(call["id"] or ""):
                seen = {"observation": str(answer.text), "outcome": result_of(answer).outcome}
                made = {"tool": call["name"], "args": call["args"], "actor": noted.actor or "model"}
                thought, plan = ("", ()) if index else (_thought(noted), noted.plan)
                steps.append(Step(thought=thought, plan=list(plan), at=note(answer).at or at, **made, **seen))
        for receipt in noted.receipts:
            result = receipt.result
            made = {"tool": receipt.tool, "args": receipt.args, "actor": note(turn[0]).actor}
            steps.append(Step(observation=observation(result), outcome=result.outcome, at=at, **made))
    return steps


def model_calls_of(turn: Sequence[BaseMessage]) -> list[ModelCall]:
    """The turn's model calls that are still in memory. Each was recorded with its place among one message's steps."""
    calls = []
    for index, message in enumerate(turn):
        if isinstance(message, AIMessage) and (found := recent.leading_to(message.id or "")):
            earlier_steps = len(steps_of(turn[:index]))
            calls += [call.model_copy(update={"step": earlier_steps + call.step}) for call in found]
    return calls


def reply_of(turn: Sequence[BaseMessage]) -> Reply | None:
    """None for a turn that has not ended."""
    last = turn[-1]
    noted = note(last)
    if noted.status is None:
        return None
    cards = [result.card for result in results_of(turn) if result.card]
    return Reply(
        text="" if isinstance(last, HumanMessage) else str(last.text),
        language=note(turn[0]).language or "en",
        steps=steps_of(turn),
        cards=[card for index, card in enumerate(cards) if card not in cards[:index]],
        usage=usage_of(turn),
        strategy=noted.strategy,
        model=next(filter(None, (note(message).model for message in turn)), ""),
        status=noted.status,
        reason=noted.reason,
        detail=noted.detail,
        pending=noted.pending,
        needs_sign_in=noted.needs_sign_in,
        thought=_thought(noted),
        sources=list(noted.sources),
        choices=list(noted.choices),
        reviews=[review for message in turn for review in note(message).reviews],
        model_calls=model_calls_of(turn),
    )


def stored_reply(turn: Sequence[BaseMessage]) -> Reply:
    if (reply := reply_of(turn)) is None:
        raise MessageError("That message has no reply on record.")
    return reply


def turn_of(turn: Sequence[BaseMessage]) -> Turn:
    first = turn[0]
    return Turn(
        id=first.id or "",
        actor=note(first).actor or "customer",
        at=note(first).at or _UNDATED,
        text=str(first.text),
        reply=None if from_staff(first) else reply_of(turn),
        is_repeated=note(first).is_repeated,
    )


def is_unanswered(turn: Sequence[BaseMessage]) -> bool:
    """Whether a customer's message has no reply: its turn is running, or a crash cut it short."""
    return note(turn[0]).actor.startswith("customer:") and note(turn[-1]).status is None


def waiting_for_sign_in(turns: Sequence[Turn], customer: str) -> Turn | None:
    """The question that a visitor was just asked to sign in for, if they now have, and nobody has spoken since."""
    if is_visitor(customer) or not turns or not is_visitor(turns[-1].actor.removeprefix("customer:")):
        return None
    for turn in reversed(turns[-_TURNS_THAT_A_QUESTION_WAITS:]):
        if turn.reply is None or turn.reply.status == "handed_off":
            return None
        if turn.reply.needs_sign_in:
            return turn
    return None
