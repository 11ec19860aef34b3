"""Gather the evidence that a turn's reply may draw on."""

from functools import cache

from langchain_core.messages import HumanMessage, ToolMessage

from kefu_graphs.context import TurnContext
from kefu_graphs.replies.evidence import Evidence
from kefu_graphs.state import Messages, from_staff, join_turns, note, result_of, results_of
from kefu_tools.contract.results import Result

_ORDERS_SEARCHED = 100
_LONGEST_LIKELY_AMOUNT = 4


def evidence_of(context: TurnContext) -> Evidence:
    """The shop's instructions, remembered facts, results, what staff wrote, and the customer's words."""
    store, messages = context.store, join_turns(context.visible_turns)
    results = [Result(text=store.settings.instructions)] if store.settings.instructions else []
    results += [Result.model_validate(fact) for fact in context.facts.values()]
    results += context.shown
    for message in messages:
        if from_staff(message):
            results.append(Result(text=str(message.text)))
        elif not isinstance(message, ToolMessage):
            results += results_of([message])
        elif result_of(message).reworded:  # A reviewer may see no more of it than the model did.
            results.append(result_of(message).model_copy(update={"text": "", "lines": ()}))
        elif not context.tools.spoken_argument(message.name):  # The model's own question proves nothing.
            results.append(result_of(message))
    words = [str(message.text) for message in messages if isinstance(message, HumanMessage)]

    @cache
    def order_ids() -> set[str]:
        return {order.id.lstrip("#") for order in store.orders(context.call.customer, _ORDERS_SEARCHED)}

    def is_order(number: str) -> bool:
        try:
            return number in order_ids()
        except Exception:  # A shop's own system may fail in any way, and then nothing shows that this is an amount.
            return len(number) > _LONGEST_LIKELY_AMOUNT

    receipts = [receipt for message in messages for receipt in note(message).receipts]
    return Evidence(results, words, store.now(), is_order, receipts, _no_longer_waiting(context))


def _no_longer_waiting(context: TurnContext) -> set[str]:
    """The summaries of earlier turns' proposals, but for those that the customer can still confirm."""

    def proposed_in(messages: Messages) -> set[str]:
        return {result.proposal.summary for result in results_of(messages) if result.proposal}

    waiting = proposed_in(context.turn)
    pending = context.dialogue.confirmation
    if pending and pending.expires_at > context.store.now():
        waiting.update(action.summary for action in pending.actions)
    return proposed_in(join_turns(context.turns[:-1])) - waiting


def unfounded_results(context: TurnContext) -> list[Result]:
    """Calculations on figures that nobody gave, which no reply may show. It may ask the shop's order system."""
    return evidence_of(context).unfounded
