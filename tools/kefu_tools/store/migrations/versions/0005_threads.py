"""What reaches a thread between its turns, and what a list of threads shows."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("threads", sa.Column("version", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("threads", sa.Column("title", sa.Text()))
    op.add_column("threads", sa.Column("updated_at", sa.DateTime()))
    op.add_column("threads", sa.Column("nested", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute("UPDATE threads SET updated_at = created_at")
    op.create_table(
        "posts",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("thread", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("messages", sa.LargeBinary(), nullable=False),
    )
    op.create_index("posts_by_thread", "posts", ["thread", "id"], unique=True)
