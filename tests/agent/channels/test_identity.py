import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu.channels.proofs import is_only_an_order, proofs_in
from kefu.testing import call
from kefu_tools.shop.phones import same_phone
from kefu_tools.shop.records import lookup_key
from tests.agent.server.serving import REFUND

PHONE = "13800001001"
WHERE = call("query_order", order_id="88231")
FOUND = [WHERE, "It was delivered."]


def signed(identifier, verified=True):
    return {"hmac_verified": verified, "sender": {"identifier": identifier, "email": "c1001", "phone_number": PHONE}}


@pytest.mark.parametrize(
    ("text", "order_id", "contact"),
    [
        ("88231 ann@example.com", "88231", "ann@example.com"),
        ("It's #1001, and my e-mail is ann99@example.com.", "#1001", "ann99@example.com"),
        ("订单号８８２３１，手机号13800001001", "88231", "13800001001"),
        ("邮箱ann@example.com订单A-17", "A-17", "ann@example.com"),
        ("88231 138 0000 1001", "88231", "138 0000 1001"),
        ("+1 (415) 555-0100 1001", "1001", "+1 (415) 555-0100"),
        ("13800001001\n202606290001", "202606290001", "13800001001"),
        ("113-1234567-1234567 415-555-0100", "113-1234567-1234567", "415-555-0100"),
        ("2 of 88231, bought 2026-06-01, 13800001001", "88231", "13800001001"),
    ],
)
def test_a_proof_is_found_however_it_is_written(text, order_id, contact):
    assert (order_id, contact) in [(proof.order_id, proof.contact) for proof in proofs_in(text)]


@pytest.mark.parametrize("text", ["Where is 88231?", "202606290001", "ann@example.com", "88231 on 2026-06-01", ""])
def test_half_a_proof_is_none(text):
    assert proofs_in(text) == []


@pytest.mark.parametrize(("text", "only"), [("88231", True), ("订单号是88231。", True), ("cancel 88231", False)])
def test_an_order_number_alone_is_told_from_a_request(text, only):
    assert is_only_an_order(text) == only


@given(st.sampled_from(["", "#", "SO-"]), st.integers(1000, 10**18), st.sampled_from([" ", ", ", "\n", "，电话"]))
def test_any_order_number_is_read_beside_its_phone(prefix, number, between):
    order_id = f"{prefix}{number}"
    proofs = proofs_in(f"{order_id}{between}{PHONE}")
    assert any(proof.order_id == order_id and same_phone(proof.contact, PHONE) for proof in proofs)


@given(st.text("0123456789 +-()@.a#", max_size=80))
def test_a_message_is_one_guess_at_each_of_a_few_orders(text):
    orders = [lookup_key(proof.order_id) for proof in proofs_in(text, "88231")]
    assert len(set(orders)) == len(orders) <= 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("meta", "enforced", "is_known"),
    [(signed("c1001"), True, True), (signed("c1001", False), True, False), (signed("c1001"), False, False)],
)
def test_only_an_identity_that_the_shop_signed_opens_orders(chatwoot, connect, meta, enforced, is_known):
    chatwoot.meta = meta
    connect(chatwoot, FOUND, chatwoot=chatwoot.settings | {"identity_enforced": enforced})
    assert ("It was delivered." if is_known else "verify your order") in chatwoot.ask("Where is order 88231?")


@pytest.mark.slow
def test_a_visitor_who_signs_in_carries_on_and_one_who_signs_out_is_a_visitor_again(chatwoot, connect):
    script = [WHERE, *FOUND, "Hello.", WHERE]
    connect(chatwoot, script, chatwoot=chatwoot.settings | {"identity_enforced": True})
    chatwoot.ask("Where is order 88231?")
    chatwoot.meta = signed("c1001")
    assert chatwoot.ask("I have signed in") == "It was delivered.\n\nHello."
    chatwoot.meta = signed(None, False)
    assert "verify your order" in chatwoot.ask("Where is order 88231?")


@pytest.mark.slow
def test_a_proof_may_come_in_two_messages_and_the_first_question_is_then_answered(wechat, connect):
    connect(wechat, [call("list_orders"), WHERE, "已经签收了。"])
    assert "请发送订单号" in wechat.ask("我的快递到哪了？")
    assert "手机号或邮箱" in wechat.ask("88231")
    assert wechat.ask(PHONE) == "谢谢，订单 88231 已验证。\n\n已经签收了。"


@pytest.mark.slow
def test_wrong_guesses_share_the_guest_forms_limit_and_tell_nothing(chatwoot, connect):
    site = connect(chatwoot, server={"guests": True, "guest_tries_per_order": 2})
    assert chatwoot.ask("Order 88231, phone 13800009999") == chatwoot.ask("Order 12345, phone 13800009999")
    assert site.anyone.post("/v1/guests", json={"order_id": "88231", "contact": "1"}).status_code == 404
    assert "too many wrong tries" in chatwoot.ask(f"Order 88231 and my phone is {PHONE}", who=2)


@pytest.mark.slow
def test_with_guests_off_a_right_proof_opens_nothing(chatwoot, connect):
    connect(chatwoot, [WHERE], server={})
    assert "can't look at orders here" in chatwoot.ask(f"Where is order 88231? My phone is {PHONE}")


@pytest.mark.slow
def test_a_guest_proves_a_second_order_but_a_new_address_is_no_proof(chatwoot, connect):
    site = connect(chatwoot, ["Noted.", call("query_order", order_id="70001"), "I cannot find it."])
    chatwoot.ask(f"Order 88231 and my phone is {PHONE}")
    assert chatwoot.ask("Room 1203, 13900002002") == "Noted."
    assert "For another, send its number" in chatwoot.ask("Where is order 70001?")
    assert "order 70001 is verified" in chatwoot.ask(f"70001 {PHONE}")
    assert sorted(site.agent.shop.threads.of_guests().values()) == ["70001", "88231"]


@pytest.mark.slow
def test_a_proof_lapses_and_its_button_then_changes_nothing(chatwoot, connect, monkeypatch):
    site = connect(chatwoot, [REFUND, WHERE])
    chatwoot.ask(f"88231 {PHONE}")
    assert "Please confirm" in chatwoot.ask("Refund it, it no longer docks")
    real = time.time
    monkeypatch.setattr(time, "time", lambda: real() + 31 * 60)
    assert "no longer open" in chatwoot.tap("Confirm")
    assert "verify your order" in chatwoot.ask("Where is order 88231?")
    assert site.agent.shop.refunds("88231") == []


@pytest.mark.slow
def test_a_question_that_comes_with_its_proof_is_answered_at_once(chatwoot, connect):
    connect(chatwoot, FOUND)
    answer = chatwoot.ask(f"Could you tell me where my order 88231 has got to? My phone is {PHONE}")
    assert answer == "Thank you, order 88231 is verified.\n\nIt was delivered."
