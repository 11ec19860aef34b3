"""The manual's example of a channel, and the events that a webhook gets."""

import hmac
import json
import re
import sys
from pathlib import Path

import pytest

from kefu import Agent
from kefu.channels.configured import configured_channels
from kefu.settings import load_settings
from kefu.testing import ScriptedModel
from kefu_tools.contract.errors import SettingsError
from tests.agent.server.serving import Site, wait_until
from tests.loopback import Loopback

MANUAL = Path(__file__).parents[3] / "docs" / "channels.md"


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.slow
def test_the_manuals_channel_answers_and_carries_staffs_messages_both_ways(opened, monkeypatch):
    Path("sms_channel.py").write_text(re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1])
    phone = opened.enter_context(Loopback(respond={"ok": True}))
    monkeypatch.setenv("SMS_URL", phone.url)
    monkeypatch.setenv("SMS_SECRET", "secret")
    agent = opened.enter_context(Agent(model=ScriptedModel(["Hello."]), settings={"channels": ["sms_channel:Sms"]}))
    site = opened.enter_context(Site(agent))

    def write(text):
        body = json.dumps({"id": text, "from": "+15550100", "text": text}).encode()
        signature = {"X-Signature": hmac.new(b"secret", body, "sha256").hexdigest()}
        site.anyone.post("/v1/channels/sms", content=body, headers=signature).raise_for_status()

    write("Hi there")
    write("I'd like to talk to a person.")
    wait_until(lambda: len(phone.requests) == 2)
    [ticket] = agent.desk.waiting()
    agent.desk.reply(ticket.id, "Lin here.", staff="lin")
    wait_until(lambda: len(phone.requests) == 3)
    write("Thank you")
    wait_until(lambda: agent.desk.turns(ticket.thread)[-1].text == "Thank you")
    assert phone.requests[2] | {"id": ""} == {"id": "", "to": "+15550100", "text": "Lin here."}


@pytest.mark.parametrize(("name", "cause"), [("no_such_module:Sms", "cannot make"), ("builtins:dict", "not dict")])
def test_a_channel_that_cannot_be_made_gets_its_cause(name, cause):
    with pytest.raises(SettingsError, match=cause):
        configured_channels(load_settings(channels=[name]))


@pytest.mark.parametrize("with_words", [False, True])
def test_a_webhook_hears_of_a_conversation_in_order_and_of_its_words_only_if_it_asks(start, with_words):
    chosen = {"events": ["ticket.opened", "ticket.closed", "message.created"]} if with_words else {}
    with Loopback(respond={"ok": True}) as shop:
        agent = start("Hello.", settings={"webhook": {"url": shop.url, "secret": "s" * 32} | chosen})
        agent.ask("Hi there", thread="t1")
        agent.hand_off(thread="t1", text="A private matter")
        [ticket] = agent.desk.waiting()
        agent.desk.reply(ticket.id, "Lin here.", staff="lin")
        agent.desk.hand_back(ticket.id, staff="lin")
        wait_until(lambda: agent.home.outbox.deliver_due() == 0 and not list(agent.home.outbox.waiting()))
    heard = [body["data"].get("actor", body["type"]) for body in shop.requests]
    turn = ["customer:c1001", "agent"]
    everything = [*turn, "ticket.opened", *turn, "staff:lin", "ticket.closed", "staff:lin"]
    assert heard == (everything if with_words else ["ticket.opened", "ticket.closed"])
    assert {body["data"]["thread"] for body in shop.requests} == {"t1"}
    assert ("A private matter" in str(shop.requests)) == with_words
