"""What staff list, search and teach from."""

from sqlalchemy import Column, Index, Table, Text, text

from kefu_tools.store.schema.columns import Moment, Serial, metadata

# The index of `terms`: an FTS5 table on SQLite, and a GIN index on PostgreSQL. Only the migration describes it.
SEARCH_INDEX = "turn_search"

# One row for each turn: see `LoggedTurn`. Turns from before this table have a `seq` below 0.
# `rating` is the conversation's, kept on the turn that it judges.
# `miss` is null unless the turn is one to learn from. It is then `open`, `dismissed`, or the id of its lesson.
turn_log = Table(
    "turn_log",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", Text, nullable=False),
    Column("turn", Text, nullable=False),
    Column("at", Moment, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("message", Text, nullable=False),
    Column("terms", Text, nullable=False),
    Column("outcome", Text),
    Column("rating", Text),
    Column("miss", Text),
    Index("turn_log_by_thread", "thread", "seq"),
    *(
        Index(f"turn_log_by_{name}", name, "seq", sqlite_where=is_set, postgresql_where=is_set)
        for name, is_set in ((name, text(f"{name} IS NOT NULL")) for name in ("outcome", "rating", "miss"))
    ),
    sqlite_autoincrement=True,
    info={"erased_with_thread": True},
)
