"""Refunds by line and unit, exchanges, and the shop's own requests."""

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    pass
