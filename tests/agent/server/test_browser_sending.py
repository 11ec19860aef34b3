"""The chat page in headless Chromium: the customer can always speak, and loses nothing."""

import pytest

from tests.agent.server.browsing import chat, expect, press, say, type_and_enter
from tests.agent.server.serving import LARGE_REFUND, REFUND, Gate, wait_until

pytestmark = pytest.mark.browser


def heard(site):
    [thread] = site.agent.threads(customer="c1001")
    return [turn.text for turn in site.agent.turns(thread.id, customer="c1001")]


def on_post(page, handle):
    page.route("**/messages", lambda route: handle(route) if route.request.method == "POST" else route.fallback())


def with_clock(page):
    page.clock.install()


def test_a_burst_is_answered_as_one_request(serve, visit):
    site = serve(["您好。"])
    page = chat(visit, site, prepare=with_clock)
    expect(page.locator("textarea")).to_be_visible()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    for text in ("在吗", "我那个订单", "88231"):
        type_and_enter(page, text)
        page.clock.run_for(1000)
    page.clock.resume()
    expect(page.locator(".assistant .bubble")).to_have_text(["您好。"])
    assert heard(site) == ["在吗\n我那个订单\n88231"]


def test_messages_sent_during_a_reply_wait_their_turn_and_outlast_a_reload(serve, visit):
    first = Gate("Hello.")
    site = serve([first, "Noted."])
    page = chat(visit, site)
    say(page, "Hi there")
    assert first.reached.wait(60)
    type_and_enter(page, "one", "two", "three")
    page.locator("textarea").fill("half a thou")
    page.reload()
    expect(page.locator("[data-state=queued] .bubble")).to_have_text(["one", "two", "three"])
    expect(page.locator("textarea")).to_have_value("half a thou")
    first.opened.set()
    expect(page.locator(".assistant .bubble")).to_have_text(["Hello.", "Noted."])
    assert heard(site) == ["Hi there", "one\ntwo\nthree"]


def test_a_yes_written_before_the_confirmation_was_shown_does_not_confirm_it(serve, visit):
    proposal = Gate(REFUND)
    site = serve([proposal, "Anything else?"])
    page = chat(visit, site)
    say(page, "Refund 88231, it no longer docks")
    assert proposal.reached.wait(60)
    type_and_enter(page, "yes")
    proposal.opened.set()
    expect(page.locator("[data-state=held]")).to_contain_text("until you answer")
    press(page, "Not now")
    expect(page.locator(".bubble").last).to_have_text("Anything else?")
    assert site.agent.shop.refunds("88231") == []


@pytest.mark.parametrize("typed", [False, True])
def test_a_person_is_reached_while_the_model_hangs(serve, visit, typed):
    hung = Gate("您好。")
    site = serve([hung], respond=lambda _: "好的。")
    page = chat(visit, site, locale="zh-CN")
    say(page, "在吗")
    assert hung.reached.wait(60)
    type_and_enter(page, "我那个订单")
    try:
        if typed:
            type_and_enter(page, "转人工")
        else:
            page.get_by_role("button", name="转人工").click()
        expect(page.locator("#hand-off")).to_contain_text("已通知人工客服")
        expect(page.locator("[data-state=queued] .bubble")).to_have_text(["我那个订单"])
    finally:
        hung.opened.set()
    expect(page.locator("body.busy")).to_have_count(0)
    assert {"在吗", "我那个订单"} < set(heard(site))


def test_a_message_that_failed_never_looks_sent(serve, visit):
    site = serve(["Hello."])
    page = chat(visit, site)
    on_post(page, lambda route: route.abort())
    say(page, "Hi there")
    expect(page.get_by_role("alert")).to_contain_text("can't reach")
    press(page, "Talk to a person")
    expect(page.locator("#hand-off")).not_to_be_empty()
    expect(page.locator(".message", has_text="Hi there")).to_contain_text("may have arrived")
    page.unroute("**/messages")
    expect(page.locator(".bubble").last).to_have_text("Hello.")
    expect(page.locator("#problem")).to_be_empty()


def test_a_reply_that_comes_by_polling_after_a_cut_clears_the_error_and_shows_its_card(serve, visit):
    site, posts = serve([REFUND]), []
    page = chat(visit, site)

    def lose_answer(route):
        posts.append(posts or route.fetch())
        route.abort()

    on_post(page, lose_answer)
    say(page, "Refund 88231, it no longer docks")
    expect(page.locator(".confirmation")).to_be_visible()
    expect(page.locator("#problem")).to_be_empty()
    expect(page.locator("body.busy, [data-state=failed]")).to_have_count(0)
    assert len(site.agent.model.requests) == 1


def test_a_connection_that_dies_silently_is_given_up_and_the_message_sent_again(serve, visit):
    site, stuck = serve(["Hello."]), []
    page = chat(visit, site, prepare=with_clock)
    on_post(page, lambda route: route.fallback() if stuck else stuck.append(route))
    say(page, "Hi there")
    expect(page.locator("[data-state=sending]")).to_be_visible()
    page.clock.fast_forward(21_000)
    expect(page.locator(".bubble")).to_have_text(["Hi there", "Hello."])
    expect(page.locator("body.busy")).to_have_count(0)


def test_a_confirmation_outlasts_a_staff_reply(serve, visit):
    site = serve([REFUND])
    page = chat(visit, site)
    say(page, "Refund 88231, it no longer docks")
    press(page, "Talk to a person")
    site.staff.post(f"{site.ticket()}/reply", json={"text": "Go ahead if you wish."}).raise_for_status()
    expect(page.locator(".message.staff")).to_contain_text("Go ahead")
    press(page, "Confirm")
    expect(page.locator(".card.refund")).to_be_visible()
    assert len(site.agent.shop.refunds("88231")) == 1


def test_declining_in_a_stale_tab_says_that_it_was_confirmed(serve, visit):
    site = serve([REFUND])
    asked = site.say("Refund 88231, it no longer docks").json()
    page = chat(visit, site, prepare=with_clock)
    expect(page.locator(".confirmation")).to_be_visible()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    site.answer(asked, "confirm")
    press(page, "Not now")
    expect(page.get_by_role("alert")).to_contain_text("already confirmed")
    expect(page.locator(".card.refund")).to_be_visible()


def test_an_earlier_conversation_shows_its_news_and_can_be_returned_to(serve, visit):
    site = serve([LARGE_REFUND])
    page = chat(visit, site, prepare=with_clock)
    say(page, "Refund 70004, the screen is broken")
    press(page, "Confirm")
    press(page, "New chat")
    expect(page.locator(".message")).to_have_count(0)
    expect(page.get_by_role("button", name="History", exact=True)).to_be_visible()
    site.staff.post(f"{site.ticket()}/approve").raise_for_status()
    press(page, "History New reply")
    page.get_by_role("button", name="Refund 70004").click()
    expect(page.locator(".message.staff")).to_contain_text("5,999")
    expect(page.get_by_role("img", name="New reply")).to_be_hidden()


def test_an_idle_page_asks_seldom_and_only_whether_anything_has_changed(serve, visit):
    site, asked = serve(["Hello."]), []
    site.say("Hi there")
    page = chat(visit, site, prepare=with_clock)
    expect(page.locator(".bubble")).to_have_count(2)
    began = page.evaluate("Date.now()")
    page.on("request", lambda request: asked.append(request.url))
    wait_until(lambda: page.clock.run_for(1000) or len(asked) >= 3)
    assert set(asked) == {f"{site.url}/v1/threads"}
    assert page.evaluate("Date.now()") - began > 40_000


def test_a_slow_turn_says_so_and_an_answer_to_staff_does_not_wait_for_it(serve, visit):
    hung = Gate("Too late.")
    site = serve([hung])
    page = chat(visit, site, prepare=with_clock)
    say(page, "Hi there")
    assert hung.reached.wait(60)
    try:
        page.clock.fast_forward(16_000)
        expect(page.locator("#progress")).to_contain_text("longer than usual")
        page.get_by_role("button", name="Talk to a person").click()
        site.staff.post(f"{site.ticket()}/reply", json={"text": "Which order?"}).raise_for_status()
        expect(page.locator("#hand-off")).to_contain_text("talking with our support team")
        expect(page.locator("#progress")).to_be_empty()
        type_and_enter(page, "The lamp")
        wait_until(lambda: page.wait_for_timeout(50) or "The lamp" in heard(site), seconds=20)
    finally:
        hung.opened.set()
    expect(page.locator("body.busy")).to_have_count(0)
    expect(page.get_by_text("Too late.")).to_have_count(0)


def test_a_second_tap_for_a_person_hits_no_other_button_and_a_new_chat_leads_back(serve, visit):
    site = serve()
    page = chat(visit, site)
    person = page.get_by_role("button", name="Talk to a person")
    expect(person).to_be_visible()
    place = person.bounding_box()
    person.click()
    expect(page.locator("#hand-off")).not_to_be_empty()
    page.mouse.click(place["x"] + 20, place["y"] + 10)
    expect(page.locator(".message")).to_have_count(2)
    press(page, "New chat")
    press(page, "Talk to a person")
    expect(page.locator("#hand-off")).not_to_be_empty()
    assert len(site.agent.desk.waiting()) == 1


def test_a_confirmation_whose_answer_is_lost_is_never_called_unsent(serve, visit):
    site = serve([REFUND])
    page = chat(visit, site)
    say(page, "Refund 88231, it no longer docks")
    page.route("**/confirm", lambda route: route.fetch() and route.abort())
    press(page, "Confirm")
    expect(page.locator("[data-state=failed] .state")).to_have_text("This may have arrived. We are checking")
    page.unroute("**/confirm")
    expect(page.locator(".card.refund")).to_be_visible()
    expect(page.locator(".customer")).to_have_count(2)
    assert len(site.agent.shop.refunds("88231")) == 1


def test_each_tab_keeps_its_conversation_and_each_conversation_its_draft(serve, visit):
    site = serve(["Hello."])
    site.say("Hi there")
    page = chat(visit, site)
    expect(page.locator(".bubble")).to_have_count(2)
    other = page.context.new_page()
    other.goto(f"{site.url}/#token={site.token('c1001')}")
    expect(other.locator(".bubble")).to_have_count(2)
    other.locator("textarea").fill("Half a thou")
    press(other, "New chat")
    expect(other.locator("textarea")).to_have_value("")
    page.reload()
    expect(page.locator(".bubble")).to_have_count(2)
    press(other, "History")
    other.get_by_role("button", name="Hi there").click()
    expect(other.locator("textarea")).to_have_value("Half a thou")
