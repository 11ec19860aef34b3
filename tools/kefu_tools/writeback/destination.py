"""The connected shop as a destination of the outbox."""

from kefu_tools.contract.errors import KefuError
from kefu_tools.contract.results import Clock
from kefu_tools.services.outbox import Destination, Event, RetryLater, real_time
from kefu_tools.store.shop_writes import CHANGE_EVENT, NOTE_EVENT, PLATFORM
from kefu_tools.store.store import Store
from kefu_tools.writeback.changes import deliver_change
from kefu_tools.writeback.notes import deliver_note
from kefu_tools.writeback.payments import Payer


class Platform(Destination):
    """If the shop pays refunds, it takes `refund.submitted`, which the webhook then never gets."""

    name = PLATFORM
    acts_for_shop = True
    # Each write is safe to repeat, so a lease may end while it runs. A short one resumes soon after a crash.
    lease_seconds = 30
    longest_wait = 600

    def __init__(self, store: Store, clock: Clock = real_time) -> None:
        self.events = frozenset({"refund.submitted"} if "payment" in store.ledger.writes.kinds else ())
        self._store = store
        self._payer = Payer(store, clock)

    def paused(self) -> str | None:
        if hasattr(self._store, "messenger"):
            return None
        return "Only an Agent writes to the shop, since the customer must be told."

    def send(self, event: Event) -> None:
        try:
            with self._store.wording.in_use():
                if event.event == CHANGE_EVENT:
                    deliver_change(self._store, event)
                elif event.event == NOTE_EVENT:
                    deliver_note(self._store, event)
                else:
                    self._payer.pay(event.id)
        except KefuError as error:
            raise RetryLater(str(error).rstrip(".")) from None
