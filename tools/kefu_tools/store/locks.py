"""One turn at a time per thread, across processes. A lock ends with the process that holds it."""

import os
import sys
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from kefu_tools.store.database import Database, lock_number

Release = Callable[[], None]

if sys.platform == "win32":
    import msvcrt

    def _set_lock(file: int, byte: int, *, locked: bool) -> None:
        os.lseek(file, byte, os.SEEK_SET)
        msvcrt.locking(file, msvcrt.LK_NBLCK if locked else msvcrt.LK_UNLCK, 1)
else:
    import fcntl

    def _set_lock(file: int, byte: int, *, locked: bool) -> None:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB if locked else fcntl.LOCK_UN, 1, byte)


class FileLocks:
    """For SQLite: a thread is one byte of an empty file, so any number of turns need one file descriptor.

    The system keeps such locks by process, and drops them all when the file is closed, so a process opens it once.
    """

    _files: ClassVar[dict[Path, tuple[int, set[int]]]] = {}
    _users: ClassVar[Counter[Path]] = Counter()
    _guard = threading.Lock()

    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._path = folder.resolve() / "threads"
        with self._guard:
            if not self._users[self._path]:
                self._files[self._path] = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666), set()
            self._users[self._path] += 1
            self._file, self._held = self._files[self._path]

    def attempt(self, thread: str) -> Release | None:
        byte = lock_number(thread) % 2**40
        with self._guard:
            if byte in self._held:
                return None
            try:
                _set_lock(self._file, byte, locked=True)
            except (BlockingIOError, PermissionError):
                return None
            self._held.add(byte)

        def release() -> None:
            with self._guard:
                if byte in self._held:
                    self._held.remove(byte)
                    _set_lock(self._file, byte, locked=False)

        return release

    def close(self) -> None:
        with self._guard:
            self._users[self._path] -= 1
            if not self._users[self._path]:
                del self._users[self._path], self._files[self._path]
                self._held.clear()
                os.close(self._file)


class AdvisoryLocks:
    """For PostgreSQL: all of a process's locks share one connection, so a waiting turn holds none of its own."""

    def __init__(self, database: Database) -> None:
        self._engine = database.engine
        self._connection: Connection | None = None
        self._held: set[int] = set()  # PostgreSQL lets one connection take the same lock twice.
        self._guard = threading.Lock()

    def attempt(self, thread: str) -> Release | None:
        number = lock_number(f"thread:{thread}")
        with self._guard:
            if number in self._held or not self._call("pg_try_advisory_lock", number):
                return None
            self._held.add(number)

        def release() -> None:
            with self._guard, suppress(DBAPIError):  # With the server down, the lock has ended already.
                self._held.discard(number)
                self._call("pg_advisory_unlock", number)

        return release

    def _call(self, function: str, number: int) -> bool:
        query = select(getattr(func, function)(number))
        if self._connection is not None:
            try:
                return bool(self._connection.scalar(query))
            except DBAPIError:
                self._connection.invalidate()
                self.close()
        self._connection = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        for held in self._held:
            self._connection.scalar(select(func.pg_try_advisory_lock(held)))
        return bool(self._connection.scalar(query))

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None


def thread_locks(database: Database) -> FileLocks | AdvisoryLocks:
    return FileLocks(Path(f"{database.engine.url.database}.locks")) if database.is_sqlite else AdvisoryLocks(database)
