import pytest

from kefu.channels.chatwoot import Chatwoot
from kefu.channels.settings import ChatwootSettings
from kefu.settings import load_settings
from kefu.testing import call
from kefu_tools.contract.errors import SettingsError, UnavailableError
from tests.agent.channels.test_conversations import PERSON, PHONE, settle
from tests.agent.server.serving import REFUND, Gate


def test_a_bad_callback_is_refused_and_one_that_is_no_question_is_ignored(chatwoot, connect):
    site = connect(chatwoot)
    event = chatwoot.message(1, content="Hi there")
    refused = [
        site.anyone.post("/v1/channels/chatwoot", json=event),
        chatwoot.deliver(event, secret="another"),
        chatwoot.deliver(event, age=400),
        chatwoot.deliver([]),
        chatwoot.deliver(event | {"conversation": {"id": "../1"}}),
        site.anyone.post("/v1/channels/wechat"),
    ]
    assert [response.status_code for response in refused] == [401, 401, 401, 422, 422, 404]
    away = {"content_attributes": {"email": {"auto_reply": True}}}
    for change in ({"private": True}, {"message_type": "outgoing"}, {"event": "webwidget_triggered"}, away):
        assert chatwoot.deliver(event | change).status_code == 200
    settle(site, chatwoot)
    assert site.agent.shop.threads.find() == []


@pytest.mark.slow
def test_messages_that_wait_are_answered_in_the_order_in_which_they_were_written(chatwoot, connect):
    first = Gate("Hello.")
    site = connect(chatwoot, [first], respond="Noted.")
    events = [chatwoot.message(1, content=text) for text in ("Hi there", "It is red", "No, blue")]
    chatwoot.deliver(events[0])
    assert first.reached.wait(60)
    for event in (events[2], events[1], events[0]):
        chatwoot.deliver(event)
    first.opened.set()
    settle(site, chatwoot)
    [thread] = site.agent.shop.threads.find()
    assert [turn.text for turn in site.agent.desk.turns(thread)] == ["Hi there", "It is red", "No, blue"]


@pytest.mark.slow
def test_a_yes_that_was_written_before_the_question_does_not_answer_it(chatwoot, connect):
    site = connect(chatwoot, [REFUND])
    chatwoot.ask(f"88231 {PHONE}")
    late = chatwoot.message(1, content="yes")
    chatwoot.ask("Refund it, it no longer docks")
    assert "only just reached me" in chatwoot.reply_to(lambda: chatwoot.deliver(late))
    assert site.agent.shop.refunds("88231") == []


@pytest.mark.slow
def test_a_message_from_before_the_hand_off_does_not_end_it(chatwoot, connect):
    site = connect(chatwoot, respond="Hello.")
    late = chatwoot.message(1, content="Hi there")
    chatwoot.ask(PERSON)
    settle(site, chatwoot)
    chatwoot.deliver(late)
    settle(site, chatwoot)
    assert (len(chatwoot.texts()), site.agent.desk.waiting()[0].status) == (1, "taken")


@pytest.mark.slow
def test_an_email_is_read_without_its_history_or_signature_and_confirmed_in_words(chatwoot, connect):
    chatwoot.kind = "Email"
    site = connect(chatwoot, [REFUND])
    chatwoot.ask(f"88231 {PHONE}")
    asked = chatwoot.ask("Refund it, it no longer docks")
    assert ("Reply “yes”" in asked, chatwoot.shown[1][-1]["buttons"]) == (True, {})
    mail = "Yes\n\nKind regards,\nAnn\nTel 138 0000 1001"
    chatwoot.ask(f"{mail}\n\n> {asked}", content_attributes={"email": {"text_content": {"quoted": mail}}})
    assert len(site.agent.shop.refunds("88231")) == 1


@pytest.mark.slow
def test_the_private_note_has_the_facts_and_keeps_the_customers_words_as_text(chatwoot, connect):
    words = "{{agent.email}} ``` [@lin](mention://user/1/lin)"
    script = [call("query_order", order_id="88231"), "It was delivered.", call("hand_off", reason=words)]
    site = connect(chatwoot, script, shop={"language": "en"})
    chatwoot.ask(f"88231 {PHONE}")
    chatwoot.ask("Where is it now?")
    chatwoot.ask(words)
    settle(site, chatwoot)
    [note] = chatwoot.notes[1]
    assert "A guest who has proved order 88231" in note
    assert "Verified facts" in note
    assert ("{{" in note, "mention://" in note, note.count("```")) == (False, False, 2)


def test_doctor_tells_a_good_token_from_a_bad_one(chatwoot):
    assert "knows the bot's token" in Chatwoot(ChatwootSettings(**chatwoot.settings)).check()
    with pytest.raises(UnavailableError, match=r"does not know chatwoot\.token"):
        Chatwoot(ChatwootSettings(**chatwoot.settings | {"token": "another"})).check()


def test_half_of_the_settings_is_a_clear_error():
    with pytest.raises(SettingsError, match="set secret too"):
        load_settings(chatwoot={"url": "https://chatwoot.example", "token": "t"})
