"""The customer can always reach staff, and both sides see who has the conversation."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from kefu.testing import call
from tests.agent.server.serving import MESSAGES, REFUND, Gate, wait_until
from tests.agent.server.staffing import GOODS_FIRST, confirmed, exchanging, late_claim, listed

slow = pytest.mark.slow
PARCEL = call("report_return", order_id="88231", tracking_number="YT9876543210123")


@contextmanager
def hanging(site, gate, text):
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(site.agent.ask, text, thread="t1")
        try:
            assert gate.reached.wait(60)
            yield turn
        finally:
            gate.opened.set()


def texts(site):
    return [message["text"] for message in site.conversation()["messages"]]


def returning(serve, *then):
    site = serve([REFUND, *then], settings=GOODS_FIRST)
    site.answer(site.say("Refund 88231, it no longer docks").json(), "confirm").raise_for_status()
    return site, site.ticket()


def settled(site):
    return site.staff.get("/v1/staff/overview").json()["settled"]


def test_an_answer_to_staff_passes_a_hung_turn_whose_late_reply_is_dropped(each_database, serve):
    gate = Gate(REFUND)
    site = serve([gate, "Hello."])
    with hanging(site, gate, "Refund 88231, it no longer docks") as turn:
        site.customer.post("/v1/threads/t1/hand-off", json={"language": "en"})
        ticket = site.ticket()
        site.staff.post(f"{ticket}/reply", json={"text": "Which dock?"})
        for _ in range(2):
            assert site.say("The black one", message_id="m2").json()["status"] == "handed_off"
        assert site.staff.get(ticket).json()["messages"][-1]["text"] == "The black one"
        assert not turn.done()
    assert (turn.result().text, turn.result().pending, site.conversation()["pending"]) == ("", None, None)

    site.staff.post(f"{ticket}/hand-back")
    assert site.say("Hi there").json()["text"] == "Hello."
    assert texts(site).count("The black one") == 1
    assert all(message.text or message.tool_calls for message in site.agent.model.requests[-1].messages)


@slow
def test_a_message_that_is_already_waiting_goes_to_staff_once_they_join(serve):
    gate = Gate("Hello.")
    site = serve([gate])
    with hanging(site, gate, "Hi there"), ThreadPoolExecutor() as pool:
        waiting = pool.submit(site.agent.ask, "Anyone?", thread="t1")
        assert site.agent.ask("I want to talk to a person", thread="t1").status == "handed_off"
        site.staff.post(f"{site.ticket()}/take")
        assert waiting.result(30).status == "handed_off"


def test_when_staff_write_on_a_return_both_sides_see_it_and_its_parcel_is_still_recorded(serve):
    site, ticket = returning(serve, PARCEL)
    assert (site.conversation()["hand_off"], site.staff.get(ticket).json()["held_by"]) == (None, None)
    assert site.staff.post(f"{ticket}/reply", json={"text": "Have you sent it?"}).json()["held_by"] == "lin"
    assert site.conversation()["hand_off"] == "taken"
    assert site.say("About 88231: call me on 13800001001").json()["text"] == ""
    assert site.say("I sent 88231 back, as YT9876543210123").json()["pending"]
    site.say("yes")
    assert site.agent.shop.refunds("88231")[0].tracking_number == "YT9876543210123"
    assert listed(site.staff, "q=yt9876543210123")["total"] == 1
    assert site.say("Thanks").json()["text"] == ""


def test_asking_for_a_person_in_each_new_chat_opens_one_ticket_unless_there_is_more_to_read(serve):
    site = serve(["Hello."])
    for thread in ("t1", "t2", "t2", "t3"):
        reply = site.customer.post(f"/v1/threads/{thread}/hand-off", json={"message_id": "m1"}).json()
    assert ([card["thread"] for card in reply["cards"]], len(site.agent.desk.waiting())) == (["t1"], 1)
    assert len(site.agent.turns("t2")) == 1
    site.customer.post("/v1/threads/t4/messages", json={"text": "Hi there"})
    site.customer.post("/v1/threads/t4/hand-off")
    assert {ticket.thread for ticket in site.agent.desk.waiting()} == {"t1", "t4"}


def test_a_turn_that_a_crash_cut_short_is_answered_when_it_is_next_read(serve):
    site = serve([call("get_current_time"), "Hello."])
    config = {"configurable": {"thread_id": "t1", "customer_id": "c1001"}}
    site.agent.graph.invoke({"messages": [("user", "Hi there")]}, config, interrupt_after=["tools"])
    first = site.customer.get(MESSAGES)
    assert first.json()["answering"]
    wait_until(lambda: texts(site) == ["Hi there", "Hello."])
    assert "answering" not in site.customer.get(MESSAGES, headers={"If-None-Match": first.headers["ETag"]}).json()


def test_old_cards_show_a_refunds_present_status_and_no_stale_one_of_its_order(serve):
    site = serve([call("query_order", order_id="70001"), "Here it is.", call("cancel_order", order_id="70001")])
    site.say("Show me 70001")
    site.answer(site.say("Cancel 70001").json(), "confirm")
    [refund] = site.agent.shop.refunds("70001")
    site.staff.put(f"/v1/staff/refunds/{refund.id}/status", json={"status": "paid"}).raise_for_status()
    cards = [card for message in site.conversation()["messages"] for card in message["cards"]]
    assert {card["status_text"] for card in cards if card["type"] == "order"} == {None}
    assert [card["status"] for card in cards if card["type"] == "refund"] == ["paid"]


def test_a_search_finds_a_granted_refund_and_a_guests_contact(each_database, serve):
    site, ticket = late_claim(serve)
    site.staff.post(f"{ticket}/grant", json={"reason": "A known fault", "amount": "30"}).raise_for_status()
    [refund] = site.agent.shop.refunds("ORD20240530")
    assert [each["id"] for each in listed(site.staff, f"q={refund.id}")["tickets"]] == [ticket.rsplit("/")[-1]]
    site.agent.hand_off(customer="kefu-guest:99001", thread="g1")
    email = site.agent.shop.order("99001").email
    assert [each["thread"] for each in listed(site.staff, f"q={email}")["tickets"]] == ["g1"]


@slow
def test_a_search_finds_an_exchanges_parcel(each_database, serve):
    exchanging(serve)
    site = serve([call("report_return", order_id="80001", tracking_number="YT9876543210123")], settings=GOODS_FIRST)
    site.answer(site.say("I sent 80001 back, as YT9876543210123").json(), "confirm").raise_for_status()
    assert listed(site.staff, "q=YT9876543210123")["total"] == 1


@slow
@pytest.mark.parametrize(("verb", "count"), [("receive", 1), ("reply", 0), ("reject", 0)])
def test_a_return_counts_as_settled_unless_staff_held_it_or_turned_it_down(serve, verb, count):
    site, ticket = confirmed(serve, REFUND, "Refund 88231, it no longer docks", settings=GOODS_FIRST)
    site.staff.post(f"{ticket}/{verb}", json={"text": "Hello"} if verb == "reply" else {}).raise_for_status()
    assert settled(site) == count


def test_a_conversation_that_ends_in_not_found_is_not_settled_by_a_goodbye(each_database, serve):
    lookups = [call("query_order", order_id=number) for number in ("55555", "88231")]
    site = serve([lookups[0], "I can't find it.", "Goodbye.", lookups[1], "Here it is."])
    counts = [site.say(text) and settled(site) for text in ("Where is 55555?", "Bye then", "I meant 88231")]
    assert counts == [0, 0, 1]


def test_the_inbox_learns_of_each_new_ticket_and_message_whatever_its_search(each_database, serve):
    site = serve(["Hello."])

    def news():
        return {each["type"]: each["seq"] for each in listed(site.staff, "q=nothing")["news"]}

    assert news() == {}
    site.customer.post("/v1/threads/t1/hand-off")
    first = news()
    site.say("Hi there")
    assert news()["ticket"] == first["ticket"] and news()["message"] > first["message"]
