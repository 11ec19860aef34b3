"""Whether a person has the conversation, so that the agent keeps out of it."""

from kefu_graphs.context import TurnContext
from kefu_graphs.state import note
from kefu_tools.mentions.ids import ids_in
from kefu_tools.shop.records import lookup_key
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket

_LONGEST_PHONE_NUMBER = 11
_SHORTEST_TRACKING_NUMBER = 8


def holding_tickets(store: Store, thread: str) -> list[Ticket]:
    """The tickets by which staff have the thread: a hand-off that is taken, or any other that they have written on."""
    taken = (ticket for ticket in store.tickets.of_thread(thread) if ticket.status == "taken")
    return [ticket for ticket in taken if ticket.kind == "hand_off" or ticket.replied]


def is_for_staff(context: TurnContext) -> bool:
    """Whether a person has the thread.

    Staff who write on a return leave one thing to the agent: recording the number of the parcel that it waits for.
    """
    store, thread = context.store, context.call.thread
    held = holding_tickets(store, thread)
    if not held:
        return False
    if not all(_awaits_a_parcel(store, ticket) for ticket in held):
        return True
    return not (_names_a_parcel(context.request_text, held) or _was_asked_about_a_parcel(context))


def _awaits_a_parcel(store: Store, ticket: Ticket) -> bool:
    if ticket.kind == "return" and ticket.refund_id:
        return not store.ledger.refund(ticket.refund_id).tracking_number
    if ticket.kind == "exchange" and ticket.exchange_id:
        exchange = store.ledger.exchange(ticket.exchange_id)
        return exchange.status == "awaiting_return" and not exchange.tracking_number
    return False


def _names_a_parcel(text: str, tickets: list[Ticket]) -> bool:
    numbers = {lookup_key(number) for number in ids_in(text)} - {lookup_key(each.order_id or "") for each in tickets}
    return any(
        len(number) > _LONGEST_PHONE_NUMBER if number.isdecimal() else len(number) >= _SHORTEST_TRACKING_NUMBER
        for number in numbers
    )


def _was_asked_about_a_parcel(context: TurnContext) -> bool:
    """Whether the last word was the agent's, asking to confirm a tracking number."""
    pending = note(context.turns[-2][-1]).pending if len(context.turns) > 1 else None
    return pending is not None and all(action.tool == "report_return" for action in pending.actions)
