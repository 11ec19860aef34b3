"""Refunds by line and unit, and exchanges."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _text(name: str, default: str = "") -> sa.Column[str]:
    return sa.Column(name, sa.Text(), nullable=False, server_default=default)


def _orders() -> None:
    for column in (_text("owed", "0"), _text("email"), _text("customer_key")):
        op.add_column("orders", column)
    op.drop_index("orders_by_customer", "orders")
    op.execute("UPDATE orders SET customer_key = customer_id")
    # In Python, because SQLite's lower() knows only ASCII.
    connection = op.get_bind()
    addressed = connection.execute(sa.text("SELECT key, customer_id FROM orders WHERE customer_id LIKE '%@%'"))
    if rows := [{"key": key, "lower": name.lower()} for key, name in addressed if name != name.lower()]:
        connection.execute(sa.text("UPDATE orders SET customer_key = :lower WHERE key = :key"), rows)
    op.create_index("orders_by_customer", "orders", ["customer_key", "placed_at"])


def _refunds() -> None:
    op.add_column("refunds", sa.Column("quantities", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("refunds", _text("fee", "0"))
    op.add_column("refunds", sa.Column("approved_at", sa.DateTime()))
    op.add_column("refunds", sa.Column("return_by", sa.Date()))
    op.add_column("refunds", _text("tracking_number"))
    op.add_column("refunds", _text("thread"))
    op.add_column("refunds", sa.Column("shop_figures", sa.JSON()))
    op.execute("UPDATE refunds SET approved_at = updated_at WHERE status = 'approved'")
    # Exports left no trace until now, so the shop may have any refund that is already there.
    op.execute("INSERT INTO flags SELECT 'exported.refund', CAST(COALESCE(MAX(seq), 0) AS TEXT) FROM outbox")


def upgrade() -> None:
    _orders()
    _refunds()
    op.create_table(
        "exchanges",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("id", sa.Text(), nullable=False, unique=True),
        sa.Column("order_key", sa.Text(), nullable=False, index=True),
        sa.Column("status", sa.Text(), nullable=False, index=True),
        sa.Column("record", sa.JSON(), nullable=False),
    )
