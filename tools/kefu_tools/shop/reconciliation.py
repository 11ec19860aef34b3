"""Where a shop's record of an order and kefu's ledger disagree. Pure, like the policy."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Literal

from kefu_tools.contract.results import Record
from kefu_tools.language import show_money
from kefu_tools.shop.account import Account, has_shipped
from kefu_tools.shop.records import Entry, Refund, customer_key

ConflictCause = Literal[
    "order_changed",
    "shipped_after_cancelling",
    "paid_after_cancelling",
    "lines_changed",
    "over_refunded",
    "refund_held",
    "exchange_held",
    "other_route",
    "restored",
    "cannot_pay",
    "payment_unconfirmed",
]


class Conflict(Record):
    """One disagreement.

    state: what it is a disagreement about. Once staff have settled it, only another state is a new conflict.
    entries: the ids of the refunds and exchanges that it affects.
    facts: the blanks of its phrase in `desk.conflicts`.

    The causes:
        order_changed: the order now has another owner or currency.
        shipped_after_cancelling: cancelled goods show as shipped.
        paid_after_cancelling: a cancelled order shows as paid for.
        lines_changed: goods that have a refund or an exchange are no longer on the order.
        over_refunded: counting kefu's refunds, more has been paid back than was paid.
        refund_held, exchange_held: the shop shows a new refund that may be for the same goods.
        other_route: it went out by file, webhook or a connected shop, and would now go out by another of them.
        restored: the ledger was restored from a backup, and the order may have been refunded since.
        cannot_pay, payment_unconfirmed: a connected shop could not pay, or has not confirmed that it did.
    """

    cause: ConflictCause
    state: str = ""
    entries: tuple[str, ...] = ()
    facts: dict[str, str] = {}

    @property
    def key(self) -> tuple[str, str]:
        return self.cause, self.state


def find_conflicts(account: Account, unsent: Collection[str], restored_at: datetime | None = None) -> list[Conflict]:
    """The conflicts, gravest first.

    Args:
        account: the shop's record, with the ledger's entries.
        unsent: the ids of the submitted entries that the shop is not known to have.
        restored_at: when the ledger was restored from a backup, unless it has been checked since.
    """
    waiting = [entry for entry in account.entries if entry.id in unsent]
    return [
        *_another_order(account, waiting),
        *_cancelled_goods(account),
        *_edited_lines(account, waiting),
        *_too_much_back(account, waiting),
        *_no_longer_due(account, waiting),
        *_lost_in_a_restore(account, waiting, restored_at),
    ]


def _ids(entries: Collection[Entry]) -> tuple[str, ...]:
    return tuple(entry.id for entry in entries)


def _another_order(account: Account, waiting: list[Entry]) -> Iterator[Conflict]:
    """The order now has another owner or currency than its entries."""
    order = account.order
    owners = [customer_key(owner) for owner in (order.customer_id, order.customer_alias, order.email)]
    live: list[Entry] = [*account.standing, *(exchange for exchange in account.exchanges if exchange.is_open)]
    strays = [one for one in live if one.currency != order.currency or customer_key(one.customer_id) not in owners]
    if strays:
        was, now = f"{strays[0].customer_id} ({strays[0].currency})", f"{order.customer_id} ({order.currency})"
        yield Conflict(cause="order_changed", state=now, entries=_ids(waiting), facts={"was": was, "now": now})


def _has_shipped_anyway(account: Account, refund: Refund) -> bool:
    """A line of an order that has shipped went with it, unless the record says that it did not."""
    if not refund.item_ids:
        return has_shipped(account.order)
    lines = [account.lines[name] for name in refund.item_ids if name in account.lines]
    taken_off = refund.item_ids if account.is_marked(refund) else account.shop_figures.units
    return any(
        has_shipped(account.order, line) and (line.shipped or account.cancelled or line.id not in taken_off)
        for line in lines
    )


def _cancelled_goods(account: Account) -> Iterator[Conflict]:
    cancellations = [one for one in account.standing if one.cancels_goods and one.status != "awaiting_approval"]
    for refund in cancellations:
        if _has_shipped_anyway(account, refund):
            yield Conflict(cause="shipped_after_cancelling", state=refund.id, entries=(refund.id,))
    if not account.cancelled:
        return
    if not cancellations and has_shipped(account.order):
        yield Conflict(cause="shipped_after_cancelling")
    elif account.balance and not account.refunds:
        yield Conflict(cause="paid_after_cancelling")
    elif cancellations and (sale := cancellations[-1].sale) and account.paid > sale.total:
        yield Conflict(cause="paid_after_cancelling", state=show_money(account.paid, account.order.currency))


def _edited_lines(account: Account, waiting: list[Entry]) -> Iterator[Conflict]:
    if account.was_edited:
        lines = ", ".join(f"{item.id} ×{item.quantity}" for item in account.order.items)
        yield Conflict(cause="lines_changed", state=lines, entries=_ids(waiting), facts={"lines": lines})


def _too_much_back(account: Account, waiting: list[Entry]) -> Iterator[Conflict]:
    order = account.order
    sent = [one for one in account.refunds if one.status in ("submitted", "approved", "paid") and one not in waiting]
    back = account.least_paid_back(sent)
    if back > order.total and (order.total or sent) and not account.was_edited:
        facts = {"back": show_money(back, order.currency), "paid": show_money(order.total, order.currency)}
        yield Conflict(cause="over_refunded", state=facts["back"], entries=_ids(waiting), facts=facts)


def _no_longer_due(account: Account, waiting: list[Entry]) -> Iterator[Conflict]:
    """The shop may have paid back the same goods itself."""
    order, figures = account.order, account.shop_figures
    facts = {"shown": show_money(figures.amount, order.currency), "paid": show_money(account.paid, order.currency)}
    for entry in waiting:
        state = f"{entry.id} {facts['shown']} {facts['paid']} {sorted(figures.units.items())}"
        if isinstance(entry, Refund):
            if not account.covers(entry):
                yield Conflict(cause="refund_held", state=state, entries=(entry.id,), facts=facts)
        elif not account.allows(entry):
            yield Conflict(cause="exchange_held", state=state, entries=(entry.id,))


def _lost_in_a_restore(account: Account, waiting: list[Entry], restored_at: datetime | None) -> Iterator[Conflict]:
    """The same goods may have been paid for after the backup, under an id that this ledger never saw."""
    placed_at = account.order.placed_at
    if restored_at and (placed_at is None or placed_at <= restored_at):
        for entry in waiting:
            yield Conflict(cause="restored", state=f"{entry.id} {restored_at.isoformat()}", entries=(entry.id,))
