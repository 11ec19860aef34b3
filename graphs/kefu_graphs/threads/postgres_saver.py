"""LangGraph's PostgreSQL saver, storing a checkpoint in one statement, and only if its parent is still the newest.

A dropped connection releases a thread's lock, so two workers may run one thread. The slower one's checkpoint must be
rejected. `checkpoint_heads` has each thread's newest checkpoint, and updating that row settles the race.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    get_checkpoint_metadata,
)
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.serde.base import SerializerProtocol
from psycopg.rows import dict_row
from psycopg.types.json import Jsonb
from psycopg_pool import ConnectionPool

from kefu_graphs.call import NodeOutput
from kefu_tools.store.database import Database, lock_number
from kefu_tools.store.postgres import check_connection

_CREATE_HEADS = """CREATE TABLE IF NOT EXISTS checkpoint_heads (
    thread_id TEXT, checkpoint_ns TEXT, checkpoint_id TEXT NOT NULL, PRIMARY KEY (thread_id, checkpoint_ns)
)"""
# These are the rows that `PostgresSaver` would write in `put` and `put_writes`, and it reads them back.
_PUT = """
WITH head AS (
    INSERT INTO checkpoint_heads VALUES (%(thread)s, %(namespace)s, %(id)s)
    ON CONFLICT (thread_id, checkpoint_ns) DO UPDATE SET checkpoint_id = EXCLUDED.checkpoint_id
    WHERE %(is_fork)s OR checkpoint_heads.checkpoint_id IN (%(parent)s, %(id)s)
    RETURNING thread_id, checkpoint_ns, checkpoint_id
), blobs AS (
    INSERT INTO checkpoint_blobs (thread_id, checkpoint_ns, channel, version, type, blob)
    SELECT thread_id, checkpoint_ns, new.* FROM head,
        unnest(%(channels)s::text[], %(versions)s::text[], %(types)s::text[], %(blobs)b::bytea[]) AS new
    ON CONFLICT DO NOTHING
), writes AS (
    INSERT INTO checkpoint_writes
        (thread_id, checkpoint_ns, checkpoint_id, task_id, task_path, idx, channel, type, blob)
    SELECT thread_id, checkpoint_ns, %(parent)s, new.* FROM head,
        unnest(%(tasks)s::text[], %(paths)s::text[], %(indexes)s::int[], %(written)s::text[],
            %(write_types)s::text[], %(write_blobs)b::bytea[]) AS new
    ON CONFLICT DO NOTHING
)
INSERT INTO checkpoints (thread_id, checkpoint_ns, checkpoint_id, parent_checkpoint_id, checkpoint, metadata)
SELECT head.*, %(parent)s, %(checkpoint)s, %(metadata)s FROM head
ON CONFLICT (thread_id, checkpoint_ns, checkpoint_id)
DO UPDATE SET checkpoint = EXCLUDED.checkpoint, metadata = EXCLUDED.metadata
"""


class PooledSaver(PostgresSaver):
    def __init__(self, pool: Any, serde: SerializerProtocol) -> None:
        super().__init__(pool, serde=serde)
        self._pool = pool

    def put_if_newest(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
        outputs: Sequence[NodeOutput],
        *,
        is_fork: bool,
    ) -> bool:
        """Store the checkpoint and the outputs that led to it. False if another has come after its parent."""
        given, values = config["configurable"], checkpoint["channel_values"]
        inline = {name: value for name, value in values.items() if isinstance(value, str | int | float | None)}
        blobs = [
            (name, version, *self.serde.dumps_typed(values[name]))
            for name, version in new_versions.items()
            if name in values and name not in inline
        ]
        writes = [
            (output.task_id, output.task_path, WRITES_IDX_MAP.get(name, index), name, *self.serde.dumps_typed(value))
            for output in outputs
            for index, (name, value) in enumerate(output.writes)
        ]
        row = {
            "thread": given["thread_id"],
            "namespace": given.get("checkpoint_ns", ""),
            "id": checkpoint["id"],
            "parent": given.get("checkpoint_id"),
            "is_fork": is_fork,
            "checkpoint": Jsonb({**checkpoint, "channel_values": inline}),
            "metadata": Jsonb(get_checkpoint_metadata(config, metadata)),
            **_columns(blobs, "channels", "versions", "types", "blobs"),
            **_columns(writes, "tasks", "paths", "indexes", "written", "write_types", "write_blobs"),
        }
        with self._pool.connection() as connection:
            return bool(connection.execute(_PUT, row).rowcount)

    def delete_thread(self, thread_id: str) -> None:
        with self._pool.connection() as connection:
            connection.execute("DELETE FROM checkpoint_heads WHERE thread_id = %s", [thread_id])
        super().delete_thread(thread_id)

    def create_tables(self) -> None:
        """One process at a time."""
        number = [lock_number("checkpoints")]
        with self._pool.connection() as connection:
            # Polled, since `setup` builds indexes CONCURRENTLY, which would wait for a blocked statement for ever.
            while not connection.execute("SELECT pg_try_advisory_lock(%s) AS got", number).fetchone()["got"]:
                time.sleep(0.05)
            try:
                self.setup()
                connection.execute(_CREATE_HEADS)
            finally:
                connection.execute("SELECT pg_advisory_unlock(%s)", number)


def _columns(rows: Sequence[tuple[Any, ...]], *names: str) -> dict[str, list[Any]]:
    """The rows as one list for each column, which `unnest` turns back into rows."""
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}


@contextmanager
def open_postgres_saver(database: Database, serde: SerializerProtocol) -> Iterator[PooledSaver]:
    url = database.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    with ConnectionPool(url, min_size=1, max_size=4, timeout=10, kwargs=options, check=check_connection) as pool:
        saver = PooledSaver(pool, serde)
        saver.create_tables()
        yield saver
