"""Deciding in the inbox: what is shown first, and what is refused. In Chromium, and over the API."""

from decimal import Decimal

import pytest

from kefu.testing import call
from kefu_tools.store.orders import StoredOrders
from tests.agent.server.serving import REFUND
from tests.agent.server.staffing import (
    GOODS_FIRST,
    LATE_CLAIM,
    awaiting_approval,
    exchanging,
    from_staff,
    late_claim,
)
from tests.tools.counter import CUP, POT, TEES, sale


def sell(site, *items, **more):
    StoredOrders(site.agent.home.database).save([sale(*items, **more)])


def amounts(site, order_id="A1"):
    return [(refund.amount, refund.quantities) for refund in site.agent.shop.refunds(order_id) if refund.stands]


def ask(site, text):
    site.answer(site.say(text).json(), "confirm").raise_for_status()


class Inbox:
    def __init__(self, visit, site, ticket, staff="lin", limit=None, **options):
        self.expect = pytest.importorskip("playwright.sync_api").expect
        token = site.token(staff, role="staff", limit=limit)
        self.page = visit(f"{site.url}/inbox#token={token}&ticket={ticket.rsplit('/')[-1]}", **options)

    def button(self, name):
        self.expect(self.page.locator("body.busy")).to_have_count(0)
        return self.page.get_by_role("button", name=name, exact=True)

    def shows(self, part, text):
        self.expect(self.page.locator(part)).to_be_visible()
        self.expect(self.page.locator(part)).to_contain_text(text)

    def propose_grant(self, amount="", **units):
        self.page.locator("#granting summary").click()
        for line, count in units.items():
            self.page.locator(f"#items [name='{line}']").fill(str(count))
        self.page.get_by_label("Amount").fill(amount)
        self.page.locator("#grant-reason").fill("A fault")
        self.button("Refund…").click()

    def confirm(self, outcome):
        self.button("Confirm").click()
        self.shows("#summary", outcome)


def test_a_tokens_limit_holds_for_grants_and_approvals(serve):
    site, ticket = awaiting_approval(serve)
    junior = site.client(site.token("wei", role="staff", limit=Decimal(100)))
    assert junior.post(f"{ticket}/approve").status_code == 409
    assert junior.post(f"{ticket}/grant", json={"reason": "Dent", "amount": "100.01"}).status_code == 409
    grant = {"reason": "Dent", "amount": "100"}
    version = junior.post(f"{ticket}/grant/preview", json=grant).json()["version"]
    assert junior.post(f"{ticket}/grant", json=grant | {"version": version}).json()["outcome"] == "granted"


@pytest.mark.slow
def test_a_failure_reported_over_http_is_told_to_the_customer_once(serve):
    site = serve([REFUND])
    ask(site, "Refund 88231, it no longer docks")
    for _ in range(2):
        site.staff.put(f"/v1/staff/refunds/{site.agent.shop.refunds('88231')[0].id}/status", json={"status": "failed"})
    assert ["did not go through" in told for told in from_staff(site)] == [True]


@pytest.mark.browser
def test_a_grant_that_was_shown_before_a_colleagues_is_refused(serve, visit):
    site, ticket = late_claim(serve)
    site.agent.hand_off(thread="phone")
    other = site.agent.shop.tickets.hand_off_of("phone")
    inbox = Inbox(visit, site, ticket)
    inbox.propose_grant("30")
    inbox.shows("#preview", "¥30 as goodwill")
    site.agent.desk.grant(other.id, staff="wei", reason="A fault", order_id="ORD20240530", amount=Decimal(30))
    inbox.button("Confirm").click()
    inbox.shows("#problem", "has changed since it was shown")
    inbox.shows("#left", "869")
    assert amounts(site, "ORD20240530") == [(30, {})]


@pytest.mark.browser
@pytest.mark.parametrize(("amount", "shown", "paid"), [("", "¥50 for Tee ×1", 50), ("15", "the other ¥35", 15)])
def test_a_grant_on_the_return_of_one_tee_shows_and_takes_one_tee(serve, visit, amount, shown, paid):
    one = call("apply_refund", order_id="A1", kind="quality", reason="torn", quantities={"TEE-M": 1})
    site = serve([one], settings=GOODS_FIRST)
    sell(site, TEES, POT)
    ask(site, "Refund 1 tee of A1, it is torn")
    inbox = Inbox(visit, site, site.ticket())
    inbox.propose_grant(amount)
    inbox.shows("#preview", shown)
    assert amounts(site) == [(50, {"TEE-M": 1})] and not from_staff(site)
    inbox.confirm("Refund granted")
    assert amounts(site) == [(paid, {"TEE-M": 1})] and "rejected" not in from_staff(site)[0]


@pytest.mark.browser
def test_part_of_an_unshipped_items_price_shows_as_goodwill_within_the_limit(serve, visit):
    site = serve()
    sell(site, CUP, POT, status="unknown")
    site.agent.hand_off(thread="t1")
    inbox = Inbox(visit, site, site.ticket(), limit=Decimal(10))
    inbox.page.locator("#order").select_option("A1")
    inbox.propose_grant("11", POT=1)
    inbox.shows("#problem", "up to ¥10")
    inbox.page.get_by_label("Amount").fill("10")
    inbox.button("Refund…").click()
    inbox.shows("#preview", "¥10 as goodwill")
    inbox.confirm("Refund granted")
    assert amounts(site) == [(10, {})]


@pytest.mark.browser
def test_a_double_click_takes_one_step_and_a_rejected_exchange_can_still_be_refunded(serve, visit):
    site, ticket = exchanging(serve)
    inbox = Inbox(visit, site, ticket)
    inbox.button("Goods received").dblclick()
    inbox.button("Confirm").dblclick()
    inbox.shows("#summary", "To be sent")
    inbox.button("Reject").click()
    inbox.shows("#preview", "will refund the goods")
    inbox.confirm("Rejected")
    inbox.page.locator("#others a").click()
    inbox.shows("#summary", "after the goods were sent back")
    inbox.propose_grant()
    inbox.confirm("Refund granted")
    assert amounts(site, "80001") == [(5499, {"A-8-512": 1})]


@pytest.mark.browser
def test_rejecting_one_of_two_claims_in_a_chat_leaves_the_other(serve, visit):
    site = serve([[LATE_CLAIM, call("apply_refund", order_id="A1", kind="quality", reason="The fan has stopped")]])
    sell(site, CUP, days_ago=40)
    site.say("Please refund ORD20240530 and A1. The fan has stopped")
    first, second = site.agent.desk.waiting()
    inbox = Inbox(visit, site, first.id)
    inbox.button("Reject").click()
    inbox.confirm("Rejected")
    assert [ticket.id for ticket in site.agent.desk.waiting()] == [second.id]


@pytest.mark.browser
@pytest.mark.parametrize(
    ("button", "outcome", "status"), [("Release", "Released", "submitted"), ("Void", "Voided", "voided")]
)
def test_a_held_refund_is_released_or_voided(serve, visit, button, outcome, status):
    site = serve([call("cancel_order", order_id="A1")])
    sell(site, CUP, POT, status="paid")
    ask(site, "Please cancel A1")
    sell(site, CUP, POT)
    [ticket] = site.agent.shop.reconcile_all(["A1"])
    inbox = Inbox(visit, site, ticket.id)
    inbox.shows("#summary", "show as shipped")
    inbox.button(button).click()
    inbox.confirm(outcome)
    assert (site.agent.shop.refunds("A1")[0].status, len(from_staff(site))) == (status, 1)
