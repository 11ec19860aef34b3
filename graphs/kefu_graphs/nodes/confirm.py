"""The confirm node: wait for the customer, check again, and commit once.

Every write goes through `carry_out`, which `arrival.py` also calls to finish one that a crash cut short.
"""

from dataclasses import replace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.types import interrupt

from kefu_graphs.context import Resources, TurnContext
from kefu_graphs.dialogue.answers import read_resume
from kefu_graphs.dialogue.confirmations import answer_message
from kefu_graphs.dialogue.tracking import track_reply
from kefu_graphs.nodes.commit import commit_once
from kefu_graphs.outcomes import Answer, Receipt
from kefu_graphs.phrases import say
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Note, State, note, with_note
from kefu_graphs.strategies.prompt import receipt_context
from kefu_tools.contract.results import acting_for
from kefu_tools.store.confirmations import Confirmation


def needs_confirm_node(last: BaseMessage) -> bool:
    """Whether the message asks for a confirmation, or answers one and has not been acted on."""
    details = note(last)
    return bool(details.pending or (details.answers and not details.receipt_text))


async def confirm_node(state: State, config: RunnableConfig, *, resources: Resources) -> dict[str, Any]:
    """Interrupt until the customer answers, unless they have typed their answer, and then act on it."""
    context = TurnContext(resources, state, config)
    with context.store.wording.in_use():
        if pending := note(context.turn[-1]).pending:
            resume = interrupt(pending.model_dump(mode="json"))
            answer = Answer(id=pending.id, confirm=read_resume(resume, pending.id) is True)
            context.turns.append([answer_message(context.caller, answer)])

        message = context.turn[0]
        receipt = await carry_out(context, message)
        if note(message).rest:
            # The model node goes on with the rest of the message, and opens its reply with this receipt.
            told = f"{note(message).context}\n{receipt_context(receipt.text)}"
            outcome = Note(receipt_text=receipt.text, receipts=note(receipt).receipts, context=told)
            context.turn[0] = with_note(message, outcome)
        else:
            context.turn.append(receipt)
        track_reply(context, receipt)
    return context.state_update()


async def carry_out(context: TurnContext, message: BaseMessage) -> AIMessage:
    """Record the customer's yes or no, commit what is confirmed, and return the receipt. Safe to repeat."""
    answer, confirmations = note(message).answers, context.store.confirmations
    assert answer
    confirmation = await in_thread(
        confirmations.answer, answer.id, context.call.customer, "confirmed" if answer.confirm else "declined"
    )
    if confirmation.status == "confirmed" and confirmation.results is None:
        caller = replace(context.caller, language=confirmation.language)
        with acting_for(caller):
            results = [await commit_once(context, caller, confirmation, each) for each in confirmation.proposals]
        confirmation = await in_thread(confirmations.finish, confirmation, results)
    return _receipt(context, confirmation)


def _receipt(context: TurnContext, confirmation: Confirmation) -> AIMessage:
    """What came of the confirmation, in words that code wrote."""
    results = confirmation.results
    if results is None:
        return context.reply_message(say(confirmation.language, f"turn.{confirmation.status}"), Note(status="answered"))
    receipts = [
        Receipt(tool=proposal.tool, args=proposal.args, result=result)
        for proposal, result in zip(confirmation.proposals, results, strict=True)
    ]
    ending = Note(
        status="handed_off" if any(result.ends == "handed_off" for result in results) else "answered",
        sources=tuple(source for result in results for source in result.sources),
        receipts=tuple(receipts),
    )
    return context.reply_message("\n".join(result.text for result in results), ending)
