"""What staff decide about an order. Each result is what to tell the customer, in the caller's language."""

from collections.abc import Sequence
from decimal import Decimal

from kefu_tools.contract.results import Caller, Result
from kefu_tools.language import Language
from kefu_tools.orders.views import refund_view
from kefu_tools.store.store import Store


def decide_refund(store: Store, caller: Caller, refund_id: str, *, approve: bool, staff: str) -> Result:
    refund = store.ledger.refund(refund_id)
    if not approve or refund.status == "awaiting_approval" or not refund.stands:
        status = "submitted" if approve else "rejected"
        refund = store.ledger.set_status(refund.id, status, actor=f"staff:{staff}", thread=caller.thread)
    return refund_view(refund, caller, store.settings)


def receive_return(store: Store, caller: Caller, entry_id: str, *, staff: str) -> Result:
    raise NotImplementedError


def grant_refund(
    store: Store,
    caller: Caller,
    order_id: str,
    *,
    staff: str,
    reason: str,
    amount: Decimal | None = None,
    item_ids: Sequence[str] = (),
) -> Result:
    raise NotImplementedError


def settle(store: Store, caller: Caller, ticket_id: str, *, done: bool, staff: str, note: str = "") -> Result:
    raise NotImplementedError


def left_to_refund(store: Store, order_id: str) -> Decimal:
    raise NotImplementedError


def case_lines(store: Store, order_id: str, language: Language) -> list[str]:
    return []


def hold_back(store: Store, event_id: str) -> str | None:
    return None
