"""What holds on every channel."""

import sqlite3
from contextlib import closing

import pytest

from kefu.channels import Incoming
from kefu.channels.inbox import StoredInbox
from kefu.testing import call
from tests.agent.server.serving import LARGE_REFUND, REFUND, Gate, wait_until

PHONE = "13800001001"
PERSON = "I'd like to talk to a person."


def settle(site, service):
    """Wait until all that has come is handled, and all that was queued has left."""
    inbox = StoredInbox(site.agent.shop, service.name)
    wait_until(lambda: not inbox.waiting() and not any(event.destination for event in site.agent.home.outbox.waiting()))


def test_a_visitor_asks_about_a_product_proves_an_order_confirms_a_return_and_reaches_a_person(
    each_database, service, connect
):
    site = connect(service, [call("search_products", query="headphones"), "We have those.", REFUND, REFUND])
    assert "We have those." in service.ask("Do you sell headphones?", times=2)
    assert "verify your order" in service.ask("Refund 88231, it no longer docks")
    asked = service.ask(PHONE)
    assert "order 88231 is verified" in asked
    assert "Please confirm" in asked
    receipt = service.tap("Confirm")
    [refund] = site.agent.shop.refunds("88231")
    assert refund.id in receipt
    assert "ticket" in service.ask(PERSON)
    settle(site, service)
    assert (len(service.texts()), service.is_with_staff()) == (5, True)
    [ticket] = [ticket for ticket in site.agent.desk.waiting() if ticket.kind == "hand_off"]
    assert (ticket.status, ticket.staff) == ("taken", service.name)
    assert PHONE not in [turn.text for turn in site.agent.desk.turns(ticket.thread)]


@pytest.mark.slow
@pytest.mark.parametrize("tell", [True, False])
def test_the_agent_is_silent_until_staff_hand_back_even_if_that_news_is_lost(service, connect, tell):
    site = connect(service, respond="Hello again.")
    service.ask(PERSON)
    settle(site, service)
    service.write("Is anyone there?")
    settle(site, service)
    service.staff_finish(tell=tell)
    assert service.ask("Hi there") == "Hello again."
    assert (len(service.texts()), site.agent.desk.waiting()) == (2, [])


@pytest.mark.slow
def test_a_conversation_that_staff_took_themselves_gets_no_answer(service, connect):
    site = connect(service, respond="Hello.")
    service.staff_take()
    service.write("Hi there")
    assert service.ask("Hi there", who=2) == "Hello."
    settle(site, service)
    assert service.texts() == []


@pytest.mark.slow
def test_staff_in_kefus_inbox_can_take_it_hear_the_customer_and_hand_it_back(service, connect):
    site = connect(service)
    service.ask(PERSON)
    settle(site, service)
    [ticket] = site.agent.desk.waiting()
    site.agent.desk.take(ticket.id, staff="lin", taking_from=service.name)
    service.write("My answer for Lin")
    settle(site, service)
    assert (site.agent.desk.turns(ticket.thread)[-1].text, len(service.texts())) == ("My answer for Lin", 1)
    site.agent.desk.hand_back(ticket.id, staff="lin")
    wait_until(lambda: not service.is_with_staff())


@pytest.mark.slow
def test_a_decision_in_kefus_inbox_reaches_the_customer_and_opens_nothing_in_the_service(service, connect):
    site = connect(service, [LARGE_REFUND])
    service.ask(f"70004 {PHONE}")
    service.ask("Refund it, the screen is broken")
    service.ask("yes")
    [ticket] = site.agent.desk.waiting()
    told = service.reply_to(lambda: site.agent.desk.approve(ticket.id, staff="lin", note="Sorry about that."))
    assert ("Sorry about that." in told, service.is_with_staff()) == (True, False)


@pytest.mark.slow
def test_a_request_for_a_person_does_not_wait_behind_a_model_that_hangs(service, connect):
    hung = Gate("Too late.")
    site = connect(service, [hung])
    service.write("Hi there")
    assert hung.reached.wait(60)
    assert "ticket" in service.ask(PERSON)
    hung.opened.set()
    settle(site, service)
    assert (len(service.texts()), service.is_with_staff()) == (1, True)


@pytest.mark.slow
@pytest.mark.parametrize(("service", "status"), [("chatwoot", 429), ("wechat", 503)], indirect=["service"])
def test_replies_outlast_an_outage_and_arrive_in_order(service, connect, status):
    site = connect(service, ["First.", "Second."])
    service.outage = status
    service.write("Hi there")
    service.write("Hello?")
    service.faults.extend([status] * 2)
    wait_until(lambda: not service.faults)
    service.outage = None
    settle(site, service)
    assert service.texts() == ["First.", "Second."]


@pytest.mark.slow
def test_a_reply_whose_acknowledgement_is_lost_is_not_sent_again(service, connect):
    def lose_it(_messages):
        service.faults.append("lose the answer")
        return "Once."

    service.echoes = True
    site = connect(service, [lose_it])
    service.ask("Hi there")
    settle(site, service)
    assert service.texts() == ["Once."]


@pytest.mark.slow
def test_a_photo_is_kept_for_staff_and_a_voice_message_is_asked_for_in_writing(service, connect):
    site = connect(service, ["Thank you."], shop={"language": "en"})
    assert service.ask("", kind="image") == "Thank you."
    assert "only text and photos" in service.ask("", kind="voice")
    [thread] = site.agent.shop.threads.find()
    assert len(site.server.config.app.state.service.photos.by_message(thread)) == 1


def test_a_conversation_cannot_queue_more_than_a_hundred_messages(home):
    inbox = StoredInbox(home.store, "any")
    inbox.add([Incoming(id=str(number), conversation="b" if number == 120 else "a") for number in range(121)])
    assert [job.conversation for job in inbox.waiting()] == ["a"] * 100 + ["b"]


def test_a_message_that_is_too_long_is_told_so(chatwoot, connect):
    connect(chatwoot)
    assert "under 2000 characters" in chatwoot.ask("very long " * 300)


@pytest.mark.slow
def test_a_message_that_keeps_failing_goes_to_a_person(chatwoot, connect, monkeypatch):
    site = connect(chatwoot)
    monkeypatch.setattr(site.agent, "ask", lambda *_, **__: 1 / 0)
    assert "couldn't handle your last message" in chatwoot.ask("Where is my parcel?")
    settle(site, chatwoot)
    assert "Where is my parcel?" in chatwoot.notes[1][0]


@pytest.mark.slow
@pytest.mark.parametrize("step", [1, 2, 3])
def test_a_failure_just_before_a_reply_is_queued_loses_and_repeats_nothing(chatwoot, connect, monkeypatch, step):
    site = connect(chatwoot, [REFUND, REFUND])
    events, calls = site.agent.shop.events, []
    send_to = events.send_to

    def fail_once(*arguments, **options):
        calls.append(1)
        if len(calls) == step:
            raise OSError
        send_to(*arguments, **options)

    monkeypatch.setattr(events, "send_to", fail_once)
    assert "verify your order" in chatwoot.ask("Refund 88231, it no longer docks")
    assert "Please confirm" in chatwoot.ask(PHONE)
    receipt = chatwoot.ask("yes")
    settle(site, chatwoot)
    [refund] = site.agent.shop.refunds("88231")
    assert (refund.id in receipt, len(chatwoot.texts())) == (True, 3)


@pytest.mark.slow
def test_erasing_a_customer_leaves_nothing_of_what_they_wrote_as_a_guest(chatwoot, connect):
    site = connect(chatwoot, respond="A private answer.")
    chatwoot.ask(f"88231 {PHONE}")
    chatwoot.outage = 503
    chatwoot.write("A private question")
    wait_until(lambda: any(event.last_error for event in site.agent.home.outbox.waiting()))
    assert site.agent.erase("c1001") == 1
    with closing(sqlite3.connect(site.agent.home.database.path)) as database:
        stored = "".join(database.iterdump())
    assert [words for words in ("A private", "WebWidget/7/1") if words in stored] == []
