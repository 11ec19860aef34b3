"""An order's dispatch and payment method, a parcel's tracking page, and where a refund was asked to go."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("orders", sa.Column("shipped_at", sa.DateTime()))
    op.add_column("orders", sa.Column("payment_method", sa.Text(), nullable=False, server_default=""))
    op.add_column("parcels", sa.Column("url", sa.Text(), nullable=False, server_default=""))
    op.add_column("refunds", sa.Column("refund_to", sa.Text(), nullable=False, server_default=""))
