"""Threads, their old turns, and what customers confirmed in them."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    false,
)

from kefu_tools.store.schema.columns import Moment, Serial, metadata

threads = Table(
    "threads",
    metadata,
    Column("id", Text, primary_key=True),
    Column("customer_id", Text, nullable=False, index=True),
    Column("created_at", Moment, nullable=False),
    Column("version", Integer, nullable=False, server_default="1"),
    Column("title", Text),
    Column("updated_at", Moment),
    Column("nested", Boolean, nullable=False, server_default=false()),  # It was begun by a parent graph.
    Column("visitor", Text),  # Who had it before they signed in.
)

# Turns that have left the checkpointed window. `id` is the id of the message that opened the turn.
turns = Table(
    "turns",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("messages", LargeBinary, nullable=False),
    Index("turns_by_thread", "thread", "id", unique=True),
    info={"erased_with_thread": True},
)

# Turns that were stored without running the graph, such as a message from staff.
posts = Table(
    "posts",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("messages", LargeBinary, nullable=False),
    Index("posts_by_thread", "thread", "id", unique=True),
    info={"erased_with_thread": True},
)

confirmations = Table(
    "confirmations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("thread", Text, nullable=False, index=True),
    Column("customer_id", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("proposals", JSON, nullable=False),
    Column("status", Text, nullable=False),
    Column("results", JSON(none_as_null=True)),
    Column("expires_at", Moment, nullable=False),
    info={"erased_with_thread": True},
)

# One row per business action. A row with no receipt is a write outside this database that began and may not have ended.
writes = Table(
    "writes",
    metadata,
    Column("key", Text, primary_key=True),
    Column("tool", Text, nullable=False),
    Column("customer_id", Text, nullable=False),
    Column("confirmation_id", Text, nullable=False),
    Column("receipt", JSON(none_as_null=True)),
    Column("at", Moment, nullable=False),
)
