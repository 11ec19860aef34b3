"""Backing up and erasing, beside customers who go on talking."""

import os
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kefu import Agent
from kefu.cli import app
from kefu.server.tokens import signing_secret
from kefu.testing import ScriptedModel
from kefu_tools.contract.errors import SettingsError, UnavailableError
from tests.agent.server.serving import REFUND, wait_until

pytestmark = pytest.mark.slow


def kefu(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


@contextmanager
def traffic(agent):
    """Another customer writes without a pause. Gives the replies that they have had so far."""
    replies, done = [], threading.Event()

    def talk():
        while not done.is_set():
            replies.append(agent.ask("Hi there", thread="busy", customer="c1002"))

    with ThreadPoolExecutor(1) as pool:
        talking = pool.submit(talk)
        try:
            wait_until(lambda: replies or talking.done())
            yield replies
        finally:
            done.set()
        talking.result()


def restore(backup, monkeypatch):
    monkeypatch.setenv("KEFU_HOME", str(backup))
    if url := os.environ.get("KEFU_DATABASE_URL"):
        subprocess.run(["psql", "-qc", "DROP SCHEMA public CASCADE; CREATE SCHEMA public", url], check=True)
        subprocess.run(["pg_restore", "--no-owner", f"--dbname={url}", backup / "kefu.dump"], check=True)


def test_a_backup_taken_under_traffic_restores_to_a_working_shop(each_database, tmp_path, monkeypatch):
    with Agent(model=ScriptedModel([REFUND], respond="Hello.")) as agent:
        (agent.settings.home / "kefu.toml").write_text('[shop]\nname = "Restored"\n')
        secret, pending = signing_secret(agent.home), agent.ask("Refund 88231, it no longer docks").pending
        agent.hand_off(thread="t2")
        with traffic(agent) as replies:
            acknowledged = len(replies)
            assert "Backed up" in kefu("backup", "copies/monday")
    backup = tmp_path / "copies/monday"
    assert ([path.name for path in backup.parent.iterdir()], backup.stat().st_mode & 0o777) == (["monday"], 0o700)

    restore(backup, monkeypatch)
    with Agent(model=ScriptedModel(respond="Hello.")) as agent:
        assert (agent.settings.shop.name, signing_secret(agent.home)) == ("Restored", secret)
        assert [ticket.thread for ticket in agent.desk.waiting()] == ["t2"]
        assert len(agent.turns("busy", customer="c1002")) >= acknowledged
        assert agent.ask("Hi again", thread="busy", customer="c1002").text == "Hello."
        receipt = agent.confirm(pending.id)
        assert [refund.id in receipt.text for refund in agent.shop.refunds("88231")] == [True]


def test_a_backup_overwrites_nothing(home):
    kefu("backup", "copy")
    with pytest.raises(SettingsError, match="already exists"):
        kefu("backup", "copy")
    with pytest.raises(UnavailableError, match="Cannot back up to"):
        kefu("backup", "copy/kefu.db/inside")


def test_a_mistyped_home_is_not_backed_up_as_a_new_shop():
    with pytest.raises(SettingsError, match="no shop in"):
        kefu("backup", "copy", "--home", "hoem")
    assert not Path("hoem").exists()


@pytest.mark.parametrize("file", ["kefu.db", "checkpoints.db"])
def test_erasing_beside_a_reader_says_so_stalls_nobody_and_finishes_when_run_again(start, monkeypatch, file):
    monkeypatch.setattr("kefu_tools.store.database._LOG_SECONDS", 0.3)
    agent, words = start(respond="Hello."), "my cat is called Zanzibar"
    agent.ask(words)
    agent.desk.reply(agent.hand_off().sources[0].ref, words, staff="lin")
    with closing(sqlite3.connect(agent.settings.home / file)) as reader:
        reader.execute("BEGIN").execute("SELECT count(*) FROM sqlite_master").fetchall()
        with traffic(agent), pytest.raises(UnavailableError, match=f"could not finish.*{file}"):
            agent.erase("c1001")
    agent.erase("c1001")
    assert agent.history() == []
    assert not any(b"Zanzibar" in path.read_bytes() for path in agent.settings.home.iterdir() if path.is_file())
