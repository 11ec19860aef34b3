"""What a connected shop is to do."""

import sqlalchemy as sa
from alembic import op

from kefu_tools.store.schema import Moment, Serial

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "shop_writes",
        sa.Column("seq", Serial, primary_key=True),
        sa.Column("id", sa.Text(), nullable=False, unique=True),
        sa.Column("order_key", sa.Text(), nullable=False, index=True),
        sa.Column("order_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("thread", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("sent_at", Moment),
    )
