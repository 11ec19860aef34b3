"""LangGraph's SQLite saver, storing each message once however many checkpoints hold it.

Every step's checkpoint holds the whole window. Here it holds the row numbers of its messages, in the table `parts`.
A row is found by its content and never changes, so any checkpoint can be read, forked or deleted by itself.

A thread of 200 turns takes 42 MB in the stock saver, 8.0 MB if its checkpoints are compressed, and 2.6 MB in this one.
`python -m benchmarks.cost --only savers` measures them.
"""

import hashlib
import json
import marshal
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata, CheckpointTuple
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.sqlite import SqliteSaver

from kefu_graphs.call import NodeOutput
from kefu_tools.contract.errors import SettingsError
from kefu_tools.store.database import tune_sqlite

_CREATE_PARTS = """CREATE TABLE IF NOT EXISTS parts (
    id INTEGER PRIMARY KEY, thread_id TEXT NOT NULL, digest INTEGER NOT NULL, type TEXT NOT NULL, value BLOB NOT NULL,
    UNIQUE (thread_id, digest)
)"""
_FIND_PARTS = "SELECT digest, id FROM parts WHERE thread_id = ? AND digest IN (SELECT value FROM json_each(?))"
_INSERT_PART = "INSERT INTO parts (thread_id, digest, type, value) VALUES (?, ?, ?, ?)"
_READ_PARTS = "SELECT id, type, value FROM parts WHERE id IN (SELECT value FROM json_each(?))"
_NEWEST = "SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = ? AND checkpoint_ns = ?"
_CHANNELS_IN_PARTS = ("messages", "facts", "dialogue")
# In a checkpoint, the key above the row numbers of a list's items, and that above the row number of any other value.
_LIST, _VALUE = "__parts__", "__part__"
# Later versions share equal strings, so equal values could give different bytes.
_MARSHAL_VERSION = 2


class _Connection(sqlite3.Connection):
    """Commits only at the end of a `with` block, so that several calls of the stock saver share one transaction."""

    def commit(self) -> None:
        pass


class PartsSaver(SqliteSaver):
    """A checkpoint, its parts and the node output that led to it reach the disk in one commit."""

    def __init__(self, connection: sqlite3.Connection, *, serde: SerializerProtocol) -> None:
        super().__init__(connection, serde=serde)
        self._connection = connection
        self._connection_lock = threading.RLock()

    def create_tables(self) -> None:
        with self._connection:
            self.setup()
            self._connection.execute(_CREATE_PARTS)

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
        given = config["configurable"]
        with self._connection_lock, self._connection:
            [(newest,)] = self._connection.execute(_NEWEST, (given["thread_id"], given.get("checkpoint_ns", "")))
            if not is_fork and newest not in (given.get("checkpoint_id"), checkpoint["id"]):
                return False
            for output in outputs:
                self._insert_writes(config, *output)
            self.put(config, checkpoint, metadata, new_versions)
        return True

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        with self._connection_lock, self._connection:
            values = {name: self._store(config, name, value) for name, value in checkpoint["channel_values"].items()}
            return super().put(config, {**checkpoint, "channel_values": values}, metadata, new_versions)

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        with self._connection_lock, self._connection:
            self._insert_writes(config, writes, task_id, task_path)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        with self._connection_lock:
            found = super().get_tuple(config)
            return found and self._with_parts_loaded(found)

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        with self._connection_lock:
            return iter([self._with_parts_loaded(found) for found in super().list(config, **options)])

    def delete_thread(self, thread_id: str) -> None:
        with self._connection_lock, self._connection:
            self._connection.execute("DELETE FROM parts WHERE thread_id = ?", (str(thread_id),))
            super().delete_thread(thread_id)

    def _insert_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str
    ) -> None:
        stored = [(name, self._store(config, name, value)) for name, value in writes]
        super().put_writes(config, stored, task_id, task_path)

    def _store(self, config: RunnableConfig, channel: str, value: Any) -> Any:
        """Insert the value's new parts, and return the row numbers that stand for it."""
        if channel not in _CHANNELS_IN_PARTS:
            return value
        thread = str(config["configurable"]["thread_id"])
        shape, parts = (_LIST, value) if isinstance(value, list) else (_VALUE, [value])
        digests = [self._digest(part) for part in parts]
        rows = dict(self._connection.execute(_FIND_PARTS, (thread, json.dumps(digests))))
        for digest, part in zip(digests, parts, strict=True):
            if digest not in rows:
                row = (thread, digest, *self.serde.dumps_typed(part))
                rows[digest] = self._connection.execute(_INSERT_PART, row).lastrowid
        return {shape: [rows[digest] for digest in digests]}

    def _digest(self, part: object) -> int:
        """Every message is looked up at every step, and marshal is many times quicker than the serialiser."""
        fields: Any = part
        if isinstance(part, BaseMessage):
            fields = (type(part).__name__, vars(part), part.model_extra)
        try:
            content = marshal.dumps(fields, _MARSHAL_VERSION)
        except ValueError:
            content = self.serde.dumps_typed(part)[1]
        return int.from_bytes(hashlib.sha256(content).digest()[:8], signed=True)

    def _load(self, channel: str, stored: Any) -> Any:
        """The value for what `_store` returned."""
        if channel not in _CHANNELS_IN_PARTS or not isinstance(stored, dict) or set(stored) not in ({_LIST}, {_VALUE}):
            return stored
        [(shape, ids)] = stored.items()
        rows = {row: (kind, value) for row, kind, value in self._connection.execute(_READ_PARTS, (json.dumps(ids),))}
        parts = [self.serde.loads_typed(rows[row]) for row in ids]
        return parts if shape == _LIST else parts[0]

    def _with_parts_loaded(self, found: CheckpointTuple) -> CheckpointTuple:
        values = {name: self._load(name, value) for name, value in found.checkpoint["channel_values"].items()}
        writes = [(task, name, self._load(name, value)) for task, name, value in found.pending_writes or ()]
        return found._replace(checkpoint={**found.checkpoint, "channel_values": values}, pending_writes=writes)


@contextmanager
def open_sqlite_saver(path: Path, serde: SerializerProtocol) -> Iterator[PartsSaver]:
    with closing(sqlite3.connect(path, timeout=60, check_same_thread=False, factory=_Connection)) as connection:
        saver = PartsSaver(connection, serde=serde)
        try:
            tune_sqlite(connection)
            with FileLock(f"{path}.lock"):
                saver.create_tables()
        except sqlite3.DatabaseError as error:
            raise SettingsError(f"Cannot open {path}: {error}.") from error
        yield saver
