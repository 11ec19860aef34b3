"""What a shop held when a conversation began, and what that conversation then changed."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import select

from kefu_graphs.state import Messages, calls_of, join_turns, note, results_of
from kefu_tools.contract.results import Result
from kefu_tools.shop.records import Exchange, Order, Parcel, Refund, RefundStatus, lookup_key
from kefu_tools.store.schema import audit, changes, shop_writes
from kefu_tools.store.shop_writes import PAYMENT
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket

_FORMER_ADDRESS = "The address before the change"
_STATUS_ON_A_TICKET: dict[str, RefundStatus] = {"approval": "awaiting_approval", "return": "awaiting_return"}


def tables_in(value: Any) -> Iterator[dict[str, Any]]:
    """Every dict in some JSON, at any depth."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list | tuple):
        for each in value:
            yield from tables_in(each)


class History:
    """Reads the shop's records as they bear on these turns of one customer's thread."""

    def __init__(self, store: Store, thread: str, customer: str, turns: Sequence[Messages]) -> None:
        self._store, self._thread, self._customer = store, thread, customer
        messages = join_turns(turns)
        times = [at for message in messages if (at := note(message).at)]
        self.start: datetime = min(times)
        self._end = max(times)
        self.results = results_of(messages)
        self.receipts = [receipt for message in messages for receipt in note(message).receipts]
        self.arguments = [call["args"] for call in calls_of(messages)]

    def made(self) -> list[Refund | Exchange]:
        """The refunds and exchanges that the customer confirmed, as they are now."""
        ids = _references([receipt.result for receipt in self.receipts], "ledger")
        entries = filter(None, map(self._store.ledger.find, ids))
        ours = [entry for entry in entries if self._store.ledger.thread_of(entry) == self._thread]
        return [entry for entry in ours if entry.created_at >= self.start and not self._was_there(entry)]

    def first_status(self, refund: Refund) -> RefundStatus:
        """The status that the refund was made with, which its first ticket shows."""
        for ticket in self._store.tickets.of_order(refund.order_id):
            if ticket.refund_id == refund.id and ticket.kind in _STATUS_ON_A_TICKET and ticket.cause != PAYMENT:
                return _STATUS_ON_A_TICKET[ticket.kind]
        return "submitted"

    def tickets(self) -> list[Ticket]:
        """The hand-offs and requests that the turns opened."""
        named = _references(self.results, "ticket")
        theirs = self._store.tickets.of_customer(self._customer)
        opened = _references([receipt.result for receipt in self.receipts], "ticket")
        hand_offs = [ticket for ticket in theirs if ticket.kind == "hand_off" and ticket.id in named]
        return hand_offs + [ticket for ticket in theirs if ticket.kind == "request" and ticket.id in opened]

    def edits(self) -> list[tuple[str, str, str]]:
        """The changes to orders that the customer confirmed, as (order, field, new value)."""
        confirmed = {lookup_key(order) for order in _references([each.result for each in self.receipts], "order")}
        confirmed |= {lookup_key(entry.order_id) for entry in self.made()}
        query = select(changes.c.order_key, changes.c.field, changes.c.value).order_by(changes.c.seq)
        query = query.where(changes.c.order_key.in_(confirmed), changes.c.at.between(self.start, self._end))
        # A connected shop may carry a change out long after the turn.
        asked = select(shop_writes).where(shop_writes.c.order_key.in_(confirmed), shop_writes.c.thread == self._thread)
        with self._store.database.read() as connection:
            edits = [(order, field, value) for order, field, value in connection.execute(query)]
            for write in connection.execute(asked.order_by(shop_writes.c.seq)):
                if write.kind == "cancel":
                    edits.append((write.order_key, "status", "cancelled"))
                elif write.kind == "address":
                    edits.append((write.order_key, "address", write.value))
        return list(dict.fromkeys(edits))

    def orders(self) -> list[Order]:
        """The customer's latest orders, and any others of theirs that came up, as they were at the start."""
        ids = [order.id for order in self._store.orders(self._customer)] + _references(self.results, "order")
        accounts = filter(None, map(self._store.find_account, dict.fromkeys(ids)))
        theirs = {each.order.id: each.order for each in accounts if each.order.belongs_to(self._customer)}
        placed = [order for order in theirs.values() if not (order.placed_at and order.placed_at > self._end)]
        return [self._as_it_was(order) for order in placed]

    def earlier_refunds(self, order: Order) -> list[Refund]:
        """The order's refunds from before the start, each with the status that it had then."""
        made = {entry.id for entry in self.made()}
        refunds = [each for each in self._store.refunds(order.id) if each.created_at <= self.start]
        return [self._refund_as_it_was(refund) for refund in refunds if refund.id not in made]

    def _was_there(self, entry: Refund | Exchange) -> bool:
        """Whether a tool had found the entry before any receipt named it, as when a refund is withdrawn."""
        first = next(result for result in self.results if entry.id in _references([result], "ledger"))
        return not any(first == receipt.result for receipt in self.receipts)

    def _refund_as_it_was(self, refund: Refund) -> Refund:
        if refund.updated_at <= self.start:
            return refund
        moves = select(audit.c.event, audit.c.at, audit.c.detail).order_by(audit.c.seq)
        moves = moves.where(audit.c.customer_id == refund.customer_id, audit.c.at < self.start)
        status, updated_at = self.first_status(refund), refund.created_at
        with self._store.database.read() as connection:
            for event, at, detail in connection.execute(moves.where(audit.c.event.startswith("refund."))):
                if detail.get("refund") == refund.id:
                    status, updated_at = event.removeprefix("refund."), at
        approved_at = refund.approved_at if refund.approved_at and refund.approved_at <= self.start else None
        return refund.model_copy(update={"status": status, "updated_at": updated_at, "approved_at": approved_at})

    def _as_it_was(self, order: Order) -> Order:
        """A shop keeps no earlier versions. So what is dated later is undone, and what the tools saw comes first."""
        seen = self._status_seen(order)
        shipped_since = seen in ("unpaid", "paid") or self._is_later(order.shipped_at)
        parcels = [] if shipped_since else [*filter(None, map(self._parcel_as_it_was, order.parcels))]
        shipped_since = shipped_since or (bool(order.parcels) and not parcels and seen is None)
        signatures = [order.signed_at, *(parcel.signed_at for parcel in order.parcels)]
        signed_since = seen == "shipped" or any(map(self._is_later, signatures))

        then: dict[str, Any] = {"parcels": tuple(parcels), "status": seen or order.status}
        if shipped_since or signed_since:
            then |= {"signed_at": None, "status": seen or ("paid" if shipped_since else "shipped")}
        if shipped_since:
            then |= {"shipped_at": None, "items": tuple(i.model_copy(update={"shipped": None}) for i in order.items)}
        if order.address and (lookup_key(order.id), "address") in [edit[:2] for edit in self.edits()]:
            then["address"] = _FORMER_ADDRESS
        order = order.model_copy(update=then)
        return self._without_later_refunds(order, status_is_known=seen is not None)

    def _status_seen(self, order: Order) -> str | None:
        """The order's status when a tool first showed it, unless a confirmed write had changed it by then."""
        for result in self.results:
            if any(result == receipt.result for receipt in self.receipts) and _is_about(result, order):
                return None
            for table in tables_in([result.data, result.card]):
                if table.get("order_id") == order.id and "total" in table and "status" in table:
                    # An earlier refund in the ledger gives this status, and does so again in the scenario.
                    return None if table["status"] == "refunded" else str(table["status"])
        return None

    def _parcel_as_it_was(self, parcel: Parcel) -> Parcel | None:
        scans = tuple(scan for scan in parcel.scans if not self._is_later(scan.at))
        if parcel.scans and not scans and parcel.number not in _references(self.results, "tracking"):
            return None
        if scans == parcel.scans and not self._is_later(parcel.signed_at):
            return parcel
        return parcel.model_copy(update={"scans": scans, "status": "in_transit", "signed_at": None, "location": ""})

    def _without_later_refunds(self, order: Order, *, status_is_known: bool) -> Order:
        """The shop's record may by now show what this conversation, or a later one, had refunded or cancelled."""
        earlier = {refund.id for refund in self.earlier_refunds(order)}
        later = [refund for refund in self._store.refunds(order.id) if refund.id not in earlier]
        if not (later or (lookup_key(order.id), "status", "cancelled") in self.edits()):
            return order
        # A refund records what the shop had paid back when it was made.
        figures = later[0].shop_figures if later else None
        units = figures.units if figures else {}
        items = []
        for item in order.items:
            paid_back = {} if units.get(item.id) else {"refunded": Decimal(0)}
            items.append(item.model_copy(update={"refunded_units": units.get(item.id, 0), **paid_back}))
        then: dict[str, Any] = {"refunded": figures.amount if figures else Decimal(0), "items": tuple(items)}
        if order.status in ("cancelled", "refunded") and not status_is_known:
            then["status"] = _status_by_delivery(order)
        return order.model_copy(update=then)

    def _is_later(self, moment: datetime | None) -> bool:
        return moment is not None and moment > self._end


def _references(results: Sequence[Result], kind: str) -> list[str]:
    return list(dict.fromkeys(source.ref for result in results for source in result.sources if source.kind == kind))


def _is_about(result: Result, order: Order) -> bool:
    return result.subject == f"order {order.id}"


def _status_by_delivery(order: Order) -> str:
    if order.signed_at or any(parcel.signed_at for parcel in order.parcels):
        return "delivered"
    return "shipped" if order.parcels or order.shipped_at else "paid"
