from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from langchain_core.tools import tool

from kefu.server import events as server_events
from kefu.testing import call
from kefu_tools.contract.errors import ThreadBusyError
from tests.agent.server.serving import MESSAGES, REFUND, STREAM, Gate, events, wait_until
from tests.conftest import NOW

TRACK = [call("query_logistics", number="88231"), "Parcel SF1234567890 has been signed for."]


def test_a_reply_has_exactly_the_promised_fields(serve):
    reply = serve(TRACK).say("Where is order 88231?").json()
    assert set(reply) == {"text", "status", "language", "reason", "pending", "sources", "cards", "usage"}
    assert (reply["status"], reply["cards"][0]["number"]) == ("answered", "SF1234567890")
    assert "SF1234567890" in reply["text"]


def test_a_refund_is_made_once_however_often_it_is_confirmed(each_database, serve):
    site = serve([REFUND])
    asked = site.say("Refund 88231, it no longer docks").json()
    assert asked["pending"]["actions"][0]["amount"] == "1999.00"
    assert site.conversation()["pending"] == asked["pending"]
    assert site.agent.shop.refunds("88231") == []
    first, again = site.answer(asked, "confirm").json(), site.answer(asked, "confirm").json()
    [refund] = site.agent.shop.refunds("88231")
    assert refund.id in first["text"]
    assert again["text"] == first["text"]
    assert site.conversation()["pending"] is None


def test_a_declined_refund_cannot_be_confirmed_afterwards(serve):
    site = serve([REFUND])
    asked = site.say("Refund 88231, it no longer docks").json()
    assert site.answer(asked, "decline").status_code == 200
    late = site.answer(asked, "confirm")
    assert (late.status_code, late.json()["error"]) == (409, "not_pending")
    assert site.agent.shop.refunds("88231") == []


def test_a_message_sent_again_under_its_id_is_answered_once(serve):
    site = serve(["Hello."])
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: site.say("Hi there", message_id="m1").json(), range(3)))
    streamed = site.customer.post(MESSAGES, json={"text": "Hi there", "message_id": "m1"}, headers=STREAM)
    assert [reply["text"] for reply in [*replies, events(streamed)[-1][1]]] == ["Hello."] * 4
    history = [(message["id"], message["role"], message["text"]) for message in site.conversation()["messages"]]
    assert history == [("m1", "customer", "Hi there"), ("m1", "assistant", "Hello.")]
    assert site.say("Something else", message_id="m1").status_code == 422


def test_a_new_thread_is_empty(serve):
    assert serve().conversation() == {"messages": [], "pending": None, "hand_off": None}


def test_nobody_reads_or_writes_another_customers_thread(serve):
    site = serve([REFUND])
    pending = site.say("Refund 88231, it no longer docks").json()["pending"]["id"]
    other = site.client(site.token("c1002"))
    responses = [
        other.get(MESSAGES),
        other.post(MESSAGES, json={"text": "yes"}),
        other.post(MESSAGES, json={"text": "yes"}, headers=STREAM),
        other.post(f"/v1/threads/t1/pending/{pending}/confirm"),
        other.post(f"/v1/threads/t1/pending/{pending}/decline"),
        other.post("/v1/threads/t1/hand-off"),
    ]
    assert [response.status_code for response in responses] == [403] * 6
    assert not any("88231" in response.text or "c1001" in response.text for response in responses)
    assert other.post(f"/v1/threads/theirs/pending/{pending}/confirm").status_code == 409
    assert site.agent.shop.refunds("88231") == []


@pytest.mark.parametrize("headers", [{}, STREAM])
def test_customers_get_no_thought_observation_or_detail(serve, headers):
    @tool
    def warehouse(shelf: str) -> str:
        """Look in the warehouse."""
        return "PRIVATE observation"

    script = [
        "Thought: PRIVATE thought\nAction: warehouse\nAction Input: PRIVATE argument",
        "Thought: again\nAction: PRIVATE_tool\nAction Input: x",
        "Thought: PRIVATE too\nFinal Answer: We have it.",
        "Thought: x\nAction: warehouse\nAction Input: top",
        RuntimeError("PRIVATE detail"),
    ]
    site = serve(script, strategy="react", tools=[warehouse])
    seen = [
        site.customer.post(MESSAGES, json={"text": text}, headers=headers).text for text in ("Have you any?", "And?")
    ]
    seen.append(site.customer.get(MESSAGES).text)
    assert "We have it." in seen[0] and "stopped" in seen[1]
    assert "PRIVATE" not in "".join(seen)
    assert "PRIVATE" in site.agent.turns("t1", customer="c1001")[0].model_dump_json()


def test_progress_arrives_in_the_customers_language_while_the_turn_runs(serve):
    answer = Gate("运单 SF1234567890 已签收。")
    site = serve([TRACK[0], answer])
    with site.customer.stream("POST", MESSAGES, json={"text": "88231 到哪了？"}, headers=STREAM) as response:
        lines = (line for line in response.iter_lines() if line and not line.startswith(":"))
        assert [next(lines), next(lines)] == ["event: progress", 'data: {"label":"已查询物流"}']
        answer.opened.set()
        assert next(lines) == "event: reply"
        assert "SF1234567890" in next(lines)


def test_a_silent_stream_is_kept_alive_and_its_turn_outlives_the_client(serve, monkeypatch):
    monkeypatch.setattr(server_events, "KEEP_ALIVE_SECONDS", 0.01)
    answer = Gate("Hello.")
    site = serve([answer])
    with site.customer.stream("POST", MESSAGES, json={"text": "Hi there"}, headers=STREAM) as response:
        assert next(response.iter_lines()) == ": working"
    answer.opened.set()
    wait_until(lambda: 'kefu_replies_total{reason="",status="answered"} 1.0' in site.anyone.get("/metrics").text)
    assert site.conversation()["messages"][-1]["text"] == "Hello."


def test_a_failure_after_the_stream_began_is_its_last_event(serve, monkeypatch):
    site = serve(TRACK)
    whole = site.agent.astream

    async def cut_short(*args, **options):
        yield await anext(whole(*args, **options))
        raise ThreadBusyError("Busy.")

    monkeypatch.setattr(site.agent, "astream", cut_short)
    response = site.customer.post(MESSAGES, json={"text": "Where is 88231?"}, headers=STREAM)
    assert events(response)[1:] == [("error", {"status": 503, "error": "busy", "message": "Busy."})]


@pytest.mark.slow
def test_waiting_model_calls_are_not_capped_by_a_thread_pool(serve):
    everyone = Barrier(48)  # more than the 40 threads that Starlette lends

    def respond(_messages):
        everyone.wait(60)
        return "Hello."

    site = serve(respond=respond, settings={"server": {"messages_per_minute": 100}})
    with ThreadPoolExecutor(everyone.parties) as pool:
        paths = [f"/v1/threads/t{n}/messages" for n in range(everyone.parties)]
        replies = pool.map(lambda path: site.customer.post(path, json={"text": "Hi there"}).json(), paths)
        assert {reply["text"] for reply in replies} == {"Hello."}


def test_a_customer_lists_only_their_own_conversations(serve):
    site = serve(respond=lambda _: "Hello.")
    site.say("Hi there")
    site.client(site.token("c1002")).post("/v1/threads/t2/messages", json={"text": "Good day"})
    [thread] = site.customer.get("/v1/threads").json()["threads"]
    assert (thread["id"], thread["title"]) == ("t1", "Hi there")


def test_a_poll_reads_no_history_until_something_has_changed(serve, monkeypatch):
    site = serve([REFUND])
    site.say("Refund 88231, it no longer docks")
    changes = [
        lambda: site.customer.post("/v1/threads/t1/hand-off"),
        lambda: site.staff.post(f"{site.ticket()}/take"),
        lambda: site.staff.post(f"{site.ticket()}/reply", json={"text": "Hello."}),
        lambda: site.staff.post(f"{site.ticket()}/hand-back"),
        lambda: monkeypatch.setattr(site.agent.shop, "now", lambda: NOW + timedelta(days=1)),
    ]
    for change in changes:
        known = {"If-None-Match": site.customer.get(MESSAGES).headers["ETag"]}
        with monkeypatch.context() as patched:
            patched.setattr(site.agent, "turns", None)
            assert site.customer.get(MESSAGES, headers=known).status_code == 304
        assert site.client(site.token("c1002")).get(MESSAGES, headers=known).status_code == 403
        change()
        assert site.customer.get(MESSAGES, headers=known).status_code == 200


@pytest.mark.parametrize("headers", [{}, STREAM])
def test_a_typed_request_for_a_person_needs_no_working_model(serve, headers):
    site = serve([RuntimeError("down")])
    assert site.say("在吗").json()["status"] == "stopped"
    for _ in range(2):
        asked = site.customer.post(MESSAGES, json={"text": "好的，转人工", "message_id": "m2"}, headers=headers)
        assert "handed_off" in asked.text
    conversation = site.conversation()
    assert [each["text"] for each in conversation["messages"] if each["role"] == "customer"] == ["在吗", "好的，转人工"]
    assert conversation["hand_off"] == "open"
    assert len(site.agent.model.requests) == 1


def test_a_customer_who_has_written_too_fast_can_still_reach_a_person(serve):
    site = serve(["Hello."], settings={"server": {"messages_per_minute": 1}})
    assert [site.say("Hi there").status_code for _ in range(2)] == [200, 429]
    assert site.customer.post("/v1/threads/t1/hand-off").json()["status"] == "handed_off"


def test_the_agent_stays_silent_when_staff_are_asked_for_a_person(serve):
    site = serve()
    site.say("转人工")
    site.staff.post(f"{site.ticket()}/take")
    assert site.say("转人工").json()["text"] == ""


@pytest.mark.parametrize("headers", [{}, STREAM])
def test_past_the_cap_on_running_turns_a_message_gets_503_and_a_person_can_be_had(serve, headers):
    hung = Gate("Hello.")
    site = serve([hung], settings={"limits": {"running_turns": 1}})
    with ThreadPoolExecutor() as pool:
        pool.submit(site.say, "Hi there")
        assert hung.reached.wait(60)
        refused = site.customer.post("/v1/threads/t2/messages", json={"text": "Hi there"}, headers=headers)
        asked = site.say("I want to talk to a human")
        hung.opened.set()
    assert (refused.status_code, asked.json()["status"]) == (503, "handed_off")
