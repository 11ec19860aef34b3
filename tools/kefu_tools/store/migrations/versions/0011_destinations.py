"""An event's destination, and the thread that it is about."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("destination", sa.Text()))
    op.add_column("outbox", sa.Column("thread", sa.Text()))
    op.create_index("ix_outbox_thread", "outbox", ["thread"])
