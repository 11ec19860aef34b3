"""The types of event that the outbox carries."""

# Each tells the shop to pay or to ship, so it reaches one destination and is never copied.
INSTRUCTIONS = frozenset({"refund.submitted", "exchange.submitted"})
_ENTRY_STEPS = ("awaiting_return", "goods_sent", "submitted", "withdrawn", "rejected", "replaced", "voided")
_ORDER_CHANGES = ("cancelled", "reinstated", "items_cancelled", "items_reinstated", "address_changed")
LEDGER_EVENTS = frozenset(
    {
        *(f"{book}.{step}" for book in ("refund", "exchange") for step in _ENTRY_STEPS),
        *(f"order.{change}" for change in _ORDER_CHANGES),
        "request.opened",
    }
)
ALL_EVENTS = LEDGER_EVENTS | {"ticket.opened", "ticket.closed", "message.created"}
