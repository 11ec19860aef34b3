"""The last check before a refund or an exchange goes out. It leaves by one route: file, webhook or platform."""

from sqlalchemy import select

from kefu_tools.contract.errors import UnavailableError
from kefu_tools.shop.account import has_shipped
from kefu_tools.shop.reconciliation import Conflict
from kefu_tools.shop.records import Entry, Refund
from kefu_tools.store.books import CANCELLATIONS, NOT_SENT, Route
from kefu_tools.store.schema import outbox
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import order_lock

_NOT_YET_CANCELLED = "the shop has yet to cancel its order"


def take_out(store: Store, entry: Entry, route: Route, *, has_webhook: bool = True) -> str | None:
    """Reconcile the entry's order, and give the entry to this route. Returns why not, if it must not go.

    A route may repeat what it has taken, under the same id. Raises `UnavailableError` if that cannot be said yet.
    """
    with store.reading_afresh(entry.order_id), store.database.write(order_lock(entry.order_id)):
        account = store.find_account(entry.order_id)
        entry = store.ledger.find(entry.id) or entry
        if entry.status != "submitted":
            return f"it is {entry.status}"
        delivery, writes = store.ledger.delivery(entry), store.ledger.writes
        if isinstance(entry, Refund):
            if "payment" in writes.kinds and route != "platform" and delivery.route != route:
                return "the connected shop pays it"
            if entry.cancels_goods and writes.waiting(entry.order_id, "cancel"):
                if route == "file":
                    return _NOT_YET_CANCELLED
                raise UnavailableError(f"Refund {entry.id} waits: {_NOT_YET_CANCELLED}.")
        if delivery.route is None:
            store.ledger.set_route(entry, route)
            return None
        if delivery.route == route:
            shown = account and isinstance(entry, Refund) and not account.covers(entry)
            if route == "file" and (shown or store.reconciler.ticket_of(entry.order_id)):
                return "an earlier file had it, and the shop's record of its order has changed since"
            return None
        if delivery.route == "webhook" and (delivery.arrived or has_webhook):
            return "the webhook has it"
        # The other route is out of use, and nobody knows what came of it there.
        if account:
            store.reconciler.act(account, Conflict(cause="other_route", state=entry.id, entries=(entry.id,)))
        return f"it may have left by {delivery.route} already, so it is held"


def hold_back(store: Store, event_id: str) -> str | None:
    """Why the webhook must not send this event, if it could make the shop pay, ship or cancel wrongly."""
    if entry := store.ledger.find(event_id):
        cause = take_out(store, entry, "webhook")
        return cause and f"{NOT_SENT}: {cause}"
    with store.database.read() as connection:
        event = connection.execute(select(outbox.c.event, outbox.c.payload).filter_by(id=event_id)).first()
    if event and event.event in CANCELLATIONS:
        account = store.find_account(event.payload["order_id"])
        if account and event.event == "order.cancelled" and has_shipped(account.order):
            return f"{NOT_SENT}: the order has shipped"
    return None
