"""Refunds and changes to orders. Each entry queues its outgoing event in the same transaction."""

from collections.abc import Iterator
from typing import Any, Literal

from sqlalchemy import bindparam, insert, select, update

from kefu_tools.contract.errors import ConflictError, NotFoundError
from kefu_tools.contract.results import Clock
from kefu_tools.shop.policy import Allowed
from kefu_tools.shop.records import Order, Refund, RefundKind, RefundStatus, lookup_key
from kefu_tools.store.audit import Audit
from kefu_tools.store.database import Database
from kefu_tools.store.ids import new_id
from kefu_tools.store.schema import changes, outbox, refunds

_NEXT: dict[RefundStatus, tuple[RefundStatus, ...]] = {
    "awaiting_approval": ("submitted", "rejected"),
    "submitted": ("approved", "paid", "rejected", "failed"),
    "approved": ("paid", "rejected", "failed"),
}
_ALL = select(*(refunds.c[name] for name in Refund.model_fields)).order_by(refunds.c.seq)
_OF_ORDER = _ALL.where(refunds.c.order_key == bindparam("key"))
_CHANGES = (
    select(changes.c.field, changes.c.value).where(changes.c.order_key == bindparam("key")).order_by(changes.c.seq)
)


def order_lock(order_id: str) -> str:
    return f"order:{lookup_key(order_id)}"


class Ledger:
    def __init__(self, database: Database, audit: Audit, clock: Clock) -> None:
        self._database = database
        self._audit = audit
        self._clock = clock

    def refunds(self, order_id: str) -> list[Refund]:
        with self._database.read() as connection:
            rows = connection.execute(_OF_ORDER, {"key": lookup_key(order_id)}).mappings()
            return [Refund.model_validate(row) for row in rows]

    def all_refunds(self) -> Iterator[Refund]:
        with self._database.read() as connection:
            for row in connection.execute(_ALL.execution_options(yield_per=1000)).mappings():
                yield Refund.model_validate(row)

    def find(self, refund_id: str) -> Refund | None:
        query = _ALL.where(refunds.c.id == lookup_key(refund_id))
        with self._database.read() as connection:
            row = connection.execute(query).mappings().first() if refund_id.isprintable() else None
        return Refund.model_validate(row) if row else None

    def refund(self, refund_id: str) -> Refund:
        if (refund := self.find(refund_id)) is None:
            raise NotFoundError(f"There is no refund {refund_id}.")
        return refund

    def add_refund(self, order: Order, kind: RefundKind, reason: str, allowed: Allowed) -> Refund:
        now = self._clock()
        refund = Refund(
            id=new_id("RF"),
            order_id=order.id,
            customer_id=order.customer_id,
            kind=kind,
            reason=reason,
            item_ids=tuple(item.id for item in allowed.items),
            amount=allowed.amount,
            currency=order.currency,
            status="awaiting_approval" if allowed.needs_staff else "submitted",
            created_at=now,
            updated_at=now,
        )
        with self._database.write():
            self.restore(refund)
            self._announce(refund)
        return refund

    def restore(self, refund: Refund) -> None:
        """Enter a refund that the shop already knows of, so no event goes out."""
        with self._database.write() as connection:
            connection.execute(insert(refunds), refund.model_dump() | {"order_key": lookup_key(refund.order_id)})

    def set_status(self, refund_id: str, status: RefundStatus, *, actor: str, thread: str | None = None) -> Refund:
        """Move a refund forward. Setting the status that it already has changes nothing."""
        with self._database.write(order_lock(self.refund(refund_id).order_id)) as connection:
            old = self.refund(refund_id)
            if status == old.status:
                return old
            if status not in _NEXT.get(old.status, ()):
                raise ConflictError(f"Refund {old.id} is {old.status}, and cannot become {status}.")
            change = {"status": status, "updated_at": self._clock()}
            connection.execute(update(refunds).where(refunds.c.id == old.id), change)
            self._audit.record(actor, f"refund.{status}", thread=thread, customer=old.customer_id, refund=old.id)
            refund = old.model_copy(update=change)
            self._announce(refund)
            return refund

    def changes(self, order_id: str) -> list[tuple[str, str]]:
        """Each field that was changed, with its new value, oldest first."""
        with self._database.read() as connection:
            return [(field, value) for field, value in connection.execute(_CHANGES, {"key": lookup_key(order_id)})]

    def change(self, order: Order, field: Literal["status", "address"], value: str) -> None:
        row = {"order_key": lookup_key(order.id), "field": field, "value": value, "at": self._clock()}
        event = "order.address_changed" if field == "address" else f"order.{value}"
        with self._database.write() as connection:
            connection.execute(insert(changes), row)
            self._queue(new_id("EV"), event, {"order_id": order.id, "customer_id": order.customer_id, field: value})

    def _announce(self, refund: Refund) -> None:
        if refund.status == "submitted":
            self._queue(refund.id, "refund.submitted", refund.model_dump(mode="json"))

    def _queue(self, event_id: str, event: str, payload: dict[str, Any]) -> None:
        now = self._clock()
        row = {"id": event_id, "event": event, "payload": payload, "created_at": now, "next_attempt_at": now}
        with self._database.write() as connection:
            connection.execute(insert(outbox), {**row, "attempts": 0})
