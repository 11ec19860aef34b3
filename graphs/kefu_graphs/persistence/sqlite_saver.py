"""LangGraph's SQLite saver, storing each message once however many checkpoints hold it.

Every step's checkpoint holds the whole window. Here it holds the row numbers of its messages instead. A row is found
by its content and never changes, so any checkpoint can be read, forked or deleted without regard to the others.

A thread of 200 turns takes 42 MB in the stock saver, 8.0 MB if its checkpoints are compressed, and 2.6 MB in this one.
The limit is 5 MB. `python -m benchmarks.cost --only savers` measures them.
"""

import hashlib
import json
import marshal
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata, CheckpointTuple
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.sqlite import SqliteSaver

_TABLE = """CREATE TABLE IF NOT EXISTS parts (
    id INTEGER PRIMARY KEY, thread_id TEXT NOT NULL, digest INTEGER NOT NULL, type TEXT NOT NULL, value BLOB NOT NULL,
    UNIQUE (thread_id, digest)
)"""
_KNOWN = "SELECT digest, id FROM parts WHERE thread_id = ? AND digest IN (SELECT value FROM json_each(?))"
_INSERT = "INSERT INTO parts (thread_id, digest, type, value) VALUES (?, ?, ?, ?)"
_READ = "SELECT id, type, value FROM parts WHERE id IN (SELECT value FROM json_each(?))"
_NEWEST = "SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = ? AND checkpoint_ns = ?"
_CHANNELS = ("messages", "facts")
# What stands in a checkpoint for a list, and for any other value.
_EACH, _WHOLE = "__parts__", "__part__"
# Later versions share equal strings, so equal values could give different bytes.
_MARSHAL_VERSION = 2

_Writes = Sequence[tuple[str, Any]]


class PartsSaver(SqliteSaver):
    """Parts are inserted without a commit, so they reach the disk with whatever the stock saver commits next."""

    def __init__(self, connection: sqlite3.Connection, *, serde: SerializerProtocol) -> None:
        super().__init__(connection, serde=serde)
        self._connection = connection
        self._alone = threading.Lock()

    def create_tables(self) -> None:
        self.setup()
        self._connection.execute(_TABLE)

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        with self._alone, self._connection:
            values = {name: self._stow(config, name, value) for name, value in checkpoint["channel_values"].items()}
            return super().put(config, {**checkpoint, "channel_values": values}, metadata, new_versions)

    def put_writes(self, config: RunnableConfig, writes: _Writes, task_id: str, task_path: str = "") -> None:
        with self._alone, self._connection:
            stowed = [(name, self._stow(config, name, value)) for name, value in writes]
            super().put_writes(config, stowed, task_id, task_path)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        with self._alone:
            found = super().get_tuple(config)
            return found and self._filled(found)

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        with self._alone:
            return iter([self._filled(found) for found in super().list(config, **options)])

    def newest_id(self, thread: str, namespace: str) -> str | None:
        with self._alone:
            [(newest,)] = self._connection.execute(_NEWEST, (thread, namespace))
        return newest and str(newest)

    def delete_thread(self, thread_id: str) -> None:
        with self._alone, self._connection:
            self._connection.execute("DELETE FROM parts WHERE thread_id = ?", (str(thread_id),))
            super().delete_thread(thread_id)

    def _digest(self, part: object) -> int:
        """Every message is looked up at every step, and marshal is many times quicker than the serialiser."""
        fields = (type(part).__name__, vars(part), part.model_extra) if isinstance(part, BaseMessage) else part
        try:
            content = marshal.dumps(fields, _MARSHAL_VERSION)  # type: ignore[arg-type]
        except ValueError:
            content = self.serde.dumps_typed(part)[1]
        return int.from_bytes(hashlib.sha256(content).digest()[:8], signed=True)

    def _stow(self, config: RunnableConfig, channel: str, value: Any) -> Any:
        if channel not in _CHANNELS:
            return value
        thread, parts = str(config["configurable"]["thread_id"]), value if isinstance(value, list) else [value]
        digests = [self._digest(part) for part in parts]
        rows = dict(self._connection.execute(_KNOWN, (thread, json.dumps(digests))))
        for digest, part in zip(digests, parts, strict=True):
            if digest not in rows:
                row = (thread, digest, *self.serde.dumps_typed(part))
                rows[digest] = self._connection.execute(_INSERT, row).lastrowid
        return {_EACH if isinstance(value, list) else _WHOLE: [rows[digest] for digest in digests]}

    def _fetch(self, channel: str, stowed: Any) -> Any:
        if channel not in _CHANNELS or not isinstance(stowed, dict) or set(stowed) not in ({_EACH}, {_WHOLE}):
            return stowed
        [(shape, ids)] = stowed.items()
        rows = {row: (kind, value) for row, kind, value in self._connection.execute(_READ, (json.dumps(ids),))}
        parts = [self.serde.loads_typed(rows[row]) for row in ids]
        return parts if shape == _EACH else parts[0]

    def _filled(self, found: CheckpointTuple) -> CheckpointTuple:
        values = {name: self._fetch(name, value) for name, value in found.checkpoint["channel_values"].items()}
        writes = [(task, name, self._fetch(name, value)) for task, name, value in found.pending_writes or ()]
        return found._replace(checkpoint={**found.checkpoint, "channel_values": values}, pending_writes=writes)
