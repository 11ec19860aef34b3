"""The pages in headless Chromium."""

import os
import shutil

import pytest

from kefu.testing import call
from kefu_tools.contract.declare import shop_tool
from kefu_tools.contract.results import Caller, Result, Source
from tests.loopback import Loopback
from tests.server.serving import LARGE_REFUND, REFUND, Gate

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
pytestmark = pytest.mark.browser

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        sandbox = os.geteuid() != 0
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS, chromium_sandbox=sandbox)


@pytest.fixture
def visit(serve, browser):
    """Opens pages, and afterwards checks that none threw, broke its policy or asked another host for anything."""
    contexts, faults = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"locale": "en-US"} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(sent.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def chat(visit, site, **options):
    return visit(f"{site.url}/#token={site.token('c1001')}", **options)


def inbox(visit, site):
    return visit(f"{site.url}/inbox#token={site.token('lin', role='staff')}")


def say(page, text):
    expect(page.locator("body.busy")).to_have_count(0)
    page.locator("textarea").fill(text)
    page.locator("textarea").press("Enter")


def press(page, name):
    expect(page.locator("body.busy")).to_have_count(0)
    page.get_by_role("button", name=name, exact=True).click()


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
    [refund] = site.agent.shop.refunds("88231")
    page.reload()
    expect(page.locator(".card.refund")).to_contain_text(refund.id)


def test_staff_approve_a_large_refund_and_the_customer_sees_it(serve, visit):
    site = serve([LARGE_REFUND])
    customer, staff = chat(visit, site), inbox(visit, site)
    say(customer, "Refund 70004, the screen is broken")
    press(customer, "Confirm")
    staff.get_by_role("button", name="Refund approval").click()
    expect(staff.locator("#summary")).to_contain_text("¥5,999.00")
    expect(staff.get_by_role("log")).to_contain_text("the screen is broken")
    expect(staff.locator("#facts")).to_contain_text("70004")
    expect(staff.locator("#trace")).to_contain_text("apply_refund")
    press(staff, "Approve")
    expect(staff.locator("#summary")).to_contain_text("Closed by lin")
    assert [refund.status for refund in site.agent.shop.refunds("70004")] == ["submitted"]
    expect(customer.locator(".message.staff")).to_contain_text("submitted")


def test_a_hand_off_goes_to_a_person_and_back(serve, visit):
    site = serve(["Hello again."])
    customer, staff = chat(visit, site), inbox(visit, site)
    press(customer, "Talk to a person")
    staff.get_by_role("button", name="Hand-off").click()
    press(staff, "Take over")
    say(staff, f"How can I help? {MARKUP}")
    expect(customer.locator(".message.staff .bubble").last).to_have_text(f"How can I help? {MARKUP}")
    expect(customer.locator("#hand-off")).to_contain_text("support team")
    say(customer, f"My lamp flickers {MARKUP}")
    expect(staff.locator(".message.customer .bubble").last).to_have_text(f"My lamp flickers {MARKUP}")
    assert site.agent.model.requests == []
    press(staff, "Hand back to the agent")
    expect(customer.locator("#hand-off")).to_be_empty()
    say(customer, "Hi there")
    expect(customer.locator(".bubble").last).to_have_text("Hello again.")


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


def test_a_message_whose_answer_was_lost_is_retried_not_doubled(serve, visit):
    site = serve(["Hello."])
    page = chat(visit, site)

    def lose_answer(route):
        route.fetch()
        route.abort()

    expect(page.locator("textarea")).to_be_visible()
    page.route("**/messages", lambda route: lose_answer(route) if route.request.method == "POST" else route.fallback())
    say(page, "Hi there")
    expect(page.get_by_role("alert")).to_contain_text("can't reach")
    page.unroute("**/messages")
    press(page, "Try again")
    expect(page.locator(".bubble")).to_have_text(["Hi there", "Hello."])
    assert len(site.agent.model.requests) == 1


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


def test_a_shops_page_embeds_the_chat_and_renews_its_token(serve, visit):
    with Loopback() as shop:
        origin = f"http://127.0.0.1:{shop.server_port}"
        site = serve(["Hello."], settings={"server": {"allowed_origins": [origin]}})
        page = visit(origin)
        stale = site.token("c1001", demo=True)
        page.set_content(f'<script src="{site.url}/embed.js" data-token="{stale}"></script>')
        page.evaluate("token => addEventListener('kefu:expired', () => kefu.setToken(token))", site.token("c1001"))
        page.get_by_role("button", name="Customer service").click()
        frame = page.frame_locator("iframe")
        expect(frame.get_by_role("alert")).to_be_hidden()
        say(frame, "Hi there")
        expect(frame.locator(".bubble")).to_have_text(["Hi there", "Hello."])
        frame.locator("textarea").press("Escape")
        expect(page.locator("iframe")).to_be_hidden()


def test_a_page_with_no_token_asks_for_one(serve, visit):
    site = serve()
    page = visit(f"{site.url}/inbox")
    for token, then in [(site.token("c1001"), "can't open"), (site.token("lin", role="staff"), "")]:
        page.get_by_label("Access token").fill(token)
        press(page, "Continue")
        expect(page.locator("#problem")).to_contain_text(then)
    expect(page.get_by_role("heading", name="Waiting 0")).to_be_visible()


def test_the_api_docs_work_offline(serve, visit):
    expect(visit(f"{serve().url}/docs").get_by_text("Send Message")).to_be_visible()
