"""Notes on an order, so that whoever works in the shop's own system sees what the customer has asked for."""

from typing import cast

from kefu_tools.language import say, show_money
from kefu_tools.services.outbox import Event, NeverSend
from kefu_tools.shop.protocol import ShopRefusedError, TakesNotes
from kefu_tools.shop.records import Exchange, Order
from kefu_tools.store.store import Store


def deliver_note(store: Store, event: Event) -> None:
    """A note holds none of the customer's own words, which erasure could not reach there. It names their ticket."""
    order = store.source.order(event.payload["order_id"])
    if order is None:
        raise NeverSend("the shop no longer has its order")
    try:
        cast(TakesNotes, store.source).add_note(order.id, event.id, _text(store, order, event))
    except ShopRefusedError as refusal:
        raise NeverSend(str(refusal)) from None


def _text(store: Store, order: Order, event: Event) -> str:
    about = event.payload
    names = {item.id: " ".join(filter(None, (item.name, item.variant, item.sku))) for item in order.items}
    values = {"id": about.get("id", ""), "kind": about.get("kind", "")}
    values["items"] = ", ".join(f"{names.get(line, line)} ×{n}" for line, n in about.get("quantities", {}).items())
    if isinstance(exchange := store.ledger.find(values["id"]), Exchange):
        swaps = (f"{names.get(one.item_id, one.item_id)} → {one.new_name} {one.new_sku}" for one in exchange.swaps)
        values |= {"items": ", ".join(swaps), "ticket": exchange.ticket_id}
        values["difference"] = show_money(exchange.difference, exchange.currency)
    return say(store.settings.language, f"writeback.notes.{about['event']}", **values)
