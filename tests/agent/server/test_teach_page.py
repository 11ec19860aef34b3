"""The owner's pages in headless Chromium."""

import pytest

from kefu.comparison import run_tests
from tests.agent.server.browsing import chat, expect, press, say

pytestmark = pytest.mark.browser
ANSWER = "We engrave up to ten letters for free."


def test_an_owner_finds_a_miss_teaches_it_and_saves_a_test_that_fails_once_it_is_undone(serve, visit, tmp_path):
    site = serve(strategy="router")
    first = chat(visit, site)
    say(first, "Do you offer engraving? I am Ann, ann@example.com")
    press(first, "Not helpful")
    expect(first.get_by_role("button", name="Not helpful")).to_have_attribute("aria-pressed", "true")
    press(first, "Talk to a person")
    site.staff.post(f"{site.ticket()}/reply", json={"text": "Yes Ann, it is free. Call 020 7946 0958."})

    owner = visit(f"{site.url}/overview#token={site.token('lin', role='staff')}")
    owner.get_by_role("link", name="The customer asked for a person").click()
    owner.locator("#threads button").click()
    expect(owner.locator("#summary")).to_contain_text("Rated badly")
    expect(owner.locator("#trace")).to_contain_text("hand_off")

    owner.get_by_role("link", name="Teach").click()
    owner.locator(".group summary").click()
    message = owner.get_by_role("textbox", name="Message")
    expect(message).to_have_value("Do you offer engraving? I am Ann, #")
    expect(owner.get_by_label("Text")).to_have_value("Yes Ann, it is free. Call […].")
    message.fill("Do you offer engraving?")
    owner.get_by_label("Title").fill("Lettering")
    press(owner, "Publish and teach")
    expect(owner.locator(".refusal")).to_contain_text("still has […]")
    owner.get_by_label("Text").fill(ANSWER)
    press(owner, "Publish and teach")
    expect(owner.locator("#done")).to_contain_text("Lettering")
    expect(owner.locator(".group")).to_have_count(0)
    assert site.agent.home.lessons.all()[0].messages == ("Do you offer engraving?",)

    second = visit(f"{site.url}/#token={site.token('c1002')}")
    say(second, "hi, do you offer any engraving")
    expect(second.locator(".message.assistant")).to_contain_text(ANSWER)

    owner.get_by_role("link", name="Conversations").click()
    owner.get_by_role("searchbox").fill("engraving letters")
    expect(owner.locator("#threads button")).to_have_count(1)
    owner.locator("#threads button").click()
    with owner.expect_download() as download:
        press(owner, "Save as a test")
    download.value.save_as(saved := tmp_path / "engraving.yaml")
    assert [run.passed for run in run_tests(saved, strategy="router")] == [True]

    owner.get_by_role("link", name="Teach").click()
    owner.locator(".lesson summary").click()
    press(owner, "Undo, and remove its article")
    expect(owner.locator(".group")).to_have_count(1)
    assert [run.passed for run in run_tests(saved, strategy="router")] == [False]


def test_only_ticked_messages_are_dismissed_and_their_words_stay_text(serve, visit):
    site = serve([RuntimeError("down")] * 2)
    texts = ["<img src=x onerror=alert(1)> can you engrave it", "<img src=x onerror=alert(1)> can you engrave mine"]
    for number, text in enumerate(texts):
        site.agent.ask(text, thread=f"t{number}")
    owner = visit(f"{site.url}/teach?lang=zh#token={site.token('lin', role='staff')}")
    owner.locator(".group summary").click()
    owner.get_by_role("checkbox", name=texts[0]).uncheck()
    press(owner, "忽略")
    expect(owner.locator(".group summary")).to_have_text(f"{texts[0]}回复中止1 段对话")
    press(owner, "撤销")
    expect(owner.locator(".group summary")).to_contain_text("2 段对话")
