"""The log of turns that staff list and search, with ratings and misses."""

import sqlalchemy as sa
from alembic import op

from kefu_tools.store.schema import Moment, Serial

revision = "0015"
down_revision = "0014"

_SEARCH_ON_SQLITE = (
    """CREATE VIRTUAL TABLE turn_search USING fts5(
        terms, content=turn_log, content_rowid=seq, tokenize=ascii, detail=none, columnsize=0)""",
    """CREATE TRIGGER turn_search_add AFTER INSERT ON turn_log BEGIN
        INSERT INTO turn_search (rowid, terms) VALUES (new.seq, new.terms); END""",
    """CREATE TRIGGER turn_search_remove AFTER DELETE ON turn_log BEGIN
        INSERT INTO turn_search (turn_search, rowid, terms) VALUES ('delete', old.seq, old.terms); END""",
)
_SEARCH_ON_POSTGRES = ("CREATE INDEX turn_search ON turn_log USING gin (string_to_array(trim(terms), ' '))",)
# A migration cannot read checkpoints, so each thread gets a placeholder, with room after it for the thread's turns.
_PLACEHOLDERS = """
    INSERT INTO turn_log (seq, thread, turn, at, kind, message, terms, outcome)
    SELECT -1000000 * row_number() OVER (ORDER BY coalesce(updated_at, created_at) DESC, id),
        id, '', coalesce(updated_at, created_at), 'aside', coalesce(title, ''), '', 'unknown'
    FROM threads ORDER BY 1
"""


def upgrade() -> None:
    op.create_table(
        "turn_log",
        sa.Column("seq", Serial, primary_key=True),
        sa.Column("thread", sa.Text(), nullable=False),
        sa.Column("turn", sa.Text(), nullable=False),
        sa.Column("at", Moment, nullable=False, index=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text()),
        sa.Column("rating", sa.Text()),
        sa.Column("miss", sa.Text()),
        sqlite_autoincrement=True,
    )
    op.create_index("turn_log_by_thread", "turn_log", ["thread", "seq"])
    for name in ("outcome", "rating", "miss"):
        is_set = sa.text(f"{name} IS NOT NULL")
        op.create_index(f"turn_log_by_{name}", "turn_log", [name, "seq"], sqlite_where=is_set, postgresql_where=is_set)
    for statement in _SEARCH_ON_SQLITE if op.get_bind().dialect.name == "sqlite" else _SEARCH_ON_POSTGRES:
        op.execute(statement)
    op.execute(_PLACEHOLDERS)
