"""Count the SQL statements that clients send to PostgreSQL, with a relay on loopback. Pings and BEGIN count too."""

import socket
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from typing import Any

from sqlalchemy import make_url

_RUNS_A_STATEMENT = (b"Q", b"E")  # A simple query, and the execution of a prepared one.


class StatementCounter(ThreadingTCPServer):
    """Clients connect to `url` in place of the database's own address."""

    daemon_threads = True

    def __init__(self, database_url: str) -> None:
        super().__init__(("127.0.0.1", 0), _Relay)
        database = make_url(database_url)
        self.database_address = (database.host or "127.0.0.1", database.port or 5432)
        in_plain_text = database.update_query_dict({"sslmode": "disable", "gssencmode": "disable"})
        self.url = in_plain_text.set(host="127.0.0.1", port=self.server_address[1]).render_as_string(False)
        self.statements: list[bytes] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Relay(StreamRequestHandler):
    server: Any
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with socket.create_connection(self.server.database_address) as database, suppress(OSError):
            database.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._relay_answers, args=(database,), daemon=True).start()
            try:
                self._relay_requests(database)
            finally:  # Closing would not do while the other thread reads, and a killed client's locks would stay.
                database.shutdown(socket.SHUT_RDWR)

    def _relay_requests(self, database: socket.socket) -> None:
        database.sendall(self._sized_part())  # The startup message has no type.
        while kind := self.rfile.read(1):
            body = self._sized_part()
            if kind in _RUNS_A_STATEMENT:
                self.server.statements.append(body)
            database.sendall(kind + body)

    def _sized_part(self) -> bytes:
        size = self.rfile.read(4)
        return size + self.rfile.read(max(0, int.from_bytes(size) - 4))

    def _relay_answers(self, database: socket.socket) -> None:
        with suppress(OSError):
            while answer := database.recv(65536):
                self.connection.sendall(answer)
