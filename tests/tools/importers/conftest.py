import shutil

import pytest

from kefu.home import Home
from kefu.settings import load_settings
from kefu_tools.store.database import Database


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """A folder with an empty database. Copying it is much quicker than migrating a new one."""
    folder = tmp_path_factory.mktemp("migrated")
    Database(f"sqlite:///{folder / 'kefu.db'}").close()
    return folder


@pytest.fixture
def currency():
    """The shop's."""
    return "CNY"


@pytest.fixture
def store(migrated, tmp_path, monkeypatch, currency):
    monkeypatch.setenv("KEFU_SHOP__CURRENCY", currency)
    shutil.copytree(migrated, tmp_path / "home")
    with Home(load_settings(), empty=True) as opened:
        yield opened.store


@pytest.fixture
def saved(tmp_path):
    def save(content, name="orders.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save
