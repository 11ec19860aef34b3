"""Cancellations and new addresses, which count only once the shop has made them.

The request is stored first, so a crash loses none. The turn that confirmed it then asks the shop. If that gets no
answer, the outbox keeps asking.
"""

from datetime import timedelta
from typing import cast

from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Caller, Result
from kefu_tools.language import say
from kefu_tools.orders.views import about, combine, in_full
from kefu_tools.returns.views import refund_view
from kefu_tools.services.outbox import Event, RetryLater, real_time
from kefu_tools.shop.account import has_shipped
from kefu_tools.shop.protocol import CancelsOrders, ChangesAddresses, ShopRefusedError
from kefu_tools.shop.records import Order
from kefu_tools.store.shop_writes import ShopWrite
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket, order_lock

_TURN_HAS_IT_FOR = timedelta(seconds=90)
_ATTEMPTS_BEFORE_A_TICKET = 4
_RECEIPT_KEY = "shop_write"


def asked_in_turn(store: Store, caller: Caller, order: Order, write: ShopWrite) -> Result:
    """The receipt of a change that the shop has yet to make. It keeps the outbox away until `finish_change` has run."""
    store.ledger.writes.mark_sent(write.id, real_time())
    receipt = change_view(store, caller, order, write)
    return receipt.model_copy(update={"data": receipt.data | {_RECEIPT_KEY: write.id}})


def finish_change(store: Store, caller: Caller, receipt: Result) -> Result:
    """Ask the shop for the change that this receipt waits on, and say what came of it."""
    write_id = receipt.data.get(_RECEIPT_KEY)
    write = store.ledger.writes.get(write_id) if write_id else None
    if write is None:
        return receipt
    try:
        order = store.record(write.order_id)
        if write.status == "waiting":
            order, refusal = _ask(store, write, order)
            _record_answer(store, caller, write, order, refusal)
    except Exception as error:
        log_failure("Asking the shop for a change", error)
        store.ledger.writes.mark_unsent(write.id)
        return receipt
    return change_view(store, caller, order, store.ledger.writes.get(write.id) or write)


def deliver_change(store: Store, event: Event) -> None:
    """The outbox's part: ask the shop unless a turn is doing so, and post the answer to the conversation."""
    write = store.ledger.writes.get(event.payload["id"])
    if write is None or write.status != "waiting":
        return
    if write.sent_at and real_time() < write.sent_at + _TURN_HAS_IT_FOR:
        raise RetryLater("the conversation is asking the shop")
    store.reads.forget()
    caller = store.messenger.caller(write.customer_id, write.thread)
    try:
        order, refusal = _ask(store, write, store.record(write.order_id))
    except Exception:
        if event.attempts == _ATTEMPTS_BEFORE_A_TICKET:
            _open_ticket(store, caller, write, "write_unknown")
        raise
    with store.database.write(order_lock(write.order_id)):
        if _record_answer(store, caller, write, order, refusal):
            settled = store.ledger.writes.get(write.id) or write
            store.messenger.tell(caller, [change_view(store, caller, order, settled)])


def _ask(store: Store, write: ShopWrite, order: Order) -> tuple[Order, str | None]:
    """The order as last read, and the shop's reason if it refuses."""
    try:
        if write.kind == "cancel":
            _check_nothing_is_due(store, write)
            cast(CancelsOrders, store.source).cancel(order.id)
        else:
            cast(ChangesAddresses, store.source).change_address(order.id, write.value)
    except ShopRefusedError as refusal:
        with store.reading_afresh():
            return store.record(write.order_id), str(refusal)
    finally:
        store.reads.forget()
    return order, None


def _check_nothing_is_due(store: Store, write: ShopWrite) -> None:
    """A cancellation with no refund must not go through if the order has been paid for since it was asked for."""
    if not write.value and (account := store.unreconciled(write.order_id)).balance > account.kept:
        raise ShopRefusedError("It has been paid for since, so it needs a refund.")


def _record_answer(store: Store, caller: Caller, write: ShopWrite, order: Order, refusal: str | None) -> bool:
    """False if another worker has recorded it."""
    with store.database.write(order_lock(order.id)):
        if not store.ledger.settle_change(order, write, is_done=refusal is None):
            return False
        for ticket in _open_tickets(store, write, "write_unknown"):
            store.tickets.close(ticket.id, "done")
        if refusal is not None and not has_shipped(order):
            _open_ticket(store, caller, write, "shop_refused", refusal)
        return True


def _open_ticket(store: Store, caller: Caller, write: ShopWrite, cause: str, why: str = "") -> None:
    key = f"writeback.for_staff.{cause}.{write.kind}"
    reason = say(store.settings.language, key, id=write.order_id, address=write.value, why=why)
    store.tickets.open(caller, reason, order_id=write.order_id, cause=cause)


def _open_tickets(store: Store, write: ShopWrite, cause: str) -> list[Ticket]:
    tickets = store.tickets.of_order(write.order_id)
    return [ticket for ticket in tickets if ticket.cause == cause and ticket.status != "closed"]


def change_view(store: Store, caller: Caller, order: Order, write: ShopWrite) -> Result:
    """What is true of a change now, with a cancellation's refund."""
    is_cancellation, is_done = write.kind == "cancel", write.status == "done"
    if is_done:
        key = "returns.cancelled" if is_cancellation else "addresses.changed"
    elif write.status == "refused":
        key = f"writeback.{'too_late' if has_shipped(order) else 'refused'}.{write.kind}"
    else:
        key = f"writeback.asked.{write.kind}"
    if is_done and is_cancellation:
        order = order.model_copy(update={"status": "cancelled"})
    views = [about(order, caller, say(caller.language, key, id=order.id, address=write.value))]
    data: dict[str, object] = {"order_id": order.id, "order_status": order.status}

    if not is_done:
        data["state"] = "refused by the shop" if write.status == "refused" else "not done: the shop has yet to answer"
    elif not is_cancellation:
        data["address"] = write.value
    elif write.value:
        views.append(refund_view(store.ledger.refund(write.value), caller, store.settings))
        data |= views[-1].data

    if write.status != "refused":
        return in_full(combine(views, caller, data=data))
    for ticket in _open_tickets(store, write, "shop_refused")[-1:]:
        text = say(caller.language, "desk.follow_up", ticket=ticket.id, order=order.id)
        views.append(Result(text=text, ends="handed_off"))
    return in_full(combine(views, caller, outcome="refused", data=data, ends=views[-1].ends))
