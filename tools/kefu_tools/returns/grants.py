"""Refunds that staff grant outside the policy: for units, or as goodwill."""

from collections import Counter
from decimal import Decimal

from kefu_tools.contract.errors import ConflictError, MessageError, NotFoundError
from kefu_tools.contract.results import Result
from kefu_tools.desk.decision import Decision, Grant
from kefu_tools.language import say, show_money
from kefu_tools.orders.access import own_order
from kefu_tools.returns.views import refund_view
from kefu_tools.shop.account import Account, Units, has_shipped
from kefu_tools.shop.policy import items_of, named_units
from kefu_tools.shop.records import Refund
from kefu_tools.shop.shares import ZERO, smallest_coin
from kefu_tools.shop.verdicts import Allowed, Refused
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket


def waiting_refunds(store: Store, ticket: Ticket) -> list[Refund]:
    """Those that wait for this ticket's decision. A grant takes their place."""
    ids = {ticket.refund_id, *(entry for conflict in ticket.conflicts for entry in conflict.entries)}
    refunds = store.refunds(ticket.order_id) if ticket.order_id else []
    return [one for one in refunds if one.id in ids and one.status in ("awaiting_approval", "awaiting_return", "held")]


def units_in_question(account: Account, ticket: Ticket, waiting: list[Refund]) -> Counter[str]:
    """The units that a ticket is about, of those that are left in an account without its waiting refunds."""
    if ticket.order_id != account.order.id:
        return Counter()
    asked = sum((Counter(account.units_of(refund)) for refund in waiting), Counter(ticket.units))
    return asked & Counter(account.left)


def worth_of(account: Account, units: Units) -> Decimal:
    """The last units take all that is left, and with it the shipping."""
    if account.are_the_last(units):
        return account.balance
    return min(account.worth_after_exchanges(units), account.balance)


def grant(decision: Decision) -> list[Result]:
    """Submit the refund and close the ticket, unless it is goodwill beside something that still waits."""
    store, ticket, caller, asked = decision.store, decision.ticket, decision.caller, decision.grant
    _check_request(asked)
    if (order := own_order(store, caller, asked.order_id or ticket.order_id or "")) is None:
        raise NotFoundError(f"Give the id of an order of customer {ticket.customer_id}.")
    waiting = waiting_refunds(store, ticket)
    has_held_exchange = bool(ticket.conflicts) and any(
        one.status == "held" for one in store.exchanges(ticket.order_id or "")
    )
    if not asked.goodwill and (waiting or ticket.conflicts) and ticket.order_id != order.id:
        raise ConflictError(f"Ticket {ticket.id} is about order {ticket.order_id}.")
    if has_held_exchange and not asked.goodwill:
        raise ConflictError(f"Order {order.id} has an exchange on hold. Settle it first.")
    if not (asked.goodwill and (waiting or ticket.conflicts)):
        decision.close("granted")

    replaced = [] if asked.goodwill else waiting
    for refund in replaced:
        store.ledger.set_status(refund.id, "replaced", actor=decision.actor, thread=caller.thread)
    account = store.account(order.id)
    units = _granted_units(account, asked, units_in_question(account, ticket, replaced), replaces=bool(replaced))
    amount = _granted_amount(account, units, asked.amount, replaced)

    told = []
    for part in _parts(account, units, amount):
        refund = store.ledger.add_refund(account.order, "granted", asked.reason, part, thread=caller.thread)
        detail = {"refund": refund.id, "order_id": order.id, "amount": str(part.amount), "reason": asked.reason}
        store.audit.record(decision.actor, "refund.granted", thread=caller.thread, customer=order.customer_id, **detail)
        told.append(refund_view(refund, caller, store.settings))
    return [*told, *(Result(text=say(caller.language, "returns.in_place_of", id=one.id)) for one in replaced)]


def _check_request(asked: Grant) -> None:
    if not asked.reason.strip():
        raise MessageError("A refund outside the policy needs a reason.")
    if asked.amount is not None and not (asked.amount.is_finite() and asked.amount > 0):
        raise MessageError(f"{asked.amount} is not an amount that can be refunded.")
    if any(count < 1 for count in asked.quantities.values()):
        raise MessageError("A quantity must be 1 or more.")
    if asked.goodwill and (asked.amount is None or asked.item_ids or asked.quantities):
        raise MessageError("Goodwill needs an amount, and is for no item.")


def _granted_units(account: Account, asked: Grant, in_question: Counter[str], *, replaces: bool) -> Units:
    if asked.goodwill:
        return {}
    if asked.item_ids or asked.quantities:
        return _named_units(account, asked, in_question if replaces or asked.amount is None else Counter())
    if replaces:
        return in_question
    # With no goods named, their whole price takes the goods, and a part of it is goodwill.
    everything = +Counter(account.left)
    if asked.amount is None:
        return in_question or everything
    return next((units for units in (everything, in_question) if asked.amount >= worth_of(account, units)), {})


def _named_units(account: Account, asked: Grant, in_question: Counter[str]) -> Units:
    """A line with no count has the ticket's. Failing that it has all, or the fewest that the amount covers."""
    wanted: dict[str, int | None] = {name: in_question.get(name) for name in asked.item_ids}
    wanted |= asked.quantities
    units = named_units(account, list(wanted.items()))
    if isinstance(units, Refused):
        raise ConflictError(f"Order {account.order.id} does not have that left to refund: {', '.join(wanted)}.")
    if asked.amount is not None and list(wanted.values()) == [None]:
        [(name, most)] = units.items()
        enough = (count for count in range(1, most) if worth_of(account, {name: count}) >= asked.amount)
        return {name: next(enough, most)}
    return units


def _granted_amount(account: Account, units: Units, amount: Decimal | None, replaced: list[Refund]) -> Decimal:
    order = account.order
    if amount is None:
        amount = worth_of(account, units)
        if replaced and not units:
            amount = min(sum((refund.amount for refund in replaced), ZERO), account.balance)
        if amount > account.sure_balance:
            raise ConflictError(
                f"It is unclear how much of order {order.id} has gone back. Check, and name the amount."
            )
    if not 0 < amount <= account.balance:
        raise ConflictError(f"Order {order.id} has {show_money(account.balance, order.currency)} left to refund.")
    if amount % smallest_coin(order.currency):
        raise MessageError(f"{amount} is not an amount in {order.currency}.")
    return amount


def _parts(account: Account, units: Units, amount: Decimal) -> list[Allowed]:
    """The grant as refunds: for unshipped goods, which it cancels, for shipped goods, and what is over as goodwill."""
    shipped = {name: count for name, count in units.items() if has_shipped(account.order, account.lines[name])}
    unshipped = {name: count for name, count in units.items() if name not in shipped}
    if amount < worth_of(account, units):
        # Goods are never cancelled for less than their price, so they still ship.
        units, unshipped = shipped, {}
    if any(count > account.left[name] - account.held[name] for name, count in units.items()):
        raise ConflictError(f"Order {account.order.id} has an open exchange of those goods. Settle it first.")

    worth = worth_of(account, units) if units else ZERO
    for_units = min(amount, worth)
    for_unshipped = min(account.worth_after_exchanges(unshipped), for_units) if shipped else for_units
    parts = [
        Allowed(items_of(account, unshipped), for_unshipped, False),
        Allowed(items_of(account, shipped), for_units - for_unshipped, False, fee=worth - for_units),
        Allowed((), amount - for_units, False),
    ]
    return [part for part in parts if part.amount]
