"""The inbox and the overview in headless Chromium."""

import re
from decimal import Decimal

import pytest

from kefu.testing import call
from tests.agent.server.browsing import chat, expect, press, say
from tests.agent.server.serving import LARGE_REFUND, REFUND, picture
from tests.agent.server.staffing import (
    GOODS_FIRST,
    awaiting_approval,
    confirmed,
    exchanging,
    from_staff,
    handed_off,
    late_claim,
    many_tickets,
)

pytestmark = pytest.mark.browser
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'


def inbox(visit, site, ticket=None, name="lin", **options):
    link = f"&ticket={ticket.rpartition('/')[2]}" if ticket else ""
    return visit(f"{site.url}/inbox#token={site.token(name, role='staff')}{link}", **options)


def test_an_approval_shows_its_case_in_words_and_the_customer_learns_the_decision(serve, visit):
    site = serve([LARGE_REFUND])
    customer, staff = chat(visit, site), inbox(visit, site)
    say(customer, "Refund 70004, the screen is broken")
    press(customer, "Confirm")
    staff.get_by_role("button", name="Refund approval").click()
    expect(staff.locator("#summary")).to_contain_text("¥5,999.00")
    expect(staff.locator("#summary")).to_contain_text("Above the limit")
    expect(staff.locator("#order-lines")).to_contain_text(re.compile("Bit smart TV.*27 June.*4 July", re.S))
    expect(staff.get_by_role("log")).to_contain_text("the screen is broken")
    expect(staff.locator("#facts")).to_contain_text("70004")
    expect(staff.locator("#trace")).to_contain_text("apply_refund")
    press(staff, "Approve")
    press(staff, "Confirm")
    expect(staff.locator("#summary")).to_contain_text("Closed by lin")
    expect(customer.locator(".message.staff")).to_contain_text("¥5,999")
    expect(customer.locator(".message.staff")).not_to_contain_text("Once approved")


def test_a_hand_off_goes_to_a_person_and_back(serve, visit):
    site = serve(["Hello again."])
    customer, staff = chat(visit, site), inbox(visit, site)
    press(customer, "Talk to a person")
    staff.get_by_role("button", name="Hand-off").click()
    press(staff, "Take over")
    say(staff, f"How can I help? {MARKUP}")
    expect(customer.locator(".message.staff .bubble").last).to_have_text(f"How can I help? {MARKUP}")
    say(customer, f"My lamp flickers {MARKUP}")
    expect(staff.locator(".message.customer .bubble").last).to_have_text(f"My lamp flickers {MARKUP}")
    thread = f"/v1/threads/{site.agent.desk.waiting()[0].thread}"
    photo = site.customer.post(f"{thread}/photos", content=picture()).json()["id"]
    site.customer.post(f"{thread}/messages", json={"text": "", "photos": [photo], "language": "en"}).raise_for_status()
    expect(staff.locator(".photo img")).to_have_js_property("naturalWidth", 60)
    assert site.agent.model.requests == []
    press(staff, "Hand back to the agent")
    expect(customer.locator(".message.staff").last).to_contain_text("back with the assistant")
    say(customer, "Hi there")
    expect(customer.locator(".bubble").last).to_have_text("Hello again.")


def test_on_a_phone_in_chinese_a_late_claim_is_granted_in_part(serve, visit):
    site, ticket = late_claim(serve)
    page = inbox(visit, site, ticket, locale="zh-CN", viewport={"width": 320, "height": 640})
    expect(page.locator("#summary")).to_contain_text("已过售后期限")
    expect(page.locator("#summary")).not_to_contain_text("late_quality_claim")
    page.get_by_text("特批退款").click()
    page.get_by_label("原因，供店铺留档").fill("老顾客")
    page.get_by_label("金额").fill("899.01")
    press(page, "退款…")
    assert page.locator("#case").evaluate("node => node.scrollWidth <= node.clientWidth")
    page.get_by_label("金额").fill("300.5")
    press(page, "退款…")
    press(page, "确认")
    expect(page.locator("#summary")).to_contain_text("已特批退款")
    assert [refund.amount for refund in site.agent.shop.refunds("ORD20240530")] == [Decimal("300.50")]


def test_an_exchange_is_received_and_completed(serve, visit):
    site, ticket = exchanging(serve)
    page = inbox(visit, site, ticket)
    expect(page.locator("#summary")).to_contain_text(re.compile("Laptop A → .*A-16-512.*¥800.00"))
    press(page, "Goods received")
    press(page, "Confirm")
    press(page, "Mark as done")
    press(page, "Confirm")
    expect(page.locator("#summary")).to_contain_text("Completed")


def test_two_staff_on_two_workers_see_who_has_a_ticket_and_keep_their_drafts(each_database, serve, visit):
    site, ticket = handed_off(serve)
    lin, wei = inbox(visit, site, ticket), inbox(visit, serve(), ticket, "wei")

    def after_lins_reply(route):
        site.staff.post(f"{ticket}/reply", json={"text": "Lin here."}).raise_for_status()
        route.fallback()

    wei.route("**/reply", after_lins_reply, times=1)
    say(wei, "Wei here.")
    expect(wei.get_by_role("alert")).to_contain_text("lin has this ticket")
    expect(wei.locator("textarea")).to_have_value("Wei here.")
    lin.locator("textarea").fill("Half a thought")
    press(wei, "Take it from lin")
    press(wei, "Send")
    press(wei, "Hand back to the agent")
    expect(lin.locator("#summary")).to_contain_text("Closed by wei")
    expect(lin.locator("textarea")).to_be_visible()
    expect(lin.locator("textarea")).to_have_value("Half a thought")
    assert from_staff(site)[:2] == ["Lin here.", "Wei here."]


def test_among_300_tickets_one_is_found_by_page_filter_search_or_link(serve, visit):
    site = serve()
    ids = many_tickets(site, 300)
    site.agent.desk.hand_back(ids[0], staff="wei")
    site.agent.desk.take(ids[250], staff="lin")
    page = inbox(visit, site)
    tickets = page.locator(".ticket")
    expect(page.get_by_role("heading", name="Waiting 299")).to_be_visible()
    press(page, "Next")
    expect(tickets.first).to_contain_text(ids[31])
    page.get_by_role("searchbox").fill("#1000")
    expect(tickets).to_have_text([re.compile(f"Closed by wei.*{ids[0]}")])
    tickets.click()
    assert page.url.endswith(f"/inbox#ticket={ids[0]}")
    page.get_by_role("searchbox").fill("")
    page.get_by_label("Show").select_option("Mine")
    expect(tickets).to_have_text([re.compile(ids[250])])
    tickets.click()
    page.go_back()
    expect(page.locator("#summary")).to_contain_text(ids[0])
    page.get_by_role("link", name="中文").click()
    expect(page.locator("#summary")).to_contain_text("wei 已办结")


def test_the_page_shows_a_message_on_another_ticket_and_that_it_is_offline(serve, visit):
    site, ticket = handed_off(serve)
    site.staff.post(f"{ticket}/take").raise_for_status()
    page = inbox(visit, site, ticket)
    expect(page.get_by_role("log")).to_be_visible()
    page.get_by_role("button", name="Hand-off").wait_for()
    page.evaluate("location.hash = ''")
    expect(page.locator("#case")).to_be_hidden()
    expect(page.locator(".unread")).to_have_count(0)
    site.say("My lamp flickers")
    expect(page.locator(".unread")).to_have_text("1")
    expect(page).to_have_title(re.compile(r"^\(1\)"))
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_contain_text("can't be reached")
    page.context.set_offline(False)
    expect(page.locator("#offline")).to_be_empty()
    page.locator(".ticket").click()
    expect(page.locator(".unread")).to_have_count(0)


def test_a_reply_resent_after_a_cut_arrives_once_and_one_to_an_erased_conversation_is_not_shown_as_sent(serve, visit):
    site, ticket = handed_off(serve)
    page = inbox(visit, site, ticket)
    page.route("**/reply", lambda route: (route.fetch(), route.abort()), times=1)
    say(page, "One moment.")
    expect(page.get_by_role("alert")).to_contain_text("Send it again")
    page.reload()
    press(page, "Send")
    expect(page.locator("textarea")).to_have_value("")
    assert from_staff(site) == ["One moment."]

    page.route("**/reply", lambda route: (site.agent.erase("c1001"), route.fallback()))
    say(page, "Still there?")
    expect(page.get_by_role("alert")).to_contain_text("erased")
    expect(page.locator(".message")).to_have_count(0)


def test_drafts_stay_with_their_ticket_and_their_writer(serve, visit):
    site, ticket = awaiting_approval(serve)
    site.agent.hand_off(thread="t2")
    page = inbox(visit, site, ticket)
    note, reply = page.get_by_label("A note to the customer"), page.locator("textarea")
    expect(page.get_by_text("Signed in as lin")).to_be_visible()
    note.fill("The photo shows a fall.")
    reply.fill("Could you send")
    page.get_by_role("button", name="Hand-off").click()
    expect(note).to_have_value("")
    expect(reply).to_have_value("")
    page.get_by_role("button", name="Refund approval").click()
    page.reload()
    expect(note).to_have_value("The photo shows a fall.")
    expect(reply).to_have_value("Could you send")
    page.goto(f"{site.url}/inbox#token={site.token('wei', role='staff')}&ticket={ticket.rpartition('/')[2]}")
    expect(page.get_by_text("Signed in as wei")).to_be_visible()
    expect(note).to_have_value("")


def test_a_link_to_a_ticket_asks_for_a_staff_token_and_then_opens_it(serve, visit):
    site, ticket = handed_off(serve)
    page = visit(f"{site.url}/inbox#ticket={ticket.rpartition('/')[2]}")
    for token, then in [(site.token("c1001"), "can't open"), (site.token("lin", role="staff"), "")]:
        page.get_by_label("Access token").fill(token)
        press(page, "Continue")
        expect(page.locator("#problem")).to_contain_text(then)
    expect(page.get_by_role("heading", name="Hand-off · c1001")).to_be_visible()


def test_the_owner_reads_the_share_the_causes_and_what_to_write_next(serve, visit):
    site = serve([call("search_knowledge", query=f"zebra {MARKUP}"), "I could not find that.", "Hello."])
    site.say("Any zebras?")
    site.agent.ask("Hi there", thread="t3")
    site.agent.hand_off(thread="t2")
    page = inbox(visit, site)
    expect(page.get_by_text("Signed in as lin")).to_be_visible()
    page.get_by_role("link", name="Overview").click()
    expect(page.locator(".figure").nth(1)).to_have_text("33%")
    expect(page.locator("#questions li")).to_have_text([f"zebra {MARKUP}1"])
    expect(page.locator("#hand_offs li")).to_have_text(["The customer asked for a person1"])


def test_staff_are_notified_of_what_is_new_and_a_click_opens_it(serve, visit):
    site = serve(["Hello."])
    many_tickets(site, 1)
    record = """window.shown = []; window.Notification = class {
        static permission = "default"; static async requestPermission() { return (this.permission = "granted") }
        constructor(title) { shown.push(Object.assign(this, { title })) } close() {} }"""
    url = f"{site.url}/inbox#token={site.token('lin', role='staff')}"
    page = visit(url, prepare=lambda page: page.add_init_script(record))
    expect(page.locator(".ticket")).to_have_count(1)
    press(page, "Notify me")
    site.agent.hand_off(thread="t1")
    ticket = site.agent.shop.tickets.hand_off_of("t1").id
    page.wait_for_function("() => shown.length === 1")
    site.say("Hi there")
    page.wait_for_function("() => shown.length === 2")
    assert page.evaluate("shown.map((each) => each.title)") == [
        f"New ticket {ticket}",
        f"A customer has written on {ticket}",
    ]
    page.evaluate("shown[1].onclick()")
    expect(page.locator("#summary")).to_contain_text(ticket)


def test_a_return_shows_its_goods_deadline_and_contact_and_who_has_the_conversation(serve, visit):
    site, _ = confirmed(serve, REFUND, "Refund 88231, it no longer docks", settings=GOODS_FIRST)
    page = inbox(visit, site)
    page.locator(".ticket").click()
    for fact in ("robot vacuum", "× 1", "to be sent by", "c1001@example.com"):
        expect(page.locator("#summary")).to_contain_text(fact)
    expect(page.locator("#holder")).to_contain_text("The agent is answering")
    say(page, "Have you sent it?")
    expect(page.locator("#holder")).to_contain_text("You have this conversation")
