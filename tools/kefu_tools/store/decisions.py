"""Transactions for staff: a rehearsal that stores nothing, and a commit whose outcome is never guessed."""

import uuid
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy import insert, select
from sqlalchemy.exc import SQLAlchemyError

from kefu_tools.contract.errors import UnavailableError
from kefu_tools.store.database import Database
from kefu_tools.store.schema import decisions

T = TypeVar("T")


class _RolledBackError(Exception):
    def __init__(self, outcome: Any) -> None:
        self.outcome = outcome


def rehearse(database: Database, locks: Sequence[str], work: Callable[[], T]) -> T:
    """What `work` returns, with all that it wrote undone. It must not be called inside a transaction."""
    try:
        with database.write(*locks):
            raise _RolledBackError(work())
    except _RolledBackError as rehearsal:
        outcome: T = rehearsal.outcome
        return outcome


def commit_once(database: Database, locks: Sequence[str], work: Callable[[], T], now: datetime) -> T:
    """Do `work` in one transaction. If the answer to its COMMIT is lost, look up whether it was stored.

    Raises:
        UnavailableError: it was not stored, or the database cannot say. The message tells which.
    """
    key = uuid.uuid4().hex
    locks, done = [*locks, f"decision:{key}"], []
    try:
        with database.write(*locks) as connection:
            connection.execute(insert(decisions), {"key": key, "at": now})
            done.append(work())
    except SQLAlchemyError as error:
        if not (done and _was_stored(database, key)):
            raise UnavailableError("The database failed, and nothing was changed. Try again.") from error
    return done[0]


def _was_stored(database: Database, key: str) -> bool:
    try:
        # The lock waits for a COMMIT that the server is still carrying out.
        with database.write(f"decision:{key}") as connection:
            return connection.scalar(select(decisions.c.key).filter_by(key=key)) is not None
    except SQLAlchemyError as error:
        raise UnavailableError(
            "The database stopped answering, so this may or may not have been done. Look before you try again."
        ) from error
