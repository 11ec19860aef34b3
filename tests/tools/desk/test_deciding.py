"""Grants, claims and limits: what staff decide pays for no more, and no less, than they mean."""

from dataclasses import replace
from decimal import Decimal

import pytest

from kefu_tools.contract.errors import ConflictError
from tests.tools.counter import CUP, POT, TEES


def returning_one_tee(shop):
    shop.policy(goods_first=True)
    shop.sell(TEES, POT)
    shop.do("apply_refund", quantities={"TEE-M": 1})
    return shop.ticket("return")


def test_part_of_an_unshipped_items_price_is_goodwill_and_the_item_still_ships(shop):
    shop.sell(CUP, POT, status="paid")
    shop.grant(amount=Decimal(10), item_ids=["POT"])
    assert (shop.events(), shop.last().quantities, shop.offer("cancel_order")) == (["refund.submitted"], {}, 390)


def test_money_above_the_units_price_is_goodwill_of_its_own(shop):
    shop.sell(CUP, POT)
    shop.grant(amount=Decimal(120), item_ids=["CUP"])
    assert [(one.amount, one.quantities) for one in shop.store.refunds("A1")] == [(100, {"CUP": 1}), (20, {})]


def test_a_grant_for_a_line_takes_no_more_units_than_its_amount_needs(shop):
    shop.sell(TEES, POT)
    shop.grant(amount=Decimal(60), item_ids=["TEE-M"])
    assert shop.last().quantities == {"TEE-M": 2}


def test_an_item_that_was_exchanged_for_a_cheaper_one_gets_only_the_rest_of_its_price(shop):
    shop.sell(TEES.model_copy(update={"quantity": 1}), CUP)
    shop.do("exchange_items", item_ids=["TEE-M"], new_skus=["TEE-S"])
    shop.decide("complete")
    shop.grant(item_ids=["TEE-M"])
    assert (shop.refunds(), shop.offer(item_ids=["CUP"])) == ([(10, "submitted"), (40, "submitted")], 100)


@pytest.mark.parametrize(("fields", "amount"), [({}, 50), ({"amount": Decimal(15), "item_ids": ["TEE-M"]}, 15)])
def test_a_grant_on_a_return_is_for_its_units_and_is_no_rejection(shop, fields, amount):
    told = shop.grant(returning_one_tee(shop), **fields)
    assert (shop.last().amount, shop.last().quantities) == (amount, {"TEE-M": 1})
    assert "rejected" not in told + shop.ask("query_refund").text
    assert shop.offer(item_ids=["POT"]) == 300


def test_goodwill_leaves_a_return_waiting(shop):
    shop.grant(returning_one_tee(shop), amount=Decimal(5), goodwill=True)
    assert (shop.refunds(), shop.tickets()) == ([(50, "awaiting_return"), (5, "submitted")], [("return", None)])


def test_an_exchange_that_is_rejected_after_its_goods_came_is_stopped_and_can_be_refunded(shop):
    shop.policy(goods_first=True)
    shop.sell(TEES, POT)
    shop.do("exchange_items", item_ids=["TEE-M"], new_skus=["TEE-L"])
    shop.decide("receive")
    assert "refund the goods" in shop.decide("reject")
    assert (shop.events()[-1], shop.tickets()) == ("exchange.rejected", [("review", "goods_kept")])
    shop.grant(shop.ticket("review"))
    assert (shop.refunds(), shop.tickets()) == ([(50, "submitted")], [])


def test_one_claim_has_one_ticket_in_any_number_of_chats_and_another_claim_has_its_own(shop):
    shop.sell(CUP, POT, days_ago=40)
    for thread, item in (("t1", "CUP"), ("t2", "CUP"), ("t1", "POT")):
        shop.caller = replace(shop.caller, thread=thread)
        shop.ask("apply_refund", kind="quality", item_ids=[item])
    cup, pot = sorted(shop.store.tickets.waiting(), key=lambda ticket: list(ticket.units))
    shop.decide("reject", cup)
    shop.grant(pot)
    assert shop.refunds() == [(300, "submitted")]


def test_a_limit_cannot_be_passed_a_little_at_a_time(shop):
    shop.sell(CUP, POT)
    shop.grant(amount=Decimal(30), limit=Decimal(50))
    with pytest.raises(ConflictError, match="up to ¥50"):
        shop.grant(amount=Decimal(30), limit=Decimal(50))
    assert shop.refunds() == [(30, "submitted")]
