"""How someone who is not signed in is named."""

import secrets

VISITOR = "kefu-visitor:"


def visitor_id(name: str | None = None) -> str:
    """The customer id of a visitor: a channel's contact by their `name` there, or else someone new."""
    return VISITOR + (secrets.token_hex(16) if name is None else name)


def is_visitor(customer_id: str) -> bool:
    return customer_id.startswith(VISITOR)
