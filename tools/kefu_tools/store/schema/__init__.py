"""The tables. A change here needs a migration in `migrations/versions`."""

from kefu_tools.store.schema.channels import channel_inbox, channel_threads
from kefu_tools.store.schema.chat import guest_attempts, photos
from kefu_tools.store.schema.columns import Amount, Moment, Serial, metadata
from kefu_tools.store.schema.conversations import confirmations, threads, turns, writes
from kefu_tools.store.schema.operations import audit, decisions, flags, outbox, tickets
from kefu_tools.store.schema.sales import changes, exchanges, orders, parcels, refunds, shop_writes
from kefu_tools.store.schema.teaching import lesson_messages, lessons
from kefu_tools.store.schema.turn_log import turn_log

__all__ = [
    "Amount",
    "Moment",
    "Serial",
    "audit",
    "changes",
    "channel_inbox",
    "channel_threads",
    "confirmations",
    "decisions",
    "exchanges",
    "flags",
    "guest_attempts",
    "lesson_messages",
    "lessons",
    "metadata",
    "orders",
    "outbox",
    "parcels",
    "photos",
    "refunds",
    "shop_writes",
    "threads",
    "tickets",
    "turn_log",
    "turns",
    "writes",
]
