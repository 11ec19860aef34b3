"""The chat page in headless Chromium: what it draws."""

import pytest
from langchain_core.messages import AIMessage

from kefu.testing import call
from kefu_tools.contract.declare import shop_tool
from kefu_tools.contract.results import Caller, Result, Source
from tests.agent.server.browsing import chat, expect, press, say
from tests.agent.server.serving import REFUND, Gate, picture

pytestmark = pytest.mark.browser
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'


def test_a_refund_is_confirmed_by_keyboard_and_survives_reloads(serve, visit):
    site = serve([REFUND])
    page = chat(visit, site)
    say(page, "Refund 88231, it no longer docks")
    expect(page.locator(".confirmation .amount")).to_have_text("¥1,999.00")
    assert "token" not in page.url
    page.reload()
    expect(page.locator(".confirmation")).to_be_visible()
    assert site.agent.shop.refunds("88231") == []

    page.get_by_role("group", name="Conversation").focus()
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Confirm")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".confirmation")).to_have_count(0)
    expect(page.locator("textarea")).to_be_focused()
    expect(page.locator(".card.refund")).to_be_visible()
    [refund] = site.agent.shop.refunds("88231")
    page.reload()
    expect(page.locator(".card.refund")).to_contain_text(refund.id)


def test_on_a_phone_in_chinese_enter_waits_for_the_input_method(serve, visit):
    answer = Gate("运单 SF1234567890 已签收。")
    site = serve([[call("query_order", order_id="88231"), call("query_logistics", number="88231")], answer])
    page = chat(visit, site, locale="zh-CN", timezone_id="America/New_York", viewport={"width": 320, "height": 640})
    field, keys = page.get_by_label("您的消息"), page.context.new_cdp_session(page)
    field.fill("88231 ")
    keys.send("Input.imeSetComposition", {"text": "daonale", "selectionStart": 7, "selectionEnd": 7})
    keys.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    keys.send("Input.insertText", {"text": "到哪了"})
    keys.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    expect(field).to_have_value("88231 到哪了")
    expect(page.locator(".message")).to_have_count(0)

    field.press("Enter")
    expect(page.locator("#progress")).to_contain_text("已查询物流")
    answer.opened.set()
    expect(page.locator(".card.tracking")).to_contain_text("6月22日 14:30 签收")
    expect(page.locator(".card.order")).to_contain_text("¥1,999.00")
    assert page.locator("#scroller").evaluate("node => node.scrollWidth <= node.clientWidth && node.clientWidth <= 320")


def test_markup_stays_text_and_only_web_addresses_become_links(serve, visit):
    @shop_tool()
    def leaflet(caller: Caller) -> Result:
        """Read the leaflet."""
        urls = ("javascript:document.title=1", "https://shop.example/leaflet")
        sources = tuple(Source(kind="page", ref=url, title=MARKUP, url=url, at=caller.now) for url in urls)
        card = {"type": "product", "name": MARKUP, "price": "1", "currency": "CNY", "url": urls[0]}
        return Result(text=MARKUP, card=card, sources=sources)

    page = chat(visit, serve([call("leaflet"), "It says <b>bold</b>."], tools=[leaflet]))
    say(page, MARKUP)
    expect(page.locator(".card.product")).to_contain_text(MARKUP)
    expect(page.locator(".bubble")).to_have_text([MARKUP, "It says <b>bold</b>."])
    expect(page.locator("main img, main b")).to_have_count(0)
    expect(page.locator("main a")).to_have_attribute("href", "https://shop.example/leaflet")


def test_an_overlong_message_stays_in_the_field(serve, visit):
    page = chat(visit, serve())
    say(page, "a" * 2001)
    expect(page.get_by_role("alert")).to_contain_text("2000")
    expect(page.locator("textarea")).to_have_value("a" * 2001)


def test_the_demo_shows_the_trace_live_and_keeps_its_customers_apart(serve, visit):
    answer = Gate("Parcel SF1234567890 has been signed for.")
    page = visit(serve([call("query_logistics", number="88231"), answer], demo=True).url)
    page.get_by_role("button", name="Where is order 88231?").click()
    expect(page.locator("#trace")).to_contain_text('query_logistics(number="88231")')
    answer.opened.set()
    expect(page.locator("#trace")).to_contain_text("answered")
    page.get_by_label("Chat as").select_option("c1002")
    expect(page.locator(".message, .turn")).to_have_count(0)


def test_the_api_docs_work_offline(serve, visit):
    expect(visit(f"{serve().url}/docs").get_by_text("Send Message")).to_be_visible()


def test_a_replys_lists_tables_and_links_are_drawn_and_nothing_else_is(serve, visit):
    reply = (
        "**Steps:**\n\n- Pack it\n- Read [the guide](https://shop.example/guide)\n\n"
        "| Size | Fit |\n|---|---|\n| M | <b>slim</b> |\n\n"
        "[Click](javascript:alert) ![a cat](https://shop.example/cat.png)"
    )

    @shop_tool()
    def leaflet(caller: Caller) -> Result:
        """Read the leaflet."""
        return Result(text=reply, data={"leaflet": reply})

    page = chat(visit, serve([call("leaflet"), reply], tools=[leaflet]))
    say(page, "**How** do I pack it?")
    drawn = page.locator(".assistant .bubble")
    expect(drawn.get_by_role("listitem")).to_have_text(["Pack it", "Read the guide"])
    expect(drawn.get_by_role("cell")).to_have_text(["M", "<b>slim</b>"])
    expect(drawn.get_by_role("link")).to_have_text(["the guide", "a cat"])
    expect(page.locator("main img, main b")).to_have_count(0)
    expect(page.locator(".customer .bubble")).to_have_text("**How** do I pack it?")


def test_choices_are_buttons_that_send_their_text_and_each_write_has_its_card(serve, visit):
    site = serve(["Which one?", "Noted."])
    going_back = {"order_id": "1", "status_text": "waiting", "currency": "CNY", "return_by": "2026-07-06"}
    cards = [
        going_back | {"type": "refund", "refund_id": "RF1", "amount": "90", "fee": "10", "return_address": "1 Dock Rd"},
        going_back
        | {"type": "exchange", "exchange_id": "EX1", "difference": "-20", "items": [{"from": "M", "to": "L"}]},
        {"type": "request", "request_id": "TK1", "title": "Invoice", "details": [{"label": "Title", "value": "Acme"}]},
    ]

    def with_choices(route):
        answer = route.fetch()
        if route.request.method != "GET" or answer.status != 200:
            return route.fulfill(response=answer)
        conversation = answer.json()
        for message in conversation["messages"][1:2]:
            message |= {"choices": ["The kettle", "The lamp"], "cards": cards}
        return route.fulfill(json=conversation)

    page = chat(visit, site, prepare=lambda page: page.route("**/messages", with_choices))
    say(page, "It is broken")
    expect(page.locator(".card.refund")).to_contain_text("Return fee¥10.00Send it to1 Dock RdSend it byJul 6")
    expect(page.locator(".card.exchange")).to_contain_text("M → LBack to you¥20.00")
    expect(page.locator(".card.request")).to_contain_text("TitleAcme")
    press(page, "The lamp")
    expect(page.locator(".bubble")).to_have_text(["It is broken", "Which one?", "The lamp", "Noted."])
    expect(page.locator("#choices button")).to_have_count(0)


def test_photos_go_as_one_message_and_a_file_that_is_none_says_why(serve, visit):
    site = serve(["Thank you."])
    page = chat(visit, site)
    expect(page.locator("textarea")).to_be_visible()
    files = [("notes.png", b"not a picture"), ("crack.png", picture("PNG")), ("box.png", picture("PNG"))]
    page.locator("#files").set_input_files(
        [{"name": name, "mimeType": "image/png", "buffer": data} for name, data in files]
    )
    expect(page.locator(".assistant .bubble")).to_have_text("Thank you.")
    expect(page.locator("[data-state=refused]")).to_contain_text("JPEG, PNG or WebP picture of up to 10 MB")
    press(page, "Don't send")
    page.reload()
    expect(page.get_by_role("log").get_by_role("img", name="Photo").nth(1)).to_have_js_property("naturalWidth", 60)
    expect(page.locator(".bubble")).to_have_text(["Thank you."])
    assert "I attached a photo" in site.agent.model.requests[0].text


def test_a_guest_proves_an_order_in_the_form_and_can_sign_out(serve, visit):
    page = visit(serve(["Hello."], settings={"server": {"guests": True}}).url)
    page.get_by_label("Order number").fill("88231")
    for contact, then in [("13800000000", "found no order"), ("138 0000 1001", "")]:
        page.get_by_label("E-mail or phone").fill(contact)
        press(page, "Start the chat")
        expect(page.locator("#problem")).to_contain_text(then)
    say(page, "Hi there")
    expect(page.locator(".bubble")).to_have_text(["Hi there", "Hello."])
    press(page, "Sign out")
    expect(page.locator(".bubble")).to_have_count(0)
    page.reload()
    expect(page.get_by_label("Order number")).to_be_visible()


def test_a_confirmation_is_shown_once_under_the_models_own_words(serve, visit):
    step = {"name": REFUND.tool, "args": REFUND.args, "id": "c1"}
    page = chat(visit, serve([AIMessage("I am sorry about the dock.", tool_calls=[step])]))
    say(page, "Refund 88231, it no longer docks")
    expect(page.locator(".card")).to_have_class("card confirmation")
    expect(page.locator(".assistant .bubble")).to_have_text("I am sorry about the dock.")
    press(page, "Not now")
    expect(page.locator(".assistant .bubble").first).to_contain_text("¥1,999")
    expect(page.locator(".card")).to_have_count(0)
