"""A link to the database that drops during COMMIT."""

from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def losing_a_commit(database, *, stored):
    """The next COMMIT raises, after the database has carried it out if `stored`, and else before."""
    dialect = database.engine.dialect
    commit, lost = dialect.do_commit, []

    def do_commit(connection):
        if lost:
            return commit(connection)
        lost.append(connection)
        if stored:
            commit(connection)
        else:
            dialect.do_rollback(connection)
        raise dialect.loaded_dbapi.OperationalError("the server closed the connection unexpectedly")

    with patch.object(dialect, "do_commit", do_commit):
        yield
