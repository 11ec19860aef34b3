"""Gather the evidence that a turn's reply may draw on."""

from functools import cache

from langchain_core.messages import HumanMessage, ToolMessage

from kefu_graphs.replies.evidence import Evidence
from kefu_graphs.run import Run
from kefu_graphs.state import from_staff, results_of
from kefu_tools.contract.results import Result


def evidence_of(run: Run) -> Evidence:
    messages = [message for turn in run.turns for message in turn]
    shop = run.store.settings
    results = [Result(text=shop.instructions)] if shop.instructions else []
    results += [Result.model_validate(fact) for fact in run.facts.values()]
    for message in messages:
        if from_staff(message):
            results.append(Result(text=str(message.text)))
        elif not (isinstance(message, ToolMessage) and run.tools.speaks(message.name)):
            results += results_of([message])
    words = [str(message.text) for message in messages if isinstance(message, HumanMessage)]

    orders = cache(lambda: {order.id.lstrip("#") for order in run.store.orders(run.caller.customer, 100)})

    def is_order(number: str) -> bool:
        try:
            return number in orders()
        except Exception:  # A shop's own system may fail in any way, and then nothing shows that this is an amount.
            return len(number) > 4

    return Evidence(results, words, run.store.now(), is_order)


def unfounded(run: Run) -> list[Result]:
    """The results that no reply may draw on or show. It may ask the shop's order system."""
    return evidence_of(run).unfounded
