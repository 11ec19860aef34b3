"""Connections and transactions, the same on SQLite and PostgreSQL."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from filelock import FileLock
from sqlalchemy import (
    Connection,
    Engine,
    Executable,
    Table,
    create_engine,
    event,
    func,
    inspect,
    make_url,
    select,
    text,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from kefu_tools.contract.errors import SettingsError, UnavailableError
from kefu_tools.store import schema

MIGRATIONS = Path(__file__).parent / "migrations"
_LOG_SECONDS = 3
_SPARE_BYTES = 2**20
_open: ContextVar[tuple["Database", Connection] | None] = ContextVar("kefu_transaction", default=None)


def lock_number(name: str) -> int:
    """A name as the signed 64-bit number that PostgreSQL's advisory locks take."""
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)


def tune_sqlite(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA secure_delete=ON")
    # A short log is soon overwritten in place, which syncs faster than growing it to the default 4 MB.
    connection.execute("PRAGMA wal_autocheckpoint=128")


def empty_log(path: Path) -> None:
    """Empty a SQLite file's write-ahead log, where erased rows would linger."""
    deadline = time.monotonic() + _LOG_SECONDS
    # Writers wait for as long as an attempt waits for readers, so attempts are short, with room between them.
    with closing(sqlite3.connect(path, timeout=0.05)) as connection:
        while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            if time.monotonic() > deadline:
                raise UnavailableError(
                    f"Erasing could not finish: another program is using {path.name}, so its log still holds"
                    " the erased words. Erase again once that program is done."
                )
            time.sleep(0.1)


def _prepare_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # `write` begins transactions itself, so that they are IMMEDIATE.
    tune_sqlite(connection)


def _engine(url: str) -> Engine:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise SettingsError("KEFU_DATABASE_URL is not a URL such as postgresql://user@host/name.") from None
    as_json = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))
    options: dict[str, Any] = {"json_serializer": as_json, "hide_parameters": True, "pool_timeout": 60}
    backend = parsed.get_backend_name()
    if backend == "sqlite" and parsed.database not in (None, "", ":memory:"):
        engine = create_engine(parsed, connect_args={"timeout": 60}, max_overflow=-1, **options)
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    if backend not in ("postgresql", "postgres"):
        raise SettingsError("KEFU_DATABASE_URL must name a SQLite file or a PostgreSQL database.")
    try:
        from kefu_tools.store.postgres import prepare_engine
    except ImportError:
        raise SettingsError("PostgreSQL needs the postgres extra: pip install '.[postgres]'.") from None
    # As on SQLite, `write` begins transactions itself, so a read costs no BEGIN and no ROLLBACK.
    connect_args = {"connect_timeout": 10, "autocommit": True}
    engine = create_engine(parsed.set(drivername="postgresql+psycopg"), connect_args=connect_args, **options)
    prepare_engine(engine)
    return engine


class Database:
    """Opens a database and brings its schema up to date."""

    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.path = Path(self.engine.url.database or "") if self.is_sqlite else None
        try:
            self._migrate()
        except (DBAPIError, OSError) as error:
            cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
            raise SettingsError(f"Cannot open the database {self.engine.url}: {cause}") from error

    def _joined(self) -> Connection | None:
        current = _open.get()
        return current[1] if current and current[0] is self else None

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection for reading. Inside `write`, it is that transaction's own."""
        if joined := self._joined():
            yield joined
        else:
            with self.engine.connect() as connection:
                yield connection

    @contextmanager
    def write(self, *locks: str) -> Iterator[Connection]:
        """A transaction that excludes all others holding one of `locks`. Nested calls join the outer one."""
        joined = self._joined()
        with self.read() if joined else self.engine.begin() as connection:
            if not joined:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN")
            if not self.is_sqlite:
                for number in sorted({lock_number(name) for name in locks}):
                    connection.execute(select(func.pg_advisory_xact_lock(number)))
            token = _open.set((self, connection))
            try:
                yield connection
            finally:
                _open.reset(token)

    def execute(self, statement: Executable, parameters: Mapping[str, Any] | None = None) -> int:
        """Run a single write, which needs no transaction of its own. Returns how many rows it changed."""
        with self.read() as connection:
            return connection.execute(statement, parameters, execution_options={"preserve_rowcount": True}).rowcount

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that has `on_conflict_do_update` and `on_conflict_do_nothing`."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def flag(self, name: str) -> str | None:
        with self.read() as connection:
            value: str | None = connection.scalar(select(schema.flags.c.value).where(schema.flags.c.name == name))
        return value

    def set_flag(self, name: str, value: str) -> None:
        statement = self.insert(schema.flags).values(name=name, value=value)
        with self.write() as connection:
            connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_={"value": value}))

    def flush(self) -> None:
        """Leave no erased rows in SQLite's log, or raise."""
        if self.path:
            empty_log(self.path)

    def check(self) -> None:
        """Raise unless the database can be read and has room to be written to."""
        self.flag("data")
        if self.path is None:
            self.set_flag("checked", "yes")
            return
        # A write to SQLite would queue behind an import, and could fit in the log of a disk that is full.
        with TemporaryFile(dir=self.path.parent) as spare:
            spare.write(bytes(_SPARE_BYTES))

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        # Revisions are the numbers that start their file names, so an up-to-date database opens without Alembic.
        known = sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
        with self.read() as connection:
            stamped = inspect(connection).has_table("alembic_version")
            found = connection.scalar(text("SELECT version_num FROM alembic_version")) if stamped else None
        if found == known[-1]:
            return
        if found and found not in known:
            raise SettingsError(f"The database has schema {found}, from a newer kefu. Upgrade kefu to open it.")
        if self.is_sqlite:
            # Switching to WAL fails at once, whatever the timeout, if another process is doing the same.
            with FileLock(f"{self.path}.lock"), self.read() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        from kefu_tools.store.migrations import upgrade

        with self.write("schema") as connection:
            upgrade(connection)
