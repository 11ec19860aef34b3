"""What a return's confirmation and receipt say of the goods, the postage and where the money goes."""

import pytest

from tests.tools.counter import CUP, TEES


def test_a_return_that_opens_no_ticket_promises_no_message_from_staff_and_shows_no_address(shop):
    shop.policy()
    shop.sell(CUP)
    asked = shop.ask("apply_refund")
    assert asked.proposal.summary.endswith("staff will say if the goods need to come back, and who pays the postage")
    receipt = shop.commit(asked)
    assert "If we need the goods back, our staff will tell you" in receipt.text
    assert "You can ask our staff who pays any return postage" in receipt.text
    assert "return_address" not in receipt.card


@pytest.mark.parametrize(
    ("rule", "kind", "payer"),
    [
        ("shop", "no_reason", "We"),
        ("customer", "quality", "You"),
        ("shop_if_faulty", "quality", "We"),
        ("shop_if_faulty", "no_reason", "You"),
    ],
)
@pytest.mark.parametrize("write", [{"name": "apply_refund"}, {"name": "exchange_items", "new_skus": ["TEE-L"]}])
def test_the_confirmation_and_the_receipt_agree_on_who_pays_the_postage(shop, write, rule, kind, payer):
    shop.policy(return_postage=rule, return_address="8 Dock Road")
    shop.sell(TEES)
    asked = shop.ask(**write, kind=kind, item_ids=["TEE-M"])
    assert asked.proposal.summary.endswith("and we pay the postage" if payer == "We" else "and pay the postage")
    receipt = shop.commit(asked).text
    assert "8 Dock Road" in receipt
    assert f"{payer} pay any return postage" in receipt


def test_a_cancellation_says_nothing_of_postage(shop):
    shop.sell(CUP, status="paid")
    asked = shop.ask("cancel_order")
    assert "postage" not in asked.proposal.summary + shop.commit(asked).text


@pytest.mark.parametrize(("tool", "status"), [("apply_refund", "delivered"), ("cancel_order", "paid")])
def test_a_wish_for_another_route_is_confirmed_recorded_and_not_promised(shop, tool, status):
    shop.sell(CUP, status=status)
    asked = shop.ask(tool, refund_to="my gift card")
    assert "asking our staff to pay it to “my gift card”" in asked.proposal.summary
    receipt = shop.commit(asked).text
    assert shop.last().refund_to == "my gift card"
    assert "for them to decide" in receipt
    assert "original" not in receipt
