"""Tickets that a team can work in, and the owner's counts."""

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    pass
