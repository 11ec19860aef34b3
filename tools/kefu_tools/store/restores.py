"""Knowing that the database is a restored backup, whose ledger lacks whatever was paid after it was taken."""

from datetime import datetime

from sqlalchemy import text

from kefu_tools.store.database import Database

RESTORED = "restored"
IS_A_BACKUP = "backup"
_IDENTITY = "identity"
_OBJECT_IDS = text("SELECT oid || '/' || 'flags'::regclass::oid FROM pg_database WHERE datname = current_database()")


def notice_restore(database: Database, now: datetime) -> None:
    """Note the time, if this is the first that a restored copy is opened.

    `kefu backup` marks its copy of a SQLite file. PostgreSQL gives restored tables new object ids.
    """
    if database.is_sqlite:
        if database.flag(RESTORED) == IS_A_BACKUP:
            database.set_flag(RESTORED, now.isoformat())
        return
    with database.read() as connection:
        identity = connection.scalar(_OBJECT_IDS)
    known = database.flag(_IDENTITY)
    if known != identity:
        with database.write():
            database.set_flag(_IDENTITY, identity)
            if known:
                database.set_flag(RESTORED, now.isoformat())


def restored_at(database: Database) -> datetime | None:
    """None unless the ledger was restored, and has not been checked since."""
    moment = database.flag(RESTORED)
    return datetime.fromisoformat(moment) if moment else None


def mark_checked(database: Database) -> None:
    database.set_flag(RESTORED, "")
