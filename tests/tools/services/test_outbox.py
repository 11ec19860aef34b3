import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from kefu.settings import load_settings
from kefu_tools.contract.errors import SettingsError
from kefu_tools.contract.event_types import ALL_EVENTS
from kefu_tools.services.outbox import Destination, NeverSend, Outbox
from kefu_tools.store.erasure import erase_thread
from kefu_tools.store.events import Events


class Recorder(Destination):
    def __init__(self, name, events=ALL_EVENTS, *, acts_for_shop=False, on_send=lambda event: None):
        self.name, self.events, self.acts_for_shop = name, frozenset(events), acts_for_shop
        self.on_send, self.got = on_send, []

    def send(self, event):
        self.on_send(event)
        self.got.append((event.event, event.payload.get("text")))


def wired(home, *destinations):
    box = Outbox(home.database, destinations)
    return box, Events(home.database, home.store.now, box.listeners)


def say(events, thread, text):
    events.publish("message.created", {"text": text}, thread=thread)


def failing(error, text):
    def on_send(event):
        if event.payload["text"] == text:
            raise error

    return on_send


def test_a_destination_gets_only_its_types_and_an_event_that_nobody_wants_is_not_stored(each_database, home):
    mail = Recorder("mail", ["ticket.opened"])
    box, events = wired(home, mail)
    say(events, "t1", "hello")
    assert (list(box.waiting()), events.has_news) == ([], False)
    events.publish("ticket.opened", {}, thread="t1")
    assert (box.deliver_due(), mail.got, list(box.waiting())) == (1, [("ticket.opened", None)], [])


def test_a_failure_holds_up_only_its_own_conversation_at_its_own_destination(each_database, home):
    flaky, sound = Recorder("flaky", on_send=failing(OSError(), "a1")), Recorder("sound")
    box, events = wired(home, flaky, sound)
    for thread, text in [("a", "a1"), ("a", "a2"), ("b", "b1")]:
        say(events, thread, text)
    box.deliver_due()
    assert ([text for _, text in flaky.got], len(sound.got)) == (["b1"], 3)
    flaky.on_send = lambda event: None
    box.deliver_due(retry_now=True)
    assert ([text for _, text in flaky.got], len(sound.got)) == (["b1", "a1", "a2"], 3)


def test_a_destination_that_hangs_holds_up_no_other(home):
    heard = threading.Event()
    hung, sound = Recorder("hung", on_send=lambda _: heard.wait(30)), Recorder("sound", on_send=lambda _: heard.set())
    box, events = wired(home, hung, sound)
    say(events, "a", "hello")
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(box.deliver_due).result(20) == 2


def test_an_event_that_can_never_be_sent_makes_way_for_the_next(home):
    strict = Recorder("strict", on_send=failing(NeverSend("too late"), "first"))
    box, events = wired(home, strict)
    say(events, "a", "first")
    say(events, "a", "second")
    assert (box.deliver_due(), strict.got, list(box.waiting())) == (1, [("message.created", "second")], [])


def test_only_the_first_that_acts_for_the_shop_is_told_to_pay(each_database, home):
    platform = Recorder("platform", ["refund.submitted", "order.cancelled"], acts_for_shop=True)
    webhook = Recorder("webhook", acts_for_shop=True)
    box, events = wired(home, platform, webhook)
    for event in ("order.cancelled", "refund.submitted", "exchange.submitted"):
        events.tell_shop(event, {"order_id": "70001"})
    box.deliver_due()
    assert [event for event, _ in platform.got] == ["order.cancelled", "refund.submitted"]
    assert [event for event, _ in webhook.got] == ["order.cancelled", "exchange.submitted"]


def test_erasing_a_thread_takes_its_waiting_events(each_database, home):
    box, events = wired(home, Recorder("any"))
    say(events, "a", "private")
    say(events, "b", "other")
    erase_thread(home.store, "a")
    assert [event.payload["text"] for event in box.waiting()] == ["other"]


def test_events_of_a_destination_that_was_removed_go_after_a_week_and_the_ledgers_stay(home):
    _, events = wired(home, Recorder("removed", ["message.created"]))
    say(events, "a", "hello")
    events.tell_shop("order.cancelled", {"order_id": "70001"})
    left = []
    for days in (6, 8):
        box = Outbox(home.database, [], lambda days=days: home.store.now() + timedelta(days=days))
        box.drop_unclaimed()
        left.append([event.event for event in box.waiting()])
    assert left == [["message.created", "order.cancelled"], ["order.cancelled"]]


def test_a_webhook_gets_every_type_but_peoples_words_unless_it_names_its_own(monkeypatch):
    assert ALL_EVENTS - set(load_settings().webhook.events) == {"message.created"}
    monkeypatch.setenv("KEFU_WEBHOOK__EVENTS", "ticket.opened, message.created")
    assert load_settings().webhook.events == ("ticket.opened", "message.created")
    with pytest.raises(SettingsError, match=r"no event 'ticket\.open'"):
        load_settings(webhook={"events": ["ticket.open"]})
