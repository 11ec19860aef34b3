"""Checks that run with nobody asking: before an event leaves, and after an import."""

from sqlalchemy import select

from kefu_tools.contract.results import Caller
from kefu_tools.shop.records import Refund
from kefu_tools.shop.settings import same_category
from kefu_tools.store.ledger import order_lock
from kefu_tools.store.schema import orders
from kefu_tools.store.store import Store


def is_in_doubt(store: Store, refund: Refund) -> bool:
    """Whether the shop's own records may show a submitted refund as paid already."""
    account = store.find_account(refund.order_id) if refund.status == "submitted" else None
    return account is not None and not account.covers(refund)


def hold_back(store: Store, event_id: str) -> str | None:
    """Why this event must never be sent, if sending it could make the shop pay or ship twice."""
    if (entry := store.ledger.find(event_id)) is None:
        return None
    if entry.status != "submitted":
        return "not sent: the shop already knew of it"
    if not (isinstance(entry, Refund) and is_in_doubt(store, entry)):
        return None
    with store.database.write(order_lock(entry.order_id)):
        store.ledger.review(entry, "refund_held")
    return "not sent: the shop's records show a refund that may be this one"


def _flag_paid_cancellations(store: Store) -> list[str]:
    warnings = []
    for key in store.ledger.cancelled_without_refund():
        with store.database.write(order_lock(key)):
            account = store.find_account(key)
            flagged = any(ticket.cause == "paid_after_cancelling" for ticket in store.tickets.of_order(key))
            if account and account.cancelled and account.balance and not flagged:
                order = account.order
                caller = Caller(order.customer_id, "", store.settings.language, store.now())
                ticket, _ = store.tickets.open(
                    caller, "", kind="review", order_id=order.id, cause="paid_after_cancelling"
                )
                warnings.append(f"Order {order.id} was cancelled before it showed as paid: see ticket {ticket.id}.")
    return warnings


def _unmatched_categories(store: Store) -> list[str]:
    policy = store.settings.policy
    unmatched = [tag for tag in policy.own_categories if not store.catalog.has_tag(tag)]
    if unmatched:
        with store.database.read() as connection:
            listed = connection.scalars(select(orders.c["items"]).execution_options(yield_per=1000))
            used = {item.get("category", "") for items in listed for item in items}
        unmatched = [tag for tag in unmatched if not any(same_category(tag, category) for category in used)]
    return [f'no_return_categories has "{tag}", which no order\'s item and no product has yet.' for tag in unmatched]


def after_import(store: Store) -> list[str]:
    """Open a ticket for each cancelled order that turns out to be paid for. Returns warnings for whoever imported."""
    return [*_flag_paid_cancellations(store), *_unmatched_categories(store)]
