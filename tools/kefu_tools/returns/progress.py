"""Recording what has become of a refund or an exchange, with the words that tell its customer."""

from typing import Literal, cast

from kefu_tools.contract.errors import ConflictError, NotFoundError
from kefu_tools.contract.results import Caller, Result
from kefu_tools.language import say
from kefu_tools.orders.views import combine
from kefu_tools.returns.follow_ups import entry_view
from kefu_tools.shop.records import Entry, Exchange, ExchangeStatus, RefundStatus
from kefu_tools.store.store import Store

Progress = Literal["received", "submitted", "approved", "paid", "completed", "rejected", "failed", "voided"]


def find_entry(store: Store, entry_id: str) -> Entry:
    if (entry := store.ledger.find(entry_id)) is None:
        raise NotFoundError(f"There is no refund or exchange {entry_id}.")
    return entry


def record_progress(store: Store, caller: Caller, entry_id: str, status: Progress, *, actor: str) -> list[Result]:
    """Move an entry on, and return what to tell the customer: nothing, if it had got there already.

    `received` says that its goods are back, which submits it. Where the shop pays refunds, `approved` releases one.
    """
    old = find_entry(store, entry_id)
    if status == "approved" and "payment" in store.ledger.writes.kinds and old.status == "submitted":
        was_released = store.ledger.writes.get(old.id)
        released = store.ledger.release(old.id, actor=actor)
        return [] if was_released else [entry_view(store, caller, released)]
    if status == "received" and old.status != "awaiting_return":
        if old.return_by and old.status in ("submitted", "held"):
            return []
        raise ConflictError(f"{old.id} is {old.status}, and is not waiting for goods.")
    target = "submitted" if status == "received" else status
    if old.status == target:
        return []

    entry: Entry
    if isinstance(old, Exchange):
        entry = store.ledger.set_exchange_status(old.id, cast(ExchangeStatus, target), actor=actor)
    else:
        entry = store.ledger.set_status(old.id, cast(RefundStatus, target), actor=actor, thread=caller.thread or None)

    view = entry_view(store, caller, entry)
    if status == "received":
        received = Result(text=say(caller.language, "returns.received", id=entry.order_id))
        view = combine([received, view], caller, data=view.data)
    differences = [one for one in store.refunds(entry.order_id) if (one.kind, one.reason) == ("exchange", entry.id)]
    return [view, *(entry_view(store, caller, refund) for refund in differences)]
