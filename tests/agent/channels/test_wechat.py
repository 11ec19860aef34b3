import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu.channels.settings import WeChatSettings
from kefu.channels.wechat.channel import WeChat
from kefu.channels.wechat.messages import TEXT_BYTES, plain_text, split_text
from kefu.settings import load_settings
from kefu_tools.contract.errors import SettingsError, UnavailableError
from tests.agent.channels.test_conversations import PHONE, settle
from tests.agent.server.serving import LARGE_REFUND, wait_until


def test_the_url_is_verified_and_a_callback_for_another_token_or_company_is_refused(wechat, connect):
    site = connect(wechat)
    sealed, query = wechat.sealed("5927782489442352469")
    assert site.anyone.get("/v1/channels/wechat", params=query | {"echostr": sealed}).text == "5927782489442352469"
    refused = [
        wechat.notify(token="another"),
        wechat.notify(corp_id="ww2"),
        site.anyone.post("/v1/channels/wechat", content=b"\xff<Encrypt>", params={"msg_signature": "é"}),
    ]
    assert [response.status_code for response in refused] == [401] * 3


@pytest.mark.slow
def test_a_pull_follows_empty_pages_and_skips_staff_and_what_came_before_kefu(wechat, connect):
    site = connect(wechat, respond="你好。")
    wechat.add(9, "text", {"content": "前天的问题"}, age=2 * 86_400)
    wechat.add(9, "text", {"content": "客服的回答"}, origin=5)
    for who in range(1, 6):
        wechat.add(who, "text", {"content": "在吗"})
    wechat.empty_pages = 2
    wechat.notify()
    settle(site, wechat)
    assert dict(wechat.shown).keys() == {1, 2, 3, 4, 5}


@pytest.mark.slow
def test_a_server_that_starts_pulls_what_came_while_it_was_down(wechat, connect):
    site = connect(wechat, ["第一条。"])
    wechat.ask("在吗")
    site.server.should_exit = True
    site.thread.join()
    wechat.add(1, "text", {"content": "还在吗"})
    settle(connect(wechat, ["第二条。"]), wechat)
    wait_until(lambda: wechat.texts() == ["第一条。", "第二条。"])


@pytest.mark.slow
def test_a_token_that_expires_early_is_renewed_and_no_secret_is_logged(wechat, connect, caplog):
    caplog.set_level(logging.INFO)
    connect(wechat, respond="你好。")
    wechat.ask("在吗")
    wechat.access_token = "token-2"
    assert wechat.ask("还在吗") == "你好。"
    assert [secret for secret in ("corp-secret", "token-1", "token-2") if secret in caplog.text] == []


@pytest.mark.slow
def test_a_message_past_the_limit_of_five_waits_until_the_customer_writes(wechat, connect, monkeypatch):
    monkeypatch.setattr("kefu_tools.services.outbox._FIRST_WAIT", 3600)
    site = connect(wechat, [LARGE_REFUND])
    for text in (f"70004 {PHONE}", "屏幕碎了，我要退款", "确认"):
        wechat.ask(text)
    [ticket] = site.agent.desk.waiting()
    for number in range(6):
        site.agent.desk.reply(ticket.id, f"第{number}条", staff="lin")
    wait_until(lambda: any(event.last_error for event in site.agent.home.outbox.waiting()))
    assert wechat.texts()[-1] == "第3条"
    wechat.write("好的")
    settle(site, wechat)
    assert wechat.texts()[3:] == [f"第{number}条" for number in range(6)]
    assert site.agent.desk.turns(ticket.thread)[-1].text == "好的"


@given(st.text("字a \n。😀", max_size=40), st.integers(1, 300))
def test_a_long_text_is_split_into_parts_that_fit_and_lose_nothing(piece, times):
    parts = split_text(piece * times)
    assert all(0 < len(part.encode()) <= TEXT_BYTES for part in parts)
    assert "".join("".join(parts).split()) == "".join((piece * times).split())


def test_markdown_becomes_plain_text_and_a_masked_number_stays():
    shown = plain_text('**注意：**138****1234 [物流](https://shop.example/a)<a href="x">')
    assert shown == '注意：138****1234 物流 https://shop.example/a < a href="x">'


def test_doctor_names_the_accounts_or_the_setting_that_is_wrong(wechat):
    assert "星云客服" in WeChat(WeChatSettings(**wechat.settings)).check()
    with pytest.raises(UnavailableError, match=r"wechat\.secret is wrong"):
        WeChat(WeChatSettings(**wechat.settings | {"secret": "another"})).check()


def test_a_key_of_the_wrong_length_is_a_clear_error(wechat):
    with pytest.raises(SettingsError, match="43 letters"):
        load_settings(wechat=wechat.settings | {"aes_key": "short"})
