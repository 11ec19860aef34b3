"""What is stored about visitors: whose thread was once theirs, and the model tokens that they have spent."""

from datetime import date

from sqlalchemy import delete, func, select, update

from kefu_tools.contract.errors import ThreadAccessError
from kefu_tools.store.database import Database
from kefu_tools.store.schema.chat import photos, visitor_tokens
from kefu_tools.store.schema.conversations import threads
from kefu_tools.store.schema.operations import tickets
from kefu_tools.store.store import Store
from kefu_tools.store.threads import touch
from kefu_tools.store.tickets import tickets_lock


def former_visitor(database: Database, thread: str) -> str | None:
    """The visitor who had the thread before they signed in."""
    with database.read() as connection:
        visitor: str | None = connection.scalar(select(threads.c.visitor).where(threads.c.id == thread))
    return visitor


def pass_thread(store: Store, thread: str, visitor: str, customer: str) -> None:
    """Give a visitor's thread to a customer, with its tickets and photos. Doing so again changes nothing.

    Raises:
        ThreadAccessError: The thread is not this visitor's, and has not passed from them to this customer.
    """
    with store.database.write(tickets_lock(thread)) as connection:
        owner = store.threads.owner(thread)
        if owner is None or (owner == customer and former_visitor(store.database, thread) == visitor):
            return
        if owner != visitor:
            raise ThreadAccessError(f"Thread {thread} belongs to another customer.")
        connection.execute(update(threads).filter_by(id=thread).values(customer_id=customer, visitor=visitor))
        for table in (tickets, photos):
            connection.execute(update(table).filter_by(thread=thread, customer_id=visitor).values(customer_id=customer))
        touch(connection, thread)
        store.audit.record(f"customer:{customer}", "thread.signed_in", thread=thread, customer=customer)


def tokens_spent(database: Database, day: date) -> int:
    """By all visitors, on every worker."""
    total = select(func.sum(visitor_tokens.c.tokens)).filter_by(day=day.isoformat())
    with database.read() as connection:
        return int(connection.scalar(total) or 0)


def record_tokens(database: Database, day: date, turn: str, tokens: int) -> None:
    """Set what one turn has spent so far, and forget earlier days."""
    row = database.insert(visitor_tokens).values(turn=turn, day=day.isoformat(), tokens=tokens)
    with database.write() as connection:
        connection.execute(delete(visitor_tokens).where(visitor_tokens.c.day < day.isoformat()))
        connection.execute(row.on_conflict_do_update(index_elements=["turn"], set_={"tokens": tokens}))
