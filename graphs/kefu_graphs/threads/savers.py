"""Open kefu's own checkpointer, which compresses what it stores."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import zstandard
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from kefu_graphs.threads.sqlite_saver import open_sqlite_saver
from kefu_tools.store.database import Database

_COMPRESSED = "+zstd"
_LEAST_BYTES_TO_COMPRESS = 256


class CompressedSerializer(JsonPlusSerializer):
    """LangGraph's serialiser, with Zstandard on top."""

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        kind, data = super().dumps_typed(obj)
        if len(data) <= _LEAST_BYTES_TO_COMPRESS:
            return kind, data
        return kind + _COMPRESSED, zstandard.compress(data)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        kind, body = data
        if kind.endswith(_COMPRESSED):
            return super().loads_typed((kind.removesuffix(_COMPRESSED), zstandard.decompress(body)))
        return super().loads_typed(data)


def checkpoints_beside(database: Path) -> Path:
    return database.with_name("checkpoints.db")


@contextmanager
def open_saver(database: Database) -> Iterator[BaseCheckpointSaver[str]]:
    """Checkpoints live in `checkpoints.db` beside a SQLite database, or in the PostgreSQL database itself."""
    if database.path:
        with open_sqlite_saver(checkpoints_beside(database.path), CompressedSerializer()) as saver:
            yield saver
    else:
        from kefu_graphs.threads.postgres_saver import open_postgres_saver

        with open_postgres_saver(database, CompressedSerializer()) as saver:
            yield saver
