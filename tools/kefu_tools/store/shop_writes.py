"""What a connected shop is to do: cancel an order, change its address, or pay a refund. `writeback/` asks it."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, delete, insert, select, update

from kefu_tools.contract.results import Record
from kefu_tools.shop.protocol import CancelsOrders, ChangesAddresses, PaysRefunds, TakesNotes
from kefu_tools.shop.records import lookup_key
from kefu_tools.store.database import Database
from kefu_tools.store.schema import shop_writes

# The name of the outbox's destination, and two events that only it gets.
PLATFORM = "platform"
CHANGE_EVENT = "shop.change"
NOTE_EVENT = "shop.note"
# The ledger's events that leave a note on the order.
NOTED_EVENTS = (
    "exchange.awaiting_return",
    "exchange.submitted",
    "exchange.withdrawn",
    "exchange.rejected",
    "refund.awaiting_return",
    "order.items_cancelled",
    "order.items_reinstated",
    "request.opened",
)

# The cause of a ticket on which staff release a refund.
PAYMENT = "payment"

ChangeKind = Literal["cancel", "address"]
WriteKind = Literal[ChangeKind, "payment"]
WriteStatus = Literal["waiting", "done", "refused", "superseded"]


class ShopWrite(Record):
    """A payment has its refund's id, and exists from when it is released.

    value: the new address, or the id of a cancellation's refund.
    sent_at: when an attempt began whose outcome is not known, in real time.
    """

    id: str
    order_id: str
    kind: WriteKind
    value: str = ""
    customer_id: str = ""
    thread: str = ""
    status: WriteStatus = "waiting"
    sent_at: datetime | None = None


class ShopWrites:
    """`kinds` are those that the shop can carry out."""

    def __init__(self, database: Database, shop: object) -> None:
        self._database = database
        abilities: dict[WriteKind, bool] = {
            "cancel": isinstance(shop, CancelsOrders),
            "address": isinstance(shop, ChangesAddresses),
            "payment": isinstance(shop, PaysRefunds),
        }
        self.kinds = {kind for kind, is_able in abilities.items() if is_able}
        self.takes_notes = isinstance(shop, TakesNotes)

    def get(self, write_id: str) -> ShopWrite | None:
        return self._first(shop_writes.c.id == write_id)

    def waiting(self, order_id: str, kind: WriteKind) -> ShopWrite | None:
        """The change of this kind that the shop has yet to answer. An order has at most one."""
        if kind not in self.kinds:
            return None
        of_order = shop_writes.c.order_key == lookup_key(order_id)
        return self._first(of_order, shop_writes.c.kind == kind, shop_writes.c.status == "waiting")

    def is_being_paid(self, refund_id: str) -> bool:
        payment = self.get(refund_id) if "payment" in self.kinds else None
        return payment is not None and payment.sent_at is not None

    def add(self, write: ShopWrite) -> None:
        self._database.execute(insert(shop_writes), write.model_dump() | {"order_key": lookup_key(write.order_id)})

    def remove(self, write_id: str) -> None:
        self._database.execute(delete(shop_writes).where(shop_writes.c.id == write_id))

    def mark_sent(self, write_id: str, now: datetime) -> bool:
        """False if another attempt has begun."""
        unsent = update(shop_writes).where(shop_writes.c.id == write_id, shop_writes.c.sent_at.is_(None))
        return self._database.execute(unsent.values(sent_at=now)) == 1

    def mark_unsent(self, write_id: str) -> None:
        self._database.execute(update(shop_writes).where(shop_writes.c.id == write_id).values(sent_at=None))

    def settle(self, write_id: str, status: WriteStatus) -> bool:
        """False if it was no longer waiting."""
        waiting = update(shop_writes).where(shop_writes.c.id == write_id, shop_writes.c.status == "waiting")
        # An address that never took effect is not part of the ledger, so it is not kept.
        value = shop_writes.c.value if status == "done" else ""
        return self._database.execute(waiting.values(status=status, value=value)) == 1

    def _first(self, *conditions: ColumnElement[bool]) -> ShopWrite | None:
        query = select(*(shop_writes.c[name] for name in ShopWrite.model_fields)).where(*conditions)
        with self._database.read() as connection:
            row = connection.execute(query).mappings().first()
        return ShopWrite.model_validate(row) if row else None
