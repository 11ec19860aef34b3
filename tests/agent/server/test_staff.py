from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from threading import Barrier
from types import SimpleNamespace

import pytest

from tests.agent.server.serving import REFUND, Gate, picture
from tests.agent.server.staffing import (
    awaiting_approval,
    colleague,
    failing,
    from_staff,
    handed_off,
    listed,
    many_tickets,
    only_ticket,
)


def test_an_approval_shows_its_refund_conversation_facts_and_trace(each_database, serve):
    site, ticket = awaiting_approval(serve)
    case = site.staff.get(ticket).json()
    assert (case["kind"], case["refund"]["amount"], case["refund"]["status"]) == (
        "approval",
        "5999.00",
        "awaiting_approval",
    )
    assert case["turns"][0]["reply"]["steps"][0]["tool"] == "apply_refund"
    assert any("70004" in fact for fact in case["facts"])

    approved = site.staff.post(f"{ticket}/approve").json()
    assert (approved["status"], approved["staff"], approved["refund"]["status"]) == ("closed", "lin", "submitted")
    assert approved["refund"]["id"] in site.conversation()["messages"][-1]["text"]
    assert site.staff.get("/v1/staff/tickets").json() == {"tickets": []}
    assert site.staff.post(f"{ticket}/reject").status_code == 409


def test_a_rejection_reaches_the_customer_with_its_note(serve):
    site, ticket = awaiting_approval(serve)
    rejected = site.staff.post(f"{ticket}/reject", json={"note": "The photo shows a fall."}).json()
    assert rejected["refund"]["status"] == "rejected"
    assert "The photo shows a fall." in site.conversation()["messages"][-1]["text"]


def test_the_agent_is_silent_from_a_staff_reply_until_the_hand_back(each_database, serve):
    site = serve(["Hello again."])
    for _ in range(2):
        assert site.customer.post("/v1/threads/t1/hand-off", json={"language": "en"}).json()["status"] == "handed_off"
    ticket = only_ticket(site)
    assert site.conversation()["hand_off"] == "open"

    site.staff.post(f"{ticket}/reply", json={"text": "How can I help?"}).raise_for_status()
    assert site.say("My lamp flickers").json()["text"] == ""
    conversation = site.conversation()
    said = [(message["role"], message["text"]) for message in conversation["messages"][-2:]]
    assert said == [("staff", "How can I help?"), ("customer", "My lamp flickers")]
    assert (conversation["hand_off"], site.agent.model.requests) == ("taken", [])

    site.staff.post(f"{ticket}/hand-back").raise_for_status()
    assert site.say("Hi there").json()["text"] == "Hello again."
    assert site.conversation()["hand_off"] is None


def test_at_night_the_customer_is_told_when_staff_are_in(serve):
    site = serve(now=datetime.fromisoformat("2026-06-29T23:30:00+08:00"))
    assert "09:00" in site.customer.post("/v1/threads/t1/hand-off").json()["text"]


def test_staff_move_a_refund_forward_but_never_back(serve):
    site = serve([REFUND])
    site.answer(site.say("Refund 88231, it no longer docks").json(), "confirm")
    path = f"/v1/staff/refunds/{site.agent.shop.refunds('88231')[0].id}/status"
    statuses = [site.staff.put(path, json={"status": to}).status_code for to in ("paid", "paid", "approved", "lost")]
    assert statuses == [200, 200, 409, 422]
    assert site.agent.shop.refunds("88231")[0].status == "paid"
    assert site.agent.shop.audit.entries()[-1].actor == "staff:lin"


def test_a_status_update_cannot_go_round_an_approval(serve):
    site, _ = awaiting_approval(serve)
    path = f"/v1/staff/refunds/{site.agent.shop.refunds('70004')[0].id}/status"
    assert site.staff.put(path, json={"status": "rejected"}).status_code == 409
    assert site.staff.put(path, json={"status": "submitted"}).status_code == 422


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [("POST", "tickets/TK0/approve", None), ("PUT", "refunds/RF0/status", {"status": "paid"})],
)
def test_an_unknown_id_gets_404(serve, method, path, body):
    assert serve().staff.request(method, f"/v1/staff/{path}", json=body).status_code == 404


def test_a_colleagues_ticket_is_taken_only_by_naming_them(each_database, serve):
    site, ticket = awaiting_approval(serve)
    wei = colleague(serve())
    site.staff.post(f"{ticket}/take").raise_for_status()
    tries = {"take": None, "approve": None, "reject": None, "release": None, "reply": {"text": "Hello"}}
    refusals = [wei.post(f"{ticket}/{verb}", json=body) for verb, body in tries.items()]
    refusals.append(wei.post(f"{ticket}/take", json={"taking_from": "zhao"}))
    assert {(refusal.status_code, "lin has" in refusal.json()["message"]) for refusal in refusals} == {(409, True)}
    assert from_staff(site) == []

    assert wei.post(f"{ticket}/take", json={"taking_from": "lin"}).json()["staff"] == "wei"
    assert site.agent.shop.audit.entries()[-1].detail["taken_from"] == "lin"
    assert site.staff.post(f"{ticket}/approve").status_code == 409
    assert wei.post(f"{ticket}/release").json()["status"] == "open"
    assert site.staff.post(f"{ticket}/approve").json()["staff"] == "lin"


@pytest.mark.slow
@pytest.mark.parametrize("verbs", [("take", "take"), ("reply", "reply"), ("approve", "reject")])
def test_of_two_staff_who_act_at_once_on_two_workers_one_is_refused(each_database, serve, verbs):
    site, ticket = awaiting_approval(serve)
    together = Barrier(2)

    def act(client, verb):
        together.wait()
        return client.post(f"{ticket}/{verb}", json={"text": "Hello"} if verb == "reply" else None).status_code

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(act, [site.staff, colleague(serve())], verbs)) == [200, 409]
    assert len(from_staff(site)) == (verbs[0] != "take")


def test_a_reply_sent_again_arrives_once_even_after_the_ticket_has_closed(each_database, serve):
    site, ticket = handed_off(serve)
    other_worker = colleague(serve(), "lin")

    def send(client, text="One moment."):
        return client.post(f"{ticket}/reply", json={"text": text, "message_id": "r1"}).status_code

    assert [send(site.staff), send(other_worker), send(site.staff, "Something else.")] == [200, 200, 200]
    site.staff.post(f"{ticket}/hand-back").raise_for_status()
    assert send(site.staff) == 200
    assert from_staff(site)[:-1] == ["One moment.", "Something else."]


def test_a_reply_to_an_erased_conversation_is_refused_and_its_refund_can_still_be_decided(serve):
    site, ticket = awaiting_approval(serve)
    site.agent.erase("c1001")
    site.agent.hand_off(thread="t1", customer="c1002")
    refused = site.staff.post(f"{ticket}/reply", json={"text": "Hello"})
    assert (refused.status_code, "erased" in refused.json()["message"]) == (409, True)
    case = site.staff.get(ticket).json()
    assert (case["status"], case["erased"], case["turns"]) == ("open", True, [])
    assert site.staff.post(f"{ticket}/approve").json()["refund"]["status"] == "submitted"
    assert len(site.agent.turns("t1", customer="c1002")) == 1


def test_the_answer_to_a_question_on_an_approval_is_for_staff(serve):
    site, ticket = awaiting_approval(serve, "Hello.", "Hello again.")
    site.staff.post(f"{ticket}/take").raise_for_status()
    assert site.say("Hi there").json()["text"] == "Hello."
    site.staff.post(f"{ticket}/reply", json={"text": "Was the box damaged?"}).raise_for_status()
    assert site.say("Yes, at one corner").json()["text"] == ""
    site.staff.post(f"{ticket}/approve").raise_for_status()
    assert site.say("Hi there").json()["text"] == "Hello again."


@pytest.mark.slow
def test_a_decision_and_its_message_are_stored_while_the_customers_turn_is_running(each_database, serve):
    answer = Gate("Hello.")
    site, ticket = awaiting_approval(serve, answer)
    with ThreadPoolExecutor(1) as pool:
        turn = pool.submit(site.say, "Hi there")
        assert answer.reached.wait(60)
        try:
            site.staff.post(f"{ticket}/reject", json={"note": "It fell."}, timeout=20).raise_for_status()
            assert "It fell." in from_staff(serve())[-1]  # as a worker that outlived this one would find it
        finally:
            answer.opened.set()
        assert turn.result().json()["text"] == "Hello."
    assert len(from_staff(site)) == 1


def test_a_decision_whose_message_cannot_be_stored_is_not_made(serve, monkeypatch):
    site, ticket = awaiting_approval(serve)
    with monkeypatch.context() as patch:
        patch.setattr(site.agent.shop.threads, "post", failing(OSError()))
        assert site.staff.post(f"{ticket}/approve").status_code == 503
    case = site.staff.get(ticket).json()
    assert (case["status"], case["refund"]["status"]) == ("open", "awaiting_approval")


def test_tickets_are_paged_filtered_and_found_also_once_closed(each_database, serve):
    site = serve()
    ids = many_tickets(site, 60)
    site.agent.desk.take(ids[3], staff="lin")
    site.agent.desk.take(ids[4], staff="wei")
    site.agent.desk.hand_back(ids[5], staff="lin")

    def found(query):
        return [ticket["id"] for ticket in listed(site.staff, query)["tickets"]]

    waiting = ids[:5] + ids[6:]
    assert found("") == waiting
    first = listed(site.staff, "status=&q=")
    assert (first["total"], first["next_offset"], listed(site.staff, "offset=50")["next_offset"]) == (59, 50, None)
    assert found("status=&q=") + found("offset=50") == waiting
    assert listed(site.staff, "offset=500")["total"] == 59
    assert (found("mine=true"), found("status=taken"), found("status=closed")) == ([ids[3]], ids[3:5], [ids[5]])
    assert (found("status=all&limit=2"), found("kind=approval")) == (ids[:-3:-1], [])
    for words in (ids[5].lower(), "1005", "%231005", "＃１００５", "PARCEL+1005"):
        assert found(f"q={words}") == [ids[5]]
    assert found("q=1005&status=waiting") == found("q=%25") == found("q=c_") == found("q='") == []
    for query in ("status=lost", "limit=0", "limit=201", "offset=-1", "q=%00", f"q={'a' * 201}"):
        assert site.staff.get(f"/v1/staff/tickets?{query}").status_code == 422


@pytest.mark.slow
def test_a_message_stays_unread_until_the_one_who_holds_the_ticket_has_seen_it(each_database, serve):
    site, ticket = handed_off(serve)
    wei = colleague(site)
    site.staff.post(f"{ticket}/reply", json={"text": "How can I help?"}).raise_for_status()
    site.say("My lamp flickers", message_id="m1")
    site.say("My lamp flickers", message_id="m1")
    assert [listed(client, "unread=true")["unread"] for client in (site.staff, wei)] == [1, 0]

    def unread_after(client, seen):
        client.post(f"{ticket}/read", json={"unread": seen}).raise_for_status()
        return client.get(ticket).json()["unread"]

    assert [unread_after(wei, 2), unread_after(site.staff, 1), unread_after(site.staff, 2)] == [2, 2, 0]
    assert listed(site.staff, "unread=true")["tickets"] == []


def test_a_photo_is_opened_only_through_its_own_threads_ticket(serve):
    site, ticket = handed_off(serve, ["Thank you."])
    photo = site.customer.post("/v1/threads/t1/photos", content=picture()).json()["id"]
    site.say("It came like this", photos=[photo])
    other = f"/v1/staff/tickets/{site.agent.hand_off(thread='t2').sources[0].ref}"
    assert [photo] in [message["photos"] for message in site.staff.get(ticket).json()["messages"]]
    assert [site.staff.get(f"{path}/photos/{photo}").status_code for path in (ticket, other)] == [200, 404]


def test_an_open_ticket_is_read_again_only_when_there_may_be_news(serve, monkeypatch):
    monkeypatch.setattr("kefu.server.cases.time", SimpleNamespace(time=lambda: 0))
    site, ticket = handed_off(serve)
    site.staff.post(f"{ticket}/take").raise_for_status()
    known = {"If-None-Match": site.staff.get(ticket).headers["ETag"]}
    assert site.staff.get(ticket, headers=known).status_code == 304
    site.staff.post(f"{ticket}/reply", json={"text": "Hello"}).raise_for_status()
    assert site.staff.get(ticket, headers=known).status_code == 200
