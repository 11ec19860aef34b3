"""The tables. A change here needs a migration in `migrations/versions`."""

from kefu_tools.store.schema.columns import Amount, Moment, Serial, metadata
from kefu_tools.store.schema.conversations import confirmations, threads, turns, writes
from kefu_tools.store.schema.operations import audit, flags, outbox, tickets
from kefu_tools.store.schema.sales import changes, exchanges, orders, parcels, refunds

__all__ = [
    "Amount",
    "Moment",
    "Serial",
    "audit",
    "changes",
    "confirmations",
    "exchanges",
    "flags",
    "metadata",
    "orders",
    "outbox",
    "parcels",
    "refunds",
    "threads",
    "tickets",
    "turns",
    "writes",
]
