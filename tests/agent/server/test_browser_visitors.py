"""Visitors on a shop's pages, in headless Chromium."""

import pytest

from kefu.testing import call
from tests.agent.server.browsing import expect, press, say

pytestmark = pytest.mark.browser
CANCEL = call("cancel_order", order_id="70001")


def test_a_visitor_asks_on_a_products_page_signs_in_on_the_site_and_carries_on(embed):
    shop = embed(["Hello.", CANCEL, CANCEL], visitors=True, sign_in_url="https://shop.example/login")
    chat = shop.load("", product="TV-75")
    say(chat, "Hi there")
    expect(chat.locator(".bubble")).to_have_count(2)
    assert "TV-75" in shop.site.agent.model.requests[0].text
    shop.load("")
    say(chat, "Cancel order 70001")
    expect(chat.get_by_role("link", name="Sign in to your account")).to_have_attribute("target", "_top")

    shop.load(shop.site.token("c1001"))
    expect(chat.locator(".confirmation")).to_contain_text("desk lamp")
    expect(chat.locator(".customer .bubble")).to_have_text(["Hi there", "Cancel order 70001"])
    expect(chat.locator("#identify")).to_be_hidden()
    shop.load("")
    expect(chat.get_by_text("How can we help?")).to_be_visible()
    expect(chat.locator(".message")).to_have_count(0)


def test_a_visitor_proves_an_order_in_the_conversation_and_keeps_their_draft(serve, visit):
    site = serve([CANCEL, CANCEL], settings={"server": {"visitors": True, "guests": True}})
    page = visit(site.url)
    say(page, "Cancel order 70001")
    page.get_by_label("Order number").fill("70001")
    page.get_by_label("E-mail or phone").fill("c1001@example.com")
    page.locator("textarea").fill("And anoth")
    press(page, "Verify the order")
    press(page, "Confirm")
    expect(page.locator(".card.refund")).to_be_visible()
    expect(page.locator("textarea")).to_have_value("And anoth")
    press(page, "Sign out")
    press(page, "Sign in")
    expect(page.get_by_label("Order number")).to_be_visible()
    expect(page.locator(".message")).to_have_count(0)
