"""Turning to people: a question for the customer, or a ticket for staff."""

from typing import Annotated

from pydantic import Field

from kefu_tools.contract.declare import ShopTool, Words, shop_tool
from kefu_tools.contract.results import Caller, Result, Source
from kefu_tools.language import join_sentences, say, show_time
from kefu_tools.orders.views import local, present
from kefu_tools.store.store import Store


def ticket_view(
    store: Store,
    caller: Caller,
    reason: str,
    refund_id: str | None = None,
    *,
    order_id: str | None = None,
    cause: str | None = None,
    units: dict[str, int] | None = None,
) -> Result:
    """Open a ticket, unless this one is open already, and say when to expect a person."""
    ticket, is_new = store.tickets.open(caller, reason, refund_id, order_id=order_id, cause=cause, units=units)
    key = "people.approval" if refund_id else "people.opened" if is_new else "people.already_open"
    if ticket.thread != caller.thread:
        key = "returns.claimed_elsewhere"
    sentences = [say(caller.language, key, ticket=ticket.id)]
    hours = store.settings.hours
    opening = hours.next_opening(caller.now) if hours.are_set else None
    if opening:
        when = show_time(opening, store.settings.time_zone, caller.language)
        sentences.append(say(caller.language, "people.closed", when=when))
    return Result(
        data=present(ticket_id=ticket.id, staff_back_at=local(opening, caller)),
        text=join_sentences(sentences, caller.language),
        subject=f"ticket {ticket.id}",
        sources=(Source(kind="ticket", ref=ticket.id, at=ticket.created_at),),
        ends="handed_off",
    )


def awaited_elsewhere(store: Store, caller: Caller) -> Result | None:
    """Point to the customer's call for a person in another thread, if one is waiting and this thread has none."""
    if store.tickets.hand_off_of(caller.thread):
        return None
    for ticket in store.tickets.of_customer(caller.customer):
        if ticket.kind == "hand_off" and ticket.status != "closed" and ticket.order_id is None:
            return Result(
                data={"ticket_id": ticket.id},
                text=say(caller.language, "people.open_elsewhere", ticket=ticket.id),
                card={"type": "hand_off", "ticket_id": ticket.id, "thread": ticket.thread},
                sources=(Source(kind="ticket", ref=ticket.id, at=ticket.created_at),),
                ends="handed_off",
            )
    return None


def people_tools(store: Store) -> list[ShopTool]:
    @shop_tool(speaks="question")
    def ask_customer(caller: Caller, question: Annotated[str, Field(min_length=1, max_length=2000)]) -> Result:
        """Ask the customer for something that is missing."""
        return Result(data={"asked": True}, text=question, ends="needs_input")

    @shop_tool()
    def hand_off(caller: Caller, reason: Words) -> Result:
        """Pass the conversation to a person."""
        return ticket_view(store, caller, reason, cause="agent")

    return [ask_customer, hand_off]
