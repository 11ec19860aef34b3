"""Customers' photos, guests' attempts to prove an order, and what visitors use."""

from sqlalchemy import Column, Integer, LargeBinary, Table, Text

from kefu_tools.store.schema.columns import Moment, Serial, metadata

# `message_id` is null from the upload until a message carries the photo.
photos = Table(
    "photos",
    metadata,
    Column("id", Text, primary_key=True),
    Column("thread", Text, nullable=False, index=True),
    Column("customer_id", Text, nullable=False, index=True),
    Column("message_id", Text),
    Column("at", Moment, nullable=False),
    Column("jpeg", LargeBinary, nullable=False),
    info={"erased_with_thread": True},
)

# The order number and the client's address are kept only as keyed hashes.
guest_attempts = Table(
    "guest_attempts",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("order_hash", Text, nullable=False, index=True),
    Column("client_hash", Text, nullable=False, index=True),
    Column("at", Moment, nullable=False, index=True),
)

# The model tokens of each visitor's turn of the day. `turn` is a digest.
visitor_tokens = Table(
    "visitor_tokens",
    metadata,
    Column("turn", Text, primary_key=True),
    Column("day", Text, nullable=False, index=True),
    Column("tokens", Integer, nullable=False),
)

# `key` is a keyed hash of the client's address, the kind of request, and the `hour` since 1970.
visitor_requests = Table(
    "visitor_requests",
    metadata,
    Column("key", Text, primary_key=True),
    Column("hour", Integer, nullable=False, index=True),
    Column("requests", Integer, nullable=False),
)
