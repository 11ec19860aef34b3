"""The types of event that the outbox carries, and the two ways in which a destination refuses one."""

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


class RetryLater(Exception):
    """The destination did not take the event. `cause` is logged and stored, so it must hold nothing private."""

    def __init__(self, cause: str, seconds: float = 0) -> None:
        super().__init__(cause)
        self.cause = cause
        self.seconds = seconds


class NeverSend(Exception):
    """The event must not be sent, or never can be. The next one in its queue goes ahead."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause
