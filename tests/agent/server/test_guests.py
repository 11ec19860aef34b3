from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest

from kefu.server import guests
from kefu.server.tokens import read_token
from kefu.testing import call
from kefu_tools.shop.records import Order
from tests.agent.server.serving import MESSAGES, REFUND

ON = {"server": {"guests": True}}


def prove(site, order_id="88231", contact="c1001@example.com"):
    return site.anyone.post("/v1/guests", json={"order_id": order_id, "contact": contact})


def test_guests_are_off_by_default(serve):
    site = serve()
    assert prove(site).status_code == 404
    assert 'id="guest"' not in site.anyone.get("/").text


def test_a_guest_gets_one_order_and_nothing_else_of_its_customer(serve):
    script = ["Hello.", [call("query_order", order_id="70004"), call("list_orders")], "That is all.", REFUND]
    site = serve(script, settings=ON)
    site.say("Hi there")
    given = prove(site, " #８８２３１\n").json()
    assert given["expires_in"] == 1800
    guest = site.client(given["token"])
    assert guest.get("/v1/threads").json() == {"threads": []}
    assert [guest.get(path).status_code for path in (MESSAGES, "/v1/staff/tickets")] == [403, 403]

    guest.post("/v1/threads/g1/messages", json={"text": "Where is 70004, and what else did I order?"})
    other, listed = site.agent.turns("g1", customer=read_token(site.secret, given["token"]).sub)[0].reply.steps
    assert other.outcome == "not_found"
    assert "88231" in listed.observation and "7000" not in listed.observation
    asked = guest.post("/v1/threads/g1/messages", json={"text": "Refund 88231, it no longer docks"}).json()
    guest.post(f"/v1/threads/g1/pending/{asked['pending']['id']}/confirm")
    assert [refund.customer_id for refund in site.agent.shop.refunds("88231")] == ["c1001"]


def test_a_wrong_guess_is_answered_as_an_unknown_order_is(serve):
    site = serve(settings=ON)
    tries = [("88231", "c1002@example.com"), ("00000", "c1001@example.com"), ("88231\x00", " "), ("88231", "1001")]
    answers = {(answer.status_code, answer.text) for answer in (prove(site, *each) for each in tries)}
    assert [status for status, _ in answers] == [404]


def test_guesses_at_one_order_are_limited_across_workers_until_the_hour_is_up(each_database, serve, monkeypatch):
    workers = [serve(settings=ON), serve(settings=ON)]
    assert {prove(workers[0]).status_code for _ in range(6)} == {200}
    for number in ("88231", "00000"):
        with ThreadPoolExecutor(8) as pool:
            tries = [pool.submit(prove, workers[n % 2], " " * n + number, f"1380000000{n}") for n in range(8)]
        assert sorted(each.result().status_code for each in tries) == [404] * 5 + [429] * 3
    locked = prove(workers[0])
    assert locked.status_code == 429 and 0 < int(locked.headers["Retry-After"]) <= 3600
    assert prove(workers[0], "70004").status_code == 200
    monkeypatch.setattr(guests, "WINDOW", timedelta(0))
    assert prove(workers[0]).status_code == 200


def test_one_clients_guesses_are_limited_over_all_orders(serve):
    site = serve(settings={"server": {"guests": True, "guest_tries_per_client": 2}})

    def guess(number, address):
        proof = {"order_id": number, "contact": "a@example.com"}
        return site.anyone.post("/v1/guests", json=proof, headers={"X-Forwarded-For": address}).status_code

    assert [guess(str(n), f"2001:db8::{n}") for n in range(3)] == [404, 404, 429]
    assert guess("3", "2001:db8:1::1") == 404


@pytest.mark.parametrize(
    ("stored", "given", "matches"),
    [
        ("Ann@Example.com", " ann@example.COM ", True),
        ("13800001001", "+86 138-0000-1001", True),
        ("+86 13800001001", "１３８００００１００１", True),
        ("'13800001001", "0086 13800001001", True),
        ("+44 (0)20 7946 0018", "020 7946 0018", True),
        ("(415) 555-0100", "+1 415 555 0100", True),
        ("13800001001", "00001001", False),
        ("13800001001", "800001001", False),
        ("+8613800001001", "+3800001001", False),
        ("+1 415 555 0100", "555 0100", False),
        ("+1 415 555 0100", "55550100", False),
        ("+1 415 555 0100", "155550100", False),
        ("+86 138 0000 1001", "3800001001", False),
        ("+353 85 012 3456", "085 012 3456", True),
        ("138****1001", "138****1001", False),
        ("a***@example.com", "a***@example.com", False),
        ("00000000000", "00000000000", False),
        ("", " ", False),
    ],
)
def test_a_contact_matches_however_it_is_written_but_never_in_part(stored, given, matches):
    contact = {"email" if "@" in stored else "phone": stored}
    order = Order(id="1", customer_id="c", status="paid", total=Decimal(1), currency="CNY", **contact)
    assert guests.is_contact_of(order, given) is matches
