"""Photos, and guests' attempts."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "photos",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("thread", sa.Text(), nullable=False, index=True),
        sa.Column("customer_id", sa.Text(), nullable=False, index=True),
        sa.Column("message_id", sa.Text()),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("jpeg", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "guest_attempts",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("order_hash", sa.Text(), nullable=False, index=True),
        sa.Column("client_hash", sa.Text(), nullable=False, index=True),
        sa.Column("at", sa.DateTime(), nullable=False, index=True),
    )
