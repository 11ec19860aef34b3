"""Using the pages as a person would."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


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


def type_and_enter(page, *texts):
    """Unlike `say`, this waits for no reply."""
    for text in texts:
        page.locator("textarea").fill(text)
        page.locator("textarea").press("Enter")
