import pytest

from kefu.settings import load_settings
from kefu_tools.contract.errors import SettingsError
from tests.agent.server.serving import MESSAGES, STREAM

JSON = {"Content-Type": "application/json"}


def test_a_bad_message_gets_422_and_costs_no_model_call(serve):
    site = serve(settings={"server": {"messages_per_minute": 100}})
    bodies = [
        b"",
        b"{",
        b"[]",
        b"{}",
        b'{"text": ""}',
        b'{"text": " \\n "}',
        b'{"text": 7}',
        b'{"text": "\\ud800"}',
        b'{"text": "hi", "customer": "c1002"}',
        b'{"text": "hi", "message_id": "\\u0000"}',
        b'{"text": "hi", "message_id": "%s"}' % (b"m" * 1000),
        b'{"text": "%s"}' % (b"a" * 2001),
        b'{"text": "\xff"}',
        b"[" * 20_000,
    ]
    for body in bodies:
        for headers in (JSON, JSON | STREAM):
            response = site.customer.post(MESSAGES, content=body, headers=headers)
            assert (response.status_code, response.json()["error"]) == (422, "invalid"), body[:50]
    for thread in ("%00", "t" * 500):
        assert site.customer.get(f"/v1/threads/{thread}/messages").status_code == 422
    assert site.agent.model.requests == []


def test_a_form_post_is_told_to_send_json(serve):
    assert "Content-Type: application/json" in serve().customer.post(MESSAGES, data={"text": "hi"}).json()["message"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_gets_413(serve, chunked):
    site = serve()
    body = b'{"text": "%s"}' % (b"a" * 40_000)
    response = site.customer.post(MESSAGES, content=iter([body[:100], body[100:]]) if chunked else body, headers=JSON)
    assert (response.status_code, response.json()["error"]) == (413, "too_large")
    assert "32768" in response.json()["message"]
    assert site.agent.model.requests == []


def test_the_longest_message_fits_even_when_every_character_is_escaped(serve):
    body = b'{"text": "%s"}' % (b"\\ud83d\\ude00" * 2000)
    assert serve(["Hello."]).customer.post(MESSAGES, content=body, headers=JSON).status_code == 200


def test_a_flood_gets_429_and_holds_up_nobody_else(serve):
    site = serve(respond=lambda _: "Hello.", settings={"server": {"messages_per_minute": 2, "reads_per_minute": 1}})
    assert [site.say("Hi there").status_code for _ in range(2)] == [200, 200]
    refused = site.client(site.token("c1001")).post("/v1/threads/t2/messages", json={"text": "Hi there"})
    assert (refused.status_code, refused.json()["error"]) == (429, "rate_limited")
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    assert len(site.agent.model.requests) == 2
    assert [site.customer.get(MESSAGES).status_code for _ in range(2)] == [200, 429]
    assert site.client(site.token("c1002")).post("/v1/threads/t3/messages", json={"text": "Hi"}).status_code == 200


def test_only_listed_sites_may_call_the_api_or_frame_the_chat(serve, monkeypatch):
    monkeypatch.setenv("KEFU_SERVER__ALLOWED_ORIGINS", "https://Shop.example/, https://m.shop.example")
    site = serve()

    def allowed(origin):
        return site.anyone.get(MESSAGES, headers={"Origin": origin}).headers.get("Access-Control-Allow-Origin")

    assert allowed("https://shop.example") == "https://shop.example"
    assert allowed("https://other.example") is None
    chat, inbox = (site.anyone.get(path).headers["Content-Security-Policy"] for path in ("/", "/inbox"))
    assert chat.endswith("frame-ancestors 'self' https://shop.example https://m.shop.example")
    assert inbox.endswith("frame-ancestors 'none'")


@pytest.mark.parametrize("origin", ["shop.example", "https://shop.example/chat", "*", "https://a.example; x"])
def test_an_origin_that_no_browser_would_send_is_a_bad_setting(origin):
    with pytest.raises(SettingsError, match="not an origin"):
        load_settings(server={"allowed_origins": [origin]})
