"""The ledger's rows: refunds, exchanges, changes to orders, and the events that tell the shop of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from sqlalchemy import bindparam, func, insert, select, update

from kefu_tools.contract.errors import NotFoundError
from kefu_tools.contract.results import Clock
from kefu_tools.shop.records import Exchange, Order, Refund, lookup_key
from kefu_tools.store.database import Database
from kefu_tools.store.ids import new_id
from kefu_tools.store.schema import changes, exchanges, outbox, refunds

Book = Literal["refund", "exchange"]

_REFUNDS = select(*(refunds.c[name] for name in Refund.model_fields)).order_by(refunds.c.seq)
_REFUNDS_OF = _REFUNDS.where(refunds.c.order_key == bindparam("key"))
_EXCHANGES = select(exchanges.c.record).order_by(exchanges.c.seq)
_EXCHANGES_OF = _EXCHANGES.where(exchanges.c.order_key == bindparam("key"))
_CHANGES = (
    select(changes.c.field, changes.c.value).where(changes.c.order_key == bindparam("key")).order_by(changes.c.seq)
)


def book_of(entry: Refund | Exchange) -> Book:
    return "refund" if isinstance(entry, Refund) else "exchange"


class Books:
    """Reads and writes with no rules. An event is queued in the transaction of the entry that it tells of."""

    def __init__(self, database: Database, clock: Clock) -> None:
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
            row["shop_figures"] = entry.shop_figures and entry.shop_figures.model_dump(mode="json")
        else:
            table, row = exchanges, {"id": entry.id, "status": entry.status, "record": entry.model_dump(mode="json")}
        statement = self._database.insert(table).values(row | {"order_key": lookup_key(entry.order_id)})
        with self._database.write() as connection:
            connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=row))

    def changes(self, order_id: str) -> list[tuple[str, str]]:
        """Each field that was changed, with its new value, oldest first."""
        with self._database.read() as connection:
            return [(field, value) for field, value in connection.execute(_CHANGES, {"key": lookup_key(order_id)})]

    def change(self, order: Order, field: Literal["status", "address"], value: str) -> None:
        """The status is `cancelled`, or `reinstated` to undo that."""
        row = {"order_key": lookup_key(order.id), "field": field, "value": value, "at": self._clock()}
        event = "order.address_changed" if field == "address" else f"order.{value}"
        with self._database.write() as connection:
            connection.execute(insert(changes), row)
            self.announce(event, {"order_id": order.id, "customer_id": order.customer_id, field: value})

    def cancelled_without_refund(self) -> list[str]:
        """The keys of the orders that kefu cancelled with nothing to pay back."""
        refunded = select(refunds.c.order_key).where(refunds.c.kind == "cancellation")
        query = select(changes.c.order_key).where(changes.c.value == "cancelled", changes.c.order_key.not_in(refunded))
        with self._database.read() as connection:
            return list(connection.scalars(query.distinct()))

    def announce(self, event: str, payload: dict[str, Any], event_id: str | None = None) -> None:
        now = self._clock()
        row = {"event": event, "payload": payload, "created_at": now, "next_attempt_at": now, "attempts": 0}
        with self._database.write() as connection:
            connection.execute(insert(outbox), {"id": event_id or new_id("EV"), **row})

    @contextmanager
    def exporting(self, book: Book, status: str | None) -> Iterator[None]:
        """Notes that the shop has all that was submitted so far: before it reads, and for what came in meanwhile."""
        submitted = status in (None, "submitted")
        if submitted:
            self._note_export(book)
        yield
        if submitted:
            self._note_export(book)

    def _note_export(self, book: Book) -> None:
        with self._database.write() as connection:
            self._database.set_flag(f"exported.{book}", str(connection.scalar(select(func.max(outbox.c.seq))) or 0))

    def _unsent(self, entry: Refund | Exchange) -> tuple[Any, ...]:
        exported = int(self._database.flag(f"exported.{book_of(entry)}") or 0)
        return outbox.c.id == entry.id, outbox.c.attempts == 0, outbox.c.delivered_at.is_(None), outbox.c.seq > exported

    def has_reached_shop(self, entry: Refund | Exchange) -> bool:
        """Whether a webhook or an export may have told the shop to act on it."""
        if entry.status in ("awaiting_approval", "awaiting_return"):
            return False
        with self._database.read() as connection:
            return connection.scalar(select(outbox.c.seq).where(*self._unsent(entry))) is None

    def recall(self, entry: Refund | Exchange) -> bool:
        """Take a submitted entry's event out of the outbox, unless a worker got to it first."""
        recalled = {"delivered_at": self._clock(), "last_error": "not sent: withdrawn"}
        with self._database.write() as connection:
            return connection.execute(update(outbox).where(*self._unsent(entry)), recalled).rowcount == 1
