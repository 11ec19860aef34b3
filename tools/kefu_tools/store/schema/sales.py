"""Orders, and what kefu has paid back or changed on them."""

from sqlalchemy import (
    JSON,
    Column,
    Date,
    Index,
    Table,
    Text,
)

from kefu_tools.store.schema.columns import Amount, Moment, Serial, metadata

# `key` and `order_key` hold `lookup_key(...)` of the number that customers quote.
orders = Table(
    "orders",
    metadata,
    Column("key", Text, primary_key=True),
    Column("id", Text, nullable=False),
    Column("customer_id", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("total", Amount, nullable=False),
    Column("currency", Text, nullable=False),
    Column("items", JSON, nullable=False),
    Column("shipping", Amount, nullable=False),
    Column("refunded", Amount, nullable=False),
    Column("placed_at", Moment),
    Column("signed_at", Moment),
    Column("address", Text, nullable=False),
    Column("phone", Text, nullable=False),
    Column("owed", Amount, nullable=False, server_default="0"),
    Column("email", Text, nullable=False, server_default=""),
    Column("customer_key", Text, nullable=False, server_default=""),
    Column("tax", Amount, nullable=False, server_default="0"),
    Column("alias", Text, index=True),  # The key of its number, if it is stored under its platform's id.
    Column("shrank_from", JSON(none_as_null=True)),  # What it cost before each import that showed it smaller.
    Column("shipped_at", Moment),
    Column("payment_method", Text, nullable=False, server_default=""),
    Index("orders_by_customer", "customer_key", "placed_at"),
)

# One parcel may carry several orders, and one order may ship in several parcels.
parcels = Table(
    "parcels",
    metadata,
    Column("key", Text, primary_key=True),
    Column("order_key", Text, primary_key=True, index=True),
    Column("number", Text, nullable=False),
    Column("carrier", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("location", Text, nullable=False),
    Column("signed_at", Moment),
    Column("due_on", Date),
    Column("scans", JSON, nullable=False),
    Column("url", Text, nullable=False, server_default=""),
)

# The ledger: refunds, changes and writes. No import and no erasure touches it.
refunds = Table(
    "refunds",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("order_key", Text, nullable=False, index=True),
    Column("order_id", Text, nullable=False),
    Column("customer_id", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("item_ids", JSON, nullable=False),
    Column("amount", Amount, nullable=False),
    Column("currency", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Column("quantities", JSON, nullable=False, server_default="{}"),
    Column("fee", Amount, nullable=False, server_default="0"),
    Column("approved_at", Moment),
    Column("return_by", Date),
    Column("tracking_number", Text, nullable=False, server_default=""),
    Column("thread", Text, nullable=False, server_default=""),
    Column("shop_figures", JSON(none_as_null=True)),
    Column("refund_to", Text, nullable=False, server_default=""),
)

# `record` is the whole exchange, and the rest is what it is found by.
exchanges = Table(
    "exchanges",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("order_key", Text, nullable=False, index=True),
    Column("status", Text, nullable=False, index=True),
    Column("record", JSON, nullable=False),
)

changes = Table(
    "changes",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("order_key", Text, nullable=False, index=True),
    Column("field", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Column("customer_key", Text, nullable=False, server_default=""),
)

# What a connected shop is to do. See `store/shop_writes.py`.
shop_writes = Table(
    "shop_writes",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("order_key", Text, nullable=False, index=True),
    Column("order_id", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("customer_id", Text, nullable=False),
    Column("thread", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("sent_at", Moment),
)
