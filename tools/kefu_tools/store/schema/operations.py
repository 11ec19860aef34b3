"""What staff and the shop's systems work from."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Index,
    Integer,
    Table,
    Text,
    false,
)

from kefu_tools.store.schema.columns import Moment, Serial, metadata

flags = Table(
    "flags",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

tickets = Table(
    "tickets",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("thread", Text, nullable=False, index=True),
    Column("customer_id", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("refund_id", Text),
    Column("staff", Text),
    Column("created_at", Moment, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Column("order_id", Text),
    Column("order_key", Text, index=True),
    Column("exchange_id", Text),
    Column("cause", Text),
    Column("details", JSON(none_as_null=True)),
    Column("outcome", Text),
    Column("replied", Boolean, nullable=False, server_default=false()),
    Column("unread", Integer, nullable=False, server_default="0"),
    Column("units", JSON(none_as_null=True)),
    Column("conflicts", JSON, nullable=False, server_default="[]"),
    Column("last_refund", Integer, nullable=False, server_default="0"),  # The ledger's newest `seq` when it opened.
    Index("tickets_in_turn", "status", "created_at", "id"),
)

# One row for each finished turn, for the owner's page. `questions` are those that found no article.
counts = Table(
    "counts",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", Text, nullable=False),
    Column("turn", Text, nullable=False),
    Column("at", Moment, nullable=False, index=True),
    Column("stopped", Text),
    Column("unresolved", Boolean),
    Column("blocked_replies", Integer, nullable=False),
    Column("input_tokens", Integer, nullable=False),
    Column("output_tokens", Integer, nullable=False),
    Column("questions", JSON(none_as_null=True)),
    Index("counts_by_thread", "thread", "turn", unique=True),
)

audit = Table(
    "audit",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("actor", Text, nullable=False),
    Column("event", Text, nullable=False),
    Column("thread", Text, index=True),
    Column("customer_id", Text, index=True),
    Column("detail", JSON, nullable=False),
)

# Written in the transaction of the change that it tells of. `id` is the receiver's idempotency key.
# A row with no `destination` is the ledger's, and is kept. The others are deleted once they are delivered.
outbox = Table(
    "outbox",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("event", Text, nullable=False),
    Column("payload", JSON, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("next_attempt_at", Moment, nullable=False),
    Column("delivered_at", Moment, index=True),
    Column("last_error", Text),
    Column("route", Text),  # `file`, `webhook` or `platform`, once one has taken a refund or an exchange.
    Column("destination", Text),
    Column("thread", Text, index=True),
    info={"erased_with_thread": True},
)

# A key for each decision of staff, to look up whether it was stored when the answer to its COMMIT is lost.
decisions = Table(
    "decisions",
    metadata,
    Column("key", Text, primary_key=True),
    Column("at", Moment, nullable=False),
)
