import time

import jwt
import pytest

from kefu.testing import call
from tests.agent.server.serving import MESSAGES, picture, wait_until

ON = {"server": {"visitors": True}}
SIGN_IN = "/v1/threads/t1/sign-in"
CANCEL = call("cancel_order", order_id="70001")


def admit(site):
    token = site.anyone.post("/v1/visitors").raise_for_status().json()["token"]
    return token, site.client(token)


def test_a_shop_that_takes_no_visitors_gives_and_accepts_no_token(serve):
    site = serve()
    assert site.anyone.post("/v1/visitors").status_code == 404
    assert site.client(site.token("kefu-visitor:1")).get(MESSAGES).status_code == 401


def test_a_thread_passes_with_both_tokens_and_its_question_is_answered(serve):
    site = serve([CANCEL, CANCEL], settings=ON)
    token, visitor = admit(site)
    assert visitor.post(MESSAGES, json={"text": "Cancel order 70001"}).json()["needs_sign_in"]
    assert visitor.post("/v1/threads/t1/photos", content=picture()).status_code == 403

    subject = jwt.decode(token, options={"verify_signature": False})["sub"]
    forged = jwt.encode({"sub": subject, "exp": time.time() + 60}, "x" * 32)
    for wrong in (forged, admit(site)[0], site.token("c1002"), subject):
        assert site.customer.post(SIGN_IN, json={"visitor_token": wrong}).status_code == 403
    assert admit(site)[1].post(SIGN_IN, json={"visitor_token": token}).status_code == 422
    assert site.customer.get(MESSAGES).status_code == 403

    for _ in range(2):
        assert site.customer.post(SIGN_IN, json={"visitor_token": token}).status_code == 204
    wait_until(lambda: site.conversation()["pending"])
    assert [message["role"] for message in site.conversation()["messages"]] == ["customer", "assistant", "assistant"]
    assert visitor.get(MESSAGES).status_code == 403


@pytest.mark.slow
def test_one_address_is_limited_over_all_its_visitors_and_all_workers(each_database, serve, monkeypatch):
    monkeypatch.setattr("kefu.server.clients._HOUR", 10**12)  # So that no hour ends during the test.
    settings = {"server": {"visitors": True, "visitors_per_client": 2, "visitor_messages_per_client": 1}}
    first, second = serve(["Hello."], settings=settings), serve(["Hello."], settings=settings)
    (_, one), (_, other) = admit(first), admit(second)
    refused = first.anyone.post("/v1/visitors")
    assert refused.status_code == 429 and int(refused.headers["Retry-After"]) > 0
    assert one.post(MESSAGES, json={"text": "Hi there"}).status_code == 200
    assert other.post("/v1/threads/t2/messages", json={"text": "Hi there"}).status_code == 429
    assert other.post("/v1/threads/t2/hand-off").status_code == 200
    assert second.customer.post("/v1/threads/t3/messages", json={"text": "Hi there"}).status_code == 200
