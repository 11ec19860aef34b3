"""`kefu serve` as real processes, with both channels."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.agent.channels.test_conversations import PERSON, PHONE
from tests.agent.server.serving import wait_until
from tests.agent.server.test_command import serving
from tests.loopback import Loopback, completion, wire_call

pytestmark = pytest.mark.slow


def test_two_workers_lose_and_double_nothing_though_one_is_killed_in_mid_turn(chatwoot, wechat, monkeypatch):
    orders = {chatwoot: "88231", wechat: "70001"}
    is_hanging, is_killed = threading.Event(), threading.Event()

    def model(request):
        last = json.dumps(request["messages"][-1])
        if "headphones" in last and not is_hanging.is_set():
            is_hanging.set()
            is_killed.wait(60)
        if "no longer docks" in last and request["messages"][-1]["role"] == "user":
            return completion(
                calls=[wire_call("apply_refund", {"order_id": "88231", "kind": "quality", "reason": "x"})]
            )
        if "Cancel order" in last and request["messages"][-1]["role"] == "user":
            return completion(calls=[wire_call("cancel_order", {"order_id": "70001"})])
        return "We do."

    def converse(service):
        assert service.ask("Do you sell headphones?", times=3) == "We do."
        request = "Refund 88231, it no longer docks" if service is chatwoot else "Cancel order 70001"
        assert "verify your order" in service.ask(request, times=3)
        assert "Please confirm" in service.ask(f"{orders[service]} {PHONE}", times=3)
        assert "RF" in service.tap("Confirm")
        assert "ticket" in service.ask(PERSON, times=3)
        wait_until(service.is_with_staff)

    monkeypatch.setenv("KEFU_SERVER__GUESTS", "true")
    for service in orders:
        for name, value in service.settings.items():
            monkeypatch.setenv(f"KEFU_{service.name}__{name}".upper(), value)
    with Loopback(respond=model) as server, serving(server, monkeypatch, 2) as (process, client):
        chatwoot.kefu = wechat.kefu = str(client.base_url).rstrip("/")
        with ThreadPoolExecutor() as pool:
            first = pool.submit(converse, chatwoot)
            assert is_hanging.wait(60)
            wait_until(lambda: chatwoot.acknowledged == 3)
            [asking] = [child for child in psutil.Process(process.pid).children() if is_calling(child, server)]
            asking.kill()
            is_killed.set()
            converse(wechat)
            first.result()
    assert [len(service.texts()) for service in orders] == [5, 5]


def is_calling(process, server):
    return any(each.raddr and each.raddr.port == server.server_port for each in process.net_connections())
