"""Copy a shop's database into scratch files, without changing or migrating it."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Connection, MetaData, NullPool, Table, create_engine, insert, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from kefu.settings import Settings
from kefu_tools.contract.errors import SettingsError, UnavailableError
from kefu_tools.knowledge.base import Knowledge
from kefu_tools.store.database import MIGRATIONS, Database
from kefu_tools.store.restores import mark_checked
from kefu_tools.store.schema.turn_log import SEARCH_INDEX

# Any table that is not named here is copied, so whatever a shop comes to know reaches its tests.
_LEDGER = {"refunds", "exchanges", "changes", "shop_writes", "writes", "tickets", "decisions", "audit", "outbox"}
_CONVERSATIONS = {
    "threads",
    "turns",
    "posts",
    "confirmations",
    "photos",
    "counts",
    "channel_inbox",
    "channel_threads",
    "turn_log",
}
_RATE_LIMITS = {"guest_attempts", "visitor_tokens", "visitor_requests"}
_ORDERS = {"orders", "parcels"}
_ROWS_AT_ONCE = 2000


class Snapshot:
    """A shop's articles, products and lessons, which every run copies, and its orders, which runs share."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self._url = _url_of(settings)
        self._folder = folder
        self._content = folder / "content.db"
        self._orders: Database | None = None
        with closing(self._copy(self._content, orders=False)) as database:
            mark_checked(database)  # An empty ledger is no restored backup.
            self.is_demo = database.flag("data") == "demo"
            Knowledge(database, settings.knowledge, partial(datetime.now, UTC)).prepare()

    def copy_content(self, path: Path) -> None:
        shutil.copyfile(self._content, path)

    def orders(self) -> Database:
        """The imported orders. There may be very many, so they are copied only once a scenario needs them."""
        if self._orders is None:
            self._orders = self._copy(self._folder / "orders.db", orders=True)
        return self._orders

    def close(self) -> None:
        if self._orders:
            self._orders.close()

    def _copy(self, path: Path, *, orders: bool) -> Database:
        """The copy is made in the source's schema and then migrated, so a new kefu can be tried before an upgrade."""
        with _reading(self._url) as source, create_engine(f"sqlite:///{path}", poolclass=NullPool).begin() as copy:
            for table in _create_tables(copy, source.scalar(text("SELECT version_num FROM alembic_version"))):
                if table.name not in _LEDGER | _CONVERSATIONS | _RATE_LIMITS and (table.name in _ORDERS) == orders:
                    _copy_rows(table, source, copy)
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
        return Database(f"sqlite:///{path}")


def _url_of(settings: Settings) -> URL:
    url = URL.create("sqlite", database=str(settings.home / "kefu.db"))
    if settings.database_url:
        try:
            url = make_url(settings.database_url.get_secret_value())
        except (ArgumentError, ValueError):
            raise SettingsError("KEFU_DATABASE_URL is not a URL such as postgresql://user@host/name.") from None
    if url.get_backend_name() != "sqlite":
        return url.set(drivername="postgresql+psycopg")
    if not Path(url.database or "").is_file():
        raise SettingsError(f"There is no shop in {settings.home}. Name its home with --home, or run kefu init.")
    return url


@contextmanager
def _reading(url: URL) -> Iterator[Connection]:
    """One transaction, in which the database itself refuses any write."""
    try:
        if url.get_backend_name() == "sqlite":
            with create_engine(url, poolclass=NullPool, connect_args={"timeout": 60}).connect() as connection:
                connection.exec_driver_sql("PRAGMA query_only=ON")
                connection.exec_driver_sql("BEGIN")
                yield connection
        else:
            with create_engine(url, poolclass=NullPool, connect_args={"connect_timeout": 10}).connect() as connection:
                yield connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
    except ImportError:
        raise SettingsError("PostgreSQL needs the postgres extra: pip install '.[postgres]'.") from None
    except DBAPIError as error:
        raise UnavailableError(f"Cannot copy the database {url}: {str(error.orig).strip().splitlines()[0]}") from error


def _create_tables(connection: Connection, revision: str) -> list[Table]:
    if not any((MIGRATIONS / "versions").glob(f"{revision}_*.py")):
        raise SettingsError(f"The database has schema {revision}, from a newer kefu. Upgrade kefu to open it.")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
    schema = MetaData()
    schema.reflect(connection, only=lambda name, _: not name.startswith(("alembic_version", SEARCH_INDEX)))
    return schema.sorted_tables


def _copy_rows(table: Table, source: Connection, copy: Connection) -> None:
    rows = source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE))
    for batch in rows.mappings().partitions():
        copy.execute(insert(table).prefix_with("OR REPLACE"), [dict(row) for row in batch])
