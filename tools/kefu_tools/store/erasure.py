"""Erase what a customer said from the shop's database. The ledger stays."""

import csv
import json
from pathlib import Path

from sqlalchemy import delete, select, update

from kefu_tools.contract.errors import UnavailableError
from kefu_tools.shop.phones import same_phone
from kefu_tools.shop.records import lookup_key
from kefu_tools.store.database import Database
from kefu_tools.store.schema import confirmations, metadata, outbox, threads, writes
from kefu_tools.store.schema.operations import counts, tickets
from kefu_tools.store.store import Store

_MOST_ORDERS = 10_000
_SKIPPED_FOLDERS = "skipped_folders"


def threads_of(store: Store, customer: str) -> set[str]:
    """The customer's threads, with those that they began as a guest."""
    found = set(store.threads.find(customer=customer))
    if guests := store.threads.of_guests():
        ordered = {lookup_key(order.id) for order in store.orders(customer, _MOST_ORDERS)}
        found |= {thread for thread, order_id in guests.items() if lookup_key(order_id) in ordered}
    return found


def erase_thread(store: Store, thread: str) -> None:
    """Drop a conversation, its receipts, and its rows in every table that is marked `erased_with_thread`.

    Its hand-offs go too. Its other tickets are about money or goods: they lose their words and their tie to the
    thread, whose name anyone may use next.
    """
    asked = select(confirmations.c.id).where(confirmations.c.thread == thread)
    requests = select(tickets.c.id).where(tickets.c.thread == thread, tickets.c.kind == "request")
    with store.database.write(f"tickets:{thread}") as connection:
        store.audit.record("shop", "thread.erased", thread=thread, customer=store.threads.owner(thread))
        connection.execute(delete(writes).where(writes.c.confirmation_id.in_(asked), writes.c.receipt.is_not(None)))
        is_copy = outbox.c.destination.is_not(None) & outbox.c.payload["id"].as_string().in_(requests)
        of_requests = select(outbox.c.id, outbox.c.payload).where(
            outbox.c.id.in_(requests) | (outbox.c.delivered_at.is_(None) & is_copy)
        )
        for event in connection.execute(of_requests).all():
            connection.execute(update(outbox).filter_by(id=event.id).values(payload=event.payload | {"details": {}}))
        for table in metadata.tables.values():
            if table.info.get("erased_with_thread"):
                connection.execute(delete(table).where(table.c.thread == thread))
        connection.execute(delete(counts).where(counts.c.thread == thread))
        connection.execute(delete(tickets).where(tickets.c.thread == thread, tickets.c.kind == "hand_off"))
        blank = {"thread": "", "reason": "", "details": None, "unread": 0, "replied": False}
        connection.execute(update(tickets).where(tickets.c.thread == thread).values(blank))
        connection.execute(delete(threads).where(threads.c.id == thread))


def remember_skipped_folder(database: Database, folder: Path) -> None:
    """Note where an import has written rows that it skipped, for `erase_skipped_rows`."""
    folders = {*json.loads(database.flag(_SKIPPED_FOLDERS) or "[]"), str(folder.resolve())}
    database.set_flag(_SKIPPED_FOLDERS, json.dumps(sorted(folders)))


def erase_skipped_rows(store: Store, customer: str, home: Path) -> None:
    """Take a customer's rows out of the files that `--skip-bad-rows` wrote.

    Raises:
        UnavailableError: a file cannot be read or rewritten. The others have been dealt with.
    """
    orders = store.orders(customer, _MOST_ORDERS)
    names = {lookup_key(name) for name in (customer, *(order.email for order in orders)) if name}
    folders = [home / "skipped", *map(Path, json.loads(store.database.flag(_SKIPPED_FOLDERS) or "[]"))]
    failed = []
    for path in sorted({path.resolve() for folder in folders for path in folder.glob("skipped-*.csv")}):
        try:
            _erase_rows(path, names)
        except (OSError, UnicodeError, csv.Error):
            failed.append(str(path))
    if failed:
        raise UnavailableError(
            f"Erasing could not finish: {', '.join(failed)} cannot be rewritten. Delete it yourself."
        )


def _erase_rows(path: Path, names: set[str]) -> None:
    """The rows of one order share the cause in their first cell, though only one of them may name the customer."""

    def is_theirs(cell: str) -> bool:
        return lookup_key(cell).lstrip("'") in names or any(same_phone(cell, name) for name in names)

    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.reader(file) if row]
    causes = {row[0] for row in rows[1:] if any(map(is_theirs, row[1:]))}
    if not causes:
        return
    kept = [row for row in rows if row[0] not in causes]
    if len(kept) == 1:
        path.unlink()
        return
    draft = path.with_suffix(".draft")
    with draft.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(kept)
    draft.replace(path)
