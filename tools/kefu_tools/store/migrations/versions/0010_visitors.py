"""Visitors: the threads that were theirs, the tokens that they spend, and their requests. Unresolved turns."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("threads", sa.Column("visitor", sa.Text()))
    op.add_column("counts", sa.Column("unresolved", sa.Boolean()))
    op.create_table(
        "visitor_tokens",
        sa.Column("turn", sa.Text(), primary_key=True),
        sa.Column("day", sa.Text(), nullable=False, index=True),
        sa.Column("tokens", sa.Integer(), nullable=False),
    )
    op.create_table(
        "visitor_requests",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("hour", sa.Integer(), nullable=False, index=True),
        sa.Column("requests", sa.Integer(), nullable=False),
    )
