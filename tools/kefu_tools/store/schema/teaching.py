"""What the owner has taught."""

from sqlalchemy import Column, Table, Text

from kefu_tools.store.schema.columns import Moment, Serial, metadata

# `kind` is `article` or `intent`, and `answer` its title or its name.
lessons = Table(
    "lessons",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Column("staff", Text, nullable=False),
    Column("at", Moment, nullable=False),
)

# `pattern` is the message with its goods masked too. `thread` is where a customer wrote it, if one did.
# A `seq` is never used twice, so the count and the highest tell a worker whether anything has changed.
lesson_messages = Table(
    "lesson_messages",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("lesson", Text, nullable=False, index=True),
    Column("message", Text, nullable=False),
    Column("pattern", Text, nullable=False),
    Column("thread", Text, index=True),
    sqlite_autoincrement=True,
    info={"erased_with_thread": True},
)
