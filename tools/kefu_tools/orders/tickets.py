"""Review tickets: an order whose money needs a person, mostly because its record and the ledger disagree."""

from kefu_tools.contract.results import Result
from kefu_tools.desk.decision import Decision, Handler, TicketKinds
from kefu_tools.returns.grants import grant
from kefu_tools.returns.progress import Progress, record_progress
from kefu_tools.shop.records import Entry, Refund
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket


def _affected(store: Store, ticket: Ticket, *statuses: str) -> list[Entry]:
    ids = dict.fromkeys(entry_id for conflict in ticket.conflicts for entry_id in conflict.entries)
    return [entry for entry in map(store.ledger.find, ids) if entry and entry.status in statuses]


def _shipped_anyway(ticket: Ticket) -> bool:
    return any(conflict.cause == "shipped_after_cancelling" for conflict in ticket.conflicts)


def _move(decision: Decision, entries: list[Entry], refunds: Progress, exchanges: Progress) -> list[Result]:
    told = []
    for entry in entries:
        status = refunds if isinstance(entry, Refund) else exchanges
        told += record_progress(decision.store, decision.caller, entry.id, status, actor=decision.actor)
    return told


def _release(decision: Decision) -> list[Result]:
    """What is held is due after all."""
    decision.close("released")
    return _move(decision, _affected(decision.store, decision.ticket, "held"), "submitted", "submitted")


def _void(decision: Decision) -> list[Result]:
    """What has not been paid is not due. An order that has shipped is then no longer cancelled."""
    store = decision.store
    decision.close("voided")
    told = _move(decision, _affected(store, decision.ticket, "held", "submitted", "approved"), "voided", "rejected")
    account = store.account(decision.ticket.order_id or "")
    if account.cancelled and _shipped_anyway(decision.ticket):
        store.ledger.change(account.order, "status", "reinstated")
    return told


def _complete(decision: Decision) -> list[Result]:
    """Nothing more is to go out. The shop has itself paid or shipped whatever is held."""
    decision.close("done")
    told = _move(decision, _affected(decision.store, decision.ticket, "held"), "paid", "completed")
    return told or [decision.phrase("goods_sent_back" if decision.ticket.cause == "goods_kept" else "reviewed")]


def _review(store: Store, ticket: Ticket) -> dict[str, Handler]:
    held = _affected(store, ticket, "held")
    decisions: dict[str, Handler] = {}
    if held:
        decisions["approve"] = _release
    if _affected(store, ticket, "held", "submitted", "approved") or (
        _shipped_anyway(ticket) and not _affected(store, ticket, "paid")
    ):
        decisions["reject"] = _void
    return decisions | {"complete": _complete, "grant": grant}


TICKETS: TicketKinds = {"review": _review}
