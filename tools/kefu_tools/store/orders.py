"""Orders and parcels kept in kefu's own database: the default `Shop`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import RowMapping, Table, bindparam, delete, select, update

from kefu_tools.shop.records import Order, Parcel, customer_key, lookup_key
from kefu_tools.store.database import Database
from kefu_tools.store.schema import orders, parcels

_ORDER = (
    select(orders)
    .where((orders.c.key == bindparam("key")) | (orders.c.alias == bindparam("key")))
    .order_by(orders.c.key != bindparam("key"))
)
_PARCELS = select(parcels).where(parcels.c.order_key == bindparam("key")).order_by(parcels.c.key)
_PARCEL = (
    select(parcels, orders.c.id.label("order_id"))
    .join(orders, orders.c.key == parcels.c.order_key)
    .where(parcels.c.key == bindparam("key"))
    .limit(1)
)


def _fields(row: RowMapping) -> dict[str, Any]:
    return {
        name: value
        for name, value in row.items()
        if name not in ("key", "order_key", "customer_key", "alias", "shrank_from")
    }


def _order(row: RowMapping, sent: Iterable[RowMapping]) -> Order:
    return Order(**_fields(row), parcels=tuple(Parcel(**_fields(parcel), order_id=row["id"]) for parcel in sent))


class StoredOrders:
    def __init__(self, database: Database) -> None:
        self._database = database

    def order(self, order_id: str) -> Order | None:
        key = {"key": lookup_key(order_id)}
        with self._database.read() as connection:
            if (row := connection.execute(_ORDER, key).mappings().first()) is None:
                return None
            return _order(row, connection.execute(_PARCELS, {"key": row["key"]}).mappings())

    def orders(self, customer_id: str, limit: int = 20) -> Sequence[Order]:
        newest = select(orders.c.key).where(orders.c.customer_key == customer_key(customer_id))
        with self._database.read() as connection:
            keys = connection.scalars(newest.order_by(orders.c.placed_at.desc().nulls_last()).limit(limit)).all()
        found = self.by_key(keys)
        return [found[key] for key in keys]

    def by_key(self, keys: Collection[str]) -> dict[str, Order]:
        """Those of the orders with these `lookup_key`s that exist."""
        with self._database.read() as connection:
            rows = connection.execute(select(orders).where(orders.c.key.in_(keys))).mappings().all()
            theirs = select(parcels).where(parcels.c.order_key.in_([row["key"] for row in rows]))
            sent: dict[str, list[RowMapping]] = defaultdict(list)
            for parcel in connection.execute(theirs.order_by(parcels.c.key)).mappings():
                sent[parcel["order_key"]].append(parcel)
        return {row["key"]: _order(row, sent[row["key"]]) for row in rows}

    def stored_as(self, keys: Collection[str]) -> dict[str, str]:
        """Those of these keys that are aliases, each with the key that its order is stored under."""
        with self._database.read() as connection:
            rows = connection.execute(select(orders.c.alias, orders.c.key).where(orders.c.alias.in_(keys)))
            return {row.alias: row.key for row in rows}

    def set_alias(self, key: str, alias: str) -> None:
        """Let an order be found by a second number. The ledger goes on naming it by the first."""
        with self._database.write() as connection:
            connection.execute(update(orders).where(orders.c.key == key).values(alias=alias))

    def earlier_costs(self, order: Order) -> list[Decimal]:
        """What the order cost before each import that showed it smaller."""
        with self._database.read() as connection:
            costs = connection.scalar(select(orders.c.shrank_from).where(orders.c.key == lookup_key(order.id)))
        return list(map(Decimal, costs or ()))

    def note_shrinking(self, order: Order) -> None:
        costs = [str(cost) for cost in (*self.earlier_costs(order), order.cost)]
        with self._database.write() as connection:
            connection.execute(update(orders).where(orders.c.key == lookup_key(order.id)).values(shrank_from=costs))

    def carried_by(self, keys: Collection[str]) -> dict[str, list[str]]:
        """The keys of the orders in each of these parcels."""
        found: dict[str, list[str]] = {key: [] for key in keys}
        with self._database.read() as connection:
            for key, order_key in connection.execute(
                select(parcels.c.key, parcels.c.order_key).where(parcels.c.key.in_(keys))
            ):
                found[key].append(order_key)
        return found

    def parcel(self, number: str) -> Parcel | None:
        with self._database.read() as connection:
            row = connection.execute(_PARCEL, {"key": lookup_key(number)}).mappings().first()
        return Parcel(**_fields(row)) if row else None

    def save(self, records: Iterable[Order]) -> None:
        """Add or replace orders, and the parcels that they name."""
        batch = list(records)
        rows = [
            order.model_dump(exclude={"items", "parcels"})
            | {"key": lookup_key(order.id), "customer_key": customer_key(order.customer_id)}
            | {"items": [item.model_dump(mode="json", exclude_defaults=True) for item in order.items]}
            for order in batch
        ]
        with self._database.write():
            self._upsert(orders, rows)
            self.save_parcels(parcel for order in batch for parcel in order.parcels)

    def save_parcels(self, records: Iterable[Parcel]) -> None:
        rows = [
            parcel.model_dump(exclude={"order_id", "scans"})
            | {"key": lookup_key(parcel.number), "order_key": lookup_key(parcel.order_id)}
            | {"scans": [scan.model_dump(mode="json") for scan in parcel.scans]}
            for parcel in records
        ]
        self._upsert(parcels, rows)

    def remove_parcels(self, records: Iterable[Parcel]) -> None:
        if rows := [{"parcel": lookup_key(p.number), "order": lookup_key(p.order_id)} for p in records]:
            named = (parcels.c.key == bindparam("parcel")) & (parcels.c.order_key == bindparam("order"))
            with self._database.write() as connection:
                connection.execute(delete(parcels).where(named), rows)

    def _upsert(self, table: Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            statement = self._database.insert(table)
            new = {name: statement.excluded[name] for name in rows[0] if not table.c[name].primary_key}
            with self._database.write() as connection:
                connection.execute(statement.on_conflict_do_update(index_elements=table.primary_key, set_=new), rows)
