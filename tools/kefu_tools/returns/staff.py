"""What staff decide about an order. Each joins the caller's transaction, and returns what to tell the customer.

`caller` is the customer whom it concerns. A decision that cannot stand raises `ConflictError`, which says why.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal

from kefu_tools.contract.errors import ConflictError, MessageError, NotFoundError
from kefu_tools.contract.results import Caller, Result
from kefu_tools.language import say, show_money
from kefu_tools.orders.views import combine
from kefu_tools.requests.views import request_view
from kefu_tools.returns.case import case_lines as case_lines
from kefu_tools.returns.follow_ups import entry_view
from kefu_tools.returns.views import refund_view
from kefu_tools.shop.account import Account, Units
from kefu_tools.shop.policy import awaits_goods, items_of, named_units, return_deadline
from kefu_tools.shop.records import Exchange, ExchangeStatus, Refund, RefundStatus
from kefu_tools.shop.shares import ZERO, smallest_coin
from kefu_tools.shop.verdicts import Allowed, Refused
from kefu_tools.store.ledger import order_lock
from kefu_tools.store.store import Store


def decide_refund(store: Store, caller: Caller, refund_id: str, *, approve: bool, staff: str) -> Result:
    """With `goods_first`, an approved return goes on to wait for its goods."""
    with store.database.write(order_lock(store.ledger.refund(refund_id).order_id)):
        refund = store.ledger.refund(refund_id)
        status: RefundStatus = "submitted" if approve else "rejected"
        deadline = None
        if approve and refund.status == "awaiting_approval":
            account = store.account(refund.order_id)
            if awaits_goods(account.without(refund), refund.kind, account.units_of(refund), store.settings):
                status, deadline = "awaiting_return", return_deadline(store.settings, caller.now)
        elif approve and refund.stands:
            status = refund.status  # The shop's own system has moved it on already.
        actor = f"staff:{staff}"
        refund = store.ledger.set_status(refund.id, status, actor=actor, thread=caller.thread, return_by=deadline)
    return refund_view(refund, caller, store.settings)


def mark_received(store: Store, entry_id: str, *, actor: str) -> Refund | Exchange:
    """The goods of a return or an exchange are back, which submits it. Saying so again changes nothing."""
    if (entry := store.ledger.find(entry_id)) is None:
        raise NotFoundError(f"There is no refund or exchange {entry_id}.")
    if entry.status != "awaiting_return" and not (entry.status == "submitted" and entry.return_by):
        raise ConflictError(f"{entry.id} is {entry.status}, and is not waiting for goods.")
    if isinstance(entry, Refund):
        return store.ledger.set_status(entry.id, "submitted", actor=actor, thread=entry.thread or None)
    return store.ledger.set_exchange_status(entry.id, "submitted", actor=actor)


def receive_return(store: Store, caller: Caller, entry_id: str, *, staff: str) -> Result:
    entry = mark_received(store, entry_id, actor=f"staff:{staff}")
    view = entry_view(store, caller, entry)
    received = Result(text=say(caller.language, "returns.received", id=entry.order_id))
    return combine([received, view], caller, data=view.data)


def left_to_refund(store: Store, order_id: str) -> Decimal:
    """The most that staff may grant."""
    account = store.find_account(order_id)
    return account.balance if account else ZERO


def _granted_units(account: Account, wanted: Mapping[str, int | None], amount: Decimal | None) -> Units:
    """The named lines. All of the money takes all of the goods, and a part of it takes none."""
    if not wanted:
        return +Counter(account.left) if amount is None or amount >= account.balance else {}
    if isinstance(units := named_units(account, list(wanted.items())), Refused):
        raise ConflictError(f"Order {account.order.id} has no such item left to refund: {', '.join(wanted)}.")
    return units


def grant_refund(
    store: Store,
    caller: Caller,
    order_id: str,
    *,
    staff: str,
    reason: str,
    amount: Decimal | None = None,
    item_ids: Sequence[str] = (),
    quantities: Units | None = None,
) -> Result:
    """Submit a refund outside the policy. With no amount, it is all that is left of the order or of the named lines."""
    if not reason.strip():
        raise MessageError("A refund outside the policy needs a reason.")
    if amount is not None and not (amount.is_finite() and amount > 0):
        raise MessageError(f"{amount} is not an amount that can be refunded.")
    with store.database.write(order_lock(order_id)):
        account = store.account(order_id)
        order, units = account.order, _granted_units(account, {**dict.fromkeys(item_ids), **(quantities or {})}, amount)
        left = account.balance
        worth = left if account.are_the_last(units) else min(account.worth(units), left)
        if amount is None and worth > account.sure_balance:
            raise ConflictError(
                f"It is unclear how much of order {order.id} has gone back. Check, and name the amount."
            )
        amount = worth if amount is None else amount
        if not 0 < amount <= left:
            raise ConflictError(f"Order {order.id} has {show_money(left, order.currency)} left to refund.")
        if amount % smallest_coin(order.currency):
            raise MessageError(f"{amount} is not an amount in {order.currency}.")
        if any(account.held[name] for name in units):
            raise ConflictError(f"Order {order.id} has an open exchange of those goods. Settle it first.")
        allowed = Allowed(items_of(account, units), amount, False, fee=max(worth - amount, ZERO) if units else ZERO)
        refund = store.ledger.add_refund(order, "granted", reason, allowed, thread=caller.thread)
        detail = {"refund": refund.id, "order_id": order.id, "amount": str(amount), "reason": reason}
        store.audit.record(
            f"staff:{staff}", "refund.granted", thread=caller.thread, customer=order.customer_id, **detail
        )
    return refund_view(refund, caller, store.settings)


def settle(store: Store, caller: Caller, ticket_id: str, *, done: bool, staff: str) -> Result:
    """Close the ticket of a request or an exchange, as done or as refused."""
    ticket = store.tickets.get(ticket_id)
    if ticket.kind == "request":
        return request_view(
            store.tickets.close(ticket.id, "done" if done else "refused", staff=staff), caller, store.settings
        )
    if ticket.exchange_id is None:
        raise ConflictError(f"Ticket {ticket.id} is not for a request or an exchange.")
    if done and store.ledger.exchange(ticket.exchange_id).status == "awaiting_return":
        raise ConflictError(f"Exchange {ticket.exchange_id} is waiting for its goods. Mark them received first.")
    status: ExchangeStatus = "completed" if done else "rejected"
    exchange = store.ledger.set_exchange_status(ticket.exchange_id, status, actor=f"staff:{staff}")
    difference = [
        one for one in store.refunds(exchange.order_id) if (one.kind, one.reason) == ("exchange", exchange.id)
    ]
    views = [entry_view(store, caller, exchange), *(entry_view(store, caller, refund) for refund in difference)]
    return combine(views, caller, data=views[0].data)
