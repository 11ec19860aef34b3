import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from standardwebhooks import Webhook

from kefu.settings import load_settings
from kefu_tools.contract.errors import SettingsError
from kefu_tools.services.shop_settings import WebhookSettings
from kefu_tools.services.webhooks import Outbox
from kefu_tools.shop.policy import Allowed
from tests.loopback import Loopback, Response, failure

SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"


class Clock:
    def __init__(self):
        self.now = datetime.now(UTC)

    def __call__(self):
        return self.now

    def skip(self, seconds):
        self.now += timedelta(seconds=seconds)


def outbox(home, shop, *clock, **settings):
    return Outbox(home.database, WebhookSettings(url=shop.url, secret=SECRET, **settings), *clock)


def refund(home, order_id="88231", needs_staff=False):
    allowed = Allowed((), Decimal("1999.00"), needs_staff)
    return home.store.ledger.add_refund(home.store.order(order_id), "quality", "坏了 13800000001", allowed)


def test_a_refund_arrives_once_with_a_signature_that_a_standard_library_accepts(each_database, home):
    sent = refund(home)
    with Loopback(respond={"ok": True}) as shop:
        assert [outbox(home, shop).deliver_due() for _ in range(2)] == [1, 0]
    (body,), (headers,) = shop.requests, shop.headers
    assert Webhook(SECRET).verify(json.dumps(body, ensure_ascii=False), dict(headers)) == body
    assert (body["type"], body["data"]["amount"], headers["Idempotency-Key"]) == (
        "refund.submitted",
        "1999.00",
        sent.id,
    )
    assert home.store.ledger.refund(sent.id).status == "submitted"


@pytest.mark.slow
@pytest.mark.parametrize("frozen", ["2001-01-01T00:00:00Z", "2099-01-01T00:00:00Z"])
def test_retries_back_off_in_real_time_and_repeat_the_same_event(monkeypatch, request, frozen):
    monkeypatch.setenv("KEFU_NOW", frozen)
    home, clock = request.getfixturevalue("home"), Clock()
    refund(home)
    with Loopback([failure(500), Response(drop=True), failure(429, retry_after=600), {}]) as shop:
        box, seen = outbox(home, shop, clock), []
        for seconds in (0, 4, 3, 9, 4, 599, 2):
            clock.skip(seconds)
            box.deliver_due()
            seen.append(len(shop.requests))
    assert seen == [1, 1, 2, 2, 3, 3, 4]
    assert shop.requests == [shop.requests[0]] * 4
    assert list(box.waiting()) == []


def test_a_refused_event_holds_up_only_its_own_order(each_database, home):
    for address in ("first", "second"):
        home.store.ledger.change(home.store.order("70001"), "address", address)
    refund(home)
    with Loopback([Response(status=302, headers={"Location": "/elsewhere"})], respond={"ok": True}) as shop:
        assert outbox(home, shop).deliver_due() == 1
        assert outbox(home, shop).deliver_due(retry_now=True) == 2
    assert [body["data"].get("address") for body in shop.requests] == ["first", None, "first", "second"]


@pytest.mark.slow
def test_workers_that_race_send_each_event_once_and_in_turn(each_database, home):
    for step in range(4):
        for order_id in ("70001", "70002", "70003"):
            home.store.ledger.change(home.store.order(order_id), "address", str(step))
    with Loopback(respond=Response({}, delay=0.01)) as shop, ThreadPoolExecutor(4) as pool:
        delivered = sum(pool.map(lambda _: outbox(home, shop).deliver_due(), range(4)))
        assert delivered + outbox(home, shop).deliver_due() == 12
    for order_id in ("70001", "70002", "70003"):
        assert [body["data"]["address"] for body in shop.requests if body["data"]["order_id"] == order_id] == [*"0123"]


def test_no_connection_is_held_while_the_shop_answers(each_database, home):
    refund(home)
    held = []
    with Loopback(respond=lambda _: held.append(home.database.engine.pool.checkedout()) or {}) as shop:
        outbox(home, shop).deliver_due()
    assert held == [0]


def test_an_event_whose_worker_hangs_goes_to_another_once_its_lease_ends(home):
    refund(home)
    clock, arrived, released = Clock(), threading.Event(), threading.Event()

    def hang(_):
        arrived.set()
        released.wait(30)
        return failure(500)

    with Loopback([hang, {}]) as shop, ThreadPoolExecutor(1) as pool:
        box = outbox(home, shop, clock, timeout=30)
        pool.submit(box.deliver_due)
        arrived.wait(30)
        early = box.deliver_due(retry_now=True)
        clock.skip(141)
        late = box.deliver_due()
        released.set()
    assert (early, late, list(box.waiting())) == (0, 1, [])


def test_a_refund_that_awaits_staff_or_is_already_paid_is_not_sent(home):
    refund(home, "70004", needs_staff=True)
    home.store.ledger.set_status(refund(home).id, "paid", actor="shop")
    with Loopback() as shop:
        assert outbox(home, shop).deliver_due() == 0
    assert (shop.requests, list(outbox(home, shop).waiting())) == ([], [])


def test_with_no_webhook_events_wait(home):
    sent, box = refund(home), Outbox(home.database, WebhookSettings())
    assert (box.deliver_due(), [event.id for event in box.waiting()]) == (0, [sent.id])


def test_a_failure_is_logged_without_the_secret_or_the_customers_words(home, caplog):
    sent = refund(home)
    with Loopback([failure(500, "13800000001")]) as shop:
        outbox(home, shop).deliver_due()
    assert sent.id in caplog.text
    assert "13800000001" not in caplog.text
    assert SECRET not in caplog.text


@pytest.mark.parametrize("table", [{"url": "https://shop.example/hook"}, {"url": "shop.example", "secret": "s"}])
def test_a_webhook_needs_an_http_url_and_a_secret(table):
    with pytest.raises(SettingsError, match="Bad setting webhook"):
        load_settings(webhook=table)
