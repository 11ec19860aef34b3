"""Keep pooled PostgreSQL connections healthy without a ping before every statement."""

import selectors
import time
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from sqlalchemy import Engine, event
from sqlalchemy.exc import DisconnectionError

_TRUSTED_SECONDS = 5.0
_last_used: WeakKeyDictionary[psycopg.Connection[Any], float] = WeakKeyDictionary()


def check_connection(connection: psycopg.Connection[Any]) -> None:
    """Raise if an idle connection is broken. It is pinged only if there is reason to doubt it.

    A server that shuts down writes to the socket or closes it. A firewall drops only connections that sit unused.
    """
    now = time.monotonic()
    has_sat_unused = now - _last_used.get(connection, now) > _TRUSTED_SECONDS
    _last_used[connection] = now
    with selectors.DefaultSelector() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ)
        has_news = selector.select(timeout=0)
    if has_sat_unused or has_news:
        connection.execute("")


def prepare_engine(engine: Engine) -> None:
    """Check connections as they leave the pool, and give a server-side cursor the transaction that it needs."""

    @event.listens_for(engine, "checkout")
    def check(connection: Any, *_: object) -> None:
        try:
            check_connection(connection)
        except psycopg.Error as error:
            raise DisconnectionError from error  # The pool then opens another.

    @event.listens_for(engine, "before_cursor_execute")
    def begin_for_cursor(_connection: object, cursor: Any, *_: object) -> None:
        is_idle = cursor.connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
        if isinstance(cursor, psycopg.ServerCursor) and is_idle:
            cursor.connection.execute("BEGIN")
