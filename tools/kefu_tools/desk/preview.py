"""A decision as staff see it before they confirm it."""

from decimal import Decimal

from kefu_tools.contract.results import Caller, Record
from kefu_tools.desk.deciding import Outcome
from kefu_tools.language import say, show_money
from kefu_tools.orders.views import item_names
from kefu_tools.returns.case import refund_lines
from kefu_tools.shop.account import Account
from kefu_tools.shop.policy import items_of
from kefu_tools.shop.records import Refund
from kefu_tools.store.store import Store


class Payment(Record):
    """A refund that would go ahead. It is goodwill or a price difference if it has no `quantities`."""

    amount: Decimal
    currency: str
    quantities: dict[str, int]
    text: str


class Preview(Record):
    """What a decision would do.

    earlier: the order's other refunds, in words, if it would pay any.
    told: the message to the customer, with `…` in ids that are yet to be made. Empty if there is no conversation.
    version: to send with the decision, which is then refused if anything has changed.
    """

    payments: list[Payment]
    earlier: list[str]
    told: str
    version: str


def _payment(account: Account, refund: Refund, reader: Caller) -> Payment:
    units = account.units_of(refund)
    if units:
        key = "cancels" if refund.cancels_goods else "in_part" if refund.kind == "granted" and refund.fee else "units"
    else:
        key = "goodwill" if refund.kind == "granted" else "no_units"
    items = [item.model_copy(update={"quantity": 1}) for item in items_of(account, units)]
    names = ", ".join(f"{item_names([item], reader)} ×{units[item.id]}" for item in items)
    amounts = {name: show_money(getattr(refund, name), refund.currency) for name in ("amount", "fee")}
    text = say(reader.language, f"desk.pays.{key}", items=names, order=refund.order_id, **amounts)
    return Payment(amount=refund.amount, currency=refund.currency, quantities=dict(units), text=text)


def preview_of(store: Store, reader: Caller, outcome: Outcome, told: str, version: str) -> Preview:
    """From the outcome of a rehearsal, while its transaction is still open."""
    for new_id in outcome.new_ids:
        told = told.replace(new_id, f"{new_id[:2]}…")
    if not outcome.paid:
        return Preview(payments=[], earlier=[], told=told, version=version)
    account, paid = store.account(outcome.paid[0].order_id), {refund.id for refund in outcome.paid}
    earlier = [refund_lines(account, refund, reader)[0] for refund in account.standing if refund.id not in paid]
    payments = [_payment(account, refund, reader) for refund in outcome.paid]
    return Preview(payments=payments, earlier=earlier, told=told, version=version)
