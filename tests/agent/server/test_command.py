"""`kefu serve` as a real process, against a scripted model on loopback."""

import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
from typer.testing import CliRunner

from kefu import Agent
from kefu.cli import app
from kefu.server.tokens import read_token
from kefu.testing import ScriptedModel
from kefu_tools.contract.errors import SettingsError
from tests.agent.server.serving import MESSAGES, STREAM, Gate, wait_until
from tests.loopback import Loopback, completion, wire_call


def kefu(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout.strip()


@contextmanager
def serving(model, monkeypatch, workers):
    for name, value in {"KEFU_MODEL": "scripted", "OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "none"}.items():
        monkeypatch.setenv(name, value)
    command, log = [Path(sys.executable).with_name("kefu"), "serve", "--port=0", f"--workers={workers}"], Path("log")
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            wait_until(lambda: log.read_text().count("startup complete") == workers or process.poll(), 180)
            url = re.search(r"http://127\.0\.0\.1:\d+", log.read_text())[0]
            headers = {"Authorization": f"Bearer {kefu('token', 'c1001')}", "Connection": "close"}
            with httpx2.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as client:
                yield process, client
        finally:
            process.terminate()


def test_token_prints_one_that_the_printed_secret_verifies():
    customer = read_token(kefu("secret"), kefu("token", "c1001"))
    staff = read_token(kefu("secret"), kefu("token", "lin", "--staff", "--minutes", "5"))
    assert [(claims.sub, claims.role) for claims in (customer, staff)] == [("c1001", "customer"), ("lin", "staff")]
    assert 0 < staff.exp - time.time() <= 300


def test_a_port_in_use_is_one_clear_line():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SettingsError, match="Cannot listen"):
        kefu("serve", "--port", str(taken.getsockname()[1]))


@pytest.mark.slow
@pytest.mark.parametrize(("workers", "stop", "headers"), [(1, signal.SIGINT, {}), (2, signal.SIGTERM, STREAM)])
def test_shutdown_lets_a_running_turn_finish(monkeypatch, workers, stop, headers):
    answer = Gate("Hello.")
    with Loopback([answer]) as model, serving(model, monkeypatch, workers) as (process, client):
        with ThreadPoolExecutor() as pool:
            sent = pool.submit(client.post, MESSAGES, json={"text": "Hi there"}, headers=headers)
            assert answer.reached.wait(60)
            process.send_signal(stop)
            wait_until(lambda: "Shutting down" in Path("log").read_text())
            answer.opened.set()
            assert "Hello." in sent.result().text
        assert process.wait(60) == 0
    assert "Traceback" not in Path("log").read_text()


@pytest.mark.slow
def test_metrics_add_up_over_all_workers(monkeypatch):
    with (
        Loopback(respond="Hello.") as model,
        serving(model, monkeypatch, 2) as (_, client),
        ThreadPoolExecutor(8) as pool,
    ):
        list(pool.map(lambda n: client.post(f"/v1/threads/t{n}/messages", json={"text": "Hi there"}), range(16)))
        scrapes = list(pool.map(lambda _: client.get("/metrics").text, range(16)))
    assert all("kefu_model_calls_total 16.0" in scrape for scrape in scrapes)


@pytest.mark.slow
def test_a_worker_takes_all_the_files_that_it_may_and_runs_no_more_turns_than_they_allow(monkeypatch):
    program = (
        "import resource; from kefu.server.run import open_configured;"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (256, 1024));"
        "limits = open_configured(None, None, None).settings.limits;"
        "print(resource.getrlimit(resource.RLIMIT_NOFILE)[0], limits.running_turns, limits.message_chars)"
    )
    monkeypatch.setenv("KEFU_LIMITS__MESSAGE_CHARS", "500")
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["1024", "448", "500"]


@pytest.mark.slow
def test_the_customer_is_told_of_a_rejection_though_the_server_is_killed_in_mid_turn(each_database, monkeypatch):
    refund = wire_call("apply_refund", {"order_id": "70004", "kind": "quality", "reason": "broken"})
    answer = Gate("Hello.")
    with Loopback([completion(calls=[refund]), answer]) as model, serving(model, monkeypatch, 1) as (process, client):
        pending = client.post(MESSAGES, json={"text": "Refund 70004, it is broken"}).json()["pending"]
        client.post(f"/v1/threads/t1/pending/{pending['id']}/confirm").raise_for_status()
        staff = {"Authorization": f"Bearer {kefu('token', 'lin', '--staff')}"}
        [ticket] = client.get("/v1/staff/tickets", headers=staff).json()["tickets"]
        with ThreadPoolExecutor() as pool:
            pool.submit(client.post, MESSAGES, json={"text": "Any news?"})
            assert answer.reached.wait(60)
            client.post(f"/v1/staff/tickets/{ticket['id']}/reject", json={"note": "It fell."}, headers=staff)
            process.kill()
            answer.opened.set()
    with Agent(model=ScriptedModel()) as agent:
        assert [turn.actor for turn in agent.turns("t1") if "It fell." in turn.text] == ["staff:lin"]
