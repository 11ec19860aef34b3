"""What a subject's `tickets.py` is written against."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from kefu_tools.contract.results import Caller, Result
from kefu_tools.language import say
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket


@dataclass(frozen=True)
class Grant:
    """A refund outside the policy.

    amount: by default, what was paid for the goods.
    order_id: by default, the ticket's.
    item_ids, quantities: the lines that it pays for, and how many units of each. By default, the ticket's.
    goodwill: it is money alone. It pays for no unit, and takes the place of no refund.
    """

    reason: str = ""
    amount: Decimal | None = None
    order_id: str | None = None
    item_ids: Sequence[str] = ()
    quantities: Mapping[str, int] = field(default_factory=dict)
    goodwill: bool = False


@dataclass(frozen=True)
class Decision:
    """One decision, inside its transaction. `caller` is the customer whom it concerns."""

    store: Store
    ticket: Ticket
    caller: Caller
    staff: str
    grant: Grant

    @property
    def actor(self) -> str:
        return f"staff:{self.staff}"

    def close(self, outcome: str) -> Ticket:
        return self.store.tickets.close(self.ticket.id, outcome, staff=self.staff)

    def phrase(self, key: str) -> Result:
        """One of `desk`'s sentences about this ticket."""
        return Result(text=say(self.caller.language, f"desk.{key}", ticket=self.ticket.id, order=self.ticket.order_id))


Handler = Callable[[Decision], list[Result]]
"""Carries a decision out, and returns what to tell the customer. Raises `ConflictError` if it cannot stand."""

TicketKinds = Mapping[str, Callable[[Store, Ticket], dict[str, Handler]]]
"""For each kind of ticket, a function that gives the decisions which one can take now, by name."""
