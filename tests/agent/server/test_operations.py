import errno
import logging
import os
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy.exc import OperationalError

from kefu.server.pages import wording
from tests.agent.server.serving import MESSAGES, REFUND, Gate, wait_until
from tests.agent.server.staffing import failing
from tests.loopback import Loopback


def test_health_needs_no_token_and_fails_with_the_database(serve, monkeypatch):
    site = serve()
    assert site.anyone.get("/healthz").json() == {"status": "ok"}
    assert site.anyone.head("/healthz").status_code == 200
    monkeypatch.setattr(site.agent.home.database, "flag", failing(OperationalError("", None, Exception("down"))))
    assert site.anyone.get("/healthz").status_code == 503


def test_a_full_disk_gives_503_and_fails_the_health_check_until_there_is_room(serve):
    resource = pytest.importorskip("resource")
    site = serve(respond="Hello.")
    site.say("Hi there").raise_for_status()
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))  # No file can be written to.
    try:
        refused, health = site.say("Are you there?", message_id="m1"), site.anyone.get("/healthz")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (refused.status_code, refused.headers["Retry-After"], health.status_code) == (503, "5", 503)
    assert site.say("Are you there?", message_id="m1").json()["text"] == "Hello."
    assert site.anyone.get("/healthz").status_code == 200


@pytest.mark.parametrize(
    "error", [sqlite3.OperationalError("database or disk is full"), OSError(errno.EMFILE, "Too many open files")]
)
@pytest.mark.slow
def test_an_outage_below_the_store_is_a_503_too(serve, monkeypatch, error):
    site = serve()
    monkeypatch.setattr(site.agent.shop.tickets, "waiting", failing(error))
    assert site.staff.get("/v1/staff/tickets").json()["error"] == "unavailable"


@pytest.mark.postgres
@pytest.mark.parametrize("each_database", ["postgres"], indirect=True)
def test_while_postgresql_is_down_requests_get_503_and_afterwards_they_work(each_database, serve):
    import psycopg

    site = serve(respond="Hello.")
    site.say("Hi there").raise_for_status()
    name = site.agent.home.database.engine.url.database
    with psycopg.connect(os.environ["KEFU_TEST_POSTGRES"], autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name])
        answers = [site.say("Anyone?"), site.customer.get(MESSAGES), site.staff.get("/v1/staff/tickets")]
        answers.append(site.anyone.get("/healthz"))
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert [answer.status_code for answer in answers] == [503] * 4
    assert site.anyone.get("/healthz").status_code == 200
    assert site.say("Anyone?").json()["text"] == "Hello."


def test_a_message_above_the_cap_on_running_turns_gets_503_and_can_be_sent_again(serve):
    first = Gate("Hello.")
    site = serve([first, "Hello."], settings={"limits": {"running_turns": 1}})
    with ThreadPoolExecutor(1) as pool:
        pool.submit(site.say, "Hi there")
        assert first.reached.wait(60)
        refused = site.customer.post("/v1/threads/t2/messages", json={"text": "Hi there"})
        first.opened.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
    assert site.customer.post("/v1/threads/t2/messages", json={"text": "Hi there"}).json()["text"] == "Hello."


def test_with_a_metrics_token_only_that_opens_the_metrics(serve):
    site = serve(settings={"server": {"metrics_token": "m" * 32}})
    clients = [site.anyone, site.staff, site.client("m" * 31), site.client("m" * 32)]
    assert [client.get("/metrics").status_code for client in clients] == [401, 401, 401, 200]


def test_metrics_count_by_route_and_name_no_thread(serve):
    site = serve(["Hello."])
    site.say("Hi there")
    site.anyone.get("/no/such/t1")
    metrics = site.anyone.get("/metrics").text
    assert 'kefu_requests_total{method="POST",route="/v1/threads/{thread}/messages",status="200"} 1.0' in metrics
    assert "kefu_model_calls_total 1.0" in metrics
    assert "t1" not in metrics


def test_a_crash_is_a_500_and_logs_hold_no_token_or_phone_number(serve, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG, "kefu")
    site = serve()
    token, phone = site.token("13800138000"), "13800138000"
    monkeypatch.setattr(site.agent, "astream", failing(RuntimeError(f"{phone} {token}")))
    response = site.client(token).post(f"/v1/threads/{phone}/messages?token={token}", json={"text": phone})
    assert (response.status_code, response.json()["error"]) == (500, "internal")
    wait_until(lambda: "POST /v1/threads/{thread}/messages 500" in caplog.text)
    assert "RuntimeError" in caplog.text
    assert not any(private in text for private in (token, phone) for text in (caplog.text, response.text))


def test_a_confirmed_refund_leaves_by_webhook_with_nobody_asking(serve):
    with Loopback([{}]) as shop:
        site = serve([REFUND], settings={"webhook": {"url": shop.url, "secret": "s" * 32}})
        site.answer(site.say("Refund 88231, it no longer docks").json(), "confirm")
        wait_until(lambda: shop.requests)
    assert site.agent.shop.refunds("88231")[0].id in str(shop.requests[0])


@pytest.mark.slow
def test_a_stuck_webhook_does_not_hold_up_an_event_that_comes_later(serve):
    stuck = Gate({})
    with Loopback([stuck], respond={"ok": True}) as shop:
        store = serve(settings={"webhook": {"url": shop.url, "secret": "s" * 32, "timeout": 60}}).agent.shop
        store.ledger.change(store.order("70001"), "address", "first")
        assert stuck.reached.wait(60)
        store.ledger.change(store.order("70002"), "address", "second")
        wait_until(lambda: len(shop.requests) == 2, 30)
        stuck.opened.set()
    assert [body["data"]["order_id"] for body in shop.requests] == ["70001", "70002"]


@pytest.mark.slow
def test_stopping_finishes_the_webhook_under_way_and_leaves_the_rest_waiting(serve, monkeypatch):
    first = Gate({})
    with Loopback([first], respond={"ok": True}) as shop:
        site = serve(settings={"webhook": {"url": shop.url, "secret": "s" * 32}})
        store, outbox = site.agent.shop, site.agent.home.outbox
        with store.database.write():
            for number in range(20):
                store.ledger.change(store.order("70001"), "address", str(number))
        assert first.reached.wait(60)
        interrupt = outbox.interrupt
        monkeypatch.setattr(outbox, "interrupt", lambda: (interrupt(), first.opened.set()))
        site.server.should_exit = True
        site.thread.join()
    assert (len(shop.requests), len(list(outbox.waiting()))) == (1, 19)


def test_pages_and_api_docs_load_only_from_this_host(serve):
    site = serve()
    for path in ("/", "/inbox", "/overview", "/docs"):
        loaded = re.findall(r'(?:src|href)="([^"]+)"', site.anyone.get(path).text)
        assert loaded and not any("//" in address for address in loaded)
        assert {site.anyone.get(address).status_code for address in loaded} == {200}
    assert site.customer.get(MESSAGES).headers["Cache-Control"] == "no-store"


def test_a_page_speaks_the_language_asked_for_then_the_browsers_then_the_shops(serve):
    site = serve()

    def language(path, accepted):
        return re.search(r'<html lang="(\w+)', site.anyone.get(path, headers={"Accept-Language": accepted}).text)[1]

    assert language("/?lang=zh", "en-GB,en;q=0.9") == "zh"
    assert language("/", "it-IT, en-GB;q=0.9") == "en"
    assert (language("/", "de-DE"), language("/inbox", "de-DE, en")) == ("de", "en")
    assert language("/?lang=../x", "it") == "zh"


def test_both_languages_have_every_phrase_with_the_same_blanks():
    def shape(value):
        if isinstance(value, dict):
            return {key: shape(inner) for key, inner in value.items()}
        return [shape(inner) for inner in value] if isinstance(value, list) else set(re.findall(r"{\w+}", value))

    for subject in ("pages", "staff"):
        assert shape(wording.entry("zh", subject)) == shape(wording.entry("en", subject))
