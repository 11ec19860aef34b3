"""Bring a conversation's cards up to date, since each was stored as it stood when its reply was written."""

from contextlib import suppress
from typing import Any

from kefu.reply import Turn
from kefu_tools.contract.errors import NotFoundError
from kefu_tools.contract.results import Caller
from kefu_tools.language import say
from kefu_tools.requests.views import request_view
from kefu_tools.returns.views import refund_view
from kefu_tools.store.store import Store

Card = dict[str, Any]
_WRITES = ("refund", "exchange")


def with_current_cards(store: Store, thread: str, customer: str, turns: list[Turn]) -> list[Turn]:
    """Refunds, exchanges and requests are read anew. The shop's system is not asked, so an order's or a parcel's card
    loses its status once the conversation has later news of that order."""
    current: list[Turn] = []
    later: list[Card] = []
    for turn in reversed(turns):
        if turn.reply and turn.reply.cards:
            caller = Caller(customer, thread, turn.reply.language, store.now())
            cards = [_current(store, caller, card, later) for card in turn.reply.cards]
            later += cards
            turn = turn.model_copy(update={"reply": turn.reply.model_copy(update={"cards": cards})})
        current.append(turn)
    return current[::-1]


def _current(store: Store, caller: Caller, card: Card, later: list[Card]) -> Card:
    if card.get("type") in ("order", "tracking"):
        return card | {"status_text": None} if any(_supersedes(other, card) for other in later) else card
    with suppress(KeyError, NotFoundError):  # A shop's own tool may have made the card.
        return _from_the_ledger(store, caller, card)
    return card


def _supersedes(later: Card, card: Card) -> bool:
    if later.get("order_id") != card.get("order_id"):
        return False
    if card["type"] == "tracking":
        return later.get("type") == "tracking" and later.get("number") == card.get("number")
    return later.get("type") in ("order", *_WRITES)


def _from_the_ledger(store: Store, caller: Caller, card: Card) -> Card:
    """Only an entry of the card's own order is read, so that no card can show more than it did."""
    if card["type"] == "refund":
        refund = store.ledger.refund(str(card["refund_id"]))
        if refund.order_id == card["order_id"]:
            return refund_view(refund, caller, store.settings).card or card
    elif card["type"] == "exchange":
        exchange = store.ledger.exchange(str(card["exchange_id"]))
        if exchange.order_id == card["order_id"]:
            news = {
                "status": exchange.status,
                "status_text": say(caller.language, f"exchanges.status.{exchange.status}"),
            }
            if exchange.tracking_number or not exchange.is_open:
                news |= {"return_by": "", "return_address": "", "tracking_number": exchange.tracking_number}
            return card | news
    elif card["type"] == "request":
        ticket = store.tickets.get(str(card["request_id"]))
        if ticket.kind == "request" and ticket.customer_id == caller.customer:
            return request_view(ticket, caller, store.settings).card or card
    return card
