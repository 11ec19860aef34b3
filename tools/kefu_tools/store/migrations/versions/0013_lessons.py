"""What the owner has taught."""

import sqlalchemy as sa
from alembic import op

from kefu_tools.store.schema import Moment, Serial

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "lessons",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("staff", sa.Text(), nullable=False),
        sa.Column("at", Moment, nullable=False),
    )
    op.create_table(
        "lesson_messages",
        sa.Column("seq", Serial, primary_key=True),
        sa.Column("lesson", sa.Text(), nullable=False, index=True),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("pattern", sa.Text(), nullable=False),
        sa.Column("thread", sa.Text(), index=True),
        sqlite_autoincrement=True,
    )
