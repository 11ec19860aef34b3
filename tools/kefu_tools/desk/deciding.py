"""What every decision of staff goes through: check again, carry out, and work out what it paid and tells."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from decimal import Decimal

from kefu_tools.contract.errors import ConflictError, UnavailableError
from kefu_tools.contract.results import Caller, Result
from kefu_tools.desk.decision import Decision, Grant, Handler, TicketKinds
from kefu_tools.language import say, show_money
from kefu_tools.shop.records import Refund
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket
from kefu_tools.subjects import SUBJECTS

TICKETS: TicketKinds = {kind: decisions for subject in SUBJECTS for kind, decisions in subject.tickets.items()}

_NOT_YET_DUE = (None, "awaiting_approval", "awaiting_return", "held")
_DUE = ("awaiting_return", "held", "submitted")


@dataclass
class Outcome:
    """`told` is for the customer, and `paid` has the refunds that go ahead. `new_ids` did not exist before."""

    told: list[Result] = field(default_factory=list)
    paid: list[Refund] = field(default_factory=list)
    new_ids: list[str] = field(default_factory=list)


def decisions_for(store: Store, ticket: Ticket) -> dict[str, Handler]:
    return {} if ticket.status == "closed" else TICKETS[ticket.kind](store, ticket)


def ledger_state(store: Store, ticket: Ticket, order_id: str | None = None) -> str:
    """A digest of what kefu itself has on the ticket and on an order, by default the ticket's."""
    state: list[object] = [ticket.id, ticket.order_id, ticket.units, ticket.conflicts]
    if order_id := order_id or ticket.order_id:
        state += [store.refunds(order_id), store.exchanges(order_id), store.ledger.changes(order_id)]
    return _digest(state)


def version_of(store: Store, ticket: Ticket, order_id: str | None = None) -> str:
    """Changes with anything that a decision on this ticket rests on: the ledger, and the shop's record."""
    order_id = order_id or ticket.order_id
    record = None
    with suppress(UnavailableError):  # A hand-off can be closed while the order system is down.
        if order_id and (account := store.find_account(order_id)):
            record = account.order.model_dump(exclude={"parcels"}), account.order.shipment
    return _digest([ledger_state(store, store.tickets.get(ticket.id), order_id), record])


def _digest(state: list[object]) -> str:
    return hashlib.sha256(repr(state).encode()).hexdigest()[:24]


def decide(
    store: Store,
    caller: Caller,
    ticket_id: str,
    name: str,
    *,
    staff: str,
    grant: Grant | None = None,
    version: str | None = None,
    limit: Decimal | None = None,
) -> Outcome:
    """Carry out a decision, in the caller's transaction, which must hold the order's lock.

    Args:
        version: from `version_of`, when the ticket was shown.
        limit: the most that this person may pay on one order, in the shop's currency.

    Raises:
        ConflictError: the ticket is closed or a colleague's, takes no such decision, or has changed since `version`.
    """
    grant = grant or Grant()
    with store.tickets.held(ticket_id, staff) as ticket:
        order_id = grant.order_id or ticket.order_id
        if version is not None and version != version_of(store, ticket, order_id):
            raise ConflictError(f"Ticket {ticket.id} or its order has changed since it was shown. Look at it again.")
        if version is None and name == "grant" and order_id and store.tickets.granted_since_opening(ticket, order_id):
            raise ConflictError(
                f"Order {order_id} has had a grant since ticket {ticket.id} was opened. "
                "Look at the ticket, and send its version with the decision."
            )
        allowed = decisions_for(store, ticket)
        if name not in allowed:
            raise ConflictError(f"Ticket {ticket.id} takes {' or '.join(allowed)}, and not {name}.")
        with following(store, caller, order_id) as outcome:
            outcome.told += allowed[name](Decision(store, ticket, caller, staff, grant))
        # What the policy has allowed already, such as a return whose goods have come, is not this person's payment.
        if limit is not None and name in ("approve", "grant"):
            check_limit(store, outcome.paid, limit)
        return outcome


@contextmanager
def following(store: Store, caller: Caller, order_id: str | None) -> Iterator[Outcome]:
    """Fills in the outcome with what the block did to an order, and adds what its customer must hear of that."""
    outcome = Outcome()
    if order_id is None:
        yield outcome
        return
    statuses = {refund.id: refund.status for refund in store.refunds(order_id)}
    tickets = {ticket.id for ticket in store.tickets.of_order(order_id)}
    changes = len(store.ledger.changes(order_id))
    released = {refund_id for refund_id in statuses if store.ledger.writes.get(refund_id)}
    yield outcome

    for refund in store.refunds(order_id):
        before = statuses.get(refund.id)
        is_now_due = before in _NOT_YET_DUE and refund.status in _DUE and refund.status != before
        if is_now_due or (refund.id not in released and store.ledger.writes.get(refund.id)):
            outcome.paid.append(refund)
        if before is None:
            outcome.new_ids.append(refund.id)
    if new_changes := store.ledger.changes(order_id)[changes:]:
        key = "returns.cancelled" if new_changes[-1].value == "cancelled" else "returns.reinstated"
        outcome.told.append(Result(text=say(caller.language, key, id=order_id)))
    for ticket in store.tickets.of_order(order_id):
        if ticket.id not in tickets and ticket.kind == "review" and ticket.status != "closed":
            key = "desk.goods_kept" if ticket.cause == "goods_kept" else "desk.follow_up"
            outcome.told.append(Result(text=say(caller.language, key, ticket=ticket.id, order=order_id)))
            outcome.new_ids.append(ticket.id)


def check_limit(store: Store, paid: list[Refund], limit: Decimal) -> None:
    """Raise `ConflictError` if these payments pass a person's limit.

    The order's earlier grants count, or the limit could be passed a little at a time.
    """
    if not paid:
        return
    currency, ids = store.settings.currency, {refund.id for refund in paid}
    counted = [
        one for one in store.refunds(paid[0].order_id) if one.id in ids or (one.kind == "granted" and one.stands)
    ]
    amount = sum((refund.amount for refund in counted), Decimal(0))
    if paid[0].currency != currency or amount > limit:
        raise ConflictError(
            f"You may pay up to {show_money(limit, currency)} on an order, and this would make "
            f"{show_money(amount, paid[0].currency)}. Leave it to a colleague with a higher limit."
        )
