"""LangGraph's savers for SQLite and PostgreSQL, compressed."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import zstandard
from filelock import FileLock
from langchain_core.messages import BaseMessage, messages_from_dict, messages_to_dict
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from kefu_graphs.persistence.sqlite_saver import PartsSaver
from kefu_tools.contract.errors import SettingsError
from kefu_tools.store.database import Database, lock_number, tune_sqlite

_COMPRESSED = "+zstd"
_WORTH_COMPRESSING = 256


def pack_messages(messages: Sequence[BaseMessage]) -> bytes:
    """An archived turn: LangChain's own JSON for messages, compressed."""
    return zstandard.compress(json.dumps(messages_to_dict(messages), ensure_ascii=False, default=str).encode())


def unpack_messages(packed: bytes) -> list[BaseMessage]:
    return messages_from_dict(json.loads(zstandard.decompress(packed)))


class CompressedSerializer(JsonPlusSerializer):
    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        kind, data = super().dumps_typed(obj)
        return (kind + _COMPRESSED, zstandard.compress(data)) if len(data) > _WORTH_COMPRESSING else (kind, data)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        kind, body = data
        if kind.endswith(_COMPRESSED):
            return super().loads_typed((kind.removesuffix(_COMPRESSED), zstandard.decompress(body)))
        return super().loads_typed(data)


def checkpoints_beside(database: Path) -> Path:
    return database.with_name("checkpoints.db")


@contextmanager
def _sqlite_saver(path: Path) -> Iterator[BaseCheckpointSaver[str]]:
    with closing(sqlite3.connect(path, timeout=60, check_same_thread=False)) as connection:
        saver = PartsSaver(connection, serde=CompressedSerializer())
        try:
            tune_sqlite(connection)
            with FileLock(f"{path}.lock"):
                saver.create_tables()
        except sqlite3.DatabaseError as error:
            raise SettingsError(f"Cannot open {path}: {error}.") from error
        yield saver


@contextmanager
def _postgres_saver(database: Database) -> Iterator[BaseCheckpointSaver[str]]:
    from langgraph.checkpoint.postgres import PostgresSaver
    from psycopg.rows import dict_row
    from psycopg_pool import ConnectionPool

    class Saver(PostgresSaver):
        def newest_id(self, thread: str, namespace: str) -> str | None:
            query = "SELECT max(checkpoint_id) AS id FROM checkpoints WHERE thread_id = %s AND checkpoint_ns = %s"
            with pool.connection() as connection:
                newest: str | None = connection.execute(query, (thread, namespace)).fetchone()["id"]
            return newest

    url = database.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    pool: Any = ConnectionPool(
        url, min_size=1, max_size=4, timeout=10, kwargs=options, check=ConnectionPool.check_connection
    )
    with pool:
        saver, number = Saver(pool, serde=CompressedSerializer()), [lock_number("checkpoints")]
        with pool.connection() as connection:
            # Polled, since `setup` builds indexes CONCURRENTLY, which would wait for a blocked statement for ever.
            while not connection.execute("SELECT pg_try_advisory_lock(%s) AS got", number).fetchone()["got"]:
                time.sleep(0.05)
            try:
                saver.setup()
            finally:
                connection.execute("SELECT pg_advisory_unlock(%s)", number)
        yield saver


@contextmanager
def open_saver(database: Database) -> Iterator[BaseCheckpointSaver[str]]:
    """Checkpoints live in the PostgreSQL database, or in `checkpoints.db` beside the SQLite one."""
    with _sqlite_saver(checkpoints_beside(database.path)) if database.path else _postgres_saver(database) as saver:
        yield saver
