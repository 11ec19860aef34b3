"""The chat inside a shop's page, in headless Chromium."""

import pytest

from tests.agent.server.browsing import expect, press, say, type_and_enter
from tests.agent.server.serving import REFUND, Gate

pytestmark = pytest.mark.browser
NO_STORAGE_IN_FRAMES = """if (window !== top) for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError") } })"""
NEWS = "Customer service · New reply"


@pytest.mark.parametrize("log_out", ["on the next page", "by script", "by another's login", "in a plain frame"])
def test_after_a_logout_nothing_of_the_customer_is_left(embed, log_out):
    shop = embed([REFUND])
    site, page = shop.site, shop.page
    site.say("Refund 88231, it no longer docks")
    chat = shop.chat
    if log_out == "in a plain frame":
        page.set_content(f'<iframe src="{site.url}/#token={site.token("c1001")}" height="600"></iframe>')
    else:
        shop.load(site.token("c1001"))
    expect(chat.locator(".confirmation")).to_be_visible()
    chat.locator("textarea").fill("My address is")

    if log_out == "on the next page":
        shop.load("")
    elif log_out == "in a plain frame":
        page.set_content(f'<iframe src="{site.url}/"></iframe>')
    else:
        page.evaluate("token => kefu.setToken(token)", None if log_out == "by script" else site.token("c1002"))
    expect(chat.get_by_text("How can we help?" if "login" in log_out else "Please sign in")).to_be_visible()
    expect(chat.locator(".message, .confirmation, .thread")).to_have_count(0)
    expect(chat.locator("textarea")).to_have_value("")
    stored = page.frames[1].evaluate("JSON.stringify([sessionStorage, localStorage])")
    assert "address" not in stored and "eyJ" not in stored


def test_a_tap_and_a_draft_outlast_the_tokens_renewal_which_adds_no_history(embed):
    shop = embed([REFUND])
    shop.site.say("Refund 88231, it no longer docks")
    chat = shop.load(shop.site.token("c1001"))
    expect(chat.locator(".confirmation")).to_be_visible()
    entries = shop.page.evaluate("addEventListener('kefu:expired', () => window.asked = true), history.length")
    shop.expire()
    press(chat, "Confirm")
    shop.page.wait_for_function("window.asked")
    chat.locator("textarea").fill("And my other ord")
    expect(chat.locator("[data-state=queued]")).to_contain_text("Confirm")
    shop.renew()
    expect(chat.locator(".card.refund")).to_be_visible()
    expect(chat.locator("textarea")).to_have_value("And my other ord")
    assert shop.page.evaluate("history.length") == entries


def test_a_failing_renewal_is_asked_for_ever_more_slowly(embed):
    shop = embed(["Hello."])
    refused = shop.site.token("c1001", demo=True)
    shop.load(refused, opened=False)
    shop.page.evaluate(
        "t => { asked = []; addEventListener('kefu:expired', () => asked.push(Date.now()) && kefu.setToken(t)) }",
        refused,
    )
    shop.page.wait_for_function("asked.length > 1")
    first, second = shop.page.evaluate("asked")[:2]
    assert second - first > 1500
    shop.renew()
    shop.page.evaluate("kefu.open()")
    say(shop.chat, "Hi there")
    expect(shop.chat.locator(".bubble")).to_have_text(["Hi there", "Hello."])


def test_a_frame_with_no_storage_keeps_its_conversation_and_its_queue(embed):
    reply = Gate("Noted.")
    shop = embed(["Hello.", reply, "Noted too."], prepare=lambda page: page.add_init_script(NO_STORAGE_IN_FRAMES))
    shop.site.say("Hi there")
    chat = shop.load(shop.site.token("c1001"))
    expect(chat.locator(".bubble")).to_have_text(["Hi there", "Hello."])
    say(chat, "one")
    assert reply.reached.wait(60)
    type_and_enter(chat, "two")
    shop.page.wait_for_function("sessionStorage['kefu.widget'].includes('\"text\":\"two\"')")
    shop.load(shop.site.token("c1001"))
    reply.opened.set()
    expect(chat.locator(".bubble")).to_have_text(["Hi there", "Hello.", "one", "Noted.", "two", "Noted too."])


def test_a_closed_widget_shows_a_staff_reply_and_a_hand_back_also_on_the_next_page(embed):
    shop = embed()
    site, page = shop.site, shop.page
    chat = shop.load(site.token("c1001"))
    press(chat, "Talk to a person")
    expect(chat.locator("body.busy")).to_have_count(0)
    chat.locator("textarea").press("Escape")
    expect(page.locator("iframe")).to_be_hidden()
    expect(page.get_by_role("button", name=NEWS)).to_have_count(0)
    site.staff.post(f"{site.ticket()}/reply", json={"text": "Hello.\n" * 40 + "How can I help?"}).raise_for_status()
    press(page, NEWS)
    expect(chat.locator(".message.staff").last).to_contain_text("How can I help?")
    press(page, "Customer service")

    shop.load(site.token("c1001"), opened=False)
    site.staff.post(f"{site.ticket()}/hand-back").raise_for_status()
    press(page, NEWS)
    expect(chat.locator(".message.staff").last).not_to_contain_text("How can I help?")
    expect(chat.locator(".message.staff").last).to_be_in_viewport()
    expect(chat.locator("#hand-off")).to_be_empty()


def test_a_guest_stays_signed_in_from_page_to_page_and_across_languages(embed):
    shop = embed(["Hello."], guests=True)
    chat = shop.load("")
    chat.get_by_label("Order number").fill("88231")
    chat.get_by_label("E-mail or phone").fill("c1001@example.com")
    press(chat, "Start the chat")
    say(chat, "Hi there")
    expect(chat.locator(".bubble")).to_have_count(2)
    shop.load("")
    chat.get_by_role("link", name="中文").click()
    expect(chat.get_by_role("button", name="转人工")).to_be_visible()
    expect(chat.locator(".bubble")).to_have_text(["Hi there", "Hello."])


def test_an_empty_answer_to_a_renewal_is_no_logout_and_loses_no_message(embed):
    shop = embed(["Hello."])
    chat = shop.load(shop.site.token("c1001"))
    expect(chat.locator("textarea")).to_be_visible()
    shop.page.evaluate("addEventListener('kefu:expired', () => { kefu.setToken(''); window.asked = true })")
    shop.expire()
    say(chat, "Hi there")
    shop.page.wait_for_function("window.asked")
    shop.renew()
    expect(chat.locator(".bubble")).to_have_text(["Hi there", "Hello."])


def test_on_a_phone_the_chat_has_a_close_button_and_back_closes_it(embed):
    shop = embed(viewport={"width": 360, "height": 640})
    page, chat = shop.page, shop.load(shop.site.token("c1001"))
    address = page.url
    assert page.locator("iframe").bounding_box() == {"x": 0, "y": 0, "width": 360, "height": 640}
    press(chat, "Close the chat")
    expect(page.locator("iframe")).to_be_hidden()
    page.wait_for_function("!history.state")
    press(page, "Customer service")
    page.evaluate("history.back()")
    expect(page.locator("iframe")).to_be_hidden()
    assert page.url == address
