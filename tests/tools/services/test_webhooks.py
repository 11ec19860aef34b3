import base64
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from standardwebhooks import Webhook

from kefu.settings import load_settings
from kefu_tools.contract.errors import SettingsError
from kefu_tools.services import webhooks
from kefu_tools.services.outbox import Outbox
from kefu_tools.services.shop_settings import WebhookSettings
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
    webhook = WebhookSettings(**{"url": shop and shop.url, "secret": SECRET} | settings)
    return Outbox(home.database, [webhooks.Webhook(home.store, webhook, *clock)], *clock)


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
    moved = Response(status=302, headers={"Location": "/elsewhere"})
    with Loopback(respond=lambda body: moved if "address" in body["data"] else {}) as shop:
        assert outbox(home, shop).deliver_due() == 1
        shop.respond = {"ok": True}
        assert outbox(home, shop).deliver_due(retry_now=True) == 2
    assert [body["data"]["address"] for body in shop.requests if "address" in body["data"]] == ["first"] * 2 + [
        "second"
    ]


def test_another_orders_event_leaves_while_the_shop_hangs_on_one(home):
    home.store.ledger.change(home.store.order("70001"), "address", "stuck")
    refund(home)
    refund_arrived = threading.Event()

    def answer(body):
        if "address" in body["data"]:
            return Response(drop=True) if refund_arrived.wait(15) else {}
        refund_arrived.set()
        return {"ok": True}

    with Loopback(respond=answer) as shop:
        assert outbox(home, shop).deliver_due() == 1
    assert [event.event for event in outbox(home, shop).waiting()] == ["order.address_changed"]


def test_after_a_410_nothing_is_sent_or_lost_until_the_url_changes_or_the_shop_asks(home):
    sent, clock = refund(home), Clock()
    with Loopback(respond=failure(410)) as gone, Loopback(respond={"ok": True}) as new:
        outbox(home, gone, clock).deliver_due()
        home.store.ledger.change(home.store.order("70001"), "address", "new")
        clock.skip(7200)
        assert (outbox(home, gone, clock).deliver_due(), len(gone.requests)) == (0, 1)
        outbox(home, gone, clock).deliver_due(retry_now=True)
        assert len(gone.requests) > 1
        clock.skip(7200)
        assert outbox(home, new, clock).deliver_due() == 2
    assert sent.id in [body["id"] for body in new.requests]


def test_the_shop_gets_as_long_to_answer_as_standard_webhooks_asks():
    assert 15 <= WebhookSettings().timeout <= 30


@pytest.mark.parametrize(
    ("secret", "warned"),
    [(SECRET, []), ("whsec_YQ", ["24 to 64"]), ("s" * 32, ["whsec_"]), ("s", ["24 to 64", "whsec_"])],
)
def test_a_secret_outside_the_standard_is_warned_of(home, caplog, secret, warned):
    outbox(home, None, url="https://shop.example/hook", secret=secret)
    assert [phrase for phrase in ("24 to 64", "whsec_") if phrase in caplog.text] == warned


def test_a_plain_secret_is_verified_by_a_standard_library_in_the_way_that_the_warning_says(home):
    refund(home)
    with Loopback([{}]) as shop:
        outbox(home, shop, secret="an old secret").deliver_due()
    library = Webhook(f"whsec_{base64.b64encode(b'an old secret').decode()}")
    assert library.verify(json.dumps(shop.requests[0], ensure_ascii=False), dict(shop.headers[0])) == shop.requests[0]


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
    sent, box = refund(home), home.outbox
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
