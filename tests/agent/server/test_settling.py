"""Staff settle claims, returns, exchanges and requests over the API."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from kefu.testing import call
from kefu_tools.store.orders import StoredOrders
from tests.agent.server.serving import LARGE_REFUND, REFUND
from tests.agent.server.staffing import (
    GOODS_FIRST,
    INVOICE,
    awaiting_approval,
    colleague,
    confirmed,
    exchanging,
    from_staff,
    handed_off,
    late_claim,
    listed,
    only_ticket,
)


def amounts(site, order_id):
    return [(refund.amount, refund.status) for refund in site.agent.shop.refunds(order_id)]


def test_a_late_claim_shows_its_order_and_is_granted_through_the_ledger(each_database, serve):
    site, ticket = late_claim(serve)
    order = site.staff.get(ticket, params={"lang": "en"}).json()["order"]
    assert (order["id"], Decimal(order["left"])) == ("ORD20240530", 899)
    assert all(words in " ".join(order["lines"]) for words in ("air purifier", "1 June", "16 June"))

    grant = {"amount": "300.50", "reason": "A known fault", "note": "Sorry about that."}
    assert site.staff.post(f"{ticket}/grant", json=grant).json()["outcome"] == "granted"
    assert site.staff.post(f"{ticket}/grant", json=grant).status_code == 409
    assert amounts(site, "ORD20240530") == [(Decimal("300.50"), "submitted")]
    assert [event.payload["amount"] for event in site.agent.home.outbox.waiting()] == ["300.50"]
    assert [entry.actor for entry in site.agent.shop.audit.entries() if "A known fault" in entry.detail.values()] == [
        "staff:lin"
    ]
    [told] = from_staff(site)
    assert "¥300.50" in told and told.endswith("Sorry about that.") and "A known fault" not in told


def test_a_grant_that_cannot_be_right_changes_nothing(serve):
    site, ticket = late_claim(serve)
    wrong = [{"amount": amount} for amount in ("899.01", "0", "-5", "0.001", "NaN", "1e99", "ten")]
    wrong += [{"reason": " "}, {"order_id": "99001"}, {"order_id": "404"}, {"item_ids": ["NO-SUCH"]}]
    for fields in wrong:
        assert site.staff.post(f"{ticket}/grant", json={"reason": "Goodwill"} | fields).status_code in (404, 409, 422)
    assert (amounts(site, "ORD20240530"), amounts(site, "99001"), from_staff(site)) == ([], [], [])
    assert site.staff.get(ticket).json()["status"] == "open"


@pytest.mark.slow
def test_two_grants_at_once_on_two_tickets_pay_once(each_database, serve):
    site = serve()
    for thread in ("t1", "t2"):
        site.agent.hand_off(thread=thread)

    def grant(client, ticket):
        fields = {"order_id": "ORD20240530", "amount": 300, "reason": "Fault"}
        return client.post(f"/v1/staff/tickets/{ticket.id}/grant", json=fields).status_code

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(grant, [site.staff, colleague(serve())], site.agent.desk.waiting())) == [200, 409]
    assert amounts(site, "ORD20240530") == [(300, "submitted")]


@pytest.mark.slow
def test_on_a_plain_hand_off_staff_choose_among_the_customers_own_orders(serve):
    site, ticket = handed_off(serve)
    case = site.staff.get(ticket).json()
    assert (case["order"], "70003" in case["order_ids"], "99001" in case["order_ids"]) == (None, True, False)
    assert [site.staff.get(ticket, params={"order": order}).status_code for order in ("70003", "99001")] == [200, 404]
    assert site.staff.post(f"{ticket}/reject").status_code == 409
    site.staff.post(f"{ticket}/grant", json={"order_id": "70003", "reason": "Goodwill"}).raise_for_status()
    assert amounts(site, "70003") == [(299, "submitted")]


@pytest.mark.slow
def test_a_grant_on_an_approval_takes_the_place_of_its_refund(serve):
    site, ticket = awaiting_approval(serve)
    assert Decimal(site.staff.get(ticket).json()["order"]["left"]) == 5999
    site.staff.post(f"{ticket}/grant", json={"amount": "1000", "reason": "Only a scratch"}).raise_for_status()
    assert amounts(site, "70004") == [(5999, "replaced"), (1000, "submitted")]
    assert ["¥1,000" in told for told in from_staff(site)] == [True]


@pytest.mark.slow
def test_a_request_after_a_rejection_shows_the_earlier_refund_and_can_be_granted(serve):
    site, ticket = awaiting_approval(serve, LARGE_REFUND)
    rejected = site.staff.post(f"{ticket}/reject").json()["refund"]["id"]
    site.say("Please refund 70004, the screen really is broken")
    ticket = only_ticket(site)
    assert rejected in " ".join(site.staff.get(ticket).json()["order"]["lines"])
    site.staff.post(f"{ticket}/grant", json={"reason": "New photos"}).raise_for_status()
    assert amounts(site, "70004") == [(5999, "rejected"), (5999, "submitted")]


@pytest.mark.slow
@pytest.mark.parametrize(("verb", "words"), [("reject", "can't accept"), ("hand-back", "without making a refund")])
def test_a_claim_is_never_closed_without_the_customer_being_told(serve, verb, words):
    site, ticket = late_claim(serve)
    site.staff.post(f"{ticket}/{verb}").raise_for_status()
    assert [words in told and "ORD20240530" in told for told in from_staff(site)] == [True]


def test_a_refund_is_submitted_when_its_goods_are_marked_received(each_database, serve):
    site, ticket = confirmed(serve, REFUND, "Refund 88231, it no longer docks", settings=GOODS_FIRST)
    case = site.staff.get(ticket).json()
    assert (case["kind"], case["decisions"][0], case["refund"]["status"]) == ("return", "receive", "awaiting_return")
    assert [site.staff.post(f"{ticket}/{verb}").status_code for verb in ("approve", "hand-back")] == [409, 409]
    received = site.staff.post(f"/v1/staff/returns/{case['refund_id']}/receive").json()
    assert (received["status"], received["staff"], received["refund"]["status"]) == ("closed", "lin", "submitted")
    assert case["refund_id"] in from_staff(site)[-1]
    assert site.staff.post(f"{ticket}/receive").status_code == 409
    assert site.staff.post("/v1/staff/returns/RF0/receive").status_code == 404


@pytest.mark.slow
def test_a_grant_in_place_of_one_units_return_leaves_the_other_units_refundable(serve):
    site = serve(
        [call("apply_refund", order_id="70003", kind="quality", reason="Leaks", quantities={"KET-1": 1})],
        settings=GOODS_FIRST,
    )
    order = site.agent.shop.order("70003")
    three = {"items": (order.items[0].model_copy(update={"quantity": 3}),), "total": order.total * 3}
    StoredOrders(site.agent.home.database).save([order.model_copy(update=three)])
    site.answer(site.say("Refund 1 kettle of 70003, it leaks").json(), "confirm")
    site.staff.post(f"{only_ticket(site)}/grant", json={"amount": 200, "reason": "Came back dented"}).raise_for_status()
    assert site.agent.shop.refunds("70003")[-1].quantities == {"KET-1": 1}


def test_an_exchange_is_received_and_then_completed(each_database, serve):
    site, ticket = exchanging(serve)
    assert site.staff.post(f"{ticket}/complete").status_code == 409
    assert site.staff.post(f"{ticket}/receive").json()["decisions"] == ["complete", "reject"]
    done = site.staff.post(f"{ticket}/complete", json={"note": "It left today."}).json()
    assert (done["status"], done["staff"], done["exchange"]["status"]) == ("closed", "lin", "completed")
    assert [done["exchange_id"] in told for told in from_staff(site)] == [True, True]


@pytest.mark.slow
@pytest.mark.parametrize(("verb", "outcome"), [("complete", "done"), ("reject", "refused")])
def test_a_request_shows_its_details_and_its_outcome_reaches_the_customer(serve, verb, outcome):
    site, ticket = confirmed(serve, INVOICE, "An invoice for 88231 please, Acme Ltd, 91110108X")
    request = site.staff.get(ticket, params={"lang": "zh"}).json()["request"]
    assert (request["title"], request["details"][0]) == ("开发票", {"label": "发票抬头", "value": "Acme Ltd"})
    assert len(listed(site.staff, "q=acme")["tickets"]) == 1
    assert site.staff.post(f"{ticket}/{verb}", json={"note": "See your e-mail."}).json()["outcome"] == outcome
    told = site.conversation()["messages"][-1]
    assert (request["request_id"] in told["text"], told["text"].endswith("See your e-mail.")) == (True, True)


@pytest.mark.slow
def test_a_refund_that_failed_comes_back_to_staff_who_can_pay_it_again(serve):
    site = serve([REFUND])
    site.answer(site.say("Refund 88231, it no longer docks").json(), "confirm")
    [refund] = site.agent.shop.refunds("88231")
    site.staff.put(f"/v1/staff/refunds/{refund.id}/status", json={"status": "failed"}).raise_for_status()
    site.staff.post(f"{only_ticket(site)}/grant", json={"reason": "New card"}).raise_for_status()
    assert amounts(site, "88231") == [(1999, "failed"), (1999, "submitted")]
