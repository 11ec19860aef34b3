"""The audit trail of confirmations, writes and staff actions. It holds ids and amounts, never a customer's words."""

from sqlalchemy import insert, select

from kefu_tools.contract.results import Clock
from kefu_tools.shop.records import AuditEntry
from kefu_tools.store.database import Database
from kefu_tools.store.schema import audit


class Audit:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def record(self, actor: str, event: str, *, thread: str | None, customer: str | None, **detail: object) -> None:
        row = {"actor": actor, "event": event, "thread": thread, "customer_id": customer, "detail": detail}
        with self._database.write() as connection:
            connection.execute(insert(audit), {"at": self._clock(), **row})

    def entries(self, thread: str | None = None) -> list[AuditEntry]:
        """One thread's entries, or all, oldest first."""
        query = select(*(column for column in audit.c if column.name != "seq")).order_by(audit.c.seq)
        with self._database.read() as connection:
            rows = connection.execute(query.where(audit.c.thread == thread) if thread else query).mappings()
            return [AuditEntry.model_validate(row) for row in rows]
