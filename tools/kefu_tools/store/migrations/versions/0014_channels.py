"""What channels have sent, and their conversations' threads."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "channel_inbox",
        sa.Column("seq", _SERIAL, primary_key=True),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("conversation", sa.Text()),
        sa.Column("payload", sa.JSON(none_as_null=True)),
        sa.Column("sent_at", sa.Float(), nullable=False),
        sa.Column("received_at", sa.Float(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.Float(), nullable=False),
        sa.Column("done_at", sa.Float()),
    )
    op.create_index("ix_channel_inbox_done_at", "channel_inbox", ["done_at"])
    op.create_index("channel_inbox_by_id", "channel_inbox", ["channel", "id"], unique=True)
    op.create_table(
        "channel_threads",
        sa.Column("seq", _SERIAL, primary_key=True),
        sa.Column("thread", sa.Text(), nullable=False, unique=True),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("conversation", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("heard_at", sa.Float(), nullable=False),
        sa.Column("with_staff", sa.Boolean(), nullable=False),
        sa.Column("with_staff_as_of", sa.Float(), nullable=False),
        sa.Column("is_asked_for_proof", sa.Boolean(), nullable=False),
        sa.Column("claimed_order", sa.Text()),
        sa.Column("proved_as", sa.Text()),
        sa.Column("proved_by", sa.Text()),
        sa.Column("proved_until", sa.Float()),
    )
    op.create_index("channel_threads_by_conversation", "channel_threads", ["channel", "conversation"])
