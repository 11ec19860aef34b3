import gc
import os
import shutil
import uuid
from contextlib import ExitStack
from datetime import datetime

import pytest
from hypothesis import settings as hypothesis_settings

from kefu import Agent
from kefu.home import Home
from kefu.settings import load_settings
from kefu.testing import ScriptedModel
from kefu_tools.contract.results import Caller
from tests.loopback import Loopback

NOW = datetime.fromisoformat("2026-06-29T14:30:00+08:00")

hypothesis_settings.register_profile("kefu", derandomize=True, max_examples=60, deadline=None, database=None)
hypothesis_settings.load_profile("kefu")


@pytest.fixture(autouse=True)
def isolated(request, tmp_path, monkeypatch):
    """No test sees the developer's home, keys or `.env`, and only those marked `real_model` download a model."""
    for name in list(os.environ):
        if name.startswith(("KEFU_", "OPENAI_", "LANGSMITH_")) and not name.startswith("KEFU_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KEFU_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("KEFU_NOW", NOW.isoformat())
    if not request.node.get_closest_marker("real_model"):
        monkeypatch.setenv("KEFU_KNOWLEDGE__EMBEDDINGS", "none")
        monkeypatch.setenv("KEFU_REPLIES__MODE", "checked")  # Or a loopback server would have to play the reviewer.


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def each_database(request, monkeypatch, isolated):
    """Runs a test on SQLite and on a new PostgreSQL database. Ask for it before `home` or `agent`."""
    if request.param == "sqlite":
        yield
        return
    import psycopg

    server, name = os.environ["KEFU_TEST_POSTGRES"], f"kefu_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        monkeypatch.setenv("KEFU_DATABASE_URL", f"{server.rsplit('/', 1)[0]}/{name}")
        yield
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def home():
    with Home(load_settings()) as opened:
        yield opened


@pytest.fixture(scope="session")
def demo_home(tmp_path_factory):
    """Made once, since copying a home is quicker than creating one."""
    folder = tmp_path_factory.mktemp("demo")
    Home(load_settings(home=folder, now=NOW, knowledge={"embeddings": "none"})).close()
    return folder


@pytest.fixture
def strategy():
    return "tools"


@pytest.fixture
def opened(demo_home, tmp_path):
    shutil.copytree(demo_home, tmp_path / "home")
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(opened, strategy):
    """Opens an agent that plays a script. Agents of one test share a home."""

    def start(*script, respond=None, limits=None, **options):
        model = ScriptedModel(script, respond=respond)
        settings = {"limits": limits or {}} | options.pop("settings", {})
        return opened.enter_context(Agent(strategy, model=model, settings=settings, **options))

    return start


def caller(language="en", customer="c1001"):
    return Caller(customer=customer, thread="t1", language=language, now=NOW)


@pytest.fixture
def serve(opened, strategy):
    """Opens an agent whose model is behind a loopback HTTP server, and returns both."""

    def serve(*script, respond=None, **limits):
        server = opened.enter_context(Loopback(script, respond=respond))
        settings = {"base_url": server.url, "api_key": "sk-test-0123456789", "limits": limits}
        return opened.enter_context(Agent(strategy, model="mock", settings=settings)), server

    return serve


# Nearly every test in these folders starts a server or a whole comparison.
_SLOW_FOLDERS = {"server", "channels", "services", "comparison"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name in _SLOW_FOLDERS:
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Spare the garbage collector from walking every imported library again and again, a tenth of the run's time."""
    gc.freeze()
