import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from kefu import SettingsError
from kefu.home import Home
from kefu.settings import load_settings
from kefu_tools.store.locks import thread_locks
from kefu_tools.store.schema import metadata
from kefu_tools.store.schema.turn_log import SEARCH_INDEX


def test_the_migrations_build_the_schema_that_the_code_uses(each_database, home):
    with home.database.read() as connection:
        options = {"include_name": lambda name, *_: not (name or "").startswith(SEARCH_INDEX)}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []


def test_a_database_from_a_newer_release_is_refused_untouched(home):
    with home.database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SettingsError, match="newer kefu"):
        Home(load_settings())


def test_a_write_that_fails_leaves_nothing(each_database, home):
    with pytest.raises(ZeroDivisionError), home.database.write("lock"):
        home.database.set_flag("half", "done")
        1 / 0  # noqa: B018
    assert home.database.flag("half") is None


def test_a_thread_has_one_holder_at_a_time(each_database, home):
    one, other = thread_locks(home.database), thread_locks(home.database)
    release = one.attempt("t1")
    assert (one.attempt("t1"), other.attempt("t1")) == (None, None)
    other.attempt("t2")()
    release()
    other.attempt("t1")()
    one.close()
    other.close()
