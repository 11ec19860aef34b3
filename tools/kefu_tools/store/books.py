"""The ledger's rows: refunds, exchanges, changes to orders, and the events that tell the shop of them."""

from collections.abc import Collection, Iterator
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Text, bindparam, cast, delete, insert, select, union, update

from kefu_tools.contract.errors import NotFoundError
from kefu_tools.contract.results import Clock
from kefu_tools.shop.records import Entry, Exchange, Order, Refund, customer_key, lookup_key
from kefu_tools.store.database import Database
from kefu_tools.store.events import Events
from kefu_tools.store.schema import changes, exchanges, outbox, refunds, writes

Book = Literal["refund", "exchange"]
Route = Literal["file", "webhook", "platform"]
NOT_SENT = "not sent"
CANCELLATIONS = ("order.cancelled", "order.items_cancelled")

_REFUNDS = select(*(refunds.c[name] for name in Refund.model_fields)).order_by(refunds.c.seq)
_REFUNDS_OF = _REFUNDS.where(refunds.c.order_key == bindparam("key"))
_EXCHANGES = select(exchanges.c.record).order_by(exchanges.c.seq)
_EXCHANGES_OF = _EXCHANGES.where(exchanges.c.order_key == bindparam("key"))
_CHANGES = (
    select(changes.c.field, changes.c.value, changes.c.customer_key)
    .where(changes.c.order_key == bindparam("key"))
    .order_by(changes.c.seq)
)


class Change(NamedTuple):
    """A field of an order with its new value, and whose the order was then."""

    field: str
    value: str
    customer_key: str


class Delivery(NamedTuple):
    """`route` has taken an entry. Unless it has `arrived`, a webhook was tried and may or may not have got through."""

    route: Route | None
    arrived: bool


def book_of(entry: Refund | Exchange) -> Book:
    return "refund" if isinstance(entry, Refund) else "exchange"


class Books:
    """Reads and writes with no rules. An event is queued in the transaction of the entry that it tells of."""

    def __init__(self, database: Database, clock: Clock, events: Events) -> None:
        self.events = events
        self._database = database
        self._clock = clock

    def refunds(self, order_id: str) -> list[Refund]:
        with self._database.read() as connection:
            rows = connection.execute(_REFUNDS_OF, {"key": lookup_key(order_id)}).mappings()
            return [Refund.model_validate(row) for row in rows]

    def all_refunds(self) -> Iterator[Refund]:
        with self._database.read() as connection:
            for row in connection.execute(_REFUNDS.execution_options(yield_per=1000)).mappings():
                yield Refund.model_validate(row)

    def exchanges(self, order_id: str) -> list[Exchange]:
        with self._database.read() as connection:
            return list(map(Exchange.model_validate, connection.scalars(_EXCHANGES_OF, {"key": lookup_key(order_id)})))

    def all_exchanges(self, *statuses: str) -> Iterator[Exchange]:
        query = _EXCHANGES.where(exchanges.c.status.in_(statuses)) if statuses else _EXCHANGES
        with self._database.read() as connection:
            yield from map(Exchange.model_validate, connection.scalars(query.execution_options(yield_per=1000)))

    def find(self, entry_id: str) -> Refund | Exchange | None:
        if not entry_id.isprintable():
            return None
        key = lookup_key(entry_id)
        with self._database.read() as connection:
            if row := connection.execute(_REFUNDS.where(refunds.c.id == key)).mappings().first():
                return Refund.model_validate(row)
            record = connection.scalar(_EXCHANGES.where(exchanges.c.id == key))
        return Exchange.model_validate(record) if record else None

    def refund(self, refund_id: str) -> Refund:
        if not isinstance(refund := self.find(refund_id), Refund):
            raise NotFoundError(f"There is no refund {refund_id}.")
        return refund

    def exchange(self, exchange_id: str) -> Exchange:
        if not isinstance(exchange := self.find(exchange_id), Exchange):
            raise NotFoundError(f"There is no exchange {exchange_id}.")
        return exchange

    def restore(self, entry: Refund | Exchange) -> None:
        """Add or replace an entry as it is. No event goes out."""
        row: dict[str, Any]
        if isinstance(entry, Refund):
            table, row = refunds, dict(entry)
            row["shop_figures"] = entry.shop_figures and entry.shop_figures.model_dump(
                mode="json", exclude_defaults=True
            )
        else:
            table, row = exchanges, {"id": entry.id, "status": entry.status, "record": entry.model_dump(mode="json")}
        statement = self._database.insert(table).values(row | {"order_key": lookup_key(entry.order_id)})
        with self._database.write() as connection:
            connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=row))

    def changes(self, order_id: str) -> list[Change]:
        """Oldest first."""
        with self._database.read() as connection:
            return [Change(*row) for row in connection.execute(_CHANGES, {"key": lookup_key(order_id)})]

    def change(self, order: Order, field: Literal["status", "address"], value: str) -> None:
        """The status is `cancelled`, or `reinstated` to undo that."""
        key = lookup_key(order.id)
        row = {"order_key": key, "field": field, "value": value, "customer_key": customer_key(order.customer_id)}
        event = "order.address_changed" if field == "address" else f"order.{value}"
        with self._database.write() as connection:
            connection.execute(insert(changes), row | {"at": self._clock()})
            self.announce(event, {"order_id": order.id, "customer_id": order.customer_id, field: value})
            if field == "address":
                self._drop_receipts(writes.c.key.startswith(f"address:{key}:", autoescape=True))
            elif value == "reinstated":
                self._drop_receipts(writes.c.key == f"cancel:{key}")

    def drop_receipts_of(self, entry: Entry) -> None:
        """For an entry that has fallen through."""
        self._drop_receipts(cast(writes.c.receipt, Text).contains(entry.id))

    def _drop_receipts(self, which: ColumnElement[bool]) -> None:
        """The same action, confirmed in another thread, is answered with the stored receipt, so it must be true."""
        with self._database.write() as connection:
            connection.execute(delete(writes).where(which, writes.c.receipt.is_not(None)))

    def orders_with_entries(self, among: Collection[str] | None = None) -> set[str]:
        """The keys of the orders that have a refund, an exchange or a change."""
        queries = [select(table.c.order_key) for table in (refunds, exchanges, changes)]
        if among is not None:
            queries = [query.where(query.selected_columns.order_key.in_(among)) for query in queries]
        with self._database.read() as connection:
            return set(connection.scalars(union(*queries)))

    def announce(self, event: str, payload: dict[str, Any], event_id: str | None = None) -> None:
        """Queue an event. It takes the place of an earlier one with its id, as when a held refund is released."""
        self.events.tell_shop(event, payload, event_id)

    def delivery(self, entry: Entry) -> Delivery:
        """How far the event that tells the shop to act on an entry has got. One with no event counts as delivered."""
        query = select(outbox.c.route, outbox.c.delivered_at, outbox.c.last_error).where(outbox.c.id == entry.id)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        if row is None:
            return Delivery("webhook", arrived=True)
        accepted = row.delivered_at is not None and not (row.last_error or "").startswith(NOT_SENT)
        return Delivery(row.route, arrived=accepted or row.route == "file")

    def shop_knows_of(self, cancellation: Refund) -> bool:
        """Whether the shop has been told to stop a refund's goods, by their own event or by the refund."""
        if cancellation.status == "awaiting_approval":
            return False
        if cancellation.status == "paid" or self.delivery(cancellation).arrived:
            return True
        of_order = outbox.c.payload["order_id"].as_string() == cancellation.order_id
        waiting = select(outbox.c.seq).where(
            outbox.c.delivered_at.is_(None), outbox.c.destination.is_(None), outbox.c.event.in_(CANCELLATIONS), of_order
        )
        with self._database.read() as connection:
            return connection.scalar(waiting) is None

    def set_route(self, entry: Entry, route: Route) -> None:
        with self._database.write() as connection:
            connection.execute(update(outbox).where(outbox.c.id == entry.id).values(route=route))

    def has_reached_shop(self, entry: Entry) -> bool:
        """Whether a webhook or an export may have told the shop to act on it."""
        if entry.status in ("awaiting_approval", "awaiting_return"):
            return False
        return entry.status != "submitted" or self.delivery(entry) != Delivery(None, arrived=False)

    def recall(self, entry: Entry) -> None:
        """Take an entry's own event out of the outbox, if it is still there."""
        waiting = update(outbox).where(outbox.c.id == entry.id, outbox.c.delivered_at.is_(None))
        with self._database.write() as connection:
            connection.execute(waiting.values(delivered_at=self._clock(), last_error=f"{NOT_SENT}: {entry.status}"))
