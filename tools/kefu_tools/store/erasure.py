"""Erase what a customer said from the shop's database. The ledger stays."""

from sqlalchemy import delete, update

from kefu_tools.shop.records import lookup_key
from kefu_tools.store.schema import metadata, threads
from kefu_tools.store.schema.operations import counts, tickets
from kefu_tools.store.store import Store

_MOST_ORDERS = 10_000


def threads_of(store: Store, customer: str) -> set[str]:
    """The customer's threads, with those that they began as a guest."""
    found = set(store.threads.find(customer=customer))
    if guests := store.threads.of_guests():
        ordered = {lookup_key(order.id) for order in store.orders(customer, _MOST_ORDERS)}
        found |= {thread for thread, order_id in guests.items() if lookup_key(order_id) in ordered}
    return found


def erase_thread(store: Store, thread: str) -> None:
    """Drop a conversation, and its rows in every table that is marked `erased_with_thread`.

    Its hand-offs go too. Its other tickets are about money or goods, and lose only their words.
    """
    with store.database.write(f"tickets:{thread}") as connection:
        store.audit.record("shop", "thread.erased", thread=thread, customer=store.threads.owner(thread))
        for table in metadata.tables.values():
            if table.info.get("erased_with_thread"):
                connection.execute(delete(table).where(table.c.thread == thread))
        connection.execute(delete(counts).where(counts.c.thread == thread))
        connection.execute(delete(tickets).where(tickets.c.thread == thread, tickets.c.kind == "hand_off"))
        connection.execute(update(tickets).where(tickets.c.thread == thread).values(reason="", details=None, unread=0))
        connection.execute(delete(threads).where(threads.c.id == thread))
