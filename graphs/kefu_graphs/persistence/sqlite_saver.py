"""LangGraph's SQLite saver, storing each message once however many checkpoints hold it.

Every step's checkpoint holds the whole window. Here it holds the row numbers of its messages instead. A row is found
by its content and never changes, so any checkpoint can be read, forked or deleted without regard to the others.
"""

import hashlib
import json
import marshal
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import WRITES_IDX_MAP, ChannelVersions, Checkpoint, CheckpointMetadata, CheckpointTuple
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.sqlite import SqliteSaver

_TABLE = """CREATE TABLE IF NOT EXISTS parts (
    id INTEGER PRIMARY KEY, thread_id TEXT NOT NULL, digest INTEGER NOT NULL, type TEXT NOT NULL, value BLOB NOT NULL,
    UNIQUE (thread_id, digest)
)"""
_KNOWN = "SELECT digest, id FROM parts WHERE thread_id = ? AND digest IN (SELECT value FROM json_each(?))"
_INSERT = "INSERT INTO parts (thread_id, digest, type, value) VALUES (?, ?, ?, ?)"
_READ = "SELECT id, type, value FROM parts WHERE id IN (SELECT value FROM json_each(?))"
_CHANNELS = ("messages", "facts")
# What stands in a checkpoint for a list, and for any other value.
_EACH, _WHOLE = "__parts__", "__part__"
# Later versions share equal strings, so equal values could give different bytes.
_MARSHAL_VERSION = 2

_Writes = Sequence[tuple[str, Any]]
_Tasks = list[tuple[RunnableConfig, _Writes, str, str]]
_Rows = dict[int, int | None]


def _thread_of(config: RunnableConfig) -> str:
    return str(config["configurable"]["thread_id"])


class PartsSaver(SqliteSaver):
    """Call `setup` before anything else."""

    def __init__(self, connection: sqlite3.Connection, *, serde: SerializerProtocol) -> None:
        super().__init__(connection, serde=serde)
        self.lock = threading.RLock()  # type: ignore[assignment]
        self._writer: int | None = None
        self._waiting: dict[str, _Tasks] = {}

    def setup(self) -> None:
        if not self.is_setup:
            super().setup()
            self.conn.execute(_TABLE)

    def cursor(self, transaction: bool = True) -> Any:
        """Inside `_transaction` it commits nothing, so that parts are stored with whatever names them."""
        joins = self._writer == threading.get_ident()
        return closing(self.conn.cursor()) if joins else super().cursor(transaction)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self.lock, self.conn:
            self._writer = threading.get_ident()
            try:
                yield
            finally:
                self._writer = None

    @contextmanager
    def one_commit_a_step(self, thread: str) -> Iterator[None]:
        """For the length of a run, a node's writes go to disk together with the checkpoint that follows them."""
        self._waiting[thread] = []
        try:
            yield
        finally:
            with self._transaction():
                self._insert(self._waiting.pop(thread), {})

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        thread, rows = _thread_of(config), _Rows()
        with self._transaction():
            values = {
                name: self._stow(thread, name, value, rows) for name, value in checkpoint["channel_values"].items()
            }
            self._insert(self._waiting.get(thread, []), rows)
            return super().put(config, {**checkpoint, "channel_values": values}, metadata, new_versions)

    def put_writes(self, config: RunnableConfig, writes: _Writes, task_id: str, task_path: str = "") -> None:
        task = (config, writes, task_id, task_path)
        with self.lock:
            waiting = self._waiting.get(_thread_of(config))
            # No checkpoint follows an interrupt or an error.
            if waiting is not None and not any(name in WRITES_IDX_MAP for name, _ in writes):
                waiting.append(task)
                return
            with self._transaction():
                self._insert([task], {})

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        with self.lock:
            found = super().get_tuple(config)
            return found and self._filled(found)

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        with self.lock:
            return iter([self._filled(found) for found in super().list(config, **options)])

    def delete_thread(self, thread_id: str) -> None:
        with self._transaction():
            self.conn.execute("DELETE FROM parts WHERE thread_id = ?", (str(thread_id),))
            super().delete_thread(thread_id)
        with self.lock:
            self.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # Or the erased pages would linger in the log.

    def _insert(self, tasks: _Tasks, rows: _Rows) -> None:
        """Empties `tasks`."""
        while tasks:
            config, writes, task_id, task_path = tasks.pop(0)
            stowed = [(name, self._stow(_thread_of(config), name, value, rows)) for name, value in writes]
            super().put_writes(config, stowed, task_id, task_path)

    def _digest(self, part: object) -> int:
        """Every message is looked up at every step, and marshal is many times quicker than the serialiser."""
        fields = (type(part).__name__, vars(part), part.model_extra) if isinstance(part, BaseMessage) else part
        try:
            content = marshal.dumps(fields, _MARSHAL_VERSION)  # type: ignore[arg-type]
        except ValueError:
            content = self.serde.dumps_typed(part)[1]
        return int.from_bytes(hashlib.sha256(content).digest()[:8], signed=True)

    def _stow(self, thread: str, channel: str, value: Any, rows: _Rows) -> Any:
        """`rows` are the row numbers, by digest, that this transaction has already met."""
        if channel not in _CHANNELS:
            return value
        parts = value if isinstance(value, list) else [value]
        digests = [self._digest(part) for part in parts]
        if unmet := [digest for digest in digests if digest not in rows]:
            rows.update(self.conn.execute(_KNOWN, (thread, json.dumps(unmet))))
        for digest, part in zip(digests, parts, strict=True):
            if digest not in rows:
                rows[digest] = self.conn.execute(_INSERT, (thread, digest, *self.serde.dumps_typed(part))).lastrowid
        return {_EACH if isinstance(value, list) else _WHOLE: [rows[digest] for digest in digests]}

    def _fetch(self, channel: str, stowed: Any) -> Any:
        if channel not in _CHANNELS or not isinstance(stowed, dict) or set(stowed) not in ({_EACH}, {_WHOLE}):
            return stowed
        [(shape, ids)] = stowed.items()
        rows = {row: (kind, value) for row, kind, value in self.conn.execute(_READ, (json.dumps(ids),))}
        parts = [self.serde.loads_typed(rows[row]) for row in ids]
        return parts if shape == _EACH else parts[0]

    def _filled(self, found: CheckpointTuple) -> CheckpointTuple:
        values = {name: self._fetch(name, value) for name, value in found.checkpoint["channel_values"].items()}
        writes = [(task, name, self._fetch(name, value)) for task, name, value in found.pending_writes or ()]
        return found._replace(checkpoint={**found.checkpoint, "channel_values": values}, pending_writes=writes)
