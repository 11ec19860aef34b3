"""What channels have sent, and which thread each of their conversations is."""

from sqlalchemy import JSON, Boolean, Column, Float, Index, Integer, Table, Text

from kefu_tools.store.schema.columns import Serial, metadata

# Times here are Unix times, since they are compared with a service's own and never with the shop's clock.

# A row with no `conversation` is a pull. Once a row is done, only its id stays, to know a repeat by.
channel_inbox = Table(
    "channel_inbox",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("channel", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("conversation", Text),
    Column("payload", JSON(none_as_null=True)),
    Column("sent_at", Float, nullable=False),
    Column("received_at", Float, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("due_at", Float, nullable=False),
    Column("done_at", Float, index=True),
    Index("channel_inbox_by_id", "channel", "id", unique=True),
)

# `kefu.channels.threads.ChannelThread` describes the columns.
channel_threads = Table(
    "channel_threads",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", Text, nullable=False, unique=True),
    Column("channel", Text, nullable=False),
    Column("conversation", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("heard_at", Float, nullable=False),
    Column("with_staff", Boolean, nullable=False),
    Column("with_staff_as_of", Float, nullable=False),
    Column("is_asked_for_proof", Boolean, nullable=False),
    Column("claimed_order", Text),
    Column("proved_as", Text),
    Column("proved_by", Text),
    Column("proved_until", Float),
    Index("channel_threads_by_conversation", "channel", "conversation"),
    info={"erased_with_thread": True},
)
