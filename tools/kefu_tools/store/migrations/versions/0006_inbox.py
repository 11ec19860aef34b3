"""Tickets that a team can work in, and the owner's counts."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for name in ("order_id", "order_key", "exchange_id", "cause", "outcome"):
        op.add_column("tickets", sa.Column(name, sa.Text()))
    op.add_column("tickets", sa.Column("details", sa.JSON(none_as_null=True)))
    op.add_column("tickets", sa.Column("replied", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("tickets", sa.Column("unread", sa.Integer(), nullable=False, server_default="0"))
    op.drop_index(op.f("ix_tickets_status"), "tickets")
    op.create_index("tickets_in_turn", "tickets", ["status", "created_at", "id"])
    op.create_index(op.f("ix_tickets_order_key"), "tickets", ["order_key"])
    for name in ("order_id", "order_key"):
        op.execute(f"UPDATE tickets SET {name} = (SELECT {name} FROM refunds WHERE refunds.id = tickets.refund_id)")
    op.create_table(
        "counts",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("thread", sa.Text(), nullable=False),
        sa.Column("turn", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("stopped", sa.Text()),
        sa.Column("blocked_replies", sa.Integer(), nullable=False),
        sa.Column("input_tokens", sa.Integer(), nullable=False),
        sa.Column("output_tokens", sa.Integer(), nullable=False),
        sa.Column("questions", sa.JSON(none_as_null=True)),
    )
    op.create_index(op.f("ix_counts_at"), "counts", ["at"])
    op.create_index("counts_by_thread", "counts", ["thread", "turn"], unique=True)
